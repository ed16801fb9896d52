// The stable radix sort from the lowest digit (onesweep), in one launch. It costs the same on any keys.
//
// Blocks draw tickets. The first are for the short buckets, each of which one block sorts alone. The rest are
// for the rows of the long buckets, step after step. A block waits only for earlier tickets, whose holders
// are running, so the blocks need not all be resident. Neighbouring rows are written at nearly the same time,
// so L2 joins both halves of a sector before it evicts that.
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
  // These start as zeros.
  counters* progress;
  census* censuses;  // for each long bucket
  digit_look_back::row_state* row_states;
  digit_look_back::group_state* group_states;

  WEFT_DEVICE_INLINE void operator()() const {
    using action = onesweep_action;
    auto& now = hardware::shared<schedule, counters>();
    const worker work{records, now.job, lists.tile};
    if (own_thread() == 0) start(now);
    for (hardware::sync_block(); now.job.action != action::exit; hardware::sync_block()) {
      if (now.job.action == action::census) {
        take_census(work, now);
      } else if (now.job.action == action::split) {
        if constexpr (worker::splits) split_rows(work, now);
      } else {
        do {
          move_row(work, now);
        } while (next_row(now));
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
    bool alone;  // it then goes through the rows by tickets of its own
    unsigned ticket, first, end,
        done;        // the tickets of the job's rows in this step, and how many it has done
    unsigned index;  // of a long bucket
    unsigned tasks, buckets, rows;
    unsigned open_step, last_step;  // of the long buckets: the steps before the open one are known to be done
  };

  // A row is done. Drawing earlier would hide the latency, but later rows would wait longer for their counts.
  WEFT_DEVICE_INLINE void draw_next(schedule& now) const {
    if (own_thread() != 0) return;
    ++now.done;
    go_to(now, now.alone ? now.ticket + 1 : detail::global_fetch_add(progress->drawn, 1));
  }

  // The whole block calls it. Returns whether the next ticket is for another row of the same bucket and step.
  WEFT_DEVICE_INLINE bool next_row(schedule& now) const {
    hardware::sync_block();
    draw_next(now);
    hardware::sync_block();
    return now.ticket < now.end;
  }

  WEFT_DEVICE_INLINE void go_to(schedule& now, unsigned ticket) const {
    const onesweep_bucket& bucket = now.job.bucket;
    const std::size_t first = bucket.first + std::size_t{ticket - now.first} * lists.tile;
    now.ticket = ticket;
    now.job.part = {first, min(first + lists.tile, bucket.first + bucket.size)};
  }

  WEFT_DEVICE_INLINE void start(schedule& now) const {
    const std::uint32_t ticket = detail::global_fetch_add(progress->drawn, 1);
    const std::size_t size = live_extent(records.buffers.data);
    const list_lengths lengths = lists.lengths != nullptr
                                     ? *lists.lengths
                                     : list_lengths{std::uint64_t{1} << 32U | ceil_div(size, lists.tile), 0};
    has_misordered() = false;
    now.tasks = static_cast<unsigned>(lengths.tasks);
    now.buckets = lengths.buckets();
    now.rows = lengths.rows();
    now.open_step = now.last_step = 0;
    now.index = ~0U;
    take(now, ticket);
  }

  // Finds the next job, once the block has no more rows of this one.
  WEFT_DEVICE_INLINE void advance(schedule& now) const {
    if (now.alone) {
      if (now.job.step++ == 0) now.planned = plan(worker::census().findings, now.job.bucket.in_spare);
      now.planned.describe(now.job);
      return now.job.action != onesweep_action::none
                 ? go_to(now, 0)
                 : take(now, detail::global_fetch_add(progress->drawn, 1));
    }
    if (now.job.step == 0 || now.job.step != now.last_step) {
      atomics::fence(memory_scope::device);
      detail::global_fetch_add(progress->rows_done, now.done);
    }
    take(now, now.ticket);
  }

  WEFT_DEVICE_INLINE void take(schedule& now, unsigned ticket) const {
    onesweep_job& job = now.job;
    now.alone = ticket < now.tasks;
    now.done = 0;
    job.action = onesweep_action::exit;
    if (now.alone) {
      job.bucket = lists.tasks[ticket];
      job.step = now.first = ticket = 0;
      now.end = static_cast<unsigned>(ceil_div(job.bucket.size, lists.tile));
    } else if (now.rows == 0 || !take_row(now, ticket)) {
      return;
    }
    go_to(now, ticket);
    job.in_spare = job.bucket.in_spare;
    job.step == 0 ? void(job.action = onesweep_action::census) : now.planned.describe(job);
  }

  // Waits until the step of a long bucket's row may start. Returns false if there is no such step.
  WEFT_DEVICE_INLINE bool take_row(schedule& now, unsigned ticket) const {
    const unsigned step = now.job.step = (ticket - now.tasks) / now.rows;
    const unsigned step_start = now.tasks + step * now.rows;
    const unsigned index = detail::bisect(0U, now.buckets - 1, [&](unsigned k) {
      return step_start + lists.buckets[k + 1].first_row <= ticket;
    });
    onesweep_bucket& bucket = now.job.bucket;
    const bool is_new = std::exchange(now.index, index) != index;
    if (is_new)
      bucket = lists.lengths != nullptr ? lists.buckets[index]
                                        : onesweep_bucket{0, live_extent(records.buffers.data)};
    now.first = step_start + bucket.first_row;
    now.end = step_start + (index + 1 == now.buckets ? now.rows : lists.buckets[index + 1].first_row);
    if (step == 0) return true;

    if (const bool is_first = now.open_step == 0; is_first || is_new) {
      await_step(now, 1);
      now.planned = plan(censuses[index].findings, bucket.in_spare);
      if (is_first)
        now.last_step = now.buckets == 1
                            ? now.planned.last_step()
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

  WEFT_DEVICE_INLINE void take_census(const worker& work, schedule& now) const {
    // A block's counters have 32 bits, so it reports before it can have counted 2^32 records.
    work.take_census(now.end - now.first > (now.alone ? 1 : hardware::block_count()),
                     [&] { return next_row(now) && (now.alone || now.done < 1U << 18U); });
    if (now.alone) return;
    census& all = censuses[now.index];
    for (unsigned k = own_thread(); k < worker::digits * radix; k += tuning::sort_threads) {
      if (const std::uint32_t count = worker::census().counts[k]; count != 0)
        detail::global_fetch_add(all.counts[k], count);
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

  WEFT_DEVICE_INLINE void move_row(const worker& work, const schedule& now) const {
    if (now.job.action == onesweep_action::copy) work.copy();
    if (now.job.action == onesweep_action::reverse) work.reverse();
    if constexpr (Records::decodes) {
      if (now.job.action == onesweep_action::fill) work.fill(total_of_digit(now));
    }
  }

  WEFT_DEVICE_INLINE void split_rows(const worker& work, schedule& now) const {
    const auto earlier = [&] {
      const unsigned first = now.job.bucket.first_row;
      return digit_look_back{row_states + first, group_states + first / digit_look_back::group_rows,
                             now.ticket - now.first, now.end - now.first, now.job.step};
    };
    // Where this thread's digit starts, or if the block is alone, goes on. The first row makes it of the
    // count.
    std::size_t start = total_of_digit(now);
    for (bool is_first = true; now.ticket < now.end; is_first = false) {
      work.split(
          [&](unsigned count) {
            if (!now.alone) earlier().publish(count);
          },
          [&](unsigned count) {
            if (is_first) start = now.job.bucket.first + sum_of_threads<radix>(start).before;
            return now.alone ? (start += count) - count : start + earlier().before(own_split_tables().places);
          },
          [&] { draw_next(now); });
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail
