// Highway's vqsort, for programs that define WEFT_HIGHWAY and link hwy_contrib and hwy.
//
// A file built with it installs the sorts as the program starts. No template depends on the macro, so files
// built with and without it define the same functions.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include <weft/config/compiler.hpp>

#if defined(WEFT_HIGHWAY) && !WEFT_DEVICE_PASS
#include <hwy/contrib/sort/vqsort.h>
#endif

namespace weft::inline WEFT_ABI::detail {

/// Sorts unsigned numbers of 32 or 64 bits in place. Null without Highway, or where it is slow.
template <class Key>
inline std::atomic<void (*)(Key*, std::size_t)> vector_sort{nullptr};

#if defined(WEFT_HIGHWAY) && !WEFT_DEVICE_PASS
/// Detects Highway 1.0.5 and later. Its version macros cannot be used, since in 1.0.3 the headers that define
/// them refuse -march=native on processors with AVX-512 VBMI2.
template <class Key>
concept has_vqsort = requires(Key* keys) { VQSort(keys, std::size_t{0}, hwy::SortAscending{}); };

template <class Key>
void highway_sort(Key* keys, std::size_t size) {
  if constexpr (has_vqsort<Key>) {
    VQSort(keys, size, hwy::SortAscending{});
  } else {
    hwy::Sorter{}(keys, size, hwy::SortAscending{});
  }
}

/// An older Highway partitions by AVX-512's compressing store, which Zen 4 runs in microcode. Turning
/// that target off would do so for the whole program, so the radix sort serves instead.
inline bool highway_is_slow() {
#if defined(__x86_64__)
  __builtin_cpu_init();  // this may run before the runtime's own constructors
  return !has_vqsort<std::uint32_t> && __builtin_cpu_is("amdfam19h") && __builtin_cpu_supports("avx512f");
#else
  return false;
#endif
}

inline const bool highway_installed = [] {
  if (highway_is_slow()) return false;
  vector_sort<std::uint32_t> = highway_sort<std::uint32_t>;
  vector_sort<std::uint64_t> = highway_sort<std::uint64_t>;
  return true;
}();
#endif

}  // namespace weft::inline WEFT_ABI::detail
