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

/// Sorts unsigned numbers of 32 or 64 bits in place. Null in a program without Highway.
template <class Key>
inline std::atomic<void (*)(Key*, std::size_t)> vector_sort{nullptr};

#if defined(WEFT_HIGHWAY) && !WEFT_DEVICE_PASS
template <class Key>
void highway_sort(Key* keys, std::size_t size) {
  if constexpr (requires { VQSort(keys, size, hwy::SortAscending{}); }) {
    VQSort(keys, size, hwy::SortAscending{});
  } else {
    hwy::Sorter{}(keys, size, hwy::SortAscending{});  // before Highway 1.0.5
  }
}

inline const bool highway_installed = [] {
  vector_sort<std::uint32_t> = highway_sort<std::uint32_t>;
  vector_sort<std::uint64_t> = highway_sort<std::uint64_t>;
  return true;
}();
#endif

}  // namespace weft::inline WEFT_ABI::detail
