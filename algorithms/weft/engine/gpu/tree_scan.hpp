// The prefixes of a deterministic pass across lanes, warps and tiles, each grouped as
// pipeline/prefix_tree.hpp says.
#pragma once

#include <weft/engine/gpu/tile_states.hpp>
#include <weft/warp/shuffle.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The up-sweep of a Brent-Kung scan: each lane gets the total of the largest aligned block ending there.
template <class Warp, class T, class Join>
WEFT_DEVICE_INLINE T blocks_of_lanes(Warp w, T value, const Join& join) {
  WEFT_UNROLL_BY(sizeof(T) <= 32 ? 8 : 1)
  for (int half = 1; half < Warp::size; half *= 2) {
    const T left = weft::warp_shuffle(w, value, w.thread_id() - half);
    if ((w.thread_id() + 1) % (2 * half) == 0) detail::overwrite(value, join(left, value));
  }
  return value;
}

/// The down-sweep, to inclusive prefixes. The last lane's is right only if no larger block ends there.
template <class Warp, class T, class Join>
WEFT_DEVICE_INLINE T prefixes_of_lanes(Warp w, T value, const T& before, const Join& join) {
  const int count = w.thread_id() + 1;
  if ((count & (count - 1)) == 0) detail::overwrite(value, join(before, value));
  WEFT_UNROLL_BY(sizeof(T) <= 32 ? 8 : 1)
  for (int size = Warp::size / 4; size >= 1; size /= 2) {
    const T left = weft::warp_shuffle(w, value, w.thread_id() - size);
    if (count > size && count % (2 * size) == size) detail::overwrite(value, join(left, value));
  }
  return value;
}

template <class T>
struct prefixes {
  T before, after;
};

/// Tiles are the leaves of a 32-ary tree. Each publishes the total of the largest node that it completes, and
/// reads the left siblings of its ancestors. Node n of height h uses state n, at `offset + h * height_words`.
template <class TileStates, class T, class Join>
class tile_tree {
 public:
  static constexpr int lanes = 32;

  template <class Warp>
  WEFT_DEVICE_INLINE tile_tree(Warp w, const TileStates& states, unsigned offset, unsigned height_words,
                               std::size_t tile, const T& own, const Join& join)
      : states_(states), join_(join), offset_(offset), height_words_(height_words), tile_(tile), total_(own) {
    for (; digit(height_) == lanes - 1; ++height_) {
      detail::overwrite(total_, weft::warp_broadcast(w, siblings(w, height_), lanes - 1));
    }
    if (w.thread_id() == 0 && tile + 1 < states.tiles())
      states.publish(node(height_), at(height_), tile_status::aggregate, total_);
  }

  template <class Warp>
  WEFT_DEVICE_INLINE prefixes<T> descend(Warp w, const T& seed) const {
    prefixes<T> found{seed, T{}};
    for (int h = highest_bit(tile_ + 1) / 5; h >= 0; --h) {
      const T through = prefixes_of_lanes(w, siblings(w, h), found.before, join_);
      if (h == height_) detail::overwrite(found.after, weft::warp_broadcast(w, through, digit(h)));
      if (digit(h) != 0) detail::overwrite(found.before, weft::warp_broadcast(w, through, digit(h) - 1));
    }
    return found;
  }

 private:
  WEFT_DEVICE_INLINE std::size_t node(int height) const { return tile_ >> 5 * height; }
  WEFT_DEVICE_INLINE int digit(int height) const { return static_cast<int>(node(height) % lanes); }
  WEFT_DEVICE_INLINE unsigned at(int height) const {
    return offset_ + static_cast<unsigned>(height) * height_words_;
  }

  // The up-sweep over an ancestor's left siblings, and over the ancestor too if `total_` is its total.
  template <class Warp>
  WEFT_DEVICE_INLINE T siblings(Warp w, int height) const {
    const int behind = digit(height) - w.thread_id();
    const T value =
        behind > 0 ? states_.template await<T>(node(height) - static_cast<std::size_t>(behind), at(height))
        : behind == 0 && height == height_ ? total_
                                           : T{};
    return blocks_of_lanes(w, value, join_);
  }

  const TileStates& states_;
  const Join& join_;
  unsigned offset_, height_words_;
  std::size_t tile_;
  int height_ = 0;
  T total_;
};

/// The number of heights in the tree of that many tiles.
inline std::size_t tree_heights(std::size_t tiles) {
  return static_cast<std::size_t>(highest_bit(max(tiles, 1))) / 5 + 1;
}

/// The prefixes before and through this thread's `own`. If they are not `wanted`, the tile only publishes.
template <class Block, class TileStates, class T, class Join>
WEFT_DEVICE_INLINE prefixes<T> tree_scan(Block b, const TileStates& states, unsigned offset,
                                         unsigned height_words, std::size_t tile, const T& seed, const T& own,
                                         const Join& join, bool wanted) {
  constexpr int warps = warps_in<Block>;
  auto& totals = b.template shared<std::array<words<T>, warps>, prefixes<T>>();
  auto& edges = b.template shared<std::array<words<T>, warps + 1>, prefixes<T>>();
  const auto w = b.warp();
  const auto warp_id = static_cast<std::size_t>(w.id());
  const bool last_lane = w.thread_id() == config::warp_size - 1;

  const T block = blocks_of_lanes(w, own, join);
  if (last_lane) totals[warp_id] = words<T>::of(block);
  b.sync();
  if (const auto first = b.template warp<32>(); first.id() == 0) {
    const auto lane = static_cast<std::size_t>(first.thread_id());
    const auto of_warps = b.template warp<warps>();
    const T of_warp = blocks_of_lanes(of_warps, lane < warps ? totals[lane].value() : T{}, join);
    const tile_tree<TileStates, T, Join> tree(first, states, offset, height_words, tile,
                                              weft::warp_broadcast(first, of_warp, warps - 1), join);
    if (wanted) {
      const prefixes<T> of_tile = tree.descend(first, seed);
      const T through = prefixes_of_lanes(of_warps, of_warp, of_tile.before, join);
      if (lane == 0) edges[0] = words<T>::of(of_tile.before);
      if (lane < warps) edges[lane + 1] = words<T>::of(lane + 1 == warps ? of_tile.after : through);
    }
  }
  if (!wanted) return {};
  b.sync();
  const T before = edges[warp_id].value();
  const T through = prefixes_of_lanes(w, block, before, join);
  const T below = weft::warp_shuffle_up(w, through, 1);
  return {w.thread_id() == 0 ? before : below, last_lane ? edges[warp_id + 1].value() : through};
}

}  // namespace weft::inline WEFT_ABI::detail
