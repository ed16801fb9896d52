// The kernel that chooses how to sort a whole range by radix, from a sample of its keys.
#pragma once

#include <weft/sorting/radix/counting_sort.hpp>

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

/// One block lists the whole range as a bucket. If the top digits tell the sampled keys apart, it is the
/// first level's, with digits that divide the sample evenly. Otherwise it is sorted from the lowest digit.
template <class Level>
struct radix_sample {
  using code = typename Level::code;
  static constexpr unsigned threads = 512;
  static constexpr unsigned most_items = 16;
  static constexpr unsigned lines_each = sample_cdf::lines / 256;

  Level level;
  unsigned levels;  // the most that may be launched
  bool has_several_levels;
  bool* skips_levels;         // tells the host, if that is not null
  code_histogram* histogram;  // null if the counting sort is not worth trying

  WEFT_DEVICE_INLINE void operator()() const {
    const block<threads> b;
    const unsigned t = own_thread();
    auto& counts = b.template shared<std::array<std::uint32_t, sample_cdf::lines>>();
    auto& seen = b.template shared<std::uint32_t, trend>();
    for (unsigned k = t; k < sample_cdf::lines; k += threads) counts[k] = 0;
    if (t <= levels + 1) level.rest.lengths[t] = {};  // the levels' lengths follow these
    if (t == 0) seen = 0;
    if (t == 0 && histogram != nullptr) histogram->active = 0;
    b.sync();
    const std::size_t size = live_extent(level.buffers.data);
    if (size <= Level::shape::size) {
      if (t == 0 && size != 0) level.rest.add_shared({0, size});
      return;
    }

    const auto items = static_cast<unsigned>(max(min(size / (128 * threads), most_items), 4));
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
    if constexpr (Level::splits) {
      // A sample that only rises or only falls suggests sorted input, which the other sort recognises.
      if (levels != 0 && trend::mixed(seen) && all.high - all.low >= code_histogram::codes &&
          suits_levels(b, all, codes, items, counts.data())) {
        if (t == 0) level.own.add_bucket(all, Level::rows_of(size));
        return;
      }
    }
    if (t == 0) level.rest.add_shared({0, size});
    if (t == 0 && skips_levels != nullptr) atomics::store(skips_levels, true);

    // Keys that differ in one digit are written from its counts anyway.
    if (histogram == nullptr || !trend::mixed(seen) || (all.high ^ all.low) < radix ||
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
  // Chooses the bucket's digits, and returns whether the levels are likely to finish it quickly.
  WEFT_DEVICE_INLINE bool suits_levels(block<threads> b, radix_bucket& all, const code (&codes)[most_items],
                                       unsigned items, std::uint32_t* counts) const {
    const unsigned samples = items * threads;
    const code_scale<code> scale(static_cast<code>(all.low), static_cast<code>(all.high));
    detail::each_slot<most_items, 1>(0, items, [&](unsigned i, unsigned /*i*/) {
      shared_fetch_add(counts[sample_cdf::line_of(scale(codes[i]))]);
    });
    b.sync();
    all.uses_cdf = build_cdf(b, counts, samples);
    using idle = idle_digits<Level>;
    const bool has_three_splits = idle::needs_three_splits(all);
    if (!has_three_splits && !all.uses_cdf)
      all.idle_digits = idle::in_two_levels(b.warp(), counts, samples, all.size);

    // Codes of 32 bits have too few digits to take many levels.
    if (Level::bits <= 32) return true;
    const repeats found = repeats_in(b, all, codes, items, counts);
    constexpr std::size_t held = sample_cdf::lines * 63 / 100;  // of as many codes, after collisions
    const std::size_t probes = (items - 2) * threads;
    const auto exceed = [&](std::size_t matches, std::size_t copies) {
      return matches * all.size / (probes * held) > copies;
    };
    // Keys with many copies need no sorting once they are separated, which using all digits does soonest.
    if (has_three_splits && !exceed(found.equal, Level::shape::size / 2)) {
      all.idle_digits = idle::in_three_levels(all.size);
      all.inheriting_levels = 2;
    }
    // Repeated keys slow the last step of a stable sort, which then goes by digits in each block.
    const bool repeats_slow =
        Level::stable && has_several_levels && exceed(found.scattered, tuning::stable_key_copies);
    return found.nested <= probes / 16 && !repeats_slow;
  }

  /// Of the sampled codes, those that match another in the top 32 bits of their range. A line of the sample's
  /// distribution is crowded if it has a 64th of them.
  struct repeats {
    unsigned scattered;  // not in a crowded line
    unsigned equal;      // in all their bits
    unsigned nested;     // in a crowded line, and different further down, so they may take level after level
  };

  // Each thread puts two fingerprints in a hash table, and looks up the rest of its codes.
  WEFT_DEVICE_INLINE static repeats repeats_in(block<threads> b, const radix_bucket& all,
                                               const code (&codes)[most_items], unsigned items,
                                               const std::uint32_t* counts) {
    auto& table = b.template shared<std::array<std::uint32_t, sample_cdf::lines>, repeats>();
    const code_scale<code> scale(static_cast<code>(all.low), static_cast<code>(all.high));
    const int shift = max(highest_bit(all.high - all.low) - 31, 0);
    const auto hash = [&](code c) { return static_cast<std::uint32_t>(c >> shift) * 0x9E37'79B1U; };
    const auto fingerprint = [&](code c) {
      return hash(c) << 10U | static_cast<std::uint32_t>(c) * 0x85EB'CA6BU >> 22U;
    };
    for (unsigned k = own_thread(); k < sample_cdf::lines; k += threads) table[k] = 0x5555'5555U;
    b.sync();
    for (unsigned i = 0; i < 2; ++i)
      atomics::store(&table[sample_cdf::line_of(hash(codes[i]))], fingerprint(codes[i]));
    b.sync();
    std::uint64_t tallies = 0;  // the members of the result, in 16 bits each
    detail::each_slot<most_items - 2, 1>(2, items, [&](unsigned i, unsigned /*k*/) {
      const code c = codes[i + 2];
      const std::uint32_t difference = table[sample_cdf::line_of(hash(c))] ^ fingerprint(c);
      const bool is_crowded = counts[sample_cdf::line_of(scale(c))] > items * threads / 64;
      if (difference >> 10U == 0) tallies += !is_crowded ? 1 : difference != 0 ? std::uint64_t{1} << 32U : 0;
      if (difference == 0) tallies += 1U << 16U;
    });
    const std::uint64_t total = sum_of_threads<threads>(tallies).total;
    const auto part = [&](unsigned k) { return static_cast<unsigned>(total >> 16 * k & 0xFFFFU); };
    return {part(0), part(1), part(2)};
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

}  // namespace weft::inline WEFT_ABI::detail
