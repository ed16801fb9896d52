// The third kernel of a radix level: it moves each row's records to their digits' pieces in the other buffer.
#pragma once

#include <weft/sorting/radix/row_split.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The blocks stride over two kinds of job: listing the pieces of each bucket, and then moving each row.
template <class Level>
struct radix_split {
  using shape = typename Level::shape;
  using record = typename Level::record;
  using digit_map = typename Level::digit_map;
  using storage = typename row_split<Level>::storage;
  static constexpr unsigned threads = shape::threads;
  static constexpr unsigned digits = Level::digits;

  Level level;

  WEFT_DEVICE_INLINE void operator()() const {
    const list_lengths lengths = *level.own.lengths;
    const auto step = static_cast<unsigned>(hardware::block_count());
    auto job = static_cast<unsigned>(hardware::block_index());
    if (job >= lengths.buckets() + lengths.rows()) return;
    level.load_cdf(sorter_storage<storage>().cdf);
    if constexpr (Level::stable) has_misordered() = false;
    for (; job < lengths.buckets(); job += step) {
      hardware::sync_block();
      list_pieces(level.own.buckets[job], lengths.rows());
    }
    for (job -= lengths.buckets(); job < lengths.rows(); job += step) {
      hardware::sync_block();
      move_row(job, lengths.rows());
    }
  }

 private:
  WEFT_DEVICE_INLINE void list_pieces(const radix_bucket& bucket, unsigned rows) const {
    auto& r = sorter_storage<storage>();
    const digit_map digit(bucket, r.cdf);
    const bucket_action action = action_for<Level>(bucket, digit);
    if (action == bucket_action::narrowed && own_thread() == 0)
      level.pass_on({bucket.first, bucket.size, bucket.least, bucket.most, bucket.in_spare});
    if (action != bucket_action::split) return;
    r.pieces.measure(level, bucket, rows);
    r.pieces.list_work(level, bucket, digit);
  }

  WEFT_DEVICE_INLINE void move_row(unsigned index, unsigned rows) const {
    const radix_row row = level.rows[index];
    const radix_bucket& bucket = level.own.buckets[row.bucket];
    const digit_map digit(bucket, sorter_storage<storage>().cdf);
    const bucket_action action = action_for<Level>(bucket, digit);
    if (action == bucket_action::split) {
      row_split<Level>{level, bucket, digit, index, rows}.move(row);
    } else if (action == bucket_action::rewritten) {
      if constexpr (Level::decodes) rewrite(row, bucket, rows);
    } else if (action == bucket_action::done && row.in_spare) {
      copy_back(row, bucket.copy_only ? bucket.low == bucket.high : bucket.least == bucket.most);
    }
  }

  // `equal` means that the bucket has one code, so records that are just codes can all be copied from one.
  WEFT_DEVICE_INLINE void copy_back(const radix_row& row, bool equal) const {
    const std::size_t step = Level::decodes && equal ? 0 : 1;
    for (unsigned done = 0; done < row.size; done += shape::size) {
      const auto each = [&](const auto& f) {
        detail::each_slot<shape::items, threads>(done + own_thread(), row.size, f);
      };
      zeroed_items<uninitialized_slot<record>, shape::items> records;
      each([&](unsigned i, unsigned k) {
        detail::construct_at(&records[i].value, detail::record_at(level.buffers.spare, row.first + k * step));
      });
      each([&](unsigned i, unsigned k) {
        detail::put_record(level.buffers.data, row.first + k, records[i].value);
      });
    }
  }

  WEFT_DEVICE_INLINE void rewrite(const radix_row& row, const radix_bucket& bucket, unsigned rows) const {
    auto& pieces = sorter_storage<storage>().pieces;
    pieces.measure(level, bucket, rows);
    const unsigned d =
        detail::bisect(0U, digits, [&](unsigned e) { return pieces.starts[e + 1] <= row.first; });
    const auto low = static_cast<typename Level::code>(bucket.low);
    level.fill({row.first, row.first + row.size}, pieces.starts, d, digits,
               [&](unsigned k) { return low + k; });
  }
};

}  // namespace weft::inline WEFT_ABI::detail
