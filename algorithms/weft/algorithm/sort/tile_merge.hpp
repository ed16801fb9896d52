// A block's stable merge sort of a tile in shared memory. If the comparator contradicts itself, so that two
// threads would take one record, the merges stop: no record is lost.
#pragma once

#include <weft/algorithm/merge/path.hpp>
#include <weft/algorithm/sort/segment_heads.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Merges `count` elements from the starts of the tile's runs `a` and `b`, and moves those on. Calls
/// `take(item, from b, slot)` for each. One slot past each run is read, but not compared.
template <unsigned Items, class Slot, class BFirst, class Take>
WEFT_DEVICE_INLINE void merge_items(const Slot* tile, tile_part& a, tile_part& b, unsigned count,
                                    const BFirst& b_first, const Take& take) {
  Slot next_a = tile[a.first];
  Slot next_b = tile[b.first];
  detail::each_slot<Items, 1>(0, count, [&](unsigned i, unsigned /*i*/) {
    const bool from_b = b.first < b.last && (a.first >= a.last || b_first(next_a, next_b));
    take(i, from_b, from_b ? Slot(next_b) : Slot(next_a));
    a.first += from_b ? 0 : 1;
    b.first += from_b ? 1 : 0;
    const Slot next = tile[from_b ? +b.first : +a.first];
    detail::overwrite(next_a, from_b ? Slot(next_a) : Slot(next));
    detail::overwrite(next_b, from_b ? Slot(next) : Slot(next_b));
  });
}

/// Shared memory in which threads check that each one's merge ends where the next one's starts.
template <unsigned Threads>
struct merge_check {
  std::uint16_t starts[Threads + 1];
  bool broken[Threads / 32 + 1];  // for each warp, and last for the block
};

/// `tile` has a slot to spare. The block has synchronised since it was filled, and does so again at the end.
template <class Shape, class Heads, class Less>
class tile_merge_sort {
  using slot = uninitialized_slot<typename Shape::record>;
  static constexpr unsigned items = Shape::items;

 public:
  WEFT_DEVICE_INLINE static void run(slot* tile, unsigned size, const Heads& heads, const Less& less,
                                     merge_check<Shape::threads>& check) {
    const auto w = block<Shape::threads>{}.warp();
    const unsigned t = own_thread();
    check.broken[w.id()] = check.broken[Shape::threads / 32] = false;
    if (t * items < size) sort_own(tile + t * items, lesser(size - t * items, items), heads, less);

    for (unsigned width = 1; width * items < size; width *= 2) {
      const bool local = width < config::warp_size;
      const auto sync = [&] { local ? w.sync() : hardware::sync_block(); };
      bool& broken = check.broken[local ? static_cast<unsigned>(w.id()) : Shape::threads / 32];
      const unsigned start = (t & ~(2 * width - 1)) * items;
      const unsigned middle = lesser(start + width * items, size);
      // Only the segment that the two runs share has anything to merge.
      const tile_part segment = middle < size ? heads.around(middle) : tile_part{size, size};
      tile_part a{greater(start, segment.first), middle};
      tile_part b{middle, lesser(lesser(middle + width * items, size), segment.last)};
      const unsigned first = greater(t * items, a.first);
      const unsigned last = lesser(t * items + items, b.last);
      const unsigned count = a.first < middle && first < last ? last - first : 0;
      sync();

      if (count != 0) {
        const auto cut = detail::merge_path<unsigned>(
            {middle - a.first, b.last - middle}, first - a.first,
            [&](unsigned i, unsigned j) { return less(tile[middle + j].value, tile[a.first + i].value); });
        a.first += cut.a;
        b.first += cut.b;
        check.starts[t] = static_cast<std::uint16_t>(a.first);
      }
      sync();
      slot merged[items];
      detail::merge_items<items>(
          tile, a, b, count, [&](slot& x, slot& y) { return less(y.value, x.value); },
          [&](unsigned i, bool /*from_b*/, const slot& x) { detail::overwrite(merged[i], x); });
      if (count != 0 && last < b.last && a.first != check.starts[t + 1]) broken = true;
      sync();
      detail::each_slot<items, 1>(0, broken ? 0 : count, [&](unsigned i, unsigned /*i*/) {
        detail::overwrite(tile[first + i], merged[i]);
      });
    }
    hardware::sync_block();
  }

 private:
  // Odd-even transposition: stable, and indexed only by constants.
  WEFT_DEVICE_INLINE static void sort_own(slot* run, unsigned count, const Heads& heads, const Less& less) {
    slot own[items];
    std::uint32_t joined = 0;  // bit i: items i - 1 and i are in one segment
    detail::each_slot<items, 1>(0, count, [&](unsigned i, unsigned /*i*/) {
      detail::overwrite(own[i], run[i]);
      joined |= heads.starts_at(own_thread() * items + i) ? 0 : 1U << i;
    });
    const auto sort = [&](const auto& compared) {
      WEFT_UNROLL_BY(1)
      for (unsigned round = 0; round < count; round += 2) {
        WEFT_UNROLL
        for (unsigned k = 0; k + 1 < items; ++k) {
          const unsigned i = k < items / 2 ? 2 * k + 1 : 2 * (k - items / 2) + 2;
          const bool swaps = compared(i) && less(own[i].value, own[i - 1].value);
          const slot lower = swaps ? slot(own[i]) : slot(own[i - 1]);
          detail::overwrite(own[i], swaps ? slot(own[i - 1]) : slot(own[i]));
          detail::overwrite(own[i - 1], lower);
        }
      }
    };
    if (!segmenting<Heads> && count == items) {
      sort([](unsigned /*i*/) { return true; });
    } else {
      sort([&](unsigned i) { return (joined >> i & 1U) != 0; });
    }
    detail::each_slot<items, 1>(0, count,
                                [&](unsigned i, unsigned /*i*/) { detail::overwrite(run[i], own[i]); });
  }
};

}  // namespace weft::inline WEFT_ABI::detail
