// The stable radix sort from the lowest digit (onesweep), in one launch. It costs the same on any keys.
//
// Blocks draw tickets. The first are for the short buckets, each of which one block sorts alone. The rest are
// for the rows of the long buckets, step after step. A block waits only for earlier tickets, whose holders are
// running, so the blocks need not all be resident.
#pragma once

#include <weft/sorting/radix/digit_look_back.hpp>
#include <weft/sorting/radix/onesweep_steps.hpp>
#include <weft/warp/search.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Without Listed, all the data is the one bucket.
template <class Records, bool Listed>
struct onesweep_pass {
  using steps_type = onesweep_steps<Records>;
  using plan = typename steps_type::plan;
  using census = bucket_census<std::uint64_t, steps_type::digits>;
  static constexpr unsigned threads = tuning::sort_threads;

  struct counters {
    alignas(128) unsigned drawn;
    alignas(128) std::uint64_t rows_done;
  };

  Records records;
  onesweep_lists lists;  // `lengths` is null if all the data is the one bucket
  std::size_t prefetch_records;
  // These start as zeros.
  counters* progress;
  census* censuses;  // for each long bucket
  digit_look_back::tile_state* tile_states;
  digit_look_back::group_state* group_states;

  WEFT_DEVICE_INLINE void operator()() const {
    has_misordered() = false;
    steps_type::clear_census();
    unsigned ticket = draw();
    const list_lengths lengths =
        is_listed() ? *lists.lengths
                    : list_lengths{std::uint64_t{1} << 32U | ceil_div(live_extent(records.buffers.data), lists.tile), 0};
    ticket = shared_with_block(ticket);
    if constexpr (Listed) {
      for (; ticket < lengths.tasks; ticket = shared_with_block(draw())) sort_alone(lists.tasks[ticket]);
    }
    if (lengths.rows() != 0) sort_together(lengths, ticket);
  }

 private:
  WEFT_DEVICE_INLINE bool is_listed() const { return Listed && lists.lengths != nullptr; }
  WEFT_DEVICE_INLINE onesweep_bucket bucket_at(unsigned index) const {
    return is_listed() ? lists.buckets[index] : onesweep_bucket{0, live_extent(records.buffers.data)};
  }

  // Only the first thread gets the ticket. It may draw early, to hide the latency.
  WEFT_DEVICE_INLINE unsigned draw() const {
    return own_thread() == 0 ? detail::global_fetch_add(progress->drawn, 1) : 0;
  }
  WEFT_DEVICE_INLINE static unsigned shared_with_block(unsigned ticket) {
    auto& shared = hardware::shared<unsigned, counters>();
    hardware::sync_block();
    if (own_thread() == 0) shared = ticket;
    hardware::sync_block();
    return shared;
  }

  WEFT_DEVICE_INLINE void sort_alone(const onesweep_bucket bucket) const {
    const steps_type steps{records, lists.tile, lists.tile};
    const auto rows = static_cast<unsigned>(ceil_div(bucket.size, lists.tile));
    typename steps_type::findings own;
    for (unsigned row = 0; row < rows; ++row) steps.count(bucket, row, own);
    steps.close_census(own);
    const plan planned(steps.census().findings, bucket.in_spare);
    for (unsigned step = 1; step <= planned.last_step(); ++step) {
      const unsigned total = steps.census().counts[planned.digit_at(step) * radix + own_thread() % radix];
      unsigned next = sum_of_threads<radix>(total).before;
      hardware::sync_block();
      for (unsigned row = 0; row < rows; ++row)
        steps.run(bucket, planned, step, row, total, ignore{}, [&](unsigned count) { return (next += count) - count; });
    }
    hardware::sync_block();
    steps.clear_census();
  }

  // What the block is working on. It is kept in shared memory, since a split needs all the registers.
  struct assignment {
    onesweep_bucket bucket;
    plan planned;
    unsigned first_ticket, end_ticket;  // of the bucket's rows in this step
    unsigned step_start, rows, buckets, step, last_step;
  };

  WEFT_DEVICE_INLINE void sort_together(const list_lengths& lengths, unsigned ticket) const {
    const steps_type steps{records, lists.tile, prefetch_records};
    assignment& now = hardware::shared<assignment, counters>();
    if (own_thread() == 0) now = {{}, {}, 0, 0, static_cast<unsigned>(lengths.tasks), lengths.rows(), lengths.buckets(), 0, 0};
    hardware::sync_block();
    do {
      unsigned done = 0;
      const auto each_row = [&](const auto& f) {
        for (; ticket < now.end_ticket; ++done) ticket = shared_with_block(f(ticket - now.first_ticket));
      };
      while (ticket < now.step_start + now.rows) {
        const unsigned index = take_bucket(now, ticket);
        now.step == 0 ? count_rows(steps, now, censuses[index], each_row) : run_rows(steps, now, censuses[index], each_row);
      }
      end_step(now, ticket, done);
    } while (now.step <= now.last_step);
  }

  // Assigns the block to the ticket's bucket, and returns its index. A single bucket is already assigned, once
  // step 0 is over, which saves each step a trip to memory.
  WEFT_DEVICE_INLINE unsigned take_bucket(assignment& now, unsigned ticket) const {
    if (ticket < now.end_ticket) return 0;
    const unsigned index = warp_search(block<threads>{}.warp(), Listed ? now.buckets : 1,
                                       [&](unsigned k) { return lists.buckets[k].first_row <= ticket - now.step_start; });
    hardware::sync_block();
    if (own_thread() == 0) assign(now, index, true);
    hardware::sync_block();
    return index;
  }
  WEFT_DEVICE_INLINE void assign(assignment& now, unsigned index, bool is_new) const {
    if (is_new) now.bucket = bucket_at(index);
    if (is_new && now.step != 0) now.planned = plan(censuses[index].findings, now.bucket.in_spare);
    now.first_ticket = now.step_start + now.bucket.first_row;
    now.end_ticket = now.first_ticket + static_cast<unsigned>(ceil_div(now.bucket.size, lists.tile));
  }

  // Reports the block's rows and, if its ticket may be for a later step, waits until all of this one's are done.
  WEFT_DEVICE_INLINE void end_step(assignment& now, unsigned ticket, unsigned done) const {
    const auto w = block<threads>{}.warp();
    const unsigned step = now.step;
    const bool goes_on = step == 0 || ticket - now.step_start < (now.last_step - step + 1) * now.rows;
    hardware::sync_block();
    if (own_thread() == 0 && (goes_on || step != now.last_step)) {
      atomics::fence(memory_scope::device);
      if (done != 0) detail::global_fetch_add(progress->rows_done, done);
      while (goes_on && hardware::load_relaxed(&progress->rows_done) < (step + 1) * now.rows) hardware::pause();
      atomics::fence(memory_scope::device);
    }
    if (w.id() == 0 && step == 0) {
      w.sync();
      unsigned last = 0;
      for (unsigned k = own_thread(); k < now.buckets; k += config::warp_size)
        last = max(last, plan(censuses[k].findings, bucket_at(k).in_spare).last_step());
      last = weft::warp_reduce(w, last, maximum<unsigned>{});
 if (own_thread() == 0) now.last_step = last;
    }
    if (own_thread() == 0) {
      now.step = (goes_on ? step : now.last_step) + 1;
      now.step_start += now.rows;
      if (now.buckets == 1) assign(now, 0, step == 0);
    }
    hardware::sync_block();
  }

  template <class EachRow>
  WEFT_DEVICE_INLINE void count_rows(const steps_type& steps, const assignment& now, census& all,
                                     const EachRow& each_row) const {
    typename steps_type::findings own;
    const auto flush = [&] {
      steps.close_census(own);
      for (unsigned k = own_thread(); k < steps_type::digits * radix; k += threads) {
        if (const std::uint32_t count = steps.census().counts[k]; count != 0)
          detail::global_fetch_add(all.counts[k], count);
      }
      if (own_thread() == 0)
        atomics::fetch(&all.findings, std::bit_or<std::uint32_t>{}, steps.census().findings, memory_scope::device);
      steps.clear_census();
      hardware::sync_block();
    };
    std::uint16_t rows = 0;
    each_row([&](unsigned row) {
 steps.count(now.bucket, row, own);
      if (++rows == 0) flush();  // before a counter of 32 bits can overflow
      return draw();
    });
    flush();
  }

  template <class EachRow>
  WEFT_DEVICE_INLINE void run_rows(const steps_type& steps, const assignment& now, const census& all, const EachRow& each_row) const {
    // Until the first split needs it, `start` holds the count of this thread's digit.
    std::size_t start = all.counts[now.planned.digit_at(now.step) * radix + own_thread() % radix];
    bool scanned = false;
    each_row([&](unsigned row) {
      const auto earlier = [&] {
        return digit_look_back{tile_states + now.bucket.first_row,
                               group_states + now.bucket.first_row / digit_look_back::group_tiles, row, now.step};
      };
      unsigned next = 0;
      const auto before = [&](unsigned count) {
        if (!std::exchange(scanned, true)) start = sum_of_threads<radix>(start).before;
        const std::size_t found = earlier().before(count, own_split_tables().places);
        next = draw();
        return start + found;
      };
      if (now.step <= now.planned.last_step())
        steps.run(now.bucket, now.planned, now.step, row, start, [&](unsigned count) { earlier().publish(count); }, before);
      return scanned ? next : draw();
    });
  }
};

}  // namespace weft::inline WEFT_ABI::detail
