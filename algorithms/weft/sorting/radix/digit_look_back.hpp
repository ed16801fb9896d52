// Decoupled look-back for the counts of all the digits at once. Hundreds of rows start together, so a walk
// from row to row would take long. Instead a row adds up the earlier rows of its own group, and looks back
// over whole groups.
#pragma once

#include <weft/sorting/radix/ranking.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The states start as zeros, and need no clearing between passes.
struct digit_look_back {
  static constexpr unsigned group_rows = 16;
  /// A tag of 2 bits above each count.
  using row_state = std::array<std::uint16_t, radix>;
  /// Each row of the group adds its count and 1 below that, so the total is whole as soon as all have
  /// published. The last row later adds the earlier groups' total and a flag. Passes use the two halves in
  /// turn.
  using group_state = std::array<std::array<std::uint64_t, radix>, 2>;

  row_state* rows;  // from the bucket's first on
  group_state* groups;
  unsigned row, row_count;
  unsigned pass;  // counted from 1

  /// Thread d has the row's count of digit d.
  WEFT_DEVICE_INLINE void publish(unsigned count) const {
    const unsigned t = own_thread();
    if (t >= radix) return;
    atomics::store(&rows[row][t], static_cast<std::uint16_t>(row_tag() | count));
    if (has_later_group()) detail::global_fetch_add(own_group()[pass % 2][t], count << 8U | 1U);
  }

  /// Returns to thread d the count of digit d in all earlier rows. Each half of the block takes one level,
  /// and they meet in `exchange`, at a barrier.
  WEFT_DEVICE_INLINE std::size_t before(std::size_t* exchange) const {
    const unsigned digit = own_thread() % radix;
    const std::size_t own = own_thread() < radix ? in_group(digit) : in_earlier_groups(digit);
    if (own_thread() >= radix) {
      exchange[digit] = own;
      if (row % group_rows == group_rows - 1 && has_later_group()) {
        detail::global_fetch_add(own_group()[pass % 2][digit], std::uint64_t{own} << 8U | prefix_flag);
        own_group()[1 - pass % 2][digit] = 0;
      }
    }
    hardware::sync_block();
    return own_thread() < radix ? own + exchange[digit] : 0;
  }

 private:
  static constexpr unsigned prefix_flag = 0x80;

  // Only later groups read a group's state, so the last one has none.
  WEFT_DEVICE_INLINE bool has_later_group() const { return (row | (group_rows - 1)) + 1 < row_count; }
  WEFT_DEVICE_INLINE group_state& own_group() const { return groups[row / group_rows]; }

  static_assert(tuning::sort_threads == 2 * radix &&
                tuning::sort_threads * tuning::onesweep_items < 1U << 14U);

  // Every row publishes in every pass, so a state is never older than the pass before.
  WEFT_DEVICE_INLINE unsigned row_tag() const { return (pass % 2 + 1) << 14U; }

  WEFT_DEVICE_INLINE unsigned in_group(unsigned digit) const {
    const unsigned earlier = row % group_rows;
    row_state* const first = rows + (row - earlier);
    for (;; hardware::pause()) {
      unsigned total = 0;
      unsigned stale = 0;
      WEFT_UNROLL
      for (unsigned k = 0; k + 1 < group_rows; ++k) {
        const unsigned count = (k < earlier ? atomics::load(&first[k][digit]) : row_tag()) ^ row_tag();
        total += count;
        stale |= count;
      }
      if (stale >> 14U == 0) return total;
    }
  }

  WEFT_DEVICE_INLINE std::size_t in_earlier_groups(unsigned digit) const {
    constexpr int window = 8;
    std::size_t total = 0;
    for (auto left = static_cast<int>(row / group_rows); left != 0;) {
      const group_state* const end = groups + left;
      std::uint64_t states[window];
      WEFT_UNROLL
      for (int k = 0; k < window; ++k)
        states[k] = k < left ? hardware::load_relaxed(&end[-1 - k][pass % 2][digit]) : 0;
      WEFT_UNROLL
      for (const std::uint64_t state : states) {
        if (state % prefix_flag != group_rows) break;
        total += state >> 8U;
        --left;
        if ((state & prefix_flag) != 0) return total;
      }
      hardware::pause();
    }
    return total;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
