// Divides segments into tiles, so that none has too many elements or too many segments.
#pragma once

#include <weft/block/block.hpp>
#include <weft/engine/gpu/tuning.hpp>
#include <weft/memory/workspace.hpp>
#include <weft/support/bisect.hpp>
#include <weft/views/detail/offsets.hpp>
#include <weft/warp/search.hpp>

namespace weft::inline WEFT_ABI::detail {

struct tile_start {
  std::size_t element, segment;
};

/// A tile's start is found by a merge-path search over the elements and the segments' ends, in which
/// `tile_segments` segments weigh as much as a tile. Even for bad offsets each segment is in exactly one
/// tile, since a search between fixed ends never moves back as its goal grows.
template <class Offsets>
struct segment_tiles {
  Offsets offsets;
  std::size_t size, tile_slots, count;
  tile_start* starts = nullptr;  // null where the tiles are so few that each is quicker searching for itself

  segment_tiles(workspace& work, const Offsets& ends, std::size_t elements, std::size_t slots)
      : offsets(ends),
        size(elements),
        tile_slots(slots),
        count(max(ceil_div(size, slots), 1) + (segment_count(offsets) - 1) / tuning::tile_segments) {
    if (count <= static_cast<std::size_t>(work.properties().compute_units) * tuning::searching_tiles) return;
    starts = work.scratch<tile_start>(count + 1);
    work.stream().template launch<tuning::visit_threads>(
        {ceil_div(count + 1, tuning::visit_threads), tuning::visit_threads}, *this);
  }

  /// The kernel that fills `starts`.
  WEFT_DEVICE_INLINE void operator()() const {
    const block<tuning::visit_threads> b;
    const std::size_t tile = b.id() * tuning::visit_threads + static_cast<std::size_t>(b.thread_id());
    if (tile > count) return;
    starts[tile] = start_by(tile, [&](const auto& is_before) {
      return detail::bisect(std::size_t{0}, segment_count(offsets), is_before);
    });
  }

  /// The starts of a tile and of the next. The whole block calls it.
  template <class Block>
  WEFT_DEVICE_INLINE std::array<tile_start, 2> around(Block b, std::size_t tile) const {
    if (starts != nullptr) return {starts[tile], starts[tile + 1]};
    auto& found = b.template shared<std::array<tile_start, 2>>();
    const auto w = b.warp();
    if (const auto side = static_cast<std::size_t>(w.id()); side < 2) {
      const tile_start start = start_by(tile + side, [&](const auto& is_before) {
        return warp_search(w, segment_count(offsets) + 1,
                           [&](std::size_t s) { return s == 0 || is_before(s - 1); });
      });
      if (w.thread_id() == 0) found[side] = start;
    }
    b.sync();
    return found;
  }

  /// Offset i, or the number of elements if it lies outside them.
  WEFT_DEVICE_INLINE std::size_t offset(std::size_t i) const {
    return min(detail::as_size(offsets.at(on_device{}, i)), size);
  }

 private:
  // `search(test)` gives the number of leading segments that pass the test.
  template <class Search>
  WEFT_DEVICE_INLINE tile_start start_by(std::size_t tile, const Search& search) const {
    const std::size_t goal = tile * tile_slots;
    const auto is_before = [&](std::size_t s) { return offset(s + 1) + weight_of(s) <= goal; };
    const std::size_t low = tile == 0 ? 0 : tile == count ? segment_count(offsets) : search(is_before);
    const std::size_t reached = low == segment_count(offsets) ? 0 : goal - min(weight_of(low), goal);
    return {max(offset(low), min(reached, size)), low};
  }

  WEFT_DEVICE_INLINE std::size_t weight_of(std::size_t segments) const {
    return segments / tuning::tile_segments * tile_slots;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
