// The last kernel of a level: a block sorts a task and leaves it in the data. It spreads the records over
// about as many bins by their codes, and each record then finds its rank among the few in its bin. If the
// bins are crowded, it merge sorts instead.
#pragma once

#include <weft/algorithm/sort/buckets.hpp>
#include <weft/algorithm/sort/tile_merge.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Level>
struct radix_finish {
  using shape = typename Level::shape;
  using record = typename Level::record;
  using code = typename Level::code;
  static constexpr bool stable = Level::coder_type::stable;
  static constexpr bool segmented = segmenting<typename Level::offsets_type>;
  static constexpr unsigned threads = shape::threads;
  static constexpr unsigned most_pairs = (shape::items + 1) / 2;  // of bins, for each thread

  struct room {
    uninitialized_slot<record> tile[shape::size + 1];
    union {
      std::uint32_t pairs[threads * most_pairs + 1];  // 16-bit counters, two to the word that atomics need
      merge_check<threads> check;
    };
    std::uint16_t origins[stable ? shape::size : 1];
    heads_for<shape, typename Level::offsets_type> heads;

    WEFT_DEVICE_INLINE unsigned start_of(unsigned bin) const {
      std::uint16_t start = 0;
      WEFT_COPY_BYTES(&start, reinterpret_cast<const std::uint16_t*>(pairs) + bin, 2);
      return start;
    }
  };

  Level level;
  std::uint64_t* opened;  // where the host looks for more buckets, or null

  WEFT_DEVICE_INLINE void operator()() const {
    // Without lists, all the data is the one task.
    const bool listed = level.next.tally != nullptr;
    const level_tally tally = listed ? *level.next.tally : level_tally{0, 1};
    if (opened != nullptr && hardware::block_index() == 0 && own_thread() == 0) *opened = tally.opened;
    for (std::size_t i = hardware::block_index(); i < tally.tasks; i += hardware::block_count()) {
      typename Level::task task{};
      task.size = static_cast<unsigned>(live_extent(level.buffers.data));
      if (listed) task = level.next.tasks[i];
      sort(task, i + hardware::block_count() < tally.tasks ? level.next.tasks + i + hardware::block_count()
                                                           : nullptr);
      hardware::sync_block();
    }
  }

 private:
  WEFT_DEVICE_INLINE code code_of_slot(unsigned k) const {
    return level.coder(on_device{}, sorter_room<room>().tile[k].value);
  }

  WEFT_DEVICE_INLINE void sort(const typename Level::task& task, const radix_task* later) const {
    const block<threads> b;
    room& r = sorter_room<room>();
    const unsigned t = own_thread();
    const unsigned size = task.size;
    const auto each = [&](const auto& f) { detail::each_slot<shape::items, threads>(t, size, f); };

    uninitialized_slot<record> records[shape::items];
    code codes[shape::items];
    level.buffers.from(task.in_spare, [&](const auto& from, const auto& /*to*/) {
      each([&](unsigned i, unsigned /*k*/) {
        std::construct_at(&records[i].value, detail::record_at(from, task.first + t + i * threads));
        codes[i] = level.code_at(from, task.first + t + i * threads);
      });
    });
    const unsigned pairs = lesser(ceil_div(size, threads) | 1U, most_pairs);
    for (unsigned i = 0; i < pairs; ++i) r.pairs[i * threads + t] = 0;
    if constexpr (segmented)
      r.heads.find(level.offsets, task.inner, task.first, size, [](std::size_t /*position*/) { return 0U; });
    code_range<code> range;
    each([&](unsigned i, unsigned /*k*/) { range.add(codes[i]); });
    range = range.over_block(b);

    // A segment has the bins of its own positions.
    const code_scale<code> scale(lesser(range.least, range.most), range.most);
    const unsigned bins = 2 * pairs * threads;
    const auto bin_of = [&](code c, unsigned position) {
      const tile_part part = segmented ? r.heads.around(position) : tile_part{0, bins};
      return part.first + static_cast<unsigned>(std::uint64_t{scale(c)} * (part.last - part.first) >> 32U);
    };
    std::uint32_t ranks[shape::items];
    unsigned crowding = 0;
    each([&](unsigned i, unsigned k) {
      const unsigned bin = bin_of(codes[i], k);
      const unsigned shift = bin % 2 * 16;
      const unsigned rank = bump(r.pairs[bin / 2], 1U << shift) >> shift & 0xFFFFU;
      ranks[i] = bin | rank << 16U;
      crowding += rank;
    });
    if (t == 0 && later != nullptr) prefetch(*later);
    b.sync();

    const bool exact = !stable && !segmented && scale.shift == 0 &&
                       (scale.factor == 0 || std::uint64_t{scale.factor} * bins >> 32U != 0);
    if (scan_bins(pairs, crowding) > tuning::sort_crowding / 2 * size && !exact) {
      each([&](unsigned i, unsigned k) { detail::overwrite(r.tile[k], records[i]); });
      b.sync();
      merge_sort(size);
    } else {
      each([&](unsigned i, unsigned k) {
        const unsigned slot = r.start_of(ranks[i] & 0xFFFFU) + (ranks[i] >> 16U);
        detail::overwrite(r.tile[slot], records[i]);
        if constexpr (stable) r.origins[slot] = static_cast<std::uint16_t>(k);
      });
      b.sync();
      if (!exact) return write_ranked(task, bin_of);
    }
    for (unsigned k = t; k < size; k += threads)
      detail::put_record(level.buffers.data, task.first + k, r.tile[k].value);
  }

  WEFT_DEVICE_INLINE void prefetch(const radix_task& task) const {
    level.buffers.from(task.in_spare, [&](const auto& from, const auto& /*to*/) {
      detail::prefetch_records(from, task.first, task.size);
    });
  }

  // Turns the counts into starts, and returns about the block's sum of `crowding`.
  WEFT_DEVICE_INLINE static unsigned scan_bins(unsigned pairs, unsigned crowding) {
    std::uint32_t* own = sorter_room<room>().pairs + own_thread() * pairs;
    std::uint32_t counts[most_pairs];
    std::uint32_t both = 0;
    detail::each_slot<most_pairs, 1>(0, pairs,
                                     [&](unsigned i, unsigned /*i*/) { both += counts[i] = own[i]; });
    std::array<std::uint32_t, 1> sums{(both + (both >> 16U)) % 0x10000 |
                                      lesser(crowding / 32, 0xFFFF / threads) << 16U};
    const std::uint32_t total = weft::block_exclusive_scan(block<threads>{}, sums, std::plus<>{}, 0U);
    std::uint32_t start = sums[0] & 0xFFFFU;
    detail::each_slot<most_pairs, 1>(0, pairs, [&](unsigned i, unsigned /*i*/) {
      own[i] = start * 0x10001U + (counts[i] << 16U);
      start += counts[i] * 0x10001U >> 16U;
    });
    if (own_thread() == threads - 1) own[pairs] = start;
    hardware::sync_block();
    return (total >> 16U) * 32;
  }

  template <class BinOf>
  WEFT_DEVICE_INLINE void write_ranked(const radix_task& task, const BinOf& bin_of) const {
    const room& r = sorter_room<room>();
    WEFT_UNROLL_BY(2)
    for (unsigned k = own_thread(); k < task.size; k += threads) {
      const code own = code_of_slot(k);
      const unsigned bin = bin_of(own, k);
      const unsigned origin = stable ? r.origins[k] : k;
      const unsigned end = r.start_of(bin + 1);
      unsigned rank = r.start_of(bin);
      WEFT_UNROLL_BY(1)
      for (unsigned m = rank; m < end; ++m) {
        const code other = code_of_slot(m);
        rank += other < own || (other == own && (stable ? r.origins[m] : m) < origin) ? 1U : 0U;
      }
      detail::put_record(level.buffers.data, task.first + rank, r.tile[k].value);
    }
  }

  WEFT_DEVICE_INLINE void merge_sort(unsigned size) const {
    room& r = sorter_room<room>();
    const auto less = [&](record& x, record& y) {
      return level.coder(on_device{}, x) < level.coder(on_device{}, y);
    };
    tile_merge_sort<shape, decltype(r.heads), decltype(less)>::run(r.tile, size, r.heads, less, r.check);
  }
};

}  // namespace weft::inline WEFT_ABI::detail
