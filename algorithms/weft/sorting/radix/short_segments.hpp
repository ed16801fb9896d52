// Sorts a task whose segments are all short: a thread sorts a whole segment in its registers.
#pragma once

#include <weft/sorting/merge/block_sort.hpp>
#include <weft/sorting/radix/level.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Level>
struct short_segments {
  using shape = typename Level::shape;
  using item = typename Level::item;
  using code = typename Level::code;
  using storage = padded_slots<item, shape::size>;
  static constexpr unsigned longest = min(max(64 / unsigned{sizeof(item)}, 2), 16);

  const Level& level;
  const segments_task& task;

  /// The whole block must call it. Returns false, with the data unchanged, if a segment is too long.
  WEFT_DEVICE_INLINE bool sort(storage& tile) const {
    const std::size_t count = task.inner.size() + 1;
    if (task.size > count * longest) return false;
    bool& refused = hardware::shared<bool, short_segments>();
    refused = false;
    hardware::sync_block();
    const auto each = [&](const auto& f) {
      detail::each_slot<shape::items, shape::threads, 4>(own_thread(), task.size, f);
    };
    const std::size_t own = task.first + own_thread();
    coded_items<Level> items;
    each([&](unsigned i, unsigned /*k*/) {
      items.load(level, i, level.buffers.data, own + std::size_t{i} * shape::threads);
    });
    for (std::size_t s = own_thread(); s < count; s += shape::threads) {
      if (segment(s).last - segment(s).first > longest) refused = true;
    }
    each([&](unsigned i, unsigned k) { tile.set(static_cast<int>(k), items.records[i].value); });
    hardware::sync_block();
    if (refused) return false;
    for (std::size_t s = own_thread(); s < count; s += shape::threads) sort_one(tile, segment(s));
    hardware::sync_block();
    each([&](unsigned i, unsigned k) {
      level.put_item(level.buffers.data, own + std::size_t{i} * shape::threads,
                     tile.get(static_cast<int>(k)));
    });
    return true;
  }

 private:
  WEFT_DEVICE_INLINE tile_part segment(std::size_t s) const {
    const auto start = [&](std::size_t k) {
      return static_cast<unsigned>(offset_at(level.offsets, k) - task.first);
    };
    return {start(task.inner.first + s - 1), start(task.inner.first + s)};
  }

  // The unused items have the greatest code, so they stay at the end.
  WEFT_DEVICE_INLINE void sort_one(storage& tile, tile_part part) const {
    code codes[longest];
    [[maybe_unused]] zeroed_items<uninitialized_slot<item>, longest> records;
    WEFT_UNROLL
    for (code& c : codes) c = ~code{0};
    detail::each_slot<longest, 1>(part.first, part.last, [&](unsigned i, unsigned k) {
      item& x = const_cast<item&>(tile.get(static_cast<int>(k)));
      codes[i] = level.code_of(x);
      if constexpr (!Level::decodes) detail::construct_at(&records[i].value, x);
    });
    WEFT_UNROLL_BY(1)
    for (unsigned round = part.first; round < part.last; round += 2) {
      detail::odd_even_pairs<longest>([&](unsigned i) {
        const code low = codes[i - 1];
        if constexpr (!Level::decodes) {
          const auto first = records[i - 1];
          const auto second = records[i];
          detail::overwrite(records[i - 1], codes[i] < low ? second : first);
          detail::overwrite(records[i], codes[i] < low ? first : second);
        }
        codes[i - 1] = min(low, codes[i]);
        codes[i] = max(low, codes[i]);
      });
    }
    detail::each_slot<longest, 1>(part.first, part.last, [&](unsigned i, unsigned k) {
      if constexpr (Level::decodes) {
        tile.set(static_cast<int>(k), static_cast<item>(codes[i]));
      } else {
        tile.set(static_cast<int>(k), records[i].value);
      }
    });
  }
};

}  // namespace weft::inline WEFT_ABI::detail
