// Rearranging the items of a block. Item i of thread t is element t * N + i when blocked, and i * threads + t
// when striped; warp-striped is striped within each hardware warp's part of the tile.
#pragma once

#include <weft/block/block.hpp>
#include <weft/warp/exchange.hpp>

namespace weft::inline WEFT_ABI {

/// For example `block_exchange<exchange_kind::blocked_to_striped>(b, items)`.
template <exchange_kind Kind, block_group Block, device_element T, std::size_t N>
  requires(Kind < exchange_kind::scatter_to_blocked)
WEFT_DEVICE_INLINE void block_exchange(Block b, std::array<T, N>& items) {
  detail::exchange<Kind>(b, items);
}

/// The scatters: each item becomes the element of its rank. The ranks are a permutation of the block's tile.
template <exchange_kind Kind, block_group Block, device_element T, std::size_t N, std::integral Rank>
  requires(Kind >= exchange_kind::scatter_to_blocked)
WEFT_DEVICE_INLINE void block_exchange(Block b, std::array<T, N>& items, const std::array<Rank, N>& ranks) {
  detail::scatter<Kind>(b, items, ranks);
}

}  // namespace weft::inline WEFT_ABI
