// Lists the pieces of a bucket that has been counted, as tasks and new buckets.
#pragma once

#include <weft/sorting/radix/level.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Where each digit's piece of a bucket starts. It lives in shared memory.
template <class Level>
struct bucket_pieces {
  using code = typename Level::code;
  using shape = typename Level::shape;
  static constexpr unsigned digits = Level::digits;

  std::size_t starts[digits + 1];
  std::uint16_t joined[digits];   // the piece after the task that would start at this one
  std::uint16_t leaders[digits];  // the pieces at which tasks do start
  unsigned task_count;
  typename Level::task* tasks;

  /// Fills `starts`. Every thread of the block must call it.
  WEFT_DEVICE_INLINE void measure(const Level& level, const radix_bucket& bucket, unsigned rows) {
    const unsigned d = own_thread();
    const unsigned end = bucket.first_row + Level::rows_of(bucket.size);
    std::array<std::size_t, 2> before{};
    if (d < digits) before = level.counts.before(std::array<unsigned, 2>{bucket.first_row, end}, rows, d);
    const std::size_t size = before[1] - before[0];
    const std::size_t start = bucket.first + sum_of_threads<digits>(size).before;
    if (d < digits) starts[d + 1] = start + size;
    if (d == 0) starts[0] = start;
    hardware::sync_block();
  }

  /// Lists the tasks and the new buckets of a bucket that is being split. measure() must come first.
  WEFT_DEVICE_INLINE void list_work(const Level& level, const radix_bucket& bucket,
                                    const typename Level::digit_map& digit) {
    const unsigned d = own_thread();
    if (d < digits) {
      if (starts[d + 1] - starts[d] > shape::size) list_bucket(level, bucket, digit);
      joined[d] = static_cast<std::uint16_t>(detail::bisect(
          d + 1, digits, [&](unsigned e) { return starts[e + 1] - starts[d] <= level.task_size; }));
    }
    hardware::sync_block();
    if (d == 0) {
      unsigned count = 0;
      for (unsigned e = 0; e < digits; e = joined[e]) {
        leaders[count] = static_cast<std::uint16_t>(e);
        count += starts[joined[e]] - starts[e] - 1 < shape::size ? 1U : 0U;
      }
      task_count = count;
      tasks = level.next.reserve(count);
    }
    hardware::sync_block();
    if (d >= task_count) return;
    typename Level::task task{};
    const unsigned e = leaders[d];
    static_cast<radix_task&>(task) = {starts[e], static_cast<unsigned>(starts[joined[e]] - starts[e]),
                                      !bucket.in_spare};
    tasks[d] = task;
  }

 private:
  WEFT_DEVICE_INLINE void list_bucket(const Level& level, const radix_bucket& parent,
                                      const typename Level::digit_map& digit) const {
    const unsigned d = own_thread();
    const auto most = static_cast<code>(parent.most);
    const code low =
        detail::bisect(static_cast<code>(parent.least), most, [&](code c) { return digit(c) < d; });
    const code high = detail::bisect(low, most, [&](code c) { return digit(c + 1) <= d; });
    radix_bucket piece{starts[d], starts[d + 1] - starts[d], low, high, !parent.in_spare};
    piece.pieces_idle = parent.pieces_idle;
    if (parent.pieces_idle) piece.idle_digits = parent.idle_digits;
    const bool copy_only = low == high || starts[d] >= level.wanted.last || starts[d + 1] <= level.wanted.first;
    if (copy_only || level.is_last) {
      level.rest.add({piece.first, piece.size, piece.in_spare, copy_only});
    } else {
      level.next.add_bucket(piece, Level::rows_of(piece.size));
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail
