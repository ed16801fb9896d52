// The third kernel of a level: it moves each row's records to their digits' pieces, in the other buffer.
#pragma once

#include <weft/sorting/radix/counting_sort.hpp>
#include <weft/sorting/radix/row_split.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Blocks take the buckets, whose pieces they list, and then the rows, in turn.
template <class Level>
struct radix_split {
  using shape = typename Level::shape;
  using record = typename Level::record;
  using digit_map = typename Level::digit_map;
  using room = typename row_split<Level>::room;
  static constexpr unsigned threads = shape::threads;
  static constexpr unsigned digits = Level::digits;

  Level level;

  WEFT_DEVICE_INLINE void operator()() const {
    const level_tally tally = *level.own.tally;
    const auto step = static_cast<unsigned>(hardware::block_count());
    auto job = static_cast<unsigned>(hardware::block_index());
    if (job >= tally.buckets() + tally.rows()) return;
    level.load_curve(sorter_room<room>().curve);
    for (; job < tally.buckets(); job += step) {
      hardware::sync_block();
      list_pieces(level.own.buckets[job], tally.rows());
    }
    for (job -= tally.buckets(); job < tally.rows(); job += step) {
      hardware::sync_block();
      move_row(job, tally.rows());
    }
  }

 private:
  WEFT_DEVICE_INLINE void list_pieces(const radix_bucket& bucket, unsigned rows) const {
    room& r = sorter_room<room>();
    const digit_map digit(bucket, r.curve);
    const bucket_fate fate = fate_of<Level>(bucket, digit);
    if (fate == bucket_fate::narrowed && own_thread() == 0)
      level.next.open({bucket.first, bucket.size, bucket.least, bucket.most, bucket.in_spare});
    if (fate != bucket_fate::split) return;
    r.pieces.measure(level, bucket, rows);
    r.pieces.leave_work(level, bucket, digit);
  }

  WEFT_DEVICE_INLINE void move_row(unsigned index, unsigned rows) const {
    const radix_row row = level.rows[index];
    const radix_bucket& bucket = level.own.buckets[row.bucket];
    const digit_map digit(bucket, sorter_room<room>().curve);
    const bucket_fate fate = fate_of<Level>(bucket, digit);
    if (fate == bucket_fate::split) {
      const row_split<Level> split{
          level, bucket, digit,
          index, rows,   Level::coder_type::stable ? nullptr : level.counts.claims_of(bucket, shape::size)};
      level.buffers.from(row.in_spare, [&](const auto& from, const auto& to) { split.move(from, to, row); });
    } else if (fate == bucket_fate::rewritten) {
      if constexpr (Level::coder_type::decodes) rewrite(row, bucket, rows);
    } else if (fate == bucket_fate::reversed) {
      reverse(row, bucket.size);
    } else if (fate == bucket_fate::done && row.in_spare) {
      copy_back(row, bucket.settled ? bucket.low == bucket.high : bucket.least == bucket.most);
    }
  }

  // Equal: so are all its codes.
  WEFT_DEVICE_INLINE void copy_back(const radix_row& row, bool equal) const {
    const std::size_t step = Level::coder_type::decodes && equal ? 0 : 1;
    for (unsigned done = 0; done < row.size; done += shape::size) {
      const auto each = [&](const auto& f) {
        detail::each_slot<shape::items, threads>(done + own_thread(), row.size, f);
      };
      blank_items<uninitialized_slot<record>, shape::items> records;
      each([&](unsigned i, unsigned k) {
        std::construct_at(&records[i].value, detail::record_at(level.buffers.spare, row.first + k * step));
      });
      each([&](unsigned i, unsigned k) {
        detail::put_record(level.buffers.data, row.first + k, records[i].value);
      });
    }
  }

  // Only the first bucket is ever found reversed.
  WEFT_DEVICE_INLINE void reverse(const radix_row& row, std::size_t size) const {
    const auto& data = level.buffers.data;
    for (std::size_t i = row.first / 2 + own_thread(); i < (row.first + row.size) / 2; i += threads) {
      const record front = detail::record_at(data, i);
      detail::put_record(data, i, detail::record_at(data, size - 1 - i));
      detail::put_record(data, size - 1 - i, front);
    }
  }

  WEFT_DEVICE_INLINE void rewrite(const radix_row& row, const radix_bucket& bucket, unsigned rows) const {
    auto& pieces = sorter_room<room>().pieces;
    pieces.measure(level, bucket, rows);
    const unsigned d =
        detail::bisect(0U, digits, [&](unsigned e) { return pieces.starts[e + 1] <= row.first; });
    detail::write_codes(level, {row.first, row.first + row.size}, bucket.low, pieces.starts, d, digits);
  }
};

}  // namespace weft::inline WEFT_ABI::detail
