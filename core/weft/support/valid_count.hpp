// The optional count that tells a primitive how much of a tile is real.
#pragma once

#include <weft/support/meta.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Stands for "every one is valid" where a primitive takes a count.
struct all_valid {};

template <class Valid>
concept valid_count = std::same_as<Valid, all_valid> || std::integral<Valid>;

template <class T>
inline constexpr bool is_items = false;
template <class T, std::size_t N>
inline constexpr bool is_items<std::array<T, N>> = true;

/// A std::array is always a thread's items, never one value.
template <class T>
concept single_value = !is_items<T>;

/// Whether position `index` is below `valid`.
template <valid_count Valid>
WEFT_ANYWHERE bool within(int index, Valid valid) {
  if constexpr (std::same_as<Valid, all_valid>) {
    return true;
  } else {
    return std::cmp_less(index, valid);
  }
}

/// `valid` as a count from 0 to `most`.
template <valid_count Valid>
WEFT_ANYWHERE int count_of(Valid valid, int most) {
  if constexpr (std::same_as<Valid, all_valid>) {
    return most;
  } else {
    return std::cmp_less(most, valid) ? most : std::cmp_less(valid, 0) ? 0 : static_cast<int>(valid);
  }
}

}  // namespace weft::inline WEFT_ABI::detail
