// The loops over plain arrays that a compiler does not vectorise by itself. Each has a scalar form, for other
// compilers and processors. The processor is asked for AVX2 at run time, so they need no -march.
#pragma once

#include <cstring>

#include <weft/support/operators.hpp>

// These use the compilers' vector extensions, since <immintrin.h> takes longer to parse than much of weft.
#if !defined(WEFT_COMPILER_NVCC) && !WEFT_DEVICE_PASS && (defined(__clang__) || __GNUC__ >= 12)
#define WEFT_VECTORS 1
#if defined(__x86_64__)
#define WEFT_X86_VECTORS 1
#endif
// Among AVX instructions, one in SSE's encoding waits for the upper halves of the registers.
#if defined(__AVX__)
#define WEFT_STREAMING_STORE "vmovntdq"
#else
#define WEFT_STREAMING_STORE "movntdq"
#endif
#endif

namespace weft::inline WEFT_ABI::detail::simd {

inline constexpr std::size_t line_bytes = 64;

/// The elements that compress() may write past those that it keeps.
inline constexpr std::size_t compress_slack = 8;

#if defined(WEFT_VECTORS)
template <class T, std::size_t Bytes>
struct vector_of {
  typedef T type __attribute__((vector_size(Bytes)));  // NOLINT(modernize-use-using): GCC would drop the size
};
template <class T, std::size_t Bytes = 16>
using vector = typename vector_of<T, Bytes>::type;
#endif

#if defined(WEFT_X86_VECTORS)
inline bool has_avx2() { return __builtin_cpu_supports("avx2"); }

template <class Loop>
__attribute__((target("avx2"), flatten)) WEFT_VECTORISED void with_avx2(const Loop& loop) {
  loop();
}

template <class Loop>
__attribute__((target("avx512f"), flatten)) WEFT_VECTORISED void with_avx512(const Loop& loop) {
  loop();
}

/// For each mask of 8 / Words elements, the permutation that packs those kept, as one byte per 32-bit word.
template <std::size_t Words>
inline constexpr auto kept_words = [] {
  std::array<std::uint64_t, 1U << 8 / Words> table{};
  for (std::size_t mask = 0; mask < table.size(); ++mask) {
    for (std::size_t word = 8; word-- > 0;) {
      if ((mask >> word / Words & 1U) != 0) table[mask] = table[mask] << 8U | word;
    }
  }
  return table;
}();

/// `count` is a multiple of 32.
template <std::size_t Words>
__attribute__((target("avx2,popcnt"))) std::size_t compress_words(const char* from, const std::uint8_t* marks,
                                                                  std::size_t count, std::uint8_t wanted,
                                                                  char* to) {
  constexpr unsigned lanes = 8 / Words;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; i += 32) {
    vector<std::uint8_t, 32> some;
    std::memcpy(&some, marks + i, 32);
    const auto bits =
        static_cast<unsigned>(__builtin_ia32_pmovmskb256(reinterpret_cast<vector<char, 32>>(some == wanted)));
    WEFT_UNROLL_HOST(8)
    for (unsigned first = 0; first < 32; first += lanes) {
      const unsigned mask = bits >> first & ((1U << lanes) - 1);
      vector<int, 32> words;
      vector<int, 32> order;
      std::memcpy(&words, from + (i + first) * 4 * Words, 32);
      asm("vpmovzxbd {%1, %0|%0, %1}" : "=x"(order) : "m"(kept_words<Words>[mask]));
      words = __builtin_ia32_permvarsi256(words, order);
      std::memcpy(to + kept * 4 * Words, &words, 32);
      kept += static_cast<std::size_t>(__builtin_popcount(mask));
    }
  }
  return kept;
}
#endif

/// Calls `loop()`, compiled once more for the widest vectors. It must call nothing of the user's.
template <class Loop>
void widest(const Loop& loop) {
#if defined(WEFT_X86_VECTORS)
  if (has_avx2()) return with_avx2(loop);
#endif
  loop();
}

/// As widest(), but also tries AVX-512, which pays only for an integer loop that is compute-bound.
template <class Loop>
void widest_for_arithmetic(const Loop& loop) {
#if defined(WEFT_X86_VECTORS)
  if (__builtin_cpu_supports("avx512f") != 0) return with_avx512(loop);
#endif
  widest(loop);
}

/// Copies the elements whose mark is `wanted`, without a branch, and returns their number.
template <class T>
std::size_t compress(const T* from, const std::uint8_t* marks, std::size_t count, std::uint8_t wanted,
                     T* to) {
  std::size_t i = 0;
  std::size_t kept = 0;
#if defined(WEFT_X86_VECTORS)
  if constexpr (sizeof(T) == 4 || sizeof(T) == 8) {
    if (has_avx2()) {
      i = count / 32 * 32;
      kept = compress_words<sizeof(T) / 4>(reinterpret_cast<const char*>(from), marks, i, wanted,
                                           reinterpret_cast<char*>(to));
    }
  }
#endif
  for (; i < count; ++i) {
    to[kept] = from[i];
    kept += marks[i] == wanted ? 1 : 0;
  }
  return kept;
}

/// As memcpy, but whole lines go past the caches, which saves reading them first. Another thread sees them
/// only after end_streaming().
inline void stream(void* to, const void* from, std::size_t bytes) {
  std::size_t done = 0;
  auto* const target = static_cast<char*>(to);
  const auto* const source = static_cast<const char*>(from);
#if defined(WEFT_X86_VECTORS) && !defined(WEFT_ADDRESS_SANITIZER)
  done = min(bytes, (0 - reinterpret_cast<std::uintptr_t>(to)) % line_bytes);
  if (done != 0) std::memcpy(to, from, done);
  for (; done + line_bytes <= bytes; done += line_bytes) {
    WEFT_UNROLL_HOST(4)
    for (std::size_t i = done; i < done + line_bytes; i += 16) {
      vector<char> part;
      std::memcpy(&part, source + i, 16);
      asm(WEFT_STREAMING_STORE " {%1, %0|%0, %1}"
          : "=m"(*reinterpret_cast<vector<char>*>(target + i))
          : "x"(part));
    }
  }
#endif
  if (done != bytes) std::memcpy(target + done, source + done, bytes - done);
}

inline void end_streaming() {
#if defined(WEFT_X86_VECTORS)
  asm volatile("sfence" ::: "memory");
#endif
}

/// Tells the processor that this thread is in a spin loop.
inline void relax() {
#if defined(WEFT_X86_VECTORS)
  __builtin_ia32_pause();
#endif
}

}  // namespace weft::inline WEFT_ABI::detail::simd
