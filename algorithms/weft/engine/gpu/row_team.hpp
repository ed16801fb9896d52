// The threads that share a row: some lanes of a warp, some warps of a block, or several blocks.
#pragma once

#include <weft/engine/gpu/row_transfer.hpp>
#include <weft/engine/gpu/tile_states.hpp>
#include <weft/warp/lanes.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The carries of the row's elements before this thread's, and of all that the scan has covered.
template <class Carry>
struct row_carries {
  Carry before, total;
};

/// Scans one carry a thread within each team of `lanes` threads. The whole block calls it. If Backward,
/// "before" means the later threads.
template <bool Backward = false, class Carry, class Join>
WEFT_DEVICE_INLINE row_carries<Carry> scan_teams(unsigned lanes, Carry through, const Join& join) {
  if (lanes == 1) return {Carry{}, through};
  const row_block b;
  const auto w = b.warp();
  const auto in_order = [&](const Carry& earlier, const Carry& later) {
    return Backward ? join(later, earlier) : join(earlier, later);
  };
  const int last = static_cast<int>(min(lanes, config::warp_size)) - 1;
  const int rank = (Backward ? ~w.thread_id() : w.thread_id()) & last;
  const auto from_rank = [&](int other) {
    return weft::warp_shuffle(w, through, w.thread_id() + (Backward ? rank - other : other - rank));
  };
  WEFT_UNROLL_BY(1)
  for (int delta = 1; delta <= last; delta *= 2) {
    const Carry earlier = from_rank(rank - delta);
    if (rank >= delta) detail::overwrite(through, in_order(earlier, through));
  }
  const Carry below = from_rank(rank - 1);
  row_carries<Carry> found{rank == 0 ? Carry{} : below, from_rank(last)};
  if (lanes <= config::warp_size) return found;

  auto& of_warps = b.shared<std::array<words<Carry>, warps_in<row_block>>, row_layout>();
  const auto own = static_cast<unsigned>(w.id());
  if (rank == 0) of_warps[own] = words<Carry>::of(found.total);
  b.sync();
  const unsigned warps = lanes / config::warp_size;
  detail::overwrite(found.total, {});
  WEFT_UNROLL_BY(1)
  for (unsigned i = 0; i < warps; ++i) {
    const unsigned other = (own & ~(warps - 1)) + (Backward ? warps - 1 - i : i);
    if (other == own) detail::overwrite(found.before, in_order(found.total, found.before));
    detail::overwrite(found.total, in_order(found.total, of_warps[other].value()));
  }
  b.sync();
  return found;
}

/// One of the tiles of a long row, which publish their totals for each other.
struct row_part {
  const tile_states& states;
  std::size_t tile, index;  // in the launch, and in its row

  template <class Carry>
  WEFT_DEVICE_INLINE void publish(unsigned offset, const Carry& total) const {
    if (row_block().thread_id() == 0) states.publish(tile, offset, tile_status::aggregate, total);
  }

  /// Extends the block's carries by those of the row's first `end` tiles, which include this one. It waits
  /// for them, so any later ones must be running or done.
  template <class Carry, class Join>
  WEFT_DEVICE_INLINE row_carries<Carry> among(std::size_t end, unsigned offset, const row_carries<Carry>& own,
                                              const Join& join) const {
    const row_block b;
    const auto w = b.warp();
    auto& shared = b.shared<std::array<words<Carry>, 2>, row_part>();
    if (w.id() == 0) {
      Carry total{};
      for (std::size_t first = 0; first < end; first += config::warp_size) {
        const std::size_t part = first + static_cast<std::size_t>(w.thread_id());
        const Carry read = part >= end     ? Carry{}
                           : part == index ? own.total
                                           : states.await<Carry>(tile - index + part, offset);
        const Carry through = join(total, scan_lanes(w, read, join, 0, config::warp_size));
        const Carry below = weft::warp_shuffle_up(w, through, 1);
        if (part == index) shared[0] = words<Carry>::of(w.thread_id() == 0 ? total : below);
        detail::overwrite(total, weft::warp_broadcast(w, through, config::warp_size - 1));
      }
      if (w.thread_id() == 0) shared[1] = words<Carry>::of(total);
    }
    b.sync();
    const row_carries<Carry> found{join(shared[0].value(), own.before), shared[1].value()};
    b.sync();
    return found;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
