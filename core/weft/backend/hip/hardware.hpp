// What a thread of an AMD GPU can do. A warp's lanes run in lockstep, so its operations need no mask.
#pragma once

#include <weft/backend/native_hardware.hpp>

namespace weft::inline WEFT_ABI::detail::hardware {

/// AMD may start blocks in any order, so blocks take their tiles from an atomic counter, as in rocPRIM.
inline constexpr bool starts_blocks_in_order = false;

/// A compute unit has 64 KiB, so this lets more than one block share it.
inline constexpr std::size_t tile_shared_bytes = 24 * 1024;

WEFT_DEVICE_INLINE void stop(const char* call, const char* cause) {
  printf("weft::%s: %s\n", call, cause);
  __builtin_trap();
}

/// Stops a kernel that was compiled for another warp width. The optimiser removes the check where it passes.
WEFT_DEVICE_INLINE void check_warp_size() {
#if defined(WEFT_WARP_SIZE_IS_DEFAULT)
  if (__builtin_amdgcn_wavefrontsize() != config::warp_size)
    stop("config", "this GPU's warps have 32 lanes by default. Compile without -mwavefrontsize64");
#endif
}

WEFT_DEVICE_INLINE void sync_lanes(lane_mask /*lanes*/) {
  check_warp_size();
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

WEFT_DEVICE_INLINE std::uint32_t shuffle(lane_mask /*lanes*/, std::uint32_t value, int source) {
  check_warp_size();
  return __shfl(value, source, config::warp_size);
}
WEFT_DEVICE_INLINE lane_mask ballot(lane_mask /*lanes*/, bool vote) {
  check_warp_size();
  return static_cast<lane_mask>(__ballot(vote));
}

WEFT_DEVICE_INLINE std::uint64_t load_relaxed(const std::uint64_t* from) {
  return __hip_atomic_load(from, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
WEFT_DEVICE_INLINE void store_relaxed(std::uint64_t* to, std::uint64_t value) {
  __hip_atomic_store(to, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
WEFT_DEVICE_INLINE void load_two_relaxed(const std::uint64_t* from, std::uint64_t& first,
                                         std::uint64_t& second) {
  first = load_relaxed(from);
  second = load_relaxed(from + 1);
}
WEFT_DEVICE_INLINE void store_two_relaxed(std::uint64_t* to, std::uint64_t first, std::uint64_t second) {
  store_relaxed(to, first);
  store_relaxed(to + 1, second);
}

WEFT_DEVICE_INLINE void pause() { __builtin_amdgcn_s_sleep(1); }
WEFT_DEVICE_INLINE void sleep(unsigned /*nanoseconds*/) { pause(); }

template <class Word>
WEFT_DEVICE_INLINE void copy_to_shared(Word* to, const Word* from) {
  *to = *from;
}
WEFT_DEVICE_INLINE void await_copies() {}

template <class Word>
using register_for =
    std::conditional_t<std::same_as<Word, quad>, std::uint32_t __attribute__((ext_vector_type(4))), Word>;

template <cache_hint Hint, class Word>
WEFT_DEVICE_INLINE Word load_hinted(const Word* from) {
  const auto* at = reinterpret_cast<const register_for<Word>*>(from);
  if constexpr (Hint == cache_hint::streaming) {
    return std::bit_cast<Word>(__builtin_nontemporal_load(at));
  } else if constexpr (Hint == cache_hint::read_only) {
    return *from;
  } else {
    const register_for<Word> fresh = *static_cast<const volatile register_for<Word>*>(at);
    return std::bit_cast<Word>(fresh);
  }
}

template <cache_hint Hint, class Word>
WEFT_DEVICE_INLINE void store_hinted(Word* to, Word value) {
  auto* at = reinterpret_cast<register_for<Word>*>(to);
  if constexpr (Hint == cache_hint::streaming) {
    __builtin_nontemporal_store(std::bit_cast<register_for<Word>>(value), at);
  } else {
    *static_cast<volatile register_for<Word>*>(at) = std::bit_cast<register_for<Word>>(value);
  }
}

WEFT_DEVICE_INLINE void prefetch_line(const void* /*at*/) {}
WEFT_DEVICE_INLINE void prefetch_run(const quad* /*from*/, unsigned /*count*/) {}

/// See the cuda back end. Here the compiler is not told.
WEFT_DEVICE_INLINE bool has_aligned_rows() { return false; }

}  // namespace weft::inline WEFT_ABI::detail::hardware
