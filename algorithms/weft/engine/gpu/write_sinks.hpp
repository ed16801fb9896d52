// The GPU sinks that write the elements out: in their slots, or compacted. A warp lines its elements up in
// shared memory first, so that its stores are coalesced.
#pragma once

#include <weft/engine/gpu/cells.hpp>
#include <weft/engine/gpu/device_tile.hpp>
#include <weft/pipeline/carry.hpp>
#include <weft/warp/shuffle.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Assigning a Value to an element of Out replaces all its bytes, whatever they were.
template <class Out, class Value>
concept replaces_bytes =
    is_span<Out> && (std::same_as<typename Out::value_type, Value> ||
                     (std::is_arithmetic_v<typename Out::value_type> && std::is_arithmetic_v<Value>));

template <class Out, class Value>
struct write_sink : sink_base {
  static constexpr bool as_bytes = replaces_bytes<Out, Value>;
  using element = std::conditional_t<as_bytes, typename Out::value_type, Value>;
  using columns = type_list<element>;

  Out out;

  WEFT_DEVICE_INLINE void write_one(std::size_t position, const element& x) const {
    if constexpr (as_bytes) {
      std::construct_at(out.data() + position, x);
    } else {
      detail::require_at<assignment, typename Out::reference, const element&>(on_device{});
      detail::assign_to(out.at(on_device{}, position), x);
    }
  }

  template <class Tile>
  WEFT_DEVICE_INLINE void write_run(const Tile& tile, std::size_t position, const element* run,
                                    unsigned count) const {
    tile.warp().sync();
    if constexpr (as_bytes) {
      warp_flush<Tile::shape::warp_slots * sizeof(element), alignof(element)>(
          tile.warp(), reinterpret_cast<std::byte*>(out.data() + position),
          reinterpret_cast<const std::byte*>(run), count * unsigned{sizeof(element)});
    } else {
      tile.stripe(count, [&](unsigned k) { write_one(position + k, run[k]); });
    }
  }
};

/// Writes a dense view. An output can be too small only if the call does not wait; the cell then reports it.
template <class Out, class Value, class Cell>
struct dense_sink : write_sink<Out, Value> {
  using typename write_sink<Out, Value>::element;
  template <class View>
  static constexpr tuning::tile_config tile_tuning =
      View::traits.depth == 0 ? tuning::mapping : tuning::carrying;
  static constexpr bool reports = Cell::reports;

  Cell length;

  WEFT_DEVICE_INLINE std::size_t start(std::size_t extent, bool leads) const {
    if (leads) length.put(extent);
    return min(extent, this->out.extent());
  }

  template <class Sweep, class Tile, class Cursor, class TileStates>
  WEFT_DEVICE_INLINE void consume(Sweep last, const Tile& tile, Cursor& cursor, const TileStates& /*states*/,
                                  unsigned /*offset*/) const {
    using shape = typename Tile::shape;
    if constexpr (shape::in_shared_memory) {
      auto* run = reinterpret_cast<element*>(tile.output_column());
      registers<element, shape::group> group;
      tile.walk(
          [&](unsigned slot) {
            cursor.push(last, slot,
                        [&](auto&& x) { group.set(slot % shape::group, static_cast<element>(x)); });
          },
          [&](unsigned g) {
            group.store(shape::place(run, tile.lane_offset()) + g * shape::group);
            detail::overwrite(group, {});
          });
      if constexpr (shape::template gap<element> == 0) {
        this->write_run(tile, tile.warp_first(), run, tile.warp_valid());
      } else {
        write_with_gaps(tile, run);
      }
    } else if (tile.valid() != 0) {
      cursor.push(last, 0U, [&](auto&& x) { this->write_one(tile.first(), static_cast<element>(x)); });
    }
  }

 private:
  template <class Tile>
  WEFT_DEVICE_INLINE void write_with_gaps(const Tile& tile, element* run) const {
    using shape = typename Tile::shape;
    tile.warp().sync();
    if constexpr (write_sink<Out, Value>::as_bytes) {
      auto* to = reinterpret_cast<std::byte*>(this->out.data() + tile.warp_first());
      if (tile.warp_valid() == shape::warp_slots && misalignment(to) == 0)
        return warp_flush_with_gaps<shape::items * sizeof(element)>(tile.warp(), to,
                                                                    reinterpret_cast<std::byte*>(run));
    }
    tile.stripe(tile.warp_valid(),
                [&](unsigned k) { this->write_one(tile.warp_first() + k, *shape::place(run, k)); });
  }
};

/// Put last in a filtered pipeline, it tells each thread how many elements come before its own.
struct offset_stage : counting_stage<offset_stage> {
  template <class X>
  using value_type = X;
  template <class R>
  using reference = R;

  template <class Sweep, class X, class Extend, class Next>
  static WEFT_ANYWHERE void emit(Sweep /*s*/, carry& /*count*/, X&& x, Extend /*extend*/, Next& next) {
    next(std::forward<X>(x));
  }
};

/// For a view that ends in an offset_stage. Elements past the end of the output are counted, not written.
template <class Out, class Value, class Cell>
struct compact_sink : write_sink<Out, Value> {
  using typename write_sink<Out, Value>::element;
  template <class View>
  static constexpr tuning::tile_config tile_tuning = tuning::compacting;
  static constexpr purpose purpose_of_sweep = purpose::compact;
  static constexpr bool reports = Cell::reports;

  Cell length;

  WEFT_DEVICE_INLINE std::size_t start(std::size_t extent, bool leads) const {
    if (leads && extent == 0) length.put(0);
    return extent;
  }

  template <class Sweep, class Tile, class Cursor, class TileStates>
  WEFT_DEVICE_INLINE void consume(Sweep last, const Tile& tile, Cursor& cursor, const TileStates& states,
                                  unsigned /*offset*/) const {
    using shape = typename Tile::shape;
    const std::size_t room = this->out.extent();
    const std::size_t end = cursor.before() + cursor.total();
    const bool flushes = shape::flushes && tile.id() + 1 == states.tiles();
    if (!flushes && tile.id() + 1 == states.end() && tile.block().thread_id() == shape::threads - 1)
      length.put(end);

    if constexpr (shape::in_shared_memory) {
      tile.warp().sync();  // the output reuses the input's shared memory, which all lanes must have read
      const std::size_t warp_start = weft::warp_broadcast(tile.warp(), cursor.before());
      const std::size_t position = min(warp_start, room);
      element* run = run_for(tile, position);
      element* next = run + static_cast<unsigned>(cursor.before() - warp_start);
      tile.walk([&](unsigned slot) {
        cursor.push(last, slot, [&](auto&& x) { std::construct_at(next++, static_cast<element>(x)); });
      });
      const auto count = static_cast<unsigned>(min(end, room) - position);
      this->write_run(tile, position, run, weft::warp_broadcast(tile.warp(), count, config::warp_size - 1));
    } else if (tile.valid() != 0) {
      write_from(cursor.before(), last, 0U, cursor);
    }

    if constexpr (shape::flushes) {
      if (tile.holds_last_slot()) length.put(write_from(end, last, past_end{}, cursor));
    }
  }

 private:
  // Writes a slot's elements one by one, and returns the position after them.
  template <class Sweep, class Slot, class Cursor>
  WEFT_DEVICE_INLINE std::size_t write_from(std::size_t position, Sweep last, Slot slot,
                                            Cursor& cursor) const {
    cursor.push(last, slot, [&](auto&& x) {
      if (position < this->out.extent()) this->write_one(position, static_cast<element>(x));
      ++position;
    });
    return position;
  }

  // The warp's buffer, misaligned as its destination is, so that it is stored by plain 16-byte copies.
  template <class Tile>
  WEFT_DEVICE_INLINE element* run_for(const Tile& tile, std::size_t position) const {
    unsigned skew = 0;
    if constexpr (write_sink<Out, Value>::as_bytes) skew = misalignment(this->out.data() + position);
    return reinterpret_cast<element*>(tile.output_column() + skew);
  }
};

/// Appends an offset_stage unless the view is dense. To write a view, this result goes through `sink_for` it.
template <class View>
auto with_offsets(const View& view) {
  if constexpr (View::traits.dense) {
    return view;
  } else {
    return offset_stage::over(view, {});
  }
}

template <class View, class Out, class Cell>
using sink_for = std::conditional_t<View::traits.dense, dense_sink<Out, typename View::value_type, Cell>,
                                    compact_sink<Out, typename View::value_type, Cell>>;

}  // namespace weft::inline WEFT_ABI::detail
