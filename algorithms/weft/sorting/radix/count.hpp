// The first two kernels of a radix level: one counts each row's digits, and one scans those counts.
#pragma once

#include <weft/sorting/radix/level.hpp>
#include <weft/warp/search.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A block counts a group of rows. It also lists the rows for the split kernel, and finds each bucket's least
/// and greatest code.
template <class Level>
struct radix_count {
  using shape = typename Level::shape;
  using code = typename Level::code;
  using histogram = std::array<std::uint32_t, Level::digits>;
  static constexpr unsigned threads = shape::threads;

  Level level;

  WEFT_DEVICE_INLINE void operator()() const {
    const block<threads> b;
    const unsigned t = own_thread();
    const list_lengths lengths = *level.own.lengths;
    const unsigned group = level.counts.group_size(lengths.rows());
    auto row = static_cast<unsigned>(b.id()) * group;
    if (row >= lengths.rows()) return;
    const unsigned end = min(row + group, lengths.rows());

    auto& counts = b.template shared<histogram>();
    auto& cdf = b.template shared<sample_cdf>();
    if (t < Level::digits) counts[t] = 0;
    level.load_cdf(cdf);
    unsigned index = warp_search(b.warp(), lengths.buckets(),
                                 [&](unsigned k) { return level.own.buckets[k].first_row <= row; });
    for (; row < end; ++index) {
      radix_bucket& bucket = level.own.buckets[index];
      const typename Level::digit_map digits(bucket, cdf);
      const bool in_spare = bucket.in_spare;
      const bool copy_only = bucket.copy_only;

      const unsigned bucket_end = bucket.first_row + Level::rows_of(bucket.size);
      const std::size_t last = bucket.first + bucket.size;
      std::size_t first = bucket.first + std::size_t{row - bucket.first_row} * shape::size;
      if (std::uint32_t* reservations = level.counts.reservations_of(bucket, shape::size);
          reservations != nullptr && row == bucket.first_row && t < Level::digits)
        reservations[t] = 0;
      code_range<code> range;

      for (; row < min(end, bucket_end); ++row, first += shape::size) {
        const unsigned size = row + 1 == bucket_end ? static_cast<unsigned>(last - first) : +shape::size;
        if (t == 0) level.rows[row] = {first, index, static_cast<std::uint16_t>(size), in_spare};
        level.buffers.from(in_spare, [&](const auto& from, const auto& /*to*/) {
          for (unsigned done = 0; done < size && !copy_only; done += shape::size)
            count_tile(from, first + done, min(size - done, shape::size), digits, counts, range);
        });
        b.sync();
        if (t < Level::digits) level.counts.at(row, t) = counts[t];
      }
      report(b.warp(), bucket, range);
    }
  }

 private:
  template <class View>
  WEFT_DEVICE_INLINE void count_tile(const View& from, std::size_t first, unsigned size,
                                     const typename Level::digit_map& digits, histogram& counts,
                                     code_range<code>& range) const {
    const auto each = [&](const auto& f) { detail::each_slot<shape::items, threads>(own_thread(), size, f); };
    const std::size_t own = first + own_thread();
    code codes[shape::items]{};
    each([&](unsigned i, unsigned /*k*/) { codes[i] = level.code_at(from, own + std::size_t{i} * threads); });
    hardware::sync_block();  // the last row's counts have been read
    digits.unswitched([&](const auto& digit) {
      each([&](unsigned i, unsigned /*k*/) {
        range.add(codes[i]);
        shared_fetch_add(counts[digit(codes[i])]);
      });
    });
  }

  template <class Warp>
  WEFT_DEVICE_INLINE static void report(Warp w, radix_bucket& bucket, code_range<code> range) {
    constexpr auto all = memory_scope::device;

    range = range.over(w);
    if (w.thread_id() != 0) return;
    if (range.least < atomics::load(&bucket.least))
      atomics::fetch(&bucket.least, minimum<std::uint64_t>{}, std::uint64_t{range.least}, all);
    if (range.most > atomics::load(&bucket.most))
      atomics::fetch(&bucket.most, maximum<std::uint64_t>{}, std::uint64_t{range.most}, all);
  }
};

/// A block scans one digit's counts over the groups of rows.
template <int Threads = 256>
struct radix_scan {
  static constexpr unsigned items = digit_counts::most_groups / Threads;

  const list_lengths* lengths;
  digit_counts counts;

  WEFT_DEVICE_INLINE void operator()() const {
    const block<Threads> b;
    const unsigned rows = lengths->rows();
    if (rows < 2) {
      if (counts.high != nullptr) counts.high[b.id()] = 0;
      return;
    }
    const unsigned size = counts.group_size(rows);
    const unsigned groups = ceil_div(rows, size);
    const auto digit = static_cast<unsigned>(b.id());
    const auto total = [&](unsigned g) -> std::uint32_t& {
      return counts.at(min((g + 1) * size, rows) - 1, digit);
    };
    std::array<std::uint64_t, items> sums{};
    detail::each_slot<items, 1>(own_thread() * items, groups,
                                [&](unsigned i, unsigned g) { sums[i] = total(g); });
    weft::block_inclusive_scan(b, sums, std::plus<>{});
    detail::each_slot<items, 1>(own_thread() * items, groups, [&](unsigned i, unsigned g) {
      total(g) = static_cast<std::uint32_t>(sums[i]);
      if (counts.high != nullptr)
        counts.high[g * counts.digits + digit] = static_cast<std::uint32_t>(sums[i] >> 32U);
    });
  }
};

}  // namespace weft::inline WEFT_ABI::detail
