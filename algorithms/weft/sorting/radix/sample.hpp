// The kernels that list a radix sort's first buckets: from a sample of the keys, or from the segments.
#pragma once

#include <weft/sorting/radix/counting_sort.hpp>
#include <weft/thread/atomic_ref.hpp>

namespace weft::inline WEFT_ABI::detail {

/// How many digit values the first levels of a radix sort leave unused. Fewer digits make longer runs to
/// write, and the levels need only enough for the last one's pieces to fit a tile.
template <class Level>
struct idle_digits {
  static constexpr unsigned digits = Level::digits;
  static constexpr unsigned tile = Level::shape::size;
  static constexpr unsigned pair_percent = 47;  // of a tile: two such pieces nearly always fit one

  /// The first level's idle digits, if the sort needs two levels. It aims at two pieces to a task, or failing
  /// that at one, if the sample's `counts` are so even that no piece should overflow a tile.
  template <class Warp>
  WEFT_DEVICE_INLINE static std::uint8_t in_two_levels(Warp w, const std::uint32_t* counts, unsigned samples,
                                                       std::size_t size) {
    const auto idle = [&](unsigned percent) {
      const std::size_t needed = size / (digits * tile / 100 * percent) + 1;
      return static_cast<std::uint8_t>(digits - min(max(needed, digits / 4), digits));
    };
    if (size / digits <= tile) return 0;
    if (idle(pair_percent) != 0) return idle(pair_percent);
    constexpr unsigned coarse = 16;
    constexpr unsigned width = sample_cdf::lines / coarse;
    const unsigned lane = own_thread() % coarse;
    std::uint32_t own = 0;
    for (unsigned k = 0; k < width; ++k) own += counts[lane * width + (k + lane) % width];
    return weft::warp_ballot(w, own > samples / coarse * 23 / 20) != 0 ? 0 : idle(85);
  }

  /// A narrower range is excluded: three levels with all their digits give each code its own piece.
  WEFT_DEVICE_INLINE static bool needs_three_splits(const radix_bucket& all) {
    return all.size / digits / digits > tile && all.high - all.low >= digits * digits * digits;
  }

  /// The idle digits of each of three levels, aiming at two pieces to a task. If the first two used all
  /// digits, the third's buckets would be so short that much of each fell in its last row, which is slow.
  WEFT_DEVICE_INLINE static std::uint8_t in_three_levels(std::size_t size) {
    const std::size_t pieces = size / (tile * pair_percent / 100);
    return static_cast<std::uint8_t>(
        digits - detail::bisect(1U, digits, [&](unsigned d) { return d * d * d < pieces; }));
  }
};

/// One block makes the whole range the first bucket, and chooses digits that divide a sample of it evenly.
template <class Level>
struct radix_sample {
  using code = typename Level::code;
  static constexpr unsigned threads = 512;
  static constexpr unsigned most_items = 16;
  static constexpr unsigned lines_each = sample_cdf::lines / 256;

  Level level;
  unsigned levels;
  code_histogram* histogram;  // null if the counting sort is not worth trying

  WEFT_DEVICE_INLINE void operator()() const {
    const block<threads> b;
    const unsigned t = own_thread();
    auto& counts = b.template shared<std::array<std::uint32_t, sample_cdf::lines>>();
    auto& seen = b.template shared<std::uint32_t, trend>();
    for (unsigned k = t; k < sample_cdf::lines; k += threads) counts[k] = 0;
    if (t <= levels) level.own.lengths[t] = {};
    if (t == 0) seen = 0;
    if (t == 0 && histogram != nullptr) histogram->active = 0;
    b.sync();
    const std::size_t size = live_extent(level.buffers.data);
    if (size <= Level::shape::size) {
      if (t == 0 && size != 0) *level.next.reserve(1) = {0, static_cast<unsigned>(size), false};
      return;
    }

    const auto items = static_cast<unsigned>(max(min(size / (128 * threads), most_items), 2));
    const std::size_t stride = size / (items * threads);
    code codes[most_items];
    code_range<code> range;
    std::uint32_t own_trend = 0;
    detail::each_slot<most_items, 1>(0, items, [&](unsigned i, unsigned /*i*/) {
      codes[i] = level.code_at(level.buffers.data, stride == 0 ? t : sampled_position(t * items + i, stride));
    });
    detail::each_slot<most_items, 1>(0, items, [&](unsigned i, unsigned /*i*/) {
      range.add(codes[i]);
      if (i != 0) own_trend |= trend::between(codes[i - 1], codes[i]);
    });
    atomics::fetch(&seen, std::bit_or<std::uint32_t>{}, own_trend, memory_scope::work_group);
    range = range.over_block(b);

    // Round the range outwards, since a sample of keys that fill some bits falls just short of both ends.
    const code slack = low_bits<code>(max(highest_bit((range.most - range.least) | 1U) - 7, 0));
    radix_bucket all{0, size, range.least & ~slack, range.most | slack};
    const code_scale<code> scale(range.least & ~slack, range.most | slack);
    detail::each_slot<most_items, 1>(0, items, [&](unsigned i, unsigned /*i*/) {
      shared_fetch_add(counts[sample_cdf::line_of(scale(codes[i]))]);
    });
    b.sync();
    all.uses_cdf = build_cdf(b, counts.data(), items * threads) && all.high - all.low >= Level::digits;
    using idle = idle_digits<Level>;
    if (!idle::needs_three_splits(all)) {
      if (!all.uses_cdf)
        all.idle_digits = idle::in_two_levels(b.warp(), counts.data(), items * threads, size);
    } else if (copies_of_a_key(b, codes, items, counts.data(), size) < Level::shape::size / 2) {
      // Keys with more copies need no sorting once they are separated, which using all digits does soonest.
      all.idle_digits = idle::in_three_levels(size);
      all.inheriting_levels = Level::partial_levels;
    }
    all.seen = trend::mixed(seen) ? +trend::any : 0;
    if (t == 0) level.own.add_bucket(all);

    // With fewer codes than digits, the first radix level already writes the keys from its counts.
    if (histogram == nullptr || all.seen == 0 || all.high - all.low < Level::digits ||
        all.high - all.low >= code_histogram::codes)
      return;
    for (unsigned k = t; k <= code_histogram::codes; k += threads) histogram->starts[k] = 0;
    if (t != 0) return;
    // Centre the histogram on the sample's range, unless it would then pass the least or the greatest code.
    const std::uint64_t top = low_bits<std::uint64_t>(max(Level::bits, 16)) - (code_histogram::codes - 1);
    histogram->low = min(all.low - min(all.low, (code_histogram::codes - 1 - (all.high - all.low)) / 2), top);
    histogram->active = 1;
  }

 private:
  // Estimates how many records share the code of a random record. Each sampled code swaps its fingerprint
  // into a hash table, and counts a match if it displaces an equal one.
  WEFT_DEVICE_INLINE static std::size_t copies_of_a_key(block<threads> b, const code (&codes)[most_items],
                                                        unsigned items, std::uint32_t* table,
                                                        std::size_t size) {
    b.sync();  // the table held the counts
    unsigned equals = 0;
    detail::each_slot<most_items, 1>(0, items, [&](unsigned i, unsigned /*i*/) {
      const std::uint64_t mixed = scrambled(codes[i]);
      const auto fingerprint = static_cast<std::uint32_t>(mixed);
      const atomic_ref<std::uint32_t, memory_order::relaxed, memory_scope::work_group> slot(
          table[sample_cdf::line_of(static_cast<std::uint32_t>(mixed >> 32U))]);
      equals += slot.exchange(fingerprint) == fingerprint ? 1U : 0U;
    });
    return sum_of_threads<threads>(equals).total * size / (std::size_t{items} * threads * sample_cdf::lines);
  }

  // Returns whether the sample is too skewed for digits of equal width.
  WEFT_DEVICE_INLINE bool build_cdf(block<threads> b, const std::uint32_t* counts, unsigned samples) const {
    const unsigned first = own_thread() * lines_each;
    const unsigned last = min(first + lines_each, sample_cdf::lines);
    std::uint32_t own = 0;
    for (unsigned k = first; k < last; ++k) own += counts[k];
    std::array<std::uint32_t, 1> sums{own | (own > samples / 256 * 3 / 2 + 16 ? 1U << 16U : 0)};
    const std::uint32_t total = weft::block_exclusive_scan(b, sums, std::plus<>{}, 0U);
    std::uint32_t before = sums[0] & 0xFFFFU;
    for (unsigned k = first; k < last; before += counts[k++]) {
      const std::uint32_t start = before * 0xFFFFU / samples;
      level.cdf->line[k] = start << 16U | ((before + counts[k]) * 0xFFFFU / samples - start);
    }
    return total >> 16U != 0;
  }
};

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
      level.own.add_bucket({first, size, 0, low_bits<std::uint64_t>(Level::bits)});
    } else if (size > 1) {
      *level.next.reserve(1) = {{first, static_cast<unsigned>(size), false}, {segment + 1, end}};
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail
