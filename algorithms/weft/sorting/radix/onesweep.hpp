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
    alignas(128) std::uint64_t drawn;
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
    std::uint64_t ticket = draw();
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
  WEFT_DEVICE_INLINE std::uint64_t draw() const {
    return own_thread() == 0 ? detail::global_fetch_add(progress->drawn, 1) : 0;
  }
  WEFT_DEVICE_INLINE static std::uint64_t shared_with_block(std::uint64_t ticket) {
    auto& shared = hardware::shared<std::uint64_t, counters>();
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

  WEFT_DEVICE_INLINE void sort_together(const list_lengths& lengths, std::uint64_t ticket) const {
    const steps_type steps{records, lists.tile, prefetch_records};
    std::uint64_t step_start = lengths.tasks;
    unsigned last_step = 0;
    for (unsigned step = 0;;) {
      const std::uint64_t step_end = step_start + lengths.rows();
      std::uint64_t done = 0;
      while (ticket < step_end) {
        // The block stays with one bucket for as long as its tickets are that bucket's.
        const auto row = static_cast<unsigned>(ticket - step_start);
        const unsigned index = warp_search(block<threads>{}.warp(), Listed ? lengths.buckets() : 1,
                                           [&](unsigned k) { return lists.buckets[k].first_row <= row; });
        const onesweep_bucket bucket = bucket_at(index);
        const std::uint64_t first = step_start + bucket.first_row;
        const std::uint64_t last = first + ceil_div(bucket.size, lists.tile);
        const auto each_row = [&](const auto& f) {
          for (; ticket < last; ++done) ticket = shared_with_block(f(static_cast<unsigned>(ticket - first)));
        };
        step == 0 ? count_rows(steps, bucket, index, each_row) : run_rows(steps, bucket, index, step, each_row);
      }
      step_start = step_end;
      const bool goes_on = step == 0 || ticket < step_start + std::uint64_t{last_step - step} * lengths.rows();
      if (!goes_on && step == last_step) return;
      end_step(done, goes_on ? step_start - lengths.tasks : 0);
      if (step == 0) last_step = last_step_of_all(lengths.buckets());
      if (!goes_on || ++step > last_step) return;
    }
  }

  // Reports the block's rows, and waits until so many are done in all. The block has synchronised since its
  // last write.
  WEFT_DEVICE_INLINE void end_step(std::uint64_t done, std::uint64_t awaited) const {
    if (own_thread() == 0) {
      atomics::fence(memory_scope::device);
      if (done != 0) detail::global_fetch_add(progress->rows_done, done);
      while (hardware::load_relaxed(&progress->rows_done) < awaited) hardware::pause();
      atomics::fence(memory_scope::device);
    }
    hardware::sync_block();
  }

  WEFT_DEVICE_INLINE unsigned last_step_of_all(unsigned buckets) const {
    unsigned last = 0;
    for (unsigned k = own_thread() % config::warp_size; k < buckets; k += config::warp_size)
      last = max(last, plan(censuses[k].findings, bucket_at(k).in_spare).last_step());
    return weft::warp_reduce(block<threads>{}.warp(), last, maximum<unsigned>{});
  }

  template <class EachRow>
  WEFT_DEVICE_INLINE void count_rows(const steps_type& steps, const onesweep_bucket& bucket, unsigned index,
                                     const EachRow& each_row) const {
    typename steps_type::findings own;
    const auto flush = [&] {
      steps.close_census(own);
      for (unsigned k = own_thread(); k < steps_type::digits * radix; k += threads) {
        if (const std::uint32_t count = steps.census().counts[k]; count != 0)
          detail::global_fetch_add(censuses[index].counts[k], count);
      }
      if (own_thread() == 0)
        atomics::fetch(&censuses[index].findings, std::bit_or<std::uint32_t>{}, steps.census().findings, memory_scope::device);
      steps.clear_census();
      hardware::sync_block();
    };
    std::uint16_t rows = 0;
    each_row([&](unsigned row) {
      steps.count(bucket, row, own);
      if (++rows == 0) flush();  // before a counter of 32 bits can overflow
      return draw();
    });
    flush();
  }

  template <class EachRow>
  WEFT_DEVICE_INLINE void run_rows(const steps_type& steps, const onesweep_bucket& bucket, unsigned index,
                                   unsigned step, const EachRow& each_row) const {
    const plan planned(censuses[index].findings, bucket.in_spare);
    // Until the first split needs it, `start` holds the count of this thread's digit.
    std::size_t start = censuses[index].counts[planned.digit_at(step) * radix + own_thread() % radix];
    bool scanned = false;
    each_row([&](unsigned row) {
      const digit_look_back earlier{tile_states + bucket.first_row,
                                    group_states + bucket.first_row / digit_look_back::group_tiles, row, step};
      std::uint64_t next = 0;
      const auto before = [&](unsigned count) {
        if (!std::exchange(scanned, true)) start = sum_of_threads<radix>(start).before;
        const std::size_t found = earlier.before(count, own_split_tables().places);
        next = draw();
        return start + found;
      };
      if (step <= planned.last_step())
        steps.run(bucket, planned, step, row, start, [&](unsigned count) { earlier.publish(count); }, before);
      return scanned ? next : draw();
    });
  }
};

}  // namespace weft::inline WEFT_ABI::detail
