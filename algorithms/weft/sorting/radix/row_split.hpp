// A block moves a row's records to their digits' pieces: it orders a tile by digit in shared memory, so that
// each digit's records leave as one run.
#pragma once

#include <weft/sorting/radix/pieces.hpp>
#include <weft/warp/peers.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Level>
struct row_split {
  using shape = typename Level::shape;
  using digit_map = typename Level::digit_map;
  static constexpr bool stable = Level::stable;
  static constexpr unsigned threads = shape::threads;
  static constexpr unsigned digits = Level::digits;

  struct digit_places {
    std::size_t places[digits];  // a digit's output position minus its start in the tile
    std::size_t ends[digits];    // a digit's output position for the row's next tile
    std::uint32_t next[stable ? 1 : digits];
    std::uint16_t of_warps[stable ? threads / 32 : 1][stable ? digits : 1];
  };

  struct storage {
    uninitialized_slot<typename Level::item> tile[shape::size];
    sample_cdf cdf;
    union {
      digit_places of_row;
      bucket_pieces<Level> pieces;
    };
  };

  const Level& level;
  const radix_bucket& bucket;
  const digit_map& map;
  unsigned index, rows;         // this row's index, and the radix level's number of rows
  std::uint32_t* reservations;  // null if the scanned counts give the row its output positions

  template <class From, class To>
  WEFT_DEVICE_INLINE void move(const From& from, const To& to, const radix_row& row) const {
    if (row.size == shape::size) return move_tile<true>(from, to, row.first, shape::size, true);
    for (unsigned done = 0; done < row.size; done += shape::size)
      move_tile<false>(from, to, row.first + done, min(row.size - done, shape::size), done == 0);
  }

 private:
  // Calls `f(item, its distance from the first)` for a thread's items, which start at `own`.
  template <bool Whole, unsigned Step = threads, class F>
  WEFT_DEVICE_INLINE static void each(unsigned own, unsigned size, const F& f) {
    WEFT_UNROLL
    for (unsigned i = 0; i < shape::items; ++i) {
      if (Whole || own + i * Step < size) f(i, std::size_t{i} * Step);
    }
  }

  // `Whole` means that the row is exactly one full tile.
  template <bool Whole, class From, class To>
  WEFT_DEVICE_INLINE void move_tile(const From& from, const To& to, std::size_t first, unsigned size,
                                    bool first_tile) const {
    auto& r = sorter_storage<storage>();
    const unsigned t = own_thread();
    // In a stable sort the items are warp-striped, so that each warp ranks consecutive records.
    constexpr unsigned step = stable ? unsigned{config::warp_size} : threads;
    const unsigned own = stable ? t / config::warp_size * config::warp_size * (shape::items - 1) + t : t;

    [[maybe_unused]] unsigned recounted = 0;
    if constexpr (!stable && !Whole) recounted = recount(from, first, size);
    coded_items<Level> items;
    each<Whole, step>(own, size,
                      [&](unsigned i, std::size_t k) { items.load(level, i, from, first + own + k); });
    digit_share share = t < digits && first_tile ? own_share() : digit_share{};
    if constexpr (stable) {
      std::uint32_t ranks[shape::items]{};
      map.unswitched([&](const auto& digit) {
        each<Whole, step>(own, size,
                          [&](unsigned i, std::size_t /*k*/) { ranks[i] = digit(items.code_of(level, i)); });
      });
      share.count = rank_in_warps<Whole>(ranks, own, size);
      scan_digits<Whole>(share, first_tile);
      const std::uint16_t* firsts = r.of_row.of_warps[t / config::warp_size];
      each<Whole, step>(own, size, [&](unsigned i, std::size_t /*k*/) {
        detail::overwrite(r.tile[firsts[ranks[i] & 0xFFFFU] + (ranks[i] >> 16U)], items.records[i]);
      });
    } else {
      if constexpr (!Whole) share.count = recounted;
      const std::uint32_t reserved_offset = scan_digits<Whole>(share, first_tile);
      map.centred() ? place_around_centre<Whole>(items, size) : place_in_any_order<Whole>(items, size);
      if (t < digits) r.of_row.places[t] += reserved_offset;
    }
    hardware::sync_block();

    map.unswitched([&](const auto& digit) {
      each<Whole>(t, size, [&](unsigned /*i*/, std::size_t k) {
        auto& x = r.tile[t + static_cast<unsigned>(k)].value;
        level.put_item(to, r.of_row.places[digit(level.code_of(x))] + t + k, x);
      });
    });
  }

  // Each store comes a few items after the atomic that gives its slot, to hide the atomic's latency.
  template <bool Whole>
  WEFT_DEVICE_INLINE void place_in_any_order(coded_items<Level>& items, unsigned size) const {
    auto& r = sorter_storage<storage>();
    constexpr unsigned lag = min(shape::items, 4);
    const auto live = [&](unsigned i) {
      return i < shape::items && (Whole || own_thread() + i * threads < size);
    };
    std::uint32_t slots[shape::items]{};
    map.unswitched([&](const auto& digit) {
      WEFT_UNROLL
      for (unsigned i = 0; i < shape::items + lag; ++i) {
        if (live(i)) slots[i] = shared_fetch_add(r.of_row.next[digit(items.code_of(level, i))]);
        if (live(i - lag)) detail::overwrite(r.tile[slots[i - lag]], items.records[i - lag]);
      }
    });
  }

  // Nearly all records have the frequent key's digit, 1, so a thread takes its slots for those in one atomic.
  template <bool Whole>
  WEFT_DEVICE_INLINE void place_around_centre(coded_items<Level>& items, unsigned size) const {
    auto& r = sorter_storage<storage>();
    const auto digit = [&](unsigned i) { return map.template digit<false>(items.code_of(level, i)); };
    unsigned next = 0;
    each<Whole>(own_thread(), size, [&](unsigned i, std::size_t /*k*/) { next += digit(i) == 1 ? 1U : 0U; });
    next = shared_fetch_add(r.of_row.next[1], next);
    each<Whole>(own_thread(), size, [&](unsigned i, std::size_t /*k*/) {
      detail::overwrite(r.tile[digit(i) == 1 ? next++ : shared_fetch_add(r.of_row.next[digit(i)])],
                        items.records[i]);
    });
  }

  /// For this thread's digit: the size of its piece, where the row's records would go if that piece were the
  /// bucket's first, and how many of them the row has.
  struct digit_share {
    std::size_t piece, place;
    unsigned count;
  };

  WEFT_DEVICE_INLINE digit_share own_share() const {
    const unsigned start = bucket.first_row;
    const unsigned end = start + Level::lists::rows_of(bucket.size);
    const auto before =
        level.counts.before(std::array<unsigned, 4>{start, index, index + 1, end}, rows, own_thread());
    return {before[3] - before[0], bucket.first + (reservations != nullptr ? 0 : before[1] - before[0]),
            static_cast<unsigned>(before[2] - before[1])};
  }

  // One scan finds where each digit's piece starts in the bucket, and where its records do in the tile.
  // Returns the offset that this thread reserved, which the caller adds later to hide the atomic's latency.
  template <bool Whole>
  WEFT_DEVICE_INLINE std::uint32_t scan_digits(const digit_share& share, bool first_tile) const {
    digit_places& p = sorter_storage<storage>().of_row;
    const unsigned t = own_thread();
    const std::uint64_t starts =
        sum_of_threads<digits>(std::uint64_t{share.piece << 16U | share.count}).before;
    std::uint32_t reserved_offset = 0;
    if (t < digits) {
      if (reservations != nullptr) reserved_offset = global_fetch_add(reservations[t], share.count);
      const auto start = static_cast<std::uint16_t>(starts);
      const std::size_t place = first_tile ? share.place + (starts >> 16U) : p.ends[t];
      p.places[t] = place - start;
      if constexpr (!Whole) p.ends[t] = place + (reservations != nullptr ? 0 : share.count);
      set_digit_start(start);
    }
    hardware::sync_block();
    return reserved_offset;
  }

  // Counts this thread's digit in one tile, since the counts of a bucket's last row may cover two.
  template <class From>
  WEFT_DEVICE_INLINE unsigned recount(const From& from, std::size_t first, unsigned size) const {
    auto& r = sorter_storage<storage>();
    const unsigned t = own_thread();
    if (t < digits) r.of_row.next[t] = 0;
    hardware::sync_block();
    WEFT_UNROLL_BY(4)
    for (unsigned k = t; k < size; k += threads)
      shared_fetch_add(r.of_row.next[map(level.code_at(from, first + k))]);
    hardware::sync_block();
    return t < digits ? r.of_row.next[t] : 0;
  }

  // `ranks` holds digits. Puts in the upper half of each how many of the warp's earlier records have that
  // digit. Returns the tile's count of this thread's digit.
  template <bool Whole>
  WEFT_DEVICE_INLINE static unsigned rank_in_warps(std::uint32_t (&ranks)[shape::items], unsigned own,
                                                   unsigned size) {
    auto& r = sorter_storage<storage>();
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
  WEFT_DEVICE_INLINE static void set_digit_start(std::uint16_t start) {
    auto& r = sorter_storage<storage>();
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
