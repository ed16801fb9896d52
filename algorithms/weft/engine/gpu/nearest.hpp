// The block-wide exclusive scan of a carry whose join keeps the latest non-empty value. A ballot finds that
// value, so no join is needed.
#pragma once

#include <weft/block/block.hpp>
#include <weft/warp/peers.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Returns the nearest non-empty `own` of a lower thread, or else the tile's prefix. `carries.forgets` tells
/// which are non-empty. The first warp gets the prefix from `earlier_tiles(the tile's aggregate)`.
template <class Block, class T, class Chain, class Earlier>
WEFT_DEVICE_INLINE T nearest_before(Block b, const T& own, const Chain& carries,
                                    const Earlier& earlier_tiles) {
  constexpr std::size_t warps = warps_in<Block>;
  auto& latest =
      b.template shared<std::array<words<T>, warps + 1>, Chain>();  // before the tile, then of each warp
  const auto w = b.warp();
  const auto warp_id = static_cast<std::size_t>(w.id());
  const auto latest_of = [&](std::size_t last, std::size_t first) {
    while (last > first && !carries.ignores_prefix(latest[last].value())) --last;
    return latest[last].value();
  };

  const lane_mask present = weft::warp_ballot(w, carries.ignores_prefix(own));
  if (w.thread_id() == highest_bit(present | 1U)) latest[warp_id + 1] = words<T>::of(own);
  const lane_mask below = present & lanes_below(w);
  const T in_warp = weft::warp_shuffle(w, own, highest_bit(below | 1U));
  b.sync();
  if (warp_id == 0) {
    const T before = earlier_tiles(latest_of(warps, 1));
    if (w.thread_id() == 0) latest[0] = words<T>::of(before);
  }
  b.sync();
  return below != 0 ? in_warp : latest_of(warp_id, 0);
}

}  // namespace weft::inline WEFT_ABI::detail
