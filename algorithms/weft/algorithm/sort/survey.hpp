// The kernels that start a radix sort: from a sample of the keys, or from the segments.
#pragma once

#include <weft/algorithm/sort/tally.hpp>

namespace weft::inline WEFT_ABI::detail {

/// One block makes the whole range the first bucket, with digits that should each get a like share of it.
template <class Level>
struct radix_survey {
  using code = typename Level::code;
  static constexpr unsigned threads = 512;
  static constexpr unsigned most_items = 16;
  static constexpr unsigned pieces_each = key_curve::pieces / 256;
  static constexpr unsigned pair_percent = 47;  // of a tile: two such pieces nearly always fit one

  Level level;
  unsigned levels;
  code_tally* tally;  // null if it is not worth trying

  WEFT_DEVICE_INLINE void operator()() const {
    const block<threads> b;
    const unsigned t = own_thread();
    auto& counts = b.template shared<std::array<std::uint32_t, key_curve::pieces>>();
    auto& seen = b.template shared<std::uint32_t, trend>();
    for (unsigned k = t; k < key_curve::pieces; k += threads) counts[k] = 0;
    if (t <= levels) level.own.tally[t] = {};
    if (t == 0) seen = 0;
    if (t == 0 && tally != nullptr) tally->active = 0;
    b.sync();
    const std::size_t size = live_extent(level.buffers.data);
    if (size <= Level::shape::size) {
      if (t == 0 && size != 0) *level.next.reserve(1) = {0, static_cast<unsigned>(size), false};
      return;
    }

    const auto items = static_cast<unsigned>(greater(lesser(size / (128 * threads), most_items), 2));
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

    // Rounded outwards, since keys that fill some bits leave a sample just short of both ends.
    const code slack = low_bits<code>(greater(highest_bit((range.most - range.least) | 1U) - 7, 0));
    radix_bucket all{0, size, range.least & ~slack, range.most | slack};
    const code_scale<code> scale(range.least & ~slack, range.most | slack);
    detail::each_slot<most_items, 1>(
        0, items, [&](unsigned i, unsigned /*i*/) { bump(counts[key_curve::piece_of(scale(codes[i]))]); });
    b.sync();
    all.curved = draw_curve(b, counts.data(), items * threads) && all.high - all.low >= Level::digits;
    if (needs_three_splits(all)) {
      all.idle_digits = idle_in_three_levels(size);
      all.heirs = Level::loose_levels;
    } else if (!all.curved) {
      all.idle_digits = idle_in_two_levels(b, counts.data(), items * threads, size);
    }
    all.seen = trend::mixed(seen) ? +trend::any : 0;
    if (t == 0) level.own.open(all);

    // With fewer codes than digits, the first level writes them out by itself.
    if (tally == nullptr || all.seen == 0 || all.high - all.low < Level::digits ||
        all.high - all.low >= code_tally::codes)
      return;
    for (unsigned k = t; k <= code_tally::codes; k += threads) tally->starts[k] = 0;
    if (t != 0) return;
    // The span lies in the middle of the tally's, unless that would pass either end of the codes.
    const std::uint64_t top =
        low_bits<std::uint64_t>(greater(Level::coder_type::bits, 16)) - (code_tally::codes - 1);
    tally->low = lesser(all.low - lesser(all.low, (code_tally::codes - 1 - (all.high - all.low)) / 2), top);
    tally->active = 1;
  }

 private:
  // Within fewer codes, all the digits of three levels leave no tasks to finish.
  WEFT_DEVICE_INLINE static bool needs_three_splits(const radix_bucket& all) {
    return all.size >> 2 * Level::digit_bits > Level::shape::size &&
           (all.high - all.low) >> 3 * Level::digit_bits != 0;
  }

  // Each takes the same number of digits, just enough to leave tasks of two pieces. If the first two took
  // all, the third's buckets would be so short that much of each fell in its last row, which is slow.
  WEFT_DEVICE_INLINE static std::uint8_t idle_in_three_levels(std::size_t size) {
    const std::size_t pieces = size / (Level::shape::size * pair_percent / 100);
    const unsigned used = detail::bisect(1U, Level::digits, [&](unsigned d) { return d * d * d < pieces; });
    return static_cast<std::uint8_t>(Level::digits - used);
  }

  // If two levels are needed, the first takes just enough digits for the second to leave full tasks: of two
  // pieces each, or failing that of one, if the sample is so even that none should overflow.
  WEFT_DEVICE_INLINE static std::uint8_t idle_in_two_levels(block<threads> b, const std::uint32_t* counts,
                                                            unsigned samples, std::size_t size) {
    const auto idle = [&](unsigned percent) {
      const std::size_t needed = size / (Level::digits * Level::shape::size / 100 * percent) + 1;
      return static_cast<std::uint8_t>(Level::digits -
                                       lesser(greater(needed, Level::digits / 4), Level::digits));
    };
    if (size / Level::digits <= Level::shape::size) return 0;
    if (idle(pair_percent) != 0) return idle(pair_percent);
    constexpr unsigned coarse = 16;
    constexpr unsigned width = key_curve::pieces / coarse;
    const unsigned lane = own_thread() % coarse;
    std::uint32_t own = 0;
    for (unsigned k = 0; k < width; ++k) own += counts[lane * width + (k + lane) % width];
    return weft::warp_ballot(b.warp(), own > samples / coarse * 23 / 20) != 0 ? 0 : idle(85);
  }

  // Returns whether the sample is so uneven that even digits would not do.
  WEFT_DEVICE_INLINE bool draw_curve(block<threads> b, const std::uint32_t* counts, unsigned samples) const {
    const unsigned first = own_thread() * pieces_each;
    const unsigned last = lesser(first + pieces_each, key_curve::pieces);
    std::uint32_t own = 0;
    for (unsigned k = first; k < last; ++k) own += counts[k];
    std::array<std::uint32_t, 1> sums{own | (own > samples / 256 * 3 / 2 + 16 ? 1U << 16U : 0)};
    const std::uint32_t total = weft::block_exclusive_scan(b, sums, std::plus<>{}, 0U);
    std::uint32_t before = sums[0] & 0xFFFFU;
    for (unsigned k = first; k < last; before += counts[k++]) {
      const std::uint32_t start = before * 0xFFFFU / samples;
      level.curve->piece[k] = start << 16U | ((before + counts[k]) * 0xFFFFU / samples - start);
    }
    return total >> 16U != 0;
  }
};

/// A thread a segment. The segments that start in one window of positions make one task, which the first of
/// them writes. Only the last can be too long for that, and is then a task of its own, or a bucket.
template <class Level>
struct segment_survey {
  static constexpr unsigned threads = 256;
  static constexpr unsigned tile = Level::shape::size;

  Level level;
  const std::uint64_t* fault;

  static WEFT_ANYWHERE unsigned window(unsigned task_size) { return task_size / 6 * 5; }

  WEFT_DEVICE_INLINE void operator()() const {
    const std::size_t s = hardware::block_index() * threads + own_thread();
    const std::size_t ends = live_extent(level.offsets);
    if (s + 1 >= ends || *fault != fault_word::none) return;
    const std::size_t first = offset_at(level.offsets, s);
    const unsigned width = window(level.task_size);
    const std::size_t start =
        first - (first >> 32U == 0 ? static_cast<unsigned>(first) % width : first % width);
    if (s != 0 && offset_at(level.offsets, s - 1) >= start) return;
    const std::size_t last = s + detail::gallop(ends - 2 - s, [&](std::size_t k) {
                               return offset_at(level.offsets, s + 1 + k) < start + width;
                             });
    const bool fits = offset_at(level.offsets, last + 1) - first <= tile;
    leave(s, fits ? last + 1 : last);
    if (!fits) leave(last, last + 1);
  }

 private:
  WEFT_DEVICE_INLINE void leave(std::size_t segment, std::size_t end) const {
    const std::size_t first = offset_at(level.offsets, segment);
    const std::size_t size = offset_at(level.offsets, end) - first;
    if (size > tile) {
      level.own.open({first, size, 0, low_bits<std::uint64_t>(Level::coder_type::bits)});
    } else if (size > 1) {
      *level.next.reserve(1) = {{first, static_cast<unsigned>(size), false}, {segment + 1, end}};
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail
