// The steps that sort a bucket from the lowest digit. Step 0 counts every digit, and what it finds decides the
// rest: a stable split for each digit that varies, and a copy if those end in the spare buffer.
#pragma once

#include <weft/sorting/radix/coded.hpp>
#include <weft/sorting/radix/lists.hpp>
#include <weft/sorting/radix/stable_split.hpp>

namespace weft::inline WEFT_ABI::detail {

/// What step 0 finds out about a bucket.
template <class Count, int Digits>
struct bucket_census {
  static constexpr unsigned trend_bits = 3;

  Count counts[Digits * radix];
  std::uint32_t findings;  // a trend, and above it a bit for each digit that varies
};

/// A block's part in those steps, a tile at a time.
template <class Records>
struct onesweep_steps {
  using code = typename Records::code;
  using data_view = typename Records::data_view;
  static constexpr unsigned threads = tuning::sort_threads;
  static constexpr int digits = ceil_div(Records::bits, radix_width);
  static constexpr auto items = static_cast<unsigned>(
      std::clamp<std::size_t>(tuning::onesweep_thread_bytes / split_record_bytes<data_view>, 1, tuning::onesweep_items));
  /// Keys without values that differ in one digit are written from its counts. Bytes never need a split.
  static constexpr bool splits = !Records::decodes || digits > 1;
  using block_census = bucket_census<std::uint32_t, digits>;

  struct plan {
    unsigned varying = 0;  // a bit for each digit that needs a split
    bool reverses = false, fills = false, copies = false;

    plan() = default;
    WEFT_DEVICE_INLINE plan(std::uint32_t findings, bool in_spare) {
      const bool falls = (findings & trend::falls) != 0;
      reverses = falls && !in_spare && (findings & (trend::rises | (Records::stable ? trend::ties : 0))) == 0;
      varying = falls && !reverses ? findings >> block_census::trend_bits : 0;
      fills = Records::decodes && passes() == 1;
      copies = !fills && in_spare != (passes() % 2 != 0);
    }

    WEFT_DEVICE_INLINE unsigned passes() const { return static_cast<unsigned>(count_bits(varying)); }
    WEFT_DEVICE_INLINE unsigned last_step() const { return passes() + (reverses || copies ? 1 : 0); }
    /// The digit of one of the passes, counted from the lowest; 0 for any other step.
    WEFT_DEVICE_INLINE unsigned digit_at(unsigned step) const {
      unsigned left = varying;
      for (; step > 1; --step) left &= left - 1;
      return left == 0 ? 0 : static_cast<unsigned>(highest_bit(left ^ (left - 1)));
    }
  };

  /// What one thread has found, beside its counts.
  struct findings {
    code differences = 0;
    std::uint32_t seen = 0;
  };

  const Records& records;
  unsigned tile;
  std::size_t prefetch_records;  // how far ahead of its own tile a block asks L2 for more

  WEFT_DEVICE_INLINE static block_census& census() { return hardware::shared<block_census, split_tables>(); }

  WEFT_DEVICE_INLINE static void clear_census() {
    for (unsigned k = own_thread(); k < digits * radix; k += threads) census().counts[k] = 0;
    if (own_thread() == 0) census().findings = 0;
  }

  WEFT_DEVICE_INLINE bounds part_of(const onesweep_bucket& bucket, unsigned row) const {
    const std::size_t first = bucket.first + std::size_t{row} * tile;
    return {first, min(first + tile, bucket.first + bucket.size)};
  }

  /// Step 0: adds a row to the block's census.
  WEFT_DEVICE_INLINE void count(const onesweep_bucket& bucket, unsigned row, findings& own) const {
    constexpr unsigned batch = 8;
    const bounds part = part_of(bucket, row);
    if (bucket.copy_only) return;
    records.buffers.from(bucket.in_spare, [&](const auto& from, const auto& /*to*/) {
      prefetch(keys_of(from), bucket, part);
      const code model = records.code_at(from, bucket.first);
      for (std::size_t first = part.first; first < part.last; first += batch * threads) {
        const auto each = [&](std::size_t last, const auto& f) {
          detail::each_slot<batch, threads>(own_thread(), static_cast<unsigned>(last - first), f);
        };
        const auto code_of = [&](unsigned i, unsigned later) {
          return records.code_at(from, first + own_thread() + std::size_t{i} * threads + later);
        };
        code codes[batch]{};
        each(part.last, [&](unsigned i, unsigned /*k*/) { codes[i] = code_of(i, 0); });
        each(part.last, [&](unsigned i, unsigned /*k*/) {
          own.differences |= codes[i] ^ model;
          WEFT_UNROLL
          for (unsigned d = 0; d < digits; ++d) shared_fetch_add(census().counts[d * radix + digit_of(codes[i], d)]);
        });
        if (trend::mixed(own.seen)) continue;
        each(min(part.last, bucket.first + bucket.size - 1),
             [&](unsigned i, unsigned /*k*/) { own.seen |= trend::between(codes[i], code_of(i, 1)); });
      }
    });
  }

  /// Completes the block's census with its threads' findings, and ends with a barrier.
  WEFT_DEVICE_INLINE static void close_census(const findings& own) {
    std::uint32_t all = own.seen;
    WEFT_UNROLL
    for (unsigned d = 0; d < digits; ++d)
      all |= digit_of(own.differences, d) != 0 ? 1U << (d + block_census::trend_bits) : 0;
    const auto w = block<threads>{}.warp();
    all = weft::warp_reduce(w, all, std::bit_or<std::uint32_t>{});
    if (w.thread_id() == 0)
      atomics::fetch(&census().findings, std::bit_or<std::uint32_t>{}, all, memory_scope::work_group);
    hardware::sync_block();
  }

  /// A later step, on one row. Thread d has in `total` the bucket's count of d in the step's digit. `counted`
  /// and `before` are as for stable_split, except that `before` gives a position within the bucket.
  template <class Counted, class Before>
  WEFT_DEVICE_INLINE void run(const onesweep_bucket& bucket, const plan& steps, unsigned step, unsigned row,
                              std::size_t total, const Counted& counted, const Before& before) const {
    const bounds part = part_of(bucket, row);
    const unsigned digit = steps.digit_at(step);
    if (step > steps.passes()) {
      steps.reverses ? reverse(bucket, part) : copy_back(bucket, part);
    } else if (steps.fills) {
      if constexpr (Records::decodes) fill(bucket, part, digit, total);
    } else if constexpr (splits) {
      const bool in_spare = bucket.in_spare == (step % 2 != 0);
      records.buffers.from(in_spare, [&](const auto& from, const auto& /*to*/) { prefetch(from, bucket, part); });
      stable_split<data_view, items>{records.buffers, hardware::dynamic_shared(), tile}.move(
          in_spare, part.first, static_cast<unsigned>(part.size()),
          [&](const auto& view, unsigned k) { return digit_of(records.code_at(view, k), digit); }, counted,
          [&](unsigned count) { return bucket.first + before(count); });
    }
  }

 private:
  WEFT_DEVICE_INLINE static unsigned digit_of(code c, unsigned digit) {
    return static_cast<unsigned>(c >> digit * radix_width) % radix;
  }

  template <class View>
  WEFT_DEVICE_INLINE static const auto& keys_of(const View& view) {
    if constexpr (instance_of<View, zip_view> && Records::keyed) {
      return view.template branch<0>();
    } else {
      return view;  // NOLINT(bugprone-return-const-ref-from-parameter): never given a temporary
    }
  }

  template <class View>
  WEFT_DEVICE_INLINE void prefetch(const View& view, const onesweep_bucket& bucket, bounds part) const {
    if (own_thread() == threads - 1 && prefetch_records != 0 && part.last + prefetch_records <= bucket.first + bucket.size)
      detail::prefetch_records(view, part.first + prefetch_records, tile);
  }

  WEFT_DEVICE_INLINE void copy_back(const onesweep_bucket& bucket, bounds part) const {
    prefetch(records.buffers.spare, bucket, part);
    const auto each = [&](const auto& f) {
      detail::each_slot<items, threads, 4>(own_thread(), static_cast<unsigned>(part.size()), f);
    };
    zeroed_items<uninitialized_slot<typename Records::record>, items> held;
    each([&](unsigned i, unsigned k) {
      std::construct_at(&held[i].value, detail::record_at(records.buffers.spare, part.first + k));
    });
    each([&](unsigned i, unsigned k) { detail::put_record(records.buffers.data, part.first + k, held[i].value); });
  }

  WEFT_DEVICE_INLINE void reverse(const onesweep_bucket& bucket, bounds part) const {
    const auto& data = records.buffers.data;
    for (std::size_t i = (part.first - bucket.first) / 2 + own_thread(); i < (part.last - bucket.first) / 2; i += threads) {
      const std::size_t opposite = bucket.first + bucket.size - 1 - i;
      const auto front = detail::record_at(data, bucket.first + i);
      detail::put_record(data, bucket.first + i, detail::record_at(data, opposite));
      detail::put_record(data, opposite, front);
    }
  }

  WEFT_DEVICE_INLINE void fill(const onesweep_bucket& bucket, bounds part, unsigned digit, std::size_t total) const {
    const unsigned shift = digit * radix_width;
    code model = 0;
    records.buffers.from(bucket.in_spare, [&](const auto& from, const auto& /*to*/) {
      model = records.code_at(from, part.first) & ~(code{radix - 1} << shift);
    });
    std::size_t* starts = own_split_tables().places;
    const std::size_t start = bucket.first + sum_of_threads<radix>(total).before;
    if (own_thread() < radix) starts[own_thread() + 1] = start + total;
    hardware::sync_block();
    records.fill(part, starts, 0, radix, [&](unsigned d) { return model | code{d} << shift; });
    hardware::sync_block();
  }
};

}  // namespace weft::inline WEFT_ABI::detail
