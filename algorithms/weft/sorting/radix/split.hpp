// The third kernel of a radix level: it moves each row's records to their digits' pieces in the other buffer.
#pragma once

#include <weft/sorting/radix/row_split.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The blocks stride over two kinds of job: listing the pieces of each bucket, and then moving each row. A
/// bucket that has one code is not split.
template <class Level>
struct radix_split {
  using digit_map = typename Level::digit_map;
  using storage = typename row_split<Level>::storage;

  Level level;

  WEFT_DEVICE_INLINE void operator()() const {
    const list_lengths lengths = *level.own.lengths;
    const auto step = static_cast<unsigned>(hardware::block_count());
    auto job = static_cast<unsigned>(hardware::block_index());
    if (job >= lengths.buckets() + lengths.rows()) return;
    auto& r = sorter_storage<storage>();
    level.load_cdf(r.cdf);
    if constexpr (Level::stable) has_misordered() = false;
    for (; job < lengths.buckets(); job += step) {
      hardware::sync_block();
      const radix_bucket& bucket = level.own.buckets[job];
      if (bucket.least != bucket.most) {
        r.pieces.measure(level, bucket, lengths.rows());
        r.pieces.list_work(level, bucket, digit_map(bucket, r.cdf));
      } else if (own_thread() == 0) {
        level.rest.add({bucket.first, bucket.size, bucket.in_spare, true});
      }
    }
    for (job -= lengths.buckets(); job < lengths.rows(); job += step) {
      hardware::sync_block();
      const radix_row row = level.rows[job];
      const radix_bucket& bucket = level.own.buckets[row.bucket];
      const digit_map digit(bucket, r.cdf);
      if (bucket.least != bucket.most) row_split<Level>{level, bucket, digit, job, lengths.rows()}.move(row);
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail
