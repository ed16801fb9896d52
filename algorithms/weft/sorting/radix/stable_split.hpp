// A block moves a tile of records to their digits' places in the other buffer, and keeps the order of equal
// digits. The records stay in shared memory as they came. Only their positions are ordered by digit, so that
// each digit's records leave as one run.
#pragma once

#include <weft/sorting/radix/ranking.hpp>

namespace weft::inline WEFT_ABI::detail {

struct split_tables {
  warp_counters counters;
  std::size_t places[radix + 1];  // a digit's output position minus its first slot in the tile
};

WEFT_DEVICE_INLINE split_tables& own_split_tables() { return hardware::shared<split_tables, split_tables>(); }

/// The shared memory that a split needs for each record, beside its tables.
template <class Data>
inline constexpr std::size_t split_record_bytes = stored_bytes<Data> + sizeof(std::uint32_t);

/// Starts to copy the positions `run` of the tile at `first` to a warp's columns in shared memory.
template <class From, class Columns>
WEFT_DEVICE_INLINE void fetch_run(const From& from, std::size_t first, tile_part run, const Columns& to) {
  using T = typename From::value_type;
  const unsigned lane = own_thread() % config::warp_size;
  const unsigned count = run.last - run.first;
  const auto fetch_words = [&]<class Word>(const Word* source, Word* target) {
    const Word* const end = target + count * unsigned{sizeof(T)} / unsigned{sizeof(Word)};
    WEFT_UNROLL_BY(1)
    for (source += lane, target += lane; target < end;
         source += config::warp_size, target += config::warp_size)
      hardware::copy_to_shared(target, source);
  };
  if constexpr (instance_of<From, zip_view>) {
    with_indices<std::tuple_size_v<T>>([&](auto... i) {
      (detail::fetch_run(from.template branch<i.value>(), first, run, to.template branch<i.value>()), ...);
    });
  } else {
    if constexpr (is_span<From>) {
      const T* source = from.data() + first + run.first;
      T* target = to.data() + run.first;
      if ((misalignment(source) | count * sizeof(T)) % sizeof(quad) == 0)
        return fetch_words(reinterpret_cast<const quad*>(source), reinterpret_cast<quad*>(target));
      if constexpr (alignof(T) >= 4) {
        using word = chunk<min(alignof(T), 8)>;
        return fetch_words(reinterpret_cast<const word*>(source), reinterpret_cast<word*>(target));
      }
    }
    if constexpr (!is_span<From> || alignof(T) < 4) {
      WEFT_UNROLL_BY(sizeof(T) <= 8 ? 8 : 1)
      for (unsigned k = run.first + lane; k < run.last; k += config::warp_size)
        detail::construct_at(to.data() + k, detail::record_at(from, first + k));
    }
  }
}

/// Lays out columns like the view's from `next` on, each with room for `capacity` elements.
template <class View>
WEFT_DEVICE_INLINE auto shared_columns(const View& view, unsigned capacity, std::byte*& next) {
  if constexpr (instance_of<View, zip_view>) {
    return view.across([&](const auto&... branch) {
      return zip_view<decltype(detail::shared_columns(branch, capacity, next))...>{
          detail::shared_columns(branch, capacity, next)...};
    });
  } else {
    using T = typename View::value_type;
    next += capacity * unsigned{sizeof(T)};
    return device_span<T>(reinterpret_cast<T*>(next) - capacity, capacity);
  }
}

/// `room` has split_record_bytes for each of `capacity` records, a multiple of 128 and at most Items a
/// thread. If Keyed, the data is a zip of keys and values.
template <class Data, unsigned Items, bool Keyed>
struct stable_split {
  static constexpr unsigned threads = tuning::sort_threads;

  const sort_buffers<Data>& buffers;
  std::byte* room;
  unsigned capacity;

  /// Moves `size` records from `first` on, and ends with a barrier. `digit_of(view, position)` gives a digit.
  /// Every thread calls `counted(count)` and later `place(count)`, in which thread d has the count of digit
  /// d, and returns the output position of the first such record. It calls `written()` just before the
  /// barrier.
  template <class DigitOf, class Counted, class Place, class Written>
  WEFT_DEVICE_INLINE void move(bool in_spare, std::size_t first, unsigned size, const DigitOf& digit_of,
                               const Counted& counted, const Place& place, const Written& written) const {
    split_tables& tables = own_split_tables();
    const unsigned t = own_thread();
    std::byte* next = room;
    const auto tile = detail::shared_columns(buffers.data, capacity, next);
    auto* marks =
        reinterpret_cast<std::uint32_t*>(next);  // a digit in the upper half, a position in the lower
    fetch<0>(in_spare, first, size, tile);

    // The input is unchanged, so if the order turns out wrong, a second turn only has to write again.
    for (bool again = false;; again = true) {
      const bool may_use_atomics = !has_misordered();
      stable_ranks<Items> ranks(tables.counters, size);
      const unsigned count = ranks.count(may_use_atomics, radix_width,
                                         [&](unsigned /*i*/, unsigned k) { return digit_of(tile, k); });
      if (!again) counted(count);
      if (!again) fetch<1>(in_spare, first, size, tile);
      const unsigned start = ranks.scan(count);
      ranks.each_slot(
          [&](unsigned /*i*/, unsigned k, unsigned digit, unsigned slot) { marks[slot] = digit << 16U | k; });
      if (!again) {
        const std::size_t position = place(count);
        if (t < radix) tables.places[t] = position - start;
      }
      hardware::await_copies();
      hardware::sync_block();
      buffers.from(in_spare,
                   [&](const auto& /*from*/, const auto& to) { write_in_order(tile, marks, size, to); });
      if (!again) written();
      hardware::sync_block();
      if (!may_use_atomics || !has_misordered()) return;
    }
  }

 private:
  // Part 0 is the keys, or whole records. Part 1 is the values, which load while the block ranks the keys.
  template <std::size_t Part, class Tile>
  WEFT_DEVICE_INLINE void fetch(bool in_spare, std::size_t first, unsigned size, const Tile& tile) const {
    if constexpr (Keyed || Part == 0) {
      buffers.from(in_spare, [&](const auto& from, const auto& /*to*/) {
        const tile_part run = stable_ranks<Items>(own_split_tables().counters, size).run();
        detail::fetch_run(part_of<Part>(from), first, run, part_of<Part>(tile));
      });
    }
  }

  template <std::size_t Part, class View>
  WEFT_DEVICE_INLINE static decltype(auto) part_of(const View& records) {
    if constexpr (Keyed) {
      return records.template branch<Part>();
    } else {
      return records;
    }
  }

  // The marks must rise. If they do not, the block has misordered.
  template <class Tile, class To>
  WEFT_DEVICE_INLINE static void write_in_order(const Tile& tile, const std::uint32_t* marks, unsigned size,
                                                const To& to) {
    bool misordered = false;
    const auto write = [&](unsigned k, auto taken) {
      std::uint32_t own[taken.value];
      zeroed_items<uninitialized_slot<typename Data::value_type>, taken.value> held;
      WEFT_UNROLL
      for (unsigned i = 0; i < taken.value; ++i) {
        const std::uint32_t* mark = marks + k + i * threads;
        own[i] = *mark;
        misordered |= (i != 0 || k != 0) && mark[-1] > own[i];
        detail::construct_at(&held[i].value, detail::record_at(tile, own[i] & 0xFFFFU));
      }
      WEFT_UNROLL
      for (unsigned i = 0; i < taken.value; ++i)
        detail::put_record(to, own_split_tables().places[own[i] >> 16U] + k + std::size_t{i} * threads,
                           held[i].value);
    };
    constexpr unsigned batch = sizeof(typename Data::value_type) <= 16 ? 4 : 1;
    unsigned k = own_thread();
    WEFT_UNROLL_BY(1)
    for (; k + (batch - 1) * threads < size; k += batch * threads) write(k, constant<batch>{});
    WEFT_UNROLL_BY(1)
    for (; batch > 1 && k < size; k += threads) write(k, constant<1>{});
    if (misordered) has_misordered() = true;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
