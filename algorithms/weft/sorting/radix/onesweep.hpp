// The stable radix sort from the lowest digit (onesweep), in one launch. It costs the same on any keys.
//
// Blocks draw tickets. The first are for the short buckets, each of which one block sorts alone. The rest are
// for the rows of the long buckets, step after step. A block waits only for earlier tickets, whose holders are
// running, so the blocks need not all be resident.
#pragma once

#include <weft/sorting/radix/digit_look_back.hpp>
#include <weft/sorting/radix/onesweep_job.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Records>
struct onesweep_pass {
  using worker = onesweep_worker<Records>;
  using plan = onesweep_plan<Records>;
  using census = bucket_census<std::uint64_t, worker::digits>;

  struct counters {
    alignas(128) std::uint32_t drawn;
    alignas(128) std::uint64_t rows_done;
    std::uint32_t findings;  // of all the long buckets
  };

  Records records;
  onesweep_lists lists;  // `lengths` is null if all the data is the one bucket
  unsigned tile;
  // These start as zeros.
  counters* progress;
  census* censuses;  // for each long bucket
  digit_look_back::row_state* row_states;
  digit_look_back::group_state* group_states;

  WEFT_DEVICE_INLINE void operator()() const {
    schedule& now = hardware::shared<schedule, counters>();
    const worker work{records, now.job, tile};
    if (own_thread() == 0) start(now);
    for (;;) {
      hardware::sync_block();
      const onesweep_action action = now.job.action;
      if (action == onesweep_action::exit) return;
      if (action == onesweep_action::census) take_census(work, now);
      if (action == onesweep_action::copy) work.copy();
      if (action == onesweep_action::reverse) work.reverse();
      if constexpr (Records::decodes) {
        if (action == onesweep_action::fill) work.fill(total_of_digit(now));
      }
      if constexpr (worker::splits) {
        if (action == onesweep_action::split) split_row(work, now);
      }
      hardware::sync_block();
      if (own_thread() == 0) advance(now);
    }
  }

 private:
  // What the block is doing. It lies in shared memory, and the first thread keeps it.
  struct schedule {
    onesweep_job job;
    plan planned;
    bool alone;
    unsigned index, row;  // of a long bucket, and within it
    unsigned tasks, buckets, rows;
    unsigned open_step, last_step;  // of the long buckets: the earlier steps are known to be done
  };

  WEFT_DEVICE_INLINE void start(schedule& now) const {
    const std::uint32_t ticket = detail::global_fetch_add(progress->drawn, 1);
    const std::size_t size = live_extent(records.buffers.data);
    const list_lengths lengths =
        lists.lengths != nullptr ? *lists.lengths : list_lengths{std::uint64_t{1} << 32U | ceil_div(size, lists.row_size), 0};
    has_misordered() = false;
    now.tasks = static_cast<unsigned>(lengths.tasks);
    now.buckets = lengths.buckets();
    now.rows = lengths.rows();
    now.open_step = now.last_step = 0;
    now.index = ~0U;
    take(now, ticket);
  }

  WEFT_DEVICE_INLINE void advance(schedule& now) const {
    if (now.alone) {
      if (now.job.step++ == 0) now.planned = plan(worker::census().findings, now.job.bucket.in_spare);
      now.planned.describe(now.job);
      if (now.job.action != onesweep_action::none) return;
    }
    const std::uint32_t ticket = detail::global_fetch_add(progress->drawn, 1);
    if (!now.alone && (now.job.step == 0 || now.job.step != now.last_step)) {
      atomics::fence(memory_scope::device);
      detail::global_fetch_add(progress->rows_done, 1);
    }
    take(now, ticket);
  }

  WEFT_DEVICE_INLINE void take(schedule& now, unsigned ticket) const {
    onesweep_job& job = now.job;
    now.alone = ticket < now.tasks;
    job.action = onesweep_action::exit;
    if (now.alone) {
      job.bucket = lists.tasks[ticket];
      job.part = {job.bucket.first, job.bucket.first + job.bucket.size};
      job.step = 0;
    } else if (now.rows == 0 || !take_row(now, (ticket - now.tasks) / now.rows, (ticket - now.tasks) % now.rows)) {
      return;
    }
    job.in_spare = job.bucket.in_spare;
    job.step == 0 ? void(job.action = onesweep_action::census) : now.planned.describe(job);
    if (job.step == 0 && !now.alone && XDEV(11, 1) > 1) {  // XXX
      if (now.row % XDEV(11, 1) != 0) job.action = onesweep_action::none;
      job.part.last = min(job.part.first + XDEV(11, 1) * lists.row_size, job.bucket.first + job.bucket.size);
    }
  }

  // Waits until the row's step may start. Returns false if there is no such step.
  WEFT_DEVICE_INLINE bool take_row(schedule& now, unsigned step, unsigned row) const {
    const unsigned index =
        detail::bisect(0U, now.buckets - 1, [&](unsigned k) { return lists.buckets[k + 1].first_row <= row; });
    onesweep_bucket& bucket = now.job.bucket;
    const bool is_new = std::exchange(now.index, index) != index;
    if (is_new) bucket = lists.lengths != nullptr ? lists.buckets[index] : onesweep_bucket{0, live_extent(records.buffers.data)};
    now.job.step = step;
    now.row = row - bucket.first_row;
    const std::size_t first = bucket.first + std::size_t{now.row} * lists.row_size;
    now.job.part = {first, min(first + lists.row_size, bucket.first + bucket.size)};
    if (step == 0) return true;

    if (is_new || now.open_step == 0) {
      const bool is_first = now.open_step == 0;
      await_step(now, 1);
      now.planned = plan(censuses[index].findings, bucket.in_spare);
      if (is_first)
        now.last_step = now.buckets == 1 ? now.planned.last_step()
                                         : static_cast<unsigned>(count_bits(progress->findings >> trend::bits)) + 1;
    }
    if (step > now.last_step) return false;
    await_step(now, step);
    return true;
  }

  WEFT_DEVICE_INLINE void await_step(schedule& now, unsigned step) const {
    if (step <= now.open_step) return;
    now.open_step = step;
    while (hardware::load_relaxed(&progress->rows_done) < step * now.rows) hardware::pause();
    atomics::fence(memory_scope::device);
  }

  WEFT_DEVICE_INLINE void take_census(const worker& work, const schedule& now) const {
    if (now.job.bucket.copy_only) {
      if (own_thread() == 0) worker::census().findings = 0;
      return;
    }
    work.take_census();
    if (now.alone) return;
    census& all = censuses[now.index];
    for (unsigned k = own_thread(); k < worker::digits * radix; k += tuning::sort_threads) {
      if (const std::uint32_t count = worker::census().counts[k]; count != 0) detail::global_fetch_add(all.counts[k], count);
    }
    if (own_thread() < 2) {
      atomics::fetch(own_thread() == 0 ? &all.findings : &progress->findings, std::bit_or<std::uint32_t>{},
                     worker::census().findings, memory_scope::device);
    }
  }

  // For thread d, the bucket's count of d in the job's digit.
  WEFT_DEVICE_INLINE std::size_t total_of_digit(const schedule& now) const {
    const unsigned k = now.job.digit * radix + own_thread() % radix;
    return now.alone ? worker::census().counts[k] : censuses[now.index].counts[k];
  }

  // A row of one tile has its counts from ranking that. A longer one reads its keys twice, but then waits for
  // the other blocks only once.
  WEFT_DEVICE_INLINE void split_row(const worker& work, const schedule& now) const {
    const auto earlier = [&] {
      const unsigned first = now.job.bucket.first_row;
      return digit_look_back{row_states + first, group_states + first / digit_look_back::group_rows, now.row, now.job.step};
    };
    const std::size_t total = total_of_digit(now);
    const auto is_one_tile = [&] { return lists.row_size == tile; };
    unsigned of_row = 0;
    if (!now.alone && !is_one_tile()) earlier().publish(of_row = work.count());
    work.split(
        [&](unsigned count) {
          if (!now.alone && is_one_tile()) earlier().publish(of_row = count);
        },
        [&](unsigned /*count*/) {
          const std::size_t start = sum_of_threads<radix>(total).before;
          return now.alone ? start : start + earlier().before(of_row, own_split_tables().places);
        });
  }
};

}  // namespace weft::inline WEFT_ABI::detail
