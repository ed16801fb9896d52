// The kernel that lists the work of a segmented radix sort.
#pragma once

#include <weft/sorting/radix/level.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Runs a thread per segment. The segments that start in one window of positions make one task, listed by the
/// first one's thread. Only the last can overflow the tile, and is then its own task or bucket.
template <class Level>
struct segment_listing {
  static constexpr unsigned threads = 256;
  static constexpr unsigned tile = Level::shape::size;

  Level level;
  const std::uint64_t* fault;

  WEFT_DEVICE_INLINE void operator()() const {
    const std::size_t s = hardware::block_index() * threads + own_thread();
    const std::size_t ends = live_extent(level.offsets);
    if (s + 1 >= ends || *fault != fault_word::none) return;
    const std::size_t first = offset_at(level.offsets, s);
    const unsigned width = level.task_size / 6 * 5;  // of a window
    const std::size_t start =
        first - (first >> 32U == 0 ? static_cast<unsigned>(first) % width : first % width);
    if (s != 0 && offset_at(level.offsets, s - 1) >= start) return;
    const std::size_t last = s + detail::gallop(ends - 2 - s, [&](std::size_t k) {
                               return offset_at(level.offsets, s + 1 + k) < start + width;
                             });
    const bool fits = offset_at(level.offsets, last + 1) - first <= tile;
    list_segments(s, fits ? last + 1 : last);
    if (!fits) list_segments(last, last + 1);
  }

 private:
  WEFT_DEVICE_INLINE void list_segments(std::size_t segment, std::size_t end) const {
    const std::size_t first = offset_at(level.offsets, segment);
    const std::size_t size = offset_at(level.offsets, end) - first;
    if (size > tile) {
      level.rest.add({first, size});
    } else if (size > 1) {
      *level.next.reserve(1) = {{first, static_cast<unsigned>(size), false}, {segment + 1, end}};
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail
