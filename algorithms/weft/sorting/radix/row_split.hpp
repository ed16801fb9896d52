// A block moves a row's records to their digits' pieces: it orders a tile by digit in shared memory, so that
// each digit's records leave as one run.
#pragma once

#include <weft/sorting/radix/pieces.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Level>
struct row_split {
  using shape = typename Level::shape;
  using digit_map = typename Level::digit_map;
  static constexpr unsigned threads = shape::threads;
  static constexpr unsigned digits = Level::digits;

  struct unordered_tile {
    uninitialized_slot<typename Level::item> items[shape::size];
    std::size_t places[digits];  // a digit's output position minus its start in the tile
    std::size_t ends[digits];    // a digit's output position for the row's next tile
    std::uint32_t next[digits];
  };
  struct stable_tile {
    alignas(128) std::byte room[shape::size * split_record_bytes<typename Level::data_view>];
  };

  struct storage {
    union {
      std::conditional_t<Level::stable, stable_tile, unordered_tile> tile;
      bucket_pieces<Level> pieces;
    };
    sample_cdf cdf;
  };

  const Level& level;
  const radix_bucket& bucket;
  const digit_map& map;
  unsigned index, rows;  // this row's index, and the radix level's number of rows
  // Null if the scanned counts give the row its output positions.
  std::uint32_t* reservations = Level::stable ? nullptr : level.counts.reservations_of(bucket, shape::size);

  WEFT_DEVICE_INLINE void move(const radix_row& row) const {
    if constexpr (Level::stable) {
      move_in_order(row);
    } else {
      level.buffers.from(row.in_spare, [&](const auto& from, const auto& to) {
        if (row.size == shape::size) return move_tile<true>(from, to, row.first, shape::size, true);
        for (unsigned done = 0; done < row.size; done += shape::size)
          move_tile<false>(from, to, row.first + done, min(row.size - done, shape::size), done == 0);
      });
    }
  }

 private:
  WEFT_DEVICE_INLINE static auto& tile() { return sorter_storage<storage>().tile; }

  WEFT_DEVICE_INLINE void move_in_order(const radix_row& row) const {
    const digit_share share = own_thread() < digits ? own_share() : digit_share{};
    std::size_t next = share.place;
    for (unsigned done = 0; done < row.size; done += shape::size) {
      stable_split<typename Level::data_view, shape::items, Level::keyed>{level.buffers, tile().room,
                                                                          shape::size}
          .move(
              row.in_spare, row.first + done, min(row.size - done, shape::size),
              [&](const auto& view, unsigned k) { return map(level.code_at(view, k)); }, ignore{},
              [&](unsigned count) {
                if (done == 0) next += sum_of_threads<digits>(share.piece).before;
                return (next += count) - count;
              },
              [] {});
    }
  }

  // Calls `f(item, its distance from the thread's first)` for a thread's items.
  template <bool Whole, class F>
  WEFT_DEVICE_INLINE static void each(unsigned size, const F& f) {
    WEFT_UNROLL
    for (unsigned i = 0; i < shape::items; ++i) {
      if (Whole || own_thread() + i * threads < size) f(i, std::size_t{i} * threads);
    }
  }

  // `Whole` means that the row is exactly one full tile.
  template <bool Whole, class From, class To>
  WEFT_DEVICE_INLINE void move_tile(const From& from, const To& to, std::size_t first, unsigned size,
                                    bool first_tile) const {
    const unsigned t = own_thread();
    const unsigned recounted = Whole ? 0 : recount(from, first, size);
    coded_items<Level> items;
    each<Whole>(size, [&](unsigned i, std::size_t k) { items.load(level, i, from, first + t + k); });
    digit_share share = t < digits && first_tile ? own_share() : digit_share{};
    if constexpr (!Whole) share.count = recounted;
    const std::uint32_t reserved_offset = scan_digits<Whole>(share, first_tile);
    map.centred() ? place_around_centre<Whole>(items, size) : place_in_any_order<Whole>(items, size);
    if (t < digits) tile().places[t] += reserved_offset;
    hardware::sync_block();

    map.unswitched([&](const auto& digit) {
      each<Whole>(size, [&](unsigned /*i*/, std::size_t k) {
        auto& x = tile().items[t + static_cast<unsigned>(k)].value;
        level.put_item(to, tile().places[digit(level.code_of(x))] + t + k, x);
      });
    });
  }

  // Each store comes a few items after the atomic that gives its slot, to hide the atomic's latency.
  template <bool Whole>
  WEFT_DEVICE_INLINE void place_in_any_order(coded_items<Level>& items, unsigned size) const {
    constexpr unsigned lag = min(shape::items, 4);
    const auto live = [&](unsigned i) {
      return i < shape::items && (Whole || own_thread() + i * threads < size);
    };
    std::uint32_t slots[shape::items]{};
    map.unswitched([&](const auto& digit) {
      WEFT_UNROLL
      for (unsigned i = 0; i < shape::items + lag; ++i) {
        if (live(i)) slots[i] = shared_fetch_add(tile().next[digit(items.code_of(level, i))]);
        if (live(i - lag)) detail::overwrite(tile().items[slots[i - lag]], items.records[i - lag]);
      }
    });
  }

  // Nearly all records have the frequent key's digit, 1, so a thread takes its slots for those in one atomic.
  template <bool Whole>
  WEFT_DEVICE_INLINE void place_around_centre(coded_items<Level>& items, unsigned size) const {
    const auto digit = [&](unsigned i) { return map.template digit<false>(items.code_of(level, i)); };
    unsigned next = 0;
    each<Whole>(size, [&](unsigned i, std::size_t /*k*/) { next += digit(i) == 1 ? 1U : 0U; });
    next = shared_fetch_add(tile().next[1], next);
    each<Whole>(size, [&](unsigned i, std::size_t /*k*/) {
      detail::overwrite(tile().items[digit(i) == 1 ? next++ : shared_fetch_add(tile().next[digit(i)])],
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
    const unsigned end = start + Level::rows_of(bucket.size);
    const auto before =
        level.counts.before(std::array<unsigned, 4>{start, index, index + 1, end}, rows, own_thread());
    return {before[3] - before[0], bucket.first + (reservations != nullptr ? 0 : before[1] - before[0]),
            static_cast<unsigned>(before[2] - before[1])};
  }

  // One scan finds where each digit's piece starts in the bucket, and where its records do in the tile.
  // Returns the offset that this thread reserved, which the caller adds later to hide the atomic's latency.
  template <bool Whole>
  WEFT_DEVICE_INLINE std::uint32_t scan_digits(const digit_share& share, bool first_tile) const {
    const unsigned t = own_thread();
    const std::uint64_t starts =
        sum_of_threads<digits>(std::uint64_t{share.piece << 16U | share.count}).before;
    std::uint32_t reserved_offset = 0;
    if (t < digits) {
      if (reservations != nullptr) reserved_offset = global_fetch_add(reservations[t], share.count);
      const auto start = static_cast<std::uint16_t>(starts);
      const std::size_t place = first_tile ? share.place + (starts >> 16U) : tile().ends[t];
      tile().places[t] = place - start;
      if constexpr (!Whole) tile().ends[t] = place + (reservations != nullptr ? 0 : share.count);
      tile().next[t] = start;
    }
    hardware::sync_block();
    return reserved_offset;
  }

  // Counts this thread's digit in one tile, since the counts of a bucket's last row may cover two.
  template <class From>
  WEFT_DEVICE_INLINE unsigned recount(const From& from, std::size_t first, unsigned size) const {
    const unsigned t = own_thread();
    if (t < digits) tile().next[t] = 0;
    hardware::sync_block();
    WEFT_UNROLL_BY(4)
    for (unsigned k = t; k < size; k += threads)
      shared_fetch_add(tile().next[map(level.code_at(from, first + k))]);
    hardware::sync_block();
    return t < digits ? tile().next[t] : 0;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
