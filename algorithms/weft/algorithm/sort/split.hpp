// The third kernel of a level: it moves each row's records to their digits' pieces, in the other buffer.
#pragma once

#include <weft/algorithm/sort/pieces.hpp>
#include <weft/algorithm/sort/tally.hpp>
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

  struct digit_places {
    std::size_t places[digits];  // where a digit's records go, less where they lie in the tile
    std::size_t ends[digits];    // where those of the row's next tile would go
    std::uint32_t next[stable ? 1 : digits];
    std::uint16_t of_warps[stable ? threads / 32 : 1][stable ? digits : 1];
  };

  struct room {
    uninitialized_slot<typename Level::item> tile[shape::size];
    key_curve curve;
    union {
      digit_places of_row;
      bucket_pieces<Level> pieces;
    };
  };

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
      level.buffers.from(row.in_spare, [&](const auto& from, const auto& to) {
        const row_job job{index, rows, &bucket, &digit,
                          stable ? nullptr : level.counts.claims_of(bucket, shape::size)};
        if (row.size == shape::size) return split<true>(from, to, job, row.first, shape::size, true);
        for (unsigned done = 0; done < row.size; done += shape::size)
          split<false>(from, to, job, row.first + done, lesser(row.size - done, shape::size), done == 0);
      });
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

  struct row_job {
    unsigned index, rows;
    const radix_bucket* bucket;
    const digit_map* map;
    std::uint32_t* claims;
  };

  // Whole: the tile is full, and all of its row.
  template <bool Whole, class From, class To>
  WEFT_DEVICE_INLINE void split(const From& from, const To& to, const row_job& job, std::size_t first,
                                unsigned size, bool leads) const {
    room& r = sorter_room<room>();
    const unsigned t = own_thread();
    const auto each_from = [&]<unsigned Step>(constant<Step> /*step*/, unsigned own, const auto& f) {
      WEFT_UNROLL
      for (unsigned i = 0; i < shape::items; ++i) {
        if (Whole || own + i * Step < size) f(i, std::size_t{i} * Step);
      }
    };
    // If the order matters, a warp takes a run of the tile.
    constexpr constant<stable ? unsigned{config::warp_size} : threads> step;
    const unsigned own = stable ? t / config::warp_size * config::warp_size * (shape::items - 1) + t : t;
    const auto each = [&](const auto& f) { each_from(step, own, f); };

    unsigned count = 0;  // of this thread's digit
    if constexpr (!stable && !Whole) count = recount(from, first, size, *job.map);
    coded_items<Level> items;
    each([&](unsigned i, std::size_t k) { items.load(level, i, from, first + own + k); });
    const digit_share share = t < digits && leads ? share_of(job) : digit_share{};
    [[maybe_unused]] std::uint32_t ranks[shape::items]{};
    if constexpr (stable) {
      job.map->unswitched([&](const auto& digit) {
        each([&](unsigned i, std::size_t /*k*/) { ranks[i] = digit(items.code_of(level, i)); });
      });
      count = rank_in_warps<Whole>(ranks, own, size);
    } else if constexpr (Whole) {
      count = share.count;
    }

    // One scan finds where the digit's piece starts in the bucket, and where its records do in the tile.
    const std::uint64_t starts = sum_of_threads<digits>(std::uint64_t{share.piece << 16U | count}).before;
    std::uint32_t claim = 0;
    if (t < digits) {
      if (!stable && job.claims != nullptr)
        claim = atomics::fetch(job.claims + t, std::plus<std::uint32_t>{}, count, memory_scope::device);
      const auto start = static_cast<std::uint16_t>(starts);
      const std::size_t place = leads ? share.place + (starts >> 16U) : r.of_row.ends[t];
      r.of_row.places[t] = place - start;
      if constexpr (!Whole) r.of_row.ends[t] = place + (job.claims != nullptr ? 0 : count);
      open_digit(start);
    }
    hardware::sync_block();

    if constexpr (stable) {
      const std::uint16_t* firsts = r.of_row.of_warps[t / config::warp_size];
      each([&](unsigned i, std::size_t /*k*/) {
        detail::overwrite(r.tile[firsts[ranks[i] & 0xFFFFU] + (ranks[i] >> 16U)], items.records[i]);
      });
    } else if (job.map->centred()) {
      // Nearly all have one digit, so a thread takes its places for that at once.
      const auto digit = [&](unsigned i) { return job.map->template digit<false>(items.code_of(level, i)); };
      unsigned next = 0;
      each([&](unsigned i, std::size_t /*k*/) { next += digit(i) == 1 ? 1U : 0U; });
      next = bump(r.of_row.next[1], next);
      each([&](unsigned i, std::size_t /*k*/) {
        detail::overwrite(r.tile[digit(i) == 1 ? next++ : bump(r.of_row.next[digit(i)])], items.records[i]);
      });
    } else {
      // A store follows its atomic by some items, so that it does not wait.
      constexpr unsigned lag = lesser(shape::items, 4);
      job.map->unswitched([&](const auto& digit) {
        WEFT_UNROLL
        for (unsigned i = 0; i < shape::items + lag; ++i) {
          if (i < shape::items && (Whole || t + i * threads < size))
            ranks[i] = bump(r.of_row.next[digit(items.code_of(level, i))]);
          if (i >= lag && (Whole || t + (i - lag) * threads < size))
            detail::overwrite(r.tile[ranks[i - lag]], items.records[i - lag]);
        }
      });
    }
    if (!stable && t < digits) r.of_row.places[t] += claim;
    hardware::sync_block();

    job.map->unswitched([&](const auto& digit) {
      each_from(constant<threads>{}, t, [&](unsigned /*i*/, std::size_t k) {
        auto& x = r.tile[t + static_cast<unsigned>(k)].value;
        Level::put_item(to, r.of_row.places[digit(level.code_of(x))] + t + k, x);
      });
    });
  }

  /// Of this thread's digit: the size of its piece, where the row's records go if the piece starts the
  /// bucket, and how many those are.
  struct digit_share {
    std::size_t piece, place;
    unsigned count;
  };

  WEFT_DEVICE_INLINE digit_share share_of(const row_job& job) const {
    const unsigned start = job.bucket->first_row;
    const unsigned end = start + Level::lists::rows_of(job.bucket->size);
    const auto before = level.counts.before(std::array<unsigned, 4>{start, job.index, job.index + 1, end},
                                            job.rows, own_thread());
    return {before[3] - before[0], job.bucket->first + (job.claims != nullptr ? 0 : before[1] - before[0]),
            static_cast<unsigned>(before[2] - before[1])};
  }

  // For a row of two tiles, whose counts are of both. Returns that of this thread's digit.
  template <class From>
  WEFT_DEVICE_INLINE unsigned recount(const From& from, std::size_t first, unsigned size,
                                      const digit_map& digit) const {
    room& r = sorter_room<room>();
    const unsigned t = own_thread();
    if (t < digits) r.of_row.next[t] = 0;
    hardware::sync_block();
    WEFT_UNROLL_BY(4)
    for (unsigned k = t; k < size; k += threads) bump(r.of_row.next[digit(level.code_at(from, first + k))]);
    hardware::sync_block();
    return t < digits ? r.of_row.next[t] : 0;
  }

  // Puts above each digit how many of its warp's earlier records have it too. Returns the count of this
  // thread's digit.
  template <bool Whole>
  WEFT_DEVICE_INLINE static unsigned rank_in_warps(std::uint32_t (&ranks)[shape::items], unsigned own,
                                                   unsigned size) {
    room& r = sorter_room<room>();
    const auto w = block<threads>{}.warp();
    std::uint16_t* counts = r.of_row.of_warps[w.id()];
    for (auto d = static_cast<unsigned>(w.thread_id()); d < digits; d += config::warp_size) counts[d] = 0;
    WEFT_UNROLL
    for (unsigned i = 0; i < shape::items; ++i) {
      const bool live = Whole || own + i * config::warp_size < size;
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
      count += r.of_row.of_warps[k][own_thread()];
    return count;
  }

  // This thread's digit starts at `start` in the tile.
  WEFT_DEVICE_INLINE static void open_digit(std::uint16_t start) {
    room& r = sorter_room<room>();
    if constexpr (stable) {
      for (unsigned k = 0; k < threads / config::warp_size; ++k) {
        const std::uint16_t count = r.of_row.of_warps[k][own_thread()];
        r.of_row.of_warps[k][own_thread()] = start;
        start = static_cast<std::uint16_t>(start + count);
      }
    } else {
      r.of_row.next[own_thread()] = start;
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail
