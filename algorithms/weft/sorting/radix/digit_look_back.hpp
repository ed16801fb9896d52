// Decoupled look-back for the counts of all the digits at once. Hundreds of rows start together, so a walk
// from row to row would take long. Instead a row adds up the earlier rows of its own group, and looks back
// over whole groups, which their last rows publish.
#pragma once

#include <weft/sorting/radix/ranking.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The states start as zeros, and are tagged with the pass, so they need no clearing between passes.
struct digit_look_back {
  static constexpr unsigned group_rows = 16;
  using row_state = std::array<std::uint16_t, radix>;  // a tag of 2 bits above each count
  using group_state =
      std::array<std::uint64_t, radix>;  // below each total, a tag and a bit that marks a prefix

  row_state* rows;  // from the bucket's first on
  group_state* groups;
  unsigned row;
  unsigned pass;  // counted from 1

  /// Thread d has the row's count of digit d.
  WEFT_DEVICE_INLINE void publish(unsigned count) const {
    if (own_thread() < radix)
      atomics::store(&rows[row][own_thread()], static_cast<std::uint16_t>(row_tag() | count));
  }

  /// Returns to thread d the count of digit d in all earlier rows. Each half of the block takes one level,
  /// and they meet in `exchange`, at a barrier.
  WEFT_DEVICE_INLINE std::size_t before(unsigned count, std::size_t* exchange) const {
    const unsigned t = own_thread();
    const bool ends_group = t < radix && row % group_rows == group_rows - 1;
    const auto publish_group = [&](std::uint64_t total, unsigned is_prefix) {
      if (ends_group)
        hardware::store_relaxed(&groups[row / group_rows][t], total << 5U | pass << 1U | is_prefix);
    };
    std::size_t earlier = 0;
    if (t < radix) {
      earlier = in_group(t);
      publish_group(earlier + count, 0);
    } else {
      exchange[t - radix] = in_earlier_groups(t - radix);
    }
    hardware::sync_block();
    if (t < radix) earlier += exchange[t];
    publish_group(earlier + count, 1);
    return earlier;
  }

 private:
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
      for (int k = 0; k < window; ++k) states[k] = k < left ? hardware::load_relaxed(&end[-1 - k][digit]) : 0;
      WEFT_UNROLL
      for (const std::uint64_t state : states) {
        if ((state & 0x1EU) != pass << 1U) break;
        total += state >> 5U;
        --left;
        if ((state & 1U) != 0) return total;
      }
      hardware::pause();
    }
    return total;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
