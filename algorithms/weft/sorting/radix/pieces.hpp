// Decides what to do with a bucket once it has been counted, and lists its pieces as tasks and new buckets.
#pragma once

#include <weft/sorting/radix/level.hpp>

namespace weft::inline WEFT_ABI::detail {

enum class bucket_action {
  done,       // has one code or is not wanted; copied if it is in the spare buffer
  rewritten,  // each digit is one key, so the records are written from the counts
  narrowed,   // all records have one digit, so the next radix level retries on a narrower range
  split,
};

template <class Level>
WEFT_DEVICE_INLINE bucket_action action_for(const radix_bucket& bucket,
                                            const typename Level::digit_map& digit) {
  using code = typename Level::code;
  if (bucket.copy_only || bucket.least == bucket.most) return bucket_action::done;
  if (Level::decodes && digit.exact() && bucket.least >= bucket.low && bucket.most <= bucket.high)
    return bucket_action::rewritten;
  return digit(static_cast<code>(bucket.least)) == digit(static_cast<code>(bucket.most))
             ? bucket_action::narrowed
             : bucket_action::split;
}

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
    if (parent.inheriting_levels != 0) {
      piece.idle_digits = parent.idle_digits;
      piece.inheriting_levels = static_cast<std::uint8_t>(parent.inheriting_levels - 1);
    }
    piece.copy_only = low == high || starts[d] >= level.wanted.last || starts[d + 1] <= level.wanted.first;
    level.pass_on(piece);
  }
};

}  // namespace weft::inline WEFT_ABI::detail
