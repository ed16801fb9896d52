// A block's part in the sort from the lowest digit. Step 0 counts every digit of a bucket, and what it finds
// decides the rest: a stable split for each digit that varies, and a copy if those end in the spare buffer.
#pragma once

#include <weft/sorting/radix/coded.hpp>
#include <weft/sorting/radix/lists.hpp>
#include <weft/sorting/radix/stable_split.hpp>

namespace weft::inline WEFT_ABI::detail {

/// What step 0 finds out about a bucket.
template <class Count, int Digits>
struct bucket_census {
  Count counts[Digits * radix];
  std::uint32_t findings;  // a trend, and above it a bit for each digit that varies
};

enum class onesweep_action : std::uint8_t { none, census, split, fill, reverse, copy, exit };

/// One step on one row of a bucket.
struct onesweep_job {
  onesweep_bucket bucket;
  bounds part;
  unsigned step, digit;
  onesweep_action action;
  bool in_spare;
};

template <class Records>
struct onesweep_plan {
  unsigned varying = 0;  // a bit for each digit that needs a split
  bool reverses = false, fills = false, copies = false;

  onesweep_plan() = default;
  /// Keys without values that differ in one digit are written from its counts.
  WEFT_DEVICE_INLINE onesweep_plan(std::uint32_t findings, bool in_spare) {
    const bool falls = (findings & trend::falls) != 0;
    reverses = falls && !in_spare && (findings & (trend::rises | (Records::stable ? trend::ties : 0))) == 0;
    varying = falls && !reverses ? findings >> trend::bits : 0;
    fills = Records::decodes && passes() == 1;
    copies = !fills && in_spare != (passes() % 2 != 0);
  }

  WEFT_DEVICE_INLINE unsigned passes() const { return static_cast<unsigned>(count_bits(varying)); }
  WEFT_DEVICE_INLINE unsigned last_step() const { return passes() + (reverses || copies ? 1 : 0); }

  /// Completes a job that has its bucket and its step, which is not 0.
  WEFT_DEVICE_INLINE void describe(onesweep_job& job) const {
    using enum onesweep_action;
    unsigned left = varying;
    for (unsigned step = 1; step < job.step; ++step) left &= left - 1;
    job.digit = left == 0 ? 0 : static_cast<unsigned>(highest_bit(left ^ (left - 1)));
    job.in_spare = job.bucket.in_spare == (job.step % 2 != 0);
    job.action = job.step > last_step() ? none
                 : left != 0            ? (fills ? fill : split)
                 : reverses             ? reverse
                                        : copy;
  }
};

/// Carries out a job, which lies in shared memory so that it takes no registers.
template <class Records>
struct onesweep_worker {
  using code = typename Records::code;
  using data_view = typename Records::data_view;
  static constexpr unsigned threads = tuning::sort_threads;
  static constexpr int digits = ceil_div(Records::bits, radix_width);
  static constexpr auto items = static_cast<unsigned>(std::clamp<std::size_t>(
      tuning::onesweep_thread_bytes / split_record_bytes<data_view>, 1, tuning::onesweep_items));
  static constexpr bool splits = !Records::decodes || digits > 1;
  using block_census = bucket_census<std::uint32_t, digits>;

  const Records& records;
  const onesweep_job& job;
  unsigned tile;

  WEFT_DEVICE_INLINE static block_census& census() { return hardware::shared<block_census, split_tables>(); }

  /// Takes the census of this row, and of each further one while `next_row()` gives one. Ends with a barrier.
  /// If it `has_many_rows`, each counter has copies in the tile's memory, against bank conflicts.
  template <class NextRow>
  WEFT_DEVICE_INLINE void take_census(bool has_many_rows, const NextRow& next_row) const {
    const unsigned fitting =
        tile * unsigned{split_record_bytes<data_view>} / unsigned{sizeof(census().counts)};
    const unsigned copies = splits && has_many_rows ? 1U << highest_bit(min(fitting, 32) | 1U) : 1;
    auto* counts =
        copies == 1 ? census().counts : reinterpret_cast<std::uint32_t*>(hardware::dynamic_shared());
    for (unsigned k = own_thread(); k < digits * radix * copies; k += threads) counts[k] = 0;
    if (own_thread() == 0) census().findings = 0;
    hardware::sync_block();
    code differences = 0;
    std::uint32_t found = 0;
    do {
      if (!job.bucket.copy_only)
        records.buffers.from(job.in_spare, [&](const auto& from, const auto& /*to*/) {
          count(from, counts + own_thread() % copies, copies, differences, found);
        });
    } while (next_row());
    for (unsigned k = own_thread(); copies != 1 && k < digits * radix; k += threads) {
      std::uint32_t total = 0;
      for (unsigned copy = 0; copy < copies; ++copy)
        total += counts[k * copies + ((k + copy) & (copies - 1))];
      census().counts[k] = total;
    }

    WEFT_UNROLL
    for (unsigned d = 0; d < digits; ++d)
      found |= digit_of(differences, d) != 0 ? 1U << (d + trend::bits) : 0;
    const auto w = block<threads>{}.warp();
    found = weft::warp_reduce(w, found, std::bit_or<std::uint32_t>{});
    if (w.thread_id() == 0)
      atomics::fetch(&census().findings, std::bit_or<std::uint32_t>{}, found, memory_scope::work_group);
    hardware::sync_block();
  }

  /// The hooks are those of stable_split.
  template <class... Hook>
  WEFT_DEVICE_INLINE void split(const Hook&... hook) const {
    records.buffers.from(job.in_spare, [&](const auto& from, const auto& /*to*/) {
      prefetch_keys(from, hardware::block_count() / 8);
    });
    stable_split<data_view, items, Records::keyed>{records.buffers, hardware::dynamic_shared(), tile}.move(
        job.in_spare, job.part.first, static_cast<unsigned>(job.part.last - job.part.first),
        [&, digit = job.digit](const auto& view, unsigned k) {
          return digit_of(records.code_at(view, k), digit);
        },
        hook...);
  }

  /// Thread d has in `total` the bucket's count of d in the job's digit.
  WEFT_DEVICE_INLINE void fill(std::size_t total) const {
    const unsigned shift = job.digit * radix_width;
    code model = 0;
    records.buffers.from(job.in_spare, [&](const auto& from, const auto& /*to*/) {
      model = records.code_at(from, job.part.first) & ~(code{radix - 1} << shift);
    });
    std::size_t* starts = own_split_tables().places;
    const std::size_t start = job.bucket.first + sum_of_threads<radix>(total).before;
    if (own_thread() < radix) starts[own_thread() + 1] = start + total;
    hardware::sync_block();
    records.fill(job.part, starts, 0, radix, [&](unsigned d) { return model | code{d} << shift; });
  }

  WEFT_DEVICE_INLINE void copy() const {
    in_batches(job.part, [&](const auto& each) {
      held_records held;
      each([&](unsigned i, std::size_t at) {
        detail::construct_at(&held[i].value, detail::record_at(records.buffers.spare, at));
      });
      each([&](unsigned i, std::size_t at) { detail::put_record(records.buffers.data, at, held[i].value); });
    });
  }

  /// A part swaps half as many records of the bucket's front with their opposites.
  WEFT_DEVICE_INLINE void reverse() const {
    const auto& data = records.buffers.data;
    const std::size_t first = job.bucket.first;
    const std::size_t ends = 2 * first + job.bucket.size - 1;
    in_batches({first + (job.part.first - first) / 2, first + (job.part.last - first) / 2},
               [&](const auto& each) {
                 held_records front;
                 held_records back;
                 each([&](unsigned i, std::size_t at) {
                   detail::construct_at(&front[i].value, detail::record_at(data, at));
                   detail::construct_at(&back[i].value, detail::record_at(data, ends - at));
                 });
                 each([&](unsigned i, std::size_t at) {
                   detail::put_record(data, at, back[i].value);
                   detail::put_record(data, ends - at, front[i].value);
                 });
               });
  }

 private:
  static constexpr auto moved =
      static_cast<unsigned>(std::clamp<std::size_t>(48 / sizeof(typename Records::record), 1, 8));
  using held_records = zeroed_items<uninitialized_slot<typename Records::record>, moved>;

  WEFT_DEVICE_INLINE static unsigned digit_of(code c, unsigned digit) {
    return static_cast<unsigned>(c >> digit * radix_width) % radix;
  }

  // Calls `f(each)` for each batch, where `each(g)` calls `g(item, position)` for this thread's items of it.
  // No batch has bounds checks, so its accesses overlap.
  template <unsigned Items = moved, class F>
  WEFT_DEVICE_INLINE static void in_batches(bounds part, const F& f) {
    std::size_t own = part.first + own_thread();
    const auto batch = [&](auto count) {
      f([&](const auto& g) {
        WEFT_UNROLL
        for (unsigned i = 0; i < count.value; ++i) g(i, own + std::size_t{i} * threads);
      });
      own += count.value * threads;
    };
    WEFT_UNROLL_BY(1)
    while (own + (Items - 1) * threads < part.last) batch(constant<Items>{});
    if (Items > 4 && own + 3 * threads < part.last) batch(constant<min(Items, 4)>{});
    WEFT_UNROLL_BY(1)
    while (Items > 1 && own < part.last) batch(constant<1>{});
  }

  // Adds the row's digits to the census, and notes the bits in which its codes differ and their trend.
  template <class View>
  WEFT_DEVICE_INLINE void count(const View& from, std::uint32_t* counts, unsigned copies, code& differences,
                                std::uint32_t& seen) const {
    constexpr unsigned batch = 8;
    const std::size_t last = job.bucket.first + job.bucket.size - 1;
    prefetch_keys(from, hardware::block_count() / 2);
    const code model = records.code_at(from, job.bucket.first);
    in_batches<batch>(job.part, [&](const auto& each) {
      code codes[batch];
      each([&](unsigned i, std::size_t at) { codes[i] = records.code_at(from, at); });
      each([&](unsigned i, std::size_t /*at*/) {
        differences |= codes[i] ^ model;
        WEFT_UNROLL
        for (unsigned d = 0; d < digits; ++d)
          shared_fetch_add(counts[(d * radix + digit_of(codes[i], d)) * copies]);
      });
      if (trend::mixed(seen)) return;
      each([&](unsigned i, std::size_t at) {
        const code next = records.code_at(from, min(at + 1, last));
        seen |= at != last ? trend::between(codes[i], next) : 0;
      });
    });
  }

  // Asks L2 for the keys of the row that lies so many further on, if all of that row is in the bucket.
  template <class View>
  WEFT_DEVICE_INLINE void prefetch_keys(const View& from, std::size_t rows) const {
    const std::size_t first = job.part.first + rows * tile;
    if (own_thread() != threads - 1 || first + tile > job.bucket.first + job.bucket.size) return;
    if constexpr (Records::keyed) {
      detail::prefetch_records(from.template branch<0>(), first, tile);
    } else {
      detail::prefetch_records(from, first, tile);
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail
