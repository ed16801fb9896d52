// The last kernel of a radix level: a block sorts a task and writes it to the data buffer. It spreads the
// records by code over about as many bins, and each record then finds its rank among the few in its bin. If
// the bins are crowded, a stable sort goes by digits instead. Any other subdivides each bin into about one
// per record, which separates repeated keys from their neighbours, and falls back on a merge sort.
#pragma once

#include <weft/sorting/radix/centring.hpp>
#include <weft/sorting/radix/short_segments.hpp>
#include <weft/sorting/radix/tile_sort.hpp>

namespace weft::inline WEFT_ABI::detail {

/// As code_scale, but for floats evenly by value. Most of their codes are for tiny numbers, so a segment with
/// both signs would crowd into a few bins.
template <class Key, class Code>
struct value_scale : code_scale<Code> {
  using code_scale<Code>::code_scale;
};
template <std::floating_point Key, class Code>
struct value_scale<Key, Code> : code_scale<Code> {
  Key least, per_unit;

  WEFT_DEVICE_INLINE value_scale(Code low_code, Code high_code)
      : code_scale<Code>(low_code, high_code),
        least(number_code<Key>::key(low_code)),
        per_unit(Key{0x1.FFFp31} / (number_code<Key>::key(high_code) - least)) {
    if (!(per_unit > 0 && per_unit <= std::numeric_limits<Key>::max())) per_unit = 0;
  }
  WEFT_DEVICE_INLINE std::uint32_t operator()(Code code) const {
    return per_unit != 0 ? static_cast<std::uint32_t>((number_code<Key>::key(code) - least) * per_unit)
                         : code_scale<Code>::operator()(code);
  }
};

/// What the kernels tell a host that waits.
struct work_left {
  unsigned next_level_jobs;
  bool for_onesweep, skips_levels;
};

template <class Level>
struct radix_finish {
  using shape = typename Level::shape;
  using item = typename Level::item;
  using code = typename Level::code;
  static constexpr bool stable = Level::stable;
  static constexpr bool segmented = Level::segmented;
  static constexpr unsigned threads = shape::threads;
  static constexpr unsigned most_pairs =
      Level::bin_bytes == 2 ? (shape::items + 1) / 2 : (shape::items + 7) / 4;  // of bins, for each thread

  // Records that are just their codes are quicker to swap into order than to rank.
  static constexpr bool swaps_locally = Level::decodes;

  struct storage {
    uninitialized_slot<item> tile[shape::size + 1];
    union {
      std::uint32_t pairs[threads * most_pairs + 1];  // 16-bit counters, two to the word that atomics need
      std::uint16_t starts[2 * threads * most_pairs + 2];
      std::conditional_t<stable, warp_counters, merge_check<threads>> fallback;
    };
    std::uint16_t origins[stable ? shape::size : 1];
    typename Level::heads heads;
  };

  Level level;
  work_left* report;  // to the host; may be null

  WEFT_DEVICE_INLINE void operator()() const {
    // An input that fits one tile has no lists, and is the only task.
    const bool listed = level.next.lengths != nullptr;
    const list_lengths lengths = listed ? *level.next.lengths : list_lengths{0, 1};
    if (report != nullptr && hardware::block_index() == 0 && own_thread() == 0) {
      report->next_level_jobs = lengths.buckets() + lengths.rows();
      report->for_onesweep = (level.rest.lengths->buckets_and_rows | level.rest.lengths->tasks) != 0;
    }
    if constexpr (Level::splits) detail::centre_buckets(level, lengths.buckets());
    if constexpr (stable) has_misordered() = false;
    const auto count = static_cast<unsigned>(lengths.tasks);
    const auto step = static_cast<unsigned>(hardware::block_count());
    for (auto i = static_cast<unsigned>(hardware::block_index()); i < count; i += step) {
      typename Level::task task{};
      task.size = static_cast<unsigned>(live_extent(level.buffers.data));
      if (listed) task = level.next.tasks[i];
      const radix_task* later =
          i + step < count && own_thread() == threads - 1 ? level.next.tasks + i + step : nullptr;
      if (sorted_as_short(task)) {
        prefetch(later);
      } else {
        sort(task, later);
      }
      hardware::sync_block();
    }
  }

 private:
  WEFT_DEVICE_INLINE bool sorted_as_short([[maybe_unused]] const typename Level::task& task) const {
    using short_storage = typename short_segments<Level>::storage;
    if constexpr (segmented && sizeof(short_storage) <= sizeof(storage)) {
      return short_segments<Level>{level, task}.sort(sorter_storage<short_storage>());
    } else {
      return false;
    }
  }

  // How many others a record may share its bin with, on average. A stable sort weighs that against its
  // passes.
  WEFT_DEVICE_INLINE static unsigned most_mates(int bits) {
    if (swaps_locally) return tuning::swap_crowding;
    return stable ? 4 + static_cast<unsigned>(bits) / 2 : tuning::rank_crowding;
  }

  WEFT_DEVICE_INLINE code code_of_slot(unsigned k) const {
    return level.code_of(sorter_storage<storage>().tile[k].value);
  }

  WEFT_DEVICE_INLINE void sort(const typename Level::task& task, const radix_task* later) const {
    const block<threads> b;
    auto& r = sorter_storage<storage>();
    const unsigned t = own_thread();
    const unsigned size = task.size;
    const auto each = [&](const auto& f) { detail::each_slot<shape::items, threads, 4>(t, size, f); };

    coded_items<Level> items;
    level.buffers.from(task.in_spare, [&](const auto& from, const auto& /*to*/) {
      each([&](unsigned i, unsigned /*k*/) {
        items.load(level, i, from, task.first + t + std::size_t{i} * threads);
      });
    });
    const unsigned pairs = min(ceil_div(size, threads) | 1U, most_pairs);
    clear_bins(pairs);
    if constexpr (segmented)
      r.heads.find(level.offsets, task.inner, task.first, size, [](std::size_t /*position*/) { return 0U; });
    code_range<code> range;
    each([&](unsigned i, unsigned /*k*/) { range.add(items.code_of(level, i)); });
    range = range.over_block(b);

    // spot_of() has a code's bin in its upper half, and the fraction of the way through that bin in its
    // lower. In a segmented sort, a segment's bins are those numbered as its positions in the tile.
    const value_scale<std::conditional_t<segmented && stable, typename Level::key, code>, code> scale(
        min(range.least, range.most), range.most);
    const unsigned bins = 2 * pairs * threads;
    const auto spot_of = [&](code c, unsigned position) {
      const tile_part part = segmented ? r.heads.around(position) : tile_part{0, bins};
      return std::uint64_t{scale(c)} * (part.last - part.first) + (std::uint64_t{part.first} << 32U);
    };
    const auto bin_of = [&](code c, unsigned position) {
      return static_cast<unsigned>(spot_of(c, position) >> 32U);
    };

    std::uint32_t ranks[shape::items]{};  // a bin in the lower half, and the rank within it in the upper
    unsigned crowding = 0;
    const auto enter = [&](unsigned i, unsigned bin) {
      const unsigned shift = bin % 2 * 16;
      const unsigned rank = shared_fetch_add(r.pairs[bin / 2], 1U << shift) >> shift & 0xFFFFU;
      ranks[i] = bin | rank << 16U;
      crowding += rank;
    };
    each([&](unsigned i, unsigned k) { enter(i, bin_of(items.code_of(level, i), k)); });
    b.sync();
    const bool exact = !stable && !segmented && scale.shift == 0 &&
                       (scale.factor == 0 || std::uint64_t{scale.factor} * bins >> 32U != 0);
    const int bits = range.least < range.most ? highest_bit(range.most - range.least) + 1 : 0;
    const bool crowded = scan_bins(pairs, crowding) > most_mates(bits) / 2 * size && !exact;
    if (crowded && !stable) {
      const unsigned halved = size > bins ? 1 : 0;
      each([&](unsigned i, unsigned k) {
        const unsigned first = r.starts[ranks[i] & 0xFFFFU];
        const unsigned count = r.starts[(ranks[i] & 0xFFFFU) + 1] - first;
        const auto within =
            static_cast<unsigned>((spot_of(items.code_of(level, i), k) & 0xFFFF'FFFFU) * count >> 32U);
        ranks[i] = (first + within) >> halved;
      });
      b.sync();
      clear_bins(pairs);
      b.sync();
      each([&](unsigned i, unsigned /*k*/) { enter(i, ranks[i]); });
      b.sync();
      scan_bins(pairs, 0);
    }

    each([&](unsigned i, unsigned k) {
      ranks[i] = stable && crowded ? k : r.starts[ranks[i] & 0xFFFFU] + (ranks[i] >> 16U);
    });
    each([&](unsigned i, unsigned k) {
      detail::overwrite(r.tile[ranks[i]], items.records[i]);
      if constexpr (stable) r.origins[ranks[i]] = static_cast<std::uint16_t>(k);
    });
    // Pad the last thread's items with the greatest code, since a partial run would make its warp diverge.
    const unsigned padded = swaps_locally && !segmented ? round_up(size, shape::items) : size;
    if constexpr (swaps_locally) {
      if (size + t < padded) r.tile[size + t].value = std::numeric_limits<item>::max();
    }
    b.sync();
    prefetch(later);
    if constexpr (!swaps_locally) {
      if (!exact && !crowded) return write_ranked(task, bin_of);
    }
    if constexpr (stable) {
      detail::sort_positions<shape::items>(
          r.origins, size, r.heads, bits, [&](unsigned k) { return code_of_slot(k) - range.least; },
          r.fallback);
    } else if (!exact) {
      sort_by_comparing(padded);
    }
    each([&](unsigned i, unsigned k) {
      level.put_item(level.buffers.data, task.first + t + std::size_t{i} * threads,
                     r.tile[stable ? r.origins[k] : k].value);
    });
  }

  WEFT_DEVICE_INLINE void prefetch(const radix_task* later) const {
    if (later == nullptr) return;
    const radix_task task = *later;
    level.buffers.from(task.in_spare, [&](const auto& from, const auto& /*to*/) {
      detail::prefetch_records(from, task.first, task.size);
    });
  }

  WEFT_DEVICE_INLINE static void clear_bins(unsigned pairs) {
    detail::each_slot<most_pairs, 1>(0, pairs, [](unsigned i, unsigned /*i*/) {
      sorter_storage<storage>().pairs[i * threads + own_thread()] = 0;
    });
  }

  // Turns the bins' counts into their starts, and returns the block's approximate sum of `crowding`.
  WEFT_DEVICE_INLINE static unsigned scan_bins(unsigned pairs, unsigned crowding) {
    std::uint32_t* own = sorter_storage<storage>().pairs + own_thread() * pairs;
    std::uint32_t both = 0;
    detail::each_slot<most_pairs, 1>(0, pairs, [&](unsigned i, unsigned /*i*/) { both += own[i]; });
    const auto [before, total] = sum_of_threads<threads>((both + (both >> 16U)) % 0x10000 |
                                                         min(crowding / 32, 0xFFFF / threads) << 16U);
    std::uint32_t start = before & 0xFFFFU;
    detail::each_slot<most_pairs, 1>(0, pairs, [&](unsigned i, unsigned /*i*/) {
      const std::uint32_t counts = own[i];
      own[i] = start * 0x10001U + (counts << 16U);
      start += counts * 0x10001U >> 16U;
    });
    if (own_thread() == threads - 1) own[pairs] = start;
    hardware::sync_block();
    return (total >> 16U) * 32;
  }

  template <class BinOf>
  WEFT_DEVICE_INLINE void write_ranked(const radix_task& task, const BinOf& bin_of) const {
    const auto& r = sorter_storage<storage>();
    // Ties between codes are broken by position. A 32-bit code and a position are compared as one number.
    const auto precedes = [&](unsigned m, code own, unsigned origin) {
      const unsigned from = stable ? r.origins[m] : m;
      if constexpr (sizeof(code) == 4) {
        return (std::uint64_t{code_of_slot(m)} << 32U | from) < (std::uint64_t{own} << 32U | origin);
      } else {
        return code_of_slot(m) == own ? from < origin : code_of_slot(m) < own;
      }
    };
    WEFT_UNROLL_BY(2)
    for (unsigned k = own_thread(); k < task.size; k += threads) {
      const code own = code_of_slot(k);
      const unsigned bin = bin_of(own, k);
      const unsigned origin = stable ? r.origins[k] : k;
      const unsigned first = r.starts[bin];
      const unsigned count = r.starts[bin + 1] - first;
      unsigned rank = first;
      // Few bins have more than four records, so most warps never enter the second loop.
      WEFT_UNROLL
      for (unsigned m = 0; m < 4; ++m) rank += precedes(m < count ? first + m : k, own, origin) ? 1U : 0U;
      WEFT_UNROLL_BY(1)
      for (unsigned m = 4; m < count; ++m) rank += precedes(first + m, own, origin) ? 1U : 0U;
      level.put_item(level.buffers.data, task.first + rank, r.tile[k].value);
    }
  }

  WEFT_DEVICE_INLINE void sort_by_comparing(unsigned size) const {
    auto& r = sorter_storage<storage>();
    const auto less = [&](item& x, item& y) { return level.code_of(x) < level.code_of(y); };
    using sorter = tile_merge_sort<shape, decltype(r.heads), decltype(less)>;
    if (sorter::sort_by_local_swaps(r.tile, size, r.heads, less, r.fallback)) return;
    hardware::sync_block();
    sorter::run(r.tile, size, r.heads, less, r.fallback);
  }
};

}  // namespace weft::inline WEFT_ABI::detail
