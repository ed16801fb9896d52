// The GPU sinks of a partition. One writes the elements that satisfy a predicate to one output and the rest
// to another; a warp lines both runs up in shared memory, so that its stores are coalesced.
#pragma once

#include <weft/engine/gpu/write_sinks.hpp>
#include <weft/views/detail/mark.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Pairs each element of a dense view with the predicate's answer. Its mask is that of a filter, so an
/// offset_stage counts only the elements that are kept.
template <class V, class Pred>
struct sides_view : mark_view<V, Pred> {
  using predicate_view<V, Pred, false>::predicate_view;
  static constexpr view_traits traits = filter_view<V, Pred>::traits;

  template <class Tile>
  struct cursor : mark_view<V, Pred>::template cursor<Tile> {
    WEFT_ANYWHERE cursor(const sides_view& view, Tile& tile)
        : mark_view<V, Pred>::template cursor<Tile>(view, tile) {}

    [[nodiscard]] WEFT_ANYWHERE const typename Tile::mask& mask() const { return this->answers(); }
  };
};

/// The sizes of a partition's two sides. It converts to `kept`, which is what .into() stores.
struct side_counts {
  std::size_t kept, rest;

  side_counts operator+(const side_counts& more) const { return {kept + more.kept, rest + more.rest}; }

  template <std::integral I>
  WEFT_ANYWHERE explicit operator I() const {
    return static_cast<I>(kept);
  }
};

/// Writes one side of a partition. Elements past the end of the output are dropped.
template <class Out, class Value>
struct side_writer : write_sink<Out, Value> {
  using typename write_sink<Out, Value>::element;

  WEFT_DEVICE_INLINE void one(std::size_t position, const Value& x) const {
    if (position < this->out.extent()) this->write_one(position, static_cast<element>(x));
  }

  template <class Tile>
  WEFT_DEVICE_INLINE void many(const Tile& tile, std::size_t first, const Value* run, unsigned count) const {
    const std::size_t position = min(first, this->out.extent());
    const auto fitting = static_cast<unsigned>(min(this->out.extent() - position, count));
    if constexpr (std::same_as<element, Value>) {
      this->write_run(tile, position, run, fitting);
    } else {
      tile.warp().sync();
      tile.stripe(fitting, [&](unsigned k) { one(position + k, run[k]); });
    }
  }

  /// The output's misalignment. A run with the same one in shared memory is stored by plain 16-byte copies.
  WEFT_DEVICE_INLINE unsigned skew(std::size_t position) const {
    if constexpr (is_span<Out> && std::same_as<typename Out::value_type, Value>) {
      return misalignment(this->out.data() + min(position, this->out.extent()));
    } else {
      return 0;
    }
  }
};

/// For an offset_stage over a sides_view. Either output may start where the input does.
template <class Kept, class Rest, class Value, class Cell>
struct split_sink : sink_base {
  using columns = type_list<Value>;
  template <class View>
  static constexpr tuning::tile_config tile_tuning = tuning::compacting;
  static constexpr purpose purpose_of_sweep = purpose::compact;
  static constexpr bool reports = true;

  side_writer<Kept, Value> kept;
  side_writer<Rest, Value> rest;
  Cell counts;

  WEFT_DEVICE_INLINE std::size_t start(std::size_t extent, bool leads) const {
    if (leads && extent == 0) counts.put(side_counts{0, 0});
    return extent;
  }

  template <class Sweep, class Tile, class Cursor, class TileStates>
  WEFT_DEVICE_INLINE void consume(Sweep last, const Tile& tile, Cursor& cursor, const TileStates& /*states*/,
                                  unsigned /*offset*/) const {
    const std::size_t end = cursor.before() + cursor.total();
    if (tile.holds_last_slot()) counts.put(side_counts{end, tile.first() + tile.valid() - end});

    if constexpr (Tile::shape::in_shared_memory) {
      tile.warp().sync();  // the output reuses the input's shared memory, which all lanes must have read
      const std::size_t warp_start = weft::warp_broadcast(tile.warp(), cursor.before());
      const unsigned warp_kept =
          weft::warp_broadcast(tile.warp(), static_cast<unsigned>(end - warp_start), config::warp_size - 1);
      auto* run = reinterpret_cast<Value*>(tile.output_column() + kept.skew(warp_start));
      // The rejected follow the kept. A rejected slot's rank is its index less the number kept before it.
      auto next_kept = static_cast<unsigned>(cursor.before() - warp_start);
      const unsigned rest_start = warp_kept + tile.lane_offset();
      tile.walk([&](unsigned slot) {
        cursor.push(last, slot, [&](const auto& x) {
          const bool keeps = weft::get<0>(x);
          std::construct_at(run + (keeps ? next_kept : rest_start + slot - next_kept), weft::get<1>(x));
          next_kept += keeps ? 1 : 0;
        });
      });
      kept.many(tile, warp_start, run, warp_kept);
      rest.many(tile, tile.warp_first() - warp_start, run + warp_kept, tile.warp_valid() - warp_kept);
    } else if (tile.valid() != 0) {
      cursor.push(last, 0U, [&](const auto& x) {
        weft::get<0>(x) ? kept.one(cursor.before(), weft::get<1>(x))
                        : rest.one(tile.first() - cursor.before(), weft::get<1>(x));
      });
    }
  }
};

/// Writes the rejected elements after the kept ones, whose number only the device knows.
template <class Out, class Value>
struct rest_sink : sink_base {
  using writer = dense_sink<Out, Value, no_cell>;
  using columns = typename writer::columns;
  template <class View>
  static constexpr tuning::tile_config tile_tuning =
      tuning::carrying;  // large tiles, since many find nothing to do
  static constexpr bool reports = true;

  Out out;
  const std::size_t* kept;

  WEFT_DEVICE_INLINE std::size_t start(std::size_t extent, bool /*leads*/) const { return extent - *kept; }

  template <class Sweep, class Tile, class Cursor, class TileStates>
  WEFT_DEVICE_INLINE void consume(Sweep last, const Tile& tile, Cursor& cursor, const TileStates& states,
                                  unsigned offset) const {
    writer{{{}, out.slice(*kept, out.extent() - *kept)}, {}}.consume(last, tile, cursor, states, offset);
  }
};

}  // namespace weft::inline WEFT_ABI::detail
