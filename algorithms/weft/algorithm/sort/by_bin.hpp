// A stable sort of (bin, value) pairs by bin on the GPU, a byte of the bin at a time.
#pragma once

#include <weft/engine/gpu_passes.hpp>
#include <weft/warp/peers.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Each warp takes a part of the pairs. It counts their digits, or once those counts are scanned, moves them.
template <class Pairs, bool Moves>
struct digit_pass {
  static constexpr unsigned digits = 256;
  static constexpr int threads = 64;  // one warp works, whose width the host does not know

  Pairs from;
  typename Pairs::value_type* to;
  std::size_t* places;  // by digit, then by part
  std::size_t parts;
  int shift;

  WEFT_DEVICE_INLINE void operator()() const {
    const block<threads> b;
    const auto w = b.warp();
    if (w.id() != 0) return;
    const auto lane = static_cast<unsigned>(w.thread_id());
    auto& next = b.template shared<std::array<std::size_t, digits>>();
    for (unsigned d = lane; d < digits; d += config::warp_size)
      next[d] = Moves ? places[d * parts + b.id()] : 0;
    w.sync();

    const std::size_t extent = live_extent(from);
    const std::size_t size = part_size(extent, parts, config::warp_size);
    const std::size_t end = lesser((b.id() + 1) * size, extent);
    for (std::size_t row = b.id() * size; row < end; row += config::warp_size) {
      const bool live = row + lane < end;
      const typename Pairs::value_type pair = from.at(on_device{}, live ? row + lane : row);
      const auto digit =
          static_cast<unsigned>(static_cast<std::size_t>(weft::get<0>(pair)) >> shift) % digits;
      const lane_mask peers = peers_of(w, live, digit, 8);
      const unsigned rank = count_lanes(peers & lanes_below(w));
      if (Moves && live) std::construct_at(to + next[digit] + rank, pair);
      w.sync();
      if (live && rank == 0) next[digit] += count_lanes(peers);
      w.sync();
    }
    for (unsigned d = lane; !Moves && d < digits; d += config::warp_size)
      places[d * parts + b.id()] = next[d];
  }
};

/// The pairs in scratch, sorted. Their bins are below `bins`.
template <class Engine, class View>
auto sorted_by_bin(Engine& engine, const View& view, std::size_t bins) {
  using pair = typename View::value_type;
  const auto first = engine.stored(view);
  const std::size_t extent = first.extent();
  const std::size_t parts =
      lesser(ceil_div(extent, tuning::table_least_slots),
             static_cast<std::size_t>(engine.work().properties().compute_units) * tuning::sorting_parts);
  const device_span<std::size_t> places(engine.work().template scratch<std::size_t>(256 * parts),
                                        256 * parts);
  pair* from = extent == 0 ? nullptr : &first.at(on_host{}, 0);
  pair* to = engine.work().template scratch<pair>(extent);
  const auto pairs_at = [&](pair* data) {
    return detail::as_long_as(device_span<pair>(data, extent), first);
  };
  for (int shift = 0; extent != 0 && shift < 64 && (bins - 1) >> shift != 0;
       shift += 8, std::swap(from, to)) {
    using pairs = decltype(pairs_at(from));
    constexpr int threads = digit_pass<pairs, true>::threads;
    stream_state& stream = engine.work().stream();
    stream.launch<threads>({parts, threads},
                           digit_pass<pairs, false>{pairs_at(from), to, places.data(), parts, shift});
    engine.write(views::exclusive_scan(places, std::size_t{0}), places);
    stream.launch<threads>({parts, threads},
                           digit_pass<pairs, true>{pairs_at(from), to, places.data(), parts, shift});
  }
  return pairs_at(from);
}

}  // namespace weft::inline WEFT_ABI::detail
