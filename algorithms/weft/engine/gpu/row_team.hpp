// The threads that share a row: some lanes of a warp, some warps of a block, or several blocks.
#pragma once

#include <weft/engine/gpu/row_transfer.hpp>
#include <weft/engine/gpu/tile_states.hpp>
#include <weft/warp/lanes.hpp>
#include <weft/warp/peers.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The carries of the row's elements before this thread's, and of all that the scan has covered.
template <class Carry>
struct row_carries {
  Carry before, total;
};

enum class team_scan {
  forward,
  backward,    // "before" means the later threads
  total_only,  // `before` is left empty
};

/// Scans the values of the lanes from rank `first` up to `end` within each `lanes` lanes of a warp. A lane
/// that has no earlier one gets junk for `before`.
template <team_scan Kind, class T, class Join>
WEFT_DEVICE_INLINE row_carries<words<T>> scan_ranks(int lanes, int rank, int first, int end, words<T> through,
                                                    const Join& join) {
  constexpr int direction = Kind == team_scan::backward ? -1 : 1;
  const auto w = row_block().warp();
  const auto from_behind = [&](int distance) {
    return weft::warp_shuffle(w, through, w.thread_id() - direction * distance);
  };
  const int reach = rank < end ? rank - first : 0;
  WEFT_UNROLL
  for (int delta = 1; delta < config::warp_size; delta *= 2) {
    if (delta >= lanes) break;
    const words<T> other = from_behind(delta);
    if (delta <= reach)
      through = words<T>::of(direction < 0 ? join(through.value(), other.value())
                                           : join(other.value(), through.value()));
  }
  return {Kind == team_scan::total_only ? through : from_behind(1), from_behind(rank - (end - 1))};
}

/// Scans one carry a lane within each `lanes` lanes of a warp. If Dense, only a team's last lanes can have
/// no elements, so a carry that may be empty need not take its flag through the scan.
template <team_scan Kind, bool Dense, class Carry, class Join>
WEFT_DEVICE_INLINE row_carries<Carry> scan_lanes_of_teams(unsigned width, const Carry& own,
                                                          const Join& join) {
  constexpr bool backward = Kind == team_scan::backward;
  const auto w = row_block().warp();
  const auto lanes = static_cast<int>(width);
  const int rank = (backward ? ~w.thread_id() : w.thread_id()) & (lanes - 1);
  if constexpr (Dense && instance_of<Carry, flagged>) {
    using T = owned_t<decltype(*own)>;
    const lane_mask team = weft::warp_ballot(w, static_cast<bool>(own)) >> (w.thread_id() & -lanes);
    const auto count = static_cast<int>(count_lanes(team & ~lane_mask{0} >> (config::warp_size - lanes)));
    const int first = backward ? lanes - count : 0;
    const auto held = [](const T& value, bool present = true) {
      Carry carry;
      if (present) carry.emplace(value);
      return carry;
    };
    const auto found =
        detail::scan_ranks<Kind>(lanes, rank, first, first + count, words<T>::of(*own),
                                 [&](const T& a, const T& b) { return *join(held(a), held(b)); });
    return {held(found.before.value(), Kind != team_scan::total_only && own && rank > first),
            held(found.total.value(), count != 0)};
  } else {
    const auto found = detail::scan_ranks<Kind>(lanes, rank, 0, lanes, words<Carry>::of(own), join);
    return {Kind != team_scan::total_only && rank != 0 ? found.before.value() : Carry{}, found.total.value()};
  }
}

/// Scans one carry a thread within each team of `lanes` threads. The whole block calls it.
template <team_scan Kind, bool Dense, class Carry, class Join>
WEFT_DEVICE_INLINE row_carries<Carry> scan_teams(unsigned lanes, const Carry& own, const Join& join) {
  const auto in_warp = detail::scan_lanes_of_teams<Kind, Dense>(min(lanes, config::warp_size), own, join);
  if (lanes <= config::warp_size) return in_warp;

  // Every warp scans the totals of all the warps, one in each of its lanes.
  const row_block b;
  const auto w = b.warp();
  auto& totals = b.shared<std::array<words<Carry>, warps_in<row_block>>, row_layout>();
  if (w.thread_id() == 0) totals[static_cast<std::size_t>(w.id())] = words<Carry>::of(in_warp.total);
  b.sync();
  const Carry of_warp = totals[static_cast<std::size_t>(w.thread_id()) % totals.size()].value();
  b.sync();
  const auto warps = detail::scan_lanes_of_teams<Kind, Dense>(
      min(lanes / config::warp_size, warps_in<row_block>), of_warp, join);
  const Carry total = weft::warp_shuffle(w, warps.total, w.id());
  if constexpr (Kind == team_scan::total_only) {
    return {Carry{}, total};
  } else {
    const Carry before = weft::warp_shuffle(w, warps.before, w.id());
    return {Kind == team_scan::backward ? join(in_warp.before, before) : join(before, in_warp.before), total};
  }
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
