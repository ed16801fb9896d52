// How GPU tiles combine their aggregates: by decoupled look-back for a scan, and by a tree for a reduction.
#pragma once

#include <weft/engine/gpu/tile_states.hpp>
#include <weft/warp/lanes.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Joins the states that the lanes have read, from the last of the `prefixes` among them on.
template <class Warp, class T, class Join>
WEFT_DEVICE_INLINE T total_of_window(Warp w, const words<T>& bits, lane_mask prefixes, const Join& join) {
  if (prefixes >> (Warp::size - 1) != 0) return weft::warp_broadcast(w, bits, Warp::size - 1).value();
  const bool needed = prefixes >> w.thread_id() <= 1;
  return weft::warp_broadcast(w, reduce_lanes(w, needed ? bits.value() : T{}, join, Warp::size));
}

/// Returns the exclusive prefix of `tile` from `seed`, given its aggregate `own`. One whole warp of each tile
/// calls it. T{} is the identity. `ignores_prefix`: earlier tiles cannot change `own`, so it is the inclusive
/// prefix.
template <class Warp, class TileStates, class T, class Join>
WEFT_DEVICE_INLINE T look_back(Warp w, const TileStates& states, unsigned offset, std::size_t tile,
                               const T& seed, const T& own, const Join& join, bool ignores_prefix = false) {
  const bool publishes = w.thread_id() == 0 && tile + 1 < states.tiles();
  T before = tile == 0 ? seed : T{};
  if (publishes && (tile != 0 || ignores_prefix))
    states.publish(tile, offset, ignores_prefix ? tile_status::prefix : tile_status::aggregate, own);
  if (!ignores_prefix && tile > tuning::look_back_eager_tiles) hardware::sleep(tuning::look_back_nanoseconds);

  // Each lane polls one tile of a window, the last lane the nearest. The window moves back to find a prefix.
  for (std::size_t end = tile; end != 0; end -= Warp::size) {
    const auto back = static_cast<std::size_t>(Warp::size - w.thread_id());
    words<T> bits{};
    lane_mask prefixes = 0;
    for (tile_status state = tile_status::invalid;; hardware::pause()) {
      if (state == tile_status::invalid && back <= end) state = states.read(end - back, offset, bits);
      prefixes = weft::warp_ballot(w, state == tile_status::prefix);
      const lane_mask missing = weft::warp_ballot(w, state == tile_status::invalid);
      if (missing == 0 || prefixes > missing) break;  // what lies behind the nearest prefix is not needed
    }
    detail::overwrite(before, join(detail::total_of_window(w, bits, prefixes, join), before));
    if (prefixes != 0) break;
  }

  if (publishes && !ignores_prefix) states.publish(tile, offset, tile_status::prefix, join(before, own));
  return before;
}

/// Combines the tiles' totals in order, as a tree in which the last tile under a node computes that node. One
/// whole warp of each tile calls it, with `total` in its first lane. Only the last tile gets true, and the
/// result.
template <class Warp, class T, class Join>
WEFT_DEVICE_INLINE bool combine_tiles(Warp w, const tile_states& states, unsigned offset, std::size_t tile,
                                      T& total, const Join& join) {
  const bool last = tile + 1 == states.tiles();
  const auto lane = static_cast<std::size_t>(w.thread_id());
  for (std::size_t node = tile, span = 1; node != 0; node /= Warp::size, span *= Warp::size) {
    const std::size_t left_siblings = node % Warp::size;
    if (!last && left_siblings != Warp::size - 1) break;
    const T sibling =
        lane < left_siblings ? states.await<T>((node - left_siblings + lane + 1) * span - 1, offset) : T{};
    const T earlier = reduce_lanes(w, sibling, join, Warp::size);
    if (lane == 0) detail::overwrite(total, join(earlier, total));
  }
  if (!last && lane == 0) states.publish(tile, offset, tile_status::aggregate, total);
  return last;
}

}  // namespace weft::inline WEFT_ABI::detail
