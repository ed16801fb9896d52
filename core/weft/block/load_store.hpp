// A block's loads and stores of a tile, through any random-access iterator at any alignment. Nothing at or
// past element `valid` is touched; items loaded from there hold `fill`, or no particular value without one.
#pragma once

#include <weft/block/block.hpp>
#include <weft/warp/load_store.hpp>

namespace weft::inline WEFT_ABI {

template <load_method Method = load_method::direct, block_group Block, detail::random_access It,
          device_element T, std::size_t N, detail::valid_count Valid = detail::all_valid>
WEFT_DEVICE_INLINE void block_load(Block b, It from, std::array<T, N>& items, Valid valid = {}) {
  detail::transfer<detail::direction::load, Method>(b, from, items, valid);
}

template <load_method Method = load_method::direct, block_group Block, detail::random_access It,
          device_element T, std::size_t N>
WEFT_DEVICE_INLINE void block_load(Block b, It from, std::array<T, N>& items, std::integral auto valid,
                                   const std::type_identity_t<T>& fill) {
  detail::load_filled<Method>(b, from, items, valid, fill);
}

template <store_method Method = store_method::direct, block_group Block, detail::random_access It,
          device_element T, std::size_t N, detail::valid_count Valid = detail::all_valid>
WEFT_DEVICE_INLINE void block_store(Block b, It to, std::array<T, N> items, Valid valid = {}) {
  detail::transfer<detail::direction::store, Method>(b, to, items, valid);
}

}  // namespace weft::inline WEFT_ABI
