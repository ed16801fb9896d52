// What becomes of a bucket once it has been counted, and the work that its pieces leave.
#pragma once

#include <weft/sorting/radix/level.hpp>

namespace weft::inline WEFT_ABI::detail {

enum class bucket_fate {
  done,       // in order already; copied if it is in the spare buffer
  reversed,   // in the opposite order
  rewritten,  // the counts tell every record
  narrowed,   // all of it has one digit, so it stays for the next level
  split,
};

template <class Level>
WEFT_DEVICE_INLINE bucket_fate fate_of(const radix_bucket& bucket, const typename Level::digit_map& digit) {
  using code = typename Level::code;
  using coder = typename Level::coder_type;
  if (bucket.settled || bucket.least == bucket.most || (bucket.seen & trend::falls) == 0)
    return bucket_fate::done;
  if (coder::decodes && digit.exact() && bucket.least >= bucket.low && bucket.most <= bucket.high)
    return bucket_fate::rewritten;
  if ((bucket.seen & (trend::rises | (coder::stable ? trend::ties : 0))) == 0) return bucket_fate::reversed;
  return digit(static_cast<code>(bucket.least)) == digit(static_cast<code>(bucket.most))
             ? bucket_fate::narrowed
             : bucket_fate::split;
}

/// In shared memory: where each digit's piece starts in a bucket.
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

  /// For the whole block.
  WEFT_DEVICE_INLINE void measure(const Level& level, const radix_bucket& bucket, unsigned rows) {
    const unsigned d = own_thread();
    const unsigned end = bucket.first_row + Level::lists::rows_of(bucket.size);
    std::array<std::size_t, 2> before{};
    if (d < digits) before = level.counts.before(std::array<unsigned, 2>{bucket.first_row, end}, rows, d);
    const std::size_t size = before[1] - before[0];
    const std::size_t start = bucket.first + sum_of_threads<digits>(size).before;
    if (d < digits) starts[d + 1] = start + size;
    if (d == 0) starts[0] = start;
    hardware::sync_block();
  }

  /// After measure(), for a bucket that is being split.
  WEFT_DEVICE_INLINE void leave_work(const Level& level, const radix_bucket& bucket,
                                     const typename Level::digit_map& digit) {
    const unsigned d = own_thread();
    if (d < digits) {
      if (too_long(d)) leave_bucket(level, bucket, digit);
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
  WEFT_DEVICE_INLINE bool too_long(unsigned d) const { return starts[d + 1] - starts[d] > shape::size; }

  WEFT_DEVICE_INLINE void leave_bucket(const Level& level, const radix_bucket& parent,
                                       const typename Level::digit_map& digit) const {
    const unsigned d = own_thread();
    const auto most = static_cast<code>(parent.most);
    const code low =
        detail::bisect(static_cast<code>(parent.least), most, [&](code c) { return digit(c) < d; });
    const code high = detail::bisect(low, most, [&](code c) { return digit(c + 1) <= d; });
    radix_bucket piece{starts[d], starts[d + 1] - starts[d], low, high, !parent.in_spare};
    if (parent.heirs != 0) {
      piece.idle_digits = parent.idle_digits;
      piece.heirs = static_cast<std::uint8_t>(parent.heirs - 1);
    }
    piece.settled = low == high || starts[d] >= level.wanted.last || starts[d + 1] <= level.wanted.first;
    if (piece.in_spare || !piece.settled) level.next.open(piece);
  }
};

}  // namespace weft::inline WEFT_ABI::detail
