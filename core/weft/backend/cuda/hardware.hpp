// What a thread of an NVIDIA GPU can do.
#pragma once

#include <cstdio>

#include <weft/backend/native_hardware.hpp>

namespace weft::inline WEFT_ABI::detail::hardware {

/// A block may wait for blocks of a lower index, as in CUB's scan.
inline constexpr bool starts_blocks_in_order = true;

/// The shared memory that one block of the engine may take: the most that needs no opt-in.
inline constexpr std::size_t tile_shared_bytes = 48 * 1024;

WEFT_DEVICE_INLINE void sync_lanes(lane_mask lanes) { __syncwarp(lanes); }

WEFT_DEVICE_INLINE std::uint32_t shuffle(lane_mask lanes, std::uint32_t value, int source) {
  return __shfl_sync(lanes, value, source);
}
WEFT_DEVICE_INLINE lane_mask ballot(lane_mask lanes, bool vote) { return __ballot_sync(lanes, vote); }

WEFT_DEVICE_INLINE std::uint64_t load_relaxed(const std::uint64_t* from) {
  std::uint64_t value;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(from) : "memory");
  return value;
}
WEFT_DEVICE_INLINE void store_relaxed(std::uint64_t* to, std::uint64_t value) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(to), "l"(value) : "memory");
}

/// Two words on a 16-byte boundary in one request. Each is atomic, but not the pair.
WEFT_DEVICE_INLINE void load_two_relaxed(const std::uint64_t* from, std::uint64_t& first,
                                         std::uint64_t& second) {
  asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
               : "=l"(first), "=l"(second)
               : "l"(from)
               : "memory");
}
WEFT_DEVICE_INLINE void store_two_relaxed(std::uint64_t* to, std::uint64_t first, std::uint64_t second) {
  asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(to), "l"(first), "l"(second) : "memory");
}

/// Whether every row of every local_accessor starts on a multiple of 16 bytes. The launch says so by an odd
/// number of bytes of dynamic shared memory.
/// The compiler takes two calls to agree only if it sees a const function, and not the assembly.
__device__ inline __attribute__((noinline, const)) bool has_aligned_rows() {
  unsigned bytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  return bytes % 2 != 0;
}

/// Called between two polls of another block's state.
WEFT_DEVICE_INLINE void pause() {}
WEFT_DEVICE_INLINE void sleep(unsigned nanoseconds) { __nanosleep(nanoseconds); }

/// Starts a copy of 4, 8 or 16 bytes from global to shared memory that passes through no register.
template <class Word>
WEFT_DEVICE_INLINE void copy_to_shared(Word* to, const Word* from) {
  if constexpr (config::sm >= 80) {
    // Through L1: the variant that bypasses it is slower unless `to` is aligned to 32 bytes.
    const auto address = static_cast<unsigned>(__cvta_generic_to_shared(to));
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(address), "l"(from), "n"(sizeof(Word))
                 : "memory");
  } else {
    *to = *from;
  }
}

/// Waits for this thread's copies to shared memory.
WEFT_DEVICE_INLINE void await_copies() {
  if constexpr (config::sm >= 80) asm volatile("cp.async.wait_all;" ::: "memory");
}

// CUDA's __ldcg, __stcs and the like, of which Clang lacks some. A register is at least 32 bits wide here.
#define WEFT_LOAD(how)                                                                                \
  if constexpr (std::same_as<Word, quad>) {                                                           \
    asm volatile("ld.global" how ".v4.u32 {%0, %1, %2, %3}, [%4];"                                    \
                 : "=r"(value.word[0]), "=r"(value.word[1]), "=r"(value.word[2]), "=r"(value.word[3]) \
                 : "l"(from)                                                                          \
                 : "memory");                                                                         \
  } else if constexpr (sizeof(Word) == 8) {                                                           \
    asm volatile("ld.global" how ".u64 %0, [%1];" : "=l"(value) : "l"(from) : "memory");              \
  } else {                                                                                            \
    asm volatile("ld.global" how ".u%2 %0, [%1];"                                                     \
                 : "=r"(value)                                                                        \
                 : "l"(from), "n"(8 * sizeof(Word))                                                   \
                 : "memory");                                                                         \
  }
#define WEFT_STORE(how)                                                                           \
  if constexpr (std::same_as<Word, quad>) {                                                       \
    asm volatile("st.global" how ".v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(to), "r"(value.word[0]), \
                 "r"(value.word[1]), "r"(value.word[2]), "r"(value.word[3])                       \
                 : "memory");                                                                     \
  } else if constexpr (sizeof(Word) == 8) {                                                       \
    asm volatile("st.global" how ".u64 [%0], %1;" ::"l"(to), "l"(value) : "memory");              \
  } else {                                                                                        \
    asm volatile("st.global" how ".u%2 [%0], %1;" ::"l"(to), "r"(std::uint32_t{value}),           \
                 "n"(8 * sizeof(Word))                                                            \
                 : "memory");                                                                     \
  }

/// Word is an unsigned integer or a quad.
template <cache_hint Hint, class Word>
WEFT_DEVICE_INLINE Word load_hinted(const Word* from) {
  std::conditional_t<(sizeof(Word) < 4), std::uint32_t, Word> value;
  if constexpr (Hint == cache_hint::global) {
    WEFT_LOAD(".cg")
  } else if constexpr (Hint == cache_hint::streaming) {
    WEFT_LOAD(".cs")
  } else if constexpr (Hint == cache_hint::read_only) {
    WEFT_LOAD(".nc")
  } else {
    WEFT_LOAD(".cv")
  }
  return static_cast<Word>(value);
}

template <cache_hint Hint, class Word>
WEFT_DEVICE_INLINE void store_hinted(Word* to, Word value) {
  if constexpr (Hint == cache_hint::global) {
    WEFT_STORE(".cg")
  } else if constexpr (Hint == cache_hint::streaming) {
    WEFT_STORE(".cs")
  } else {
    WEFT_STORE(".wt")
  }
}
#undef WEFT_LOAD
#undef WEFT_STORE

/// Prefetches a cache line, or `count` quads, into L2. The second does nothing before sm_90.
WEFT_DEVICE_INLINE void prefetch_line(const void* at) { asm volatile("prefetch.global.L2 [%0];" ::"l"(at)); }
WEFT_DEVICE_INLINE void prefetch_run([[maybe_unused]] const quad* from, [[maybe_unused]] unsigned count) {
  if constexpr (config::sm >= 90) {
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(from), "r"(count * 16));
  }
}

/// Prints a message and aborts the kernel, which cannot throw.
WEFT_DEVICE_INLINE void stop(const char* call, const char* cause) {
  printf("weft::%s: %s\n", call, cause);
  __trap();
}

}  // namespace weft::inline WEFT_ABI::detail::hardware
