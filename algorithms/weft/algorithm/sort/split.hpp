// The third kernel of a level: it moves each row's records to their digits' pieces, in the other buffer.
#pragma once

#include <weft/algorithm/sort/pieces.hpp>
#include <weft/warp/peers.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Blocks take the buckets, whose pieces they list, and then the rows, in turn.
template <class Level>
struct radix_split {
  using shape = typename Level::shape;
  using record = typename Level::record;
  using code = typename Level::code;
  using digit_map = typename Level::digit_map;
  static constexpr bool stable = Level::coder_type::stable;
  static constexpr unsigned threads = shape::threads;
  static constexpr unsigned digits = Level::digits;

  struct room {
    uninitialized_slot<record> tile[shape::size];
    key_curve curve;
    std::size_t places[digits];  // where a digit's records go, less where they lie in the tile
    union {
      std::uint32_t next[digits];
      std::uint16_t of_warps[stable ? threads / 32 : 1][digits];
      bucket_pieces<Level> pieces;
    };
  };

  Level level;

  WEFT_DEVICE_INLINE void operator()() const {
    const level_tally tally = *level.own.tally;
    room& r = sorter_room<room>();
    level.load_curve(r.curve);
    const auto step = static_cast<unsigned>(hardware::block_count());
    auto job = static_cast<unsigned>(hardware::block_index());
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
    const radix_bucket bucket = level.own.buckets[row.bucket];
    const digit_map digit(bucket, sorter_room<room>().curve);
    const bucket_fate fate = fate_of<Level>(bucket, digit);
    if (fate == bucket_fate::split) {
      level.buffers.from(row.in_spare, [&](const auto& from, const auto& to) {
        split(from, to, index, rows, row, bucket, digit);
      });
    } else if (fate == bucket_fate::rewritten) {
      if constexpr (Level::coder_type::decodes) rewrite(row, bucket, rows);
    } else if (fate == bucket_fate::reversed) {
      reverse(row, bucket.size);
    } else if (fate == bucket_fate::done && row.in_spare) {
      WEFT_UNROLL_BY(4)
      for (unsigned k = own_thread(); k < row.size; k += threads)
        detail::put_record(level.buffers.data, row.first + k,
                           detail::record_at(level.buffers.spare, row.first + k));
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
    const std::size_t last = row.first + row.size;
    unsigned d = 0;
    for (std::size_t i = row.first + own_thread(); i < last;) {
      d = detail::bisect(d, digits, [&](unsigned e) { return pieces.starts[e + 1] <= i; });
      const record key = Level::coder_type::record(static_cast<code>(bucket.low + d));
      for (const std::size_t end = lesser(pieces.starts[d + 1], last); i < end; i += threads)
        detail::put_record(level.buffers.data, i, key);
    }
  }

  template <class From, class To>
  WEFT_DEVICE_INLINE void split(const From& from, const To& to, unsigned index, unsigned rows,
                                const radix_row& row, const radix_bucket& bucket,
                                const digit_map& map) const {
    room& r = sorter_room<room>();
    const unsigned t = own_thread();
    const unsigned lane = t % config::warp_size;
    // If the order matters, a warp takes a run of the tile.
    constexpr unsigned step = stable ? config::warp_size : threads;
    const unsigned own = stable ? (t - lane) * shape::items + lane : t;

    std::size_t place = 0;  // of this thread's digit
    for (unsigned done = 0; done < row.size; done += shape::size) {
      const unsigned size = lesser(row.size - done, shape::size);
      const auto each = [&](const auto& f) { detail::each_slot<shape::items, step>(own, size, f); };
      uninitialized_slot<record> records[shape::items];
      code codes[shape::items];
      each([&](unsigned i, unsigned /*k*/) {
        const std::size_t position = row.first + done + own + i * step;
        std::construct_at(&records[i].value, detail::record_at(from, position));
        codes[i] = level.code_at(from, position);
      });

      std::size_t piece = 0;
      unsigned count = 0;
      if (t < digits && done == 0) {
        const std::size_t start = level.counts.before(bucket.first_row, rows, t);
        const std::size_t before = level.counts.before(index, rows, t);
        piece = level.counts.before(bucket.first_row + Level::lists::rows_of(bucket.size), rows, t) - start;
        place = bucket.first + before - start;
        if constexpr (!stable)
          count = static_cast<unsigned>(level.counts.before(index + 1, rows, t) - before);
      }
      [[maybe_unused]] std::uint32_t ranks[shape::items];
      if constexpr (stable) {
        map.unswitched([&](const auto& digit) {
          each([&](unsigned i, unsigned /*k*/) { ranks[i] = digit(codes[i]); });
        });
        count = rank_in_warps(ranks, own, size);
      } else if (row.size != shape::size) {
        count = recount(from, row.first + done, size, map);
      }

      // One scan finds where the digit's piece starts in the bucket, and where its records do in the tile.
      const std::uint64_t starts = weft::block_exclusive_scan(
          block<threads>{}, std::uint64_t{piece << 16U | count}, std::plus<>{}, std::uint64_t{0});
      if (t < digits) {
        const auto start = static_cast<std::uint16_t>(starts);
        place += starts >> 16U;
        r.places[t] = place - start;
        place += count;
        open_digit(start);
      }
      hardware::sync_block();

      if constexpr (stable) {
        const std::uint16_t* firsts = r.of_warps[t / config::warp_size];
        each([&](unsigned i, unsigned /*k*/) {
          detail::overwrite(r.tile[firsts[ranks[i] & 0xFFFFU] + (ranks[i] >> 16U)], records[i]);
        });
      } else {
        map.unswitched([&](const auto& digit) {
          each([&](unsigned i, unsigned /*k*/) {
            detail::overwrite(r.tile[bump(r.next[digit(codes[i])])], records[i]);
          });
        });
      }
      if (t == 0 && done == 0) prefetch(index + static_cast<unsigned>(hardware::block_count()), rows);
      hardware::sync_block();

      map.unswitched([&](const auto& digit) {
        detail::each_slot<shape::items, threads>(t, size, [&](unsigned /*i*/, unsigned k) {
          const record x = r.tile[k].value;
          detail::put_record(to, r.places[digit(level.coder(on_device{}, r.tile[k].value))] + k, x);
        });
      });
    }
  }

  WEFT_DEVICE_INLINE void prefetch(unsigned index, unsigned rows) const {
    if (index >= rows) return;
    const radix_row row = level.rows[index];
    level.buffers.from(row.in_spare, [&](const auto& from, const auto& /*to*/) {
      detail::prefetch_records(from, row.first, row.size);
    });
  }

  // For a row of two tiles, whose counts are of both. Returns that of this thread's digit.
  template <class From>
  WEFT_DEVICE_INLINE unsigned recount(const From& from, std::size_t first, unsigned size,
                                      const digit_map& digit) const {
    room& r = sorter_room<room>();
    const unsigned t = own_thread();
    if (t < digits) r.next[t] = 0;
    hardware::sync_block();
    for (unsigned k = t; k < size; k += threads) bump(r.next[digit(level.code_at(from, first + k))]);
    hardware::sync_block();
    return t < digits ? r.next[t] : 0;
  }

  // Puts above each digit how many of its warp's earlier records have it too. Returns the count of this
  // thread's digit.
  WEFT_DEVICE_INLINE static unsigned rank_in_warps(std::uint32_t (&ranks)[shape::items], unsigned own,
                                                   unsigned size) {
    room& r = sorter_room<room>();
    const auto w = block<threads>{}.warp();
    std::uint16_t* counts = r.of_warps[w.id()];
    for (auto d = static_cast<unsigned>(w.thread_id()); d < digits; d += config::warp_size) counts[d] = 0;
    WEFT_UNROLL
    for (unsigned i = 0; i < shape::items; ++i) {
      const bool live = own + i * config::warp_size < size;
      const unsigned digit = live ? ranks[i] : 0;
      const lane_mask peers = peers_of(w, live, digit, Level::digit_bits);
      w.sync();
      const unsigned rank = counts[digit] + count_lanes(peers & lanes_below(w));
      w.sync();
      if (live && peers >> w.thread_id() == 1) counts[digit] = static_cast<std::uint16_t>(rank + 1);
      ranks[i] = digit | rank << 16U;
    }
    hardware::sync_block();
    unsigned count = 0;
    for (unsigned k = 0; k < threads / config::warp_size && own_thread() < digits; ++k)
      count += r.of_warps[k][own_thread()];
    return count;
  }

  // This thread's digit starts at `start` in the tile.
  WEFT_DEVICE_INLINE static void open_digit(std::uint16_t start) {
    room& r = sorter_room<room>();
    if constexpr (stable) {
      for (unsigned k = 0; k < threads / config::warp_size; ++k) {
        const std::uint16_t count = r.of_warps[k][own_thread()];
        r.of_warps[k][own_thread()] = start;
        start = static_cast<std::uint16_t>(start + count);
      }
    } else {
      r.next[own_thread()] = start;
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail
