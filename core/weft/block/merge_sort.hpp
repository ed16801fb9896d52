// A stable merge sort of a block's items, blocked before and after. With a count, only the first `valid`
// elements are compared and sorted.
#pragma once

#include <weft/block/block.hpp>
#include <weft/warp/sort.hpp>

namespace weft::inline WEFT_ABI {

template <block_group Block, device_element Key, std::size_t N, ordering_on<Key> Less = std::less<>,
          detail::valid_count Valid = detail::all_valid>
WEFT_DEVICE_INLINE void block_merge_sort(Block b, std::array<Key, N>& keys, Less less = {},
                                         Valid valid = {}) {
  detail::merge_sort(b, less, valid, keys);
}

template <block_group Block, device_element Key, device_element Value, std::size_t N,
          ordering_on<Key> Less = std::less<>, detail::valid_count Valid = detail::all_valid>
WEFT_DEVICE_INLINE void block_merge_sort(Block b, std::array<Key, N>& keys, std::array<Value, N>& values,
                                         Less less = {}, Valid valid = {}) {
  detail::merge_sort(b, less, valid, keys, values);
}

}  // namespace weft::inline WEFT_ABI
