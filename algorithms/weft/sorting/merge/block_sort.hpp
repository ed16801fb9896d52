// A block's stable merge sort of a tile in shared memory. If the comparator contradicts itself, so that two
// threads would take one record, the merges stop: no record is lost.
#pragma once

#include <weft/sorting/merge/path.hpp>
#include <weft/sorting/segment_heads.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Merges `count` elements from the starts of the tile's runs `a` and `b`, and returns how far `a` got. Calls
/// `take(item, from b, slot)` for each. It reads one slot past each run. `Padded` promises that this slot
/// holds an element that is safe to compare, which saves a branch.
template <unsigned Items, bool Padded, class Slot, class BFirst, class Take>
WEFT_DEVICE_INLINE unsigned merge_items(const Slot* tile, tile_part a, tile_part b, unsigned count,
                                        const BFirst& b_first, const Take& take) {
  // Offsets are kept in bytes, so that they need no scaling to address shared memory.
  constexpr unsigned step = sizeof(Slot);
  const auto slot_at = [&](unsigned offset) {
    return *reinterpret_cast<const Slot*>(reinterpret_cast<const std::byte*>(tile) + offset);
  };
  unsigned at_a = a.first * step;
  unsigned at_b = b.first * step;
  Slot next_a = slot_at(at_a);
  Slot next_b = slot_at(at_b);
  detail::each_slot<Items, 1>(0, count, [&](unsigned i, unsigned /*i*/) {
    const bool has_a = at_a < a.last * step;
    const bool has_b = at_b < b.last * step;
    const bool from_b = has_b & (!has_a | ((Padded || (has_a && has_b)) && b_first(next_a, next_b)));
    take(i, from_b, from_b ? Slot(next_b) : Slot(next_a));
    if (from_b) {
      detail::overwrite(next_b, slot_at(at_b += step));
    } else {
      detail::overwrite(next_a, slot_at(at_a += step));
    }
  });
  return at_a / step;
}

/// Two rounds of odd-even transposition: calls `order(i)` for the pairs i - 1 and i, at odd i and then at
/// even.
template <unsigned Items, class Order>
WEFT_DEVICE_INLINE void odd_even_pairs(const Order& order) {
  WEFT_UNROLL
  for (unsigned k = 0; k + 1 < Items; ++k) order(2 * k + 2 <= Items ? 2 * k + 1 : 2 * (k - Items / 2) + 2);
}

/// Shared memory in which threads check that each one's merge ends where the next one's starts.
template <unsigned Threads>
struct merge_check {
  std::uint16_t starts[Threads + 1];
  bool broken[4];
};

/// `tile` needs a slot past `size`. The caller synchronises after filling it; a sort ends with a barrier.
template <class Shape, class Heads, class Less>
class tile_merge_sort {
  using slot = uninitialized_slot<typename Shape::record>;
  static constexpr unsigned items = Shape::items;

 public:
  WEFT_DEVICE_INLINE static void run(slot* tile, unsigned size, const Heads& heads, const Less& less,
                                     merge_check<Shape::threads>& check) {
    const unsigned t = own_thread();
    bool& broken = check.broken[0];
    if (t == 0) {
      broken = false;
      detail::overwrite(tile[size], tile[0]);
    }
    sort_own<items, false>(tile, t * items, size, heads, less);

    for (unsigned width = 1; width * items < size; width *= 2) {
      const unsigned start = (t & ~(2 * width - 1)) * items;
      const unsigned middle = min(start + width * items, size);
      // Only the segment that the two runs share has anything to merge.
      const tile_part segment = middle < size ? heads.around(middle) : tile_part{size, size};
      tile_part a{max(start, segment.first), middle};
      tile_part b{middle, min(min(middle + width * items, size), segment.last)};
      const unsigned first = max(t * items, a.first);
      const unsigned last = min(t * items + items, b.last);
      const unsigned count = a.first < middle && first < last ? last - first : 0;
      hardware::sync_block();

      if (count != 0) {
        const auto cut = detail::merge_path<unsigned>(
            {middle - a.first, b.last - middle}, first - a.first,
            [&](unsigned i, unsigned j) { return less(tile[middle + j].value, tile[a.first + i].value); });
        a.first += cut.a;
        b.first += cut.b;
        check.starts[t] = static_cast<std::uint16_t>(a.first);
      }
      hardware::sync_block();
      zeroed_items<slot, items> merged;
      const unsigned reached = detail::merge_items<items, true>(
          tile, a, b, count, [&](slot& x, slot& y) { return less(y.value, x.value); },
          [&](unsigned i, bool /*from_b*/, const slot& x) { detail::overwrite(merged[i], x); });
      if (count != 0 && last < b.last && reached != check.starts[t + 1]) broken = true;
      hardware::sync_block();
      detail::each_slot<items, 1>(0, broken ? 0 : count, [&](unsigned i, unsigned /*i*/) {
        detail::overwrite(tile[first + i], merged[i]);
      });
    }
    hardware::sync_block();
  }

  /// Sorts a tile whose records are all near their places: threads sort their own items, and then those
  /// around the boundaries between threads. Returns false if a few turns of that were not enough. The block
  /// must synchronise before it uses `check` again.
  WEFT_DEVICE_INLINE static bool sort_by_local_swaps(slot* tile, unsigned size, const Heads& heads,
                                                     const Less& less, merge_check<Shape::threads>& check) {
    constexpr unsigned reach = min((items - 1) / 2, 5);
    if constexpr (reach != 0) {
      constexpr unsigned turns = 4;
      const unsigned t = own_thread();
      const auto falls_at = [&](unsigned k) {
        return k < size && !heads.starts_at(k) && less(tile[k].value, tile[k - 1].value);
      };
      if (t < turns) check.broken[t] = false;
      WEFT_UNROLL_BY(1)
      for (unsigned turn = 0; turn < turns; ++turn) {
        sort_own<items, true>(tile, t * items, size, heads, less);
        hardware::sync_block();
        const unsigned seam = (t + 1) * items;
        if (seam < size) {
          sort_own<2 * reach, true>(tile, seam - reach, size, heads, less);
          if (falls_at(seam - reach) || falls_at(seam + reach)) check.broken[turn] = true;
        }
        hardware::sync_block();
        if (!check.broken[turn]) return true;
      }
    }
    return false;
  }

 private:
  // Sorts Count records from `first` on by odd-even transposition, which is stable and stays in registers.
  template <unsigned Count, bool StopsEarly>
  WEFT_DEVICE_INLINE static void sort_own(slot* tile, unsigned first, unsigned size, const Heads& heads,
                                          const Less& less) {
    zeroed_items<slot, Count> own;
    std::uint32_t joined = 0;  // bit i: items i - 1 and i are in one segment
    detail::each_slot<Count, 1>(first, size, [&](unsigned i, unsigned k) {
      detail::overwrite(own[i], tile[k]);
      joined |= heads.starts_at(k) ? 0 : 1U << i;
    });
    const auto sort = [&](const auto& compared) {
      bool unsure = joined > 1;
      WEFT_UNROLL_BY(1)
      for (unsigned round = 0; round < Count && unsure; round += 2) {
        unsure = !StopsEarly;
        detail::odd_even_pairs<Count>([&](unsigned i) {
          bool swaps = false;
          if (compared(i)) swaps = less(own[i].value, own[i - 1].value);
          const slot lower = swaps ? slot(own[i]) : slot(own[i - 1]);
          detail::overwrite(own[i], swaps ? slot(own[i - 1]) : slot(own[i]));
          detail::overwrite(own[i - 1], lower);
          if (i % 2 == 0) unsure |= swaps;  // no swap in the second round means sorted
        });
      }
    };
    if (!segmenting<Heads> && first + Count <= size) {
      sort([](unsigned /*i*/) { return true; });
    } else {
      sort([&](unsigned i) { return (joined >> i & 1U) != 0; });
    }
    detail::each_slot<Count, 1>(first, size,
                                [&](unsigned i, unsigned k) { detail::overwrite(tile[k], own[i]); });
  }
};

}  // namespace weft::inline WEFT_ABI::detail
