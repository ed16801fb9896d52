// The GPU sinks that write the elements out: in their slots, or compacted. A warp lines its elements up in
// shared memory first, so that its stores are coalesced.
#pragma once

#include <weft/engine/device_tile.hpp>
#include <weft/engine/look_back.hpp>
#include <weft/views/carry.hpp>
#include <weft/warp/shuffle.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Assigning a Value to an element of Out replaces all its bytes, whatever they were.
template <class Out, class Value>
concept replaces_bytes =
    is_span<Out> && (std::same_as<typename Out::value_type, Value> ||
                     (std::is_arithmetic_v<typename Out::value_type> && std::is_arithmetic_v<Value>));

template <class Out, class Value>
struct write_sink {
  static constexpr bool as_bytes = replaces_bytes<Out, Value>;
  using element = std::conditional_t<as_bytes, typename Out::value_type, Value>;
  using columns = type_list<element>;
  static constexpr std::size_t carry_bytes = 0;

  Out out;

  WEFT_DEVICE_INLINE void write_one(std::size_t position, const element& x) const {
    if constexpr (as_bytes) {
      std::construct_at(out.data() + position, x);
    } else {
      out.at(on_device{}, position) = x;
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

/// For a dense view, into an output that is large enough.
template <class Out, class Value>
struct dense_sink : write_sink<Out, Value> {
  using typename write_sink<Out, Value>::element;
  template <class View>
  static constexpr tuning::tile_plan plan = View::traits.depth == 0 ? tuning::mapping : tuning::carrying;
  static constexpr purpose purpose_of_sweep = purpose::read;

  template <class Sweep, class Tile, class Cursor>
  WEFT_DEVICE_INLINE void consume(Sweep last, const Tile& tile, Cursor& cursor, const tile_board& /*board*/,
                                  unsigned /*offset*/) const {
    using shape = typename Tile::shape;
    if constexpr (shape::staged) {
      auto* run = reinterpret_cast<element*>(tile.output_column());
      registers<element, shape::group> group;
      tile.walk(
          [&](unsigned slot) {
            cursor.push(last, slot,
                        [&](auto&& x) { group.set(slot % shape::group, static_cast<element>(x)); });
          },
          [&](unsigned g) {
            group.store(run + tile.lane() * shape::items + g * shape::group);
            detail::overwrite(group, {});
          });
      this->write_run(tile, tile.warp_first(), run, tile.warp_valid());
    } else if (tile.valid() != 0) {
      cursor.push(last, 0U, [&](auto&& x) { this->write_one(tile.first(), static_cast<element>(x)); });
    }
  }
};

/// Put last in a filtered pipeline, it tells each thread how many elements come before its own.
struct offset_stage : counting_stage<offset_stage> {
  template <class X>
  using value_type = X;
  template <class R>
  using reference = R;

  template <class Sweep, class X, class Next>
  static WEFT_ANYWHERE void emit(Sweep /*s*/, carry& /*count*/, X&& x, Next& next) {
    next(std::forward<X>(x));
  }
};

/// For a view that ends in an offset_stage. Elements past the end of the output are counted, not written.
template <class Out, class Value>
struct compact_sink : write_sink<Out, Value> {
  using typename write_sink<Out, Value>::element;
  template <class View>
  static constexpr tuning::tile_plan plan = tuning::compacting;
  static constexpr purpose purpose_of_sweep = purpose::compact;

  std::size_t* total;

  template <class Sweep, class Tile, class Cursor>
  WEFT_DEVICE_INLINE void consume(Sweep last, const Tile& tile, Cursor& cursor, const tile_board& board,
                                  unsigned /*offset*/) const {
    using shape = typename Tile::shape;
    const std::size_t room = this->out.extent();
    const std::size_t end = cursor.before() + cursor.total();
    if (tile.id() + 1 == board.tiles() && tile.block().thread_id() == shape::threads - 1) *total = end;

    if constexpr (shape::staged) {
      tile.warp().sync();  // every lane has taken its input out of the room that the output takes
      const std::size_t warp_start = weft::warp_broadcast(tile.warp(), cursor.before());
      const std::size_t position = lesser(warp_start, room);
      element* run = run_for(tile, position);
      element* next = run + static_cast<unsigned>(cursor.before() - warp_start);
      tile.walk([&](unsigned slot) {
        cursor.push(last, slot, [&](auto&& x) { std::construct_at(next++, static_cast<element>(x)); });
      });
      const auto count = static_cast<unsigned>(lesser(end, room) - position);
      this->write_run(tile, position, run, weft::warp_broadcast(tile.warp(), count, config::warp_size - 1));
    } else if (tile.valid() != 0 && cursor.before() < room) {
      cursor.push(last, 0U, [&](auto&& x) { this->write_one(cursor.before(), static_cast<element>(x)); });
    }
  }

 private:
  // Misaligned as its destination is, so that it leaves by plain 16-byte copies.
  template <class Tile>
  WEFT_DEVICE_INLINE element* run_for(const Tile& tile, std::size_t position) const {
    unsigned skew = 0;
    if constexpr (write_sink<Out, Value>::as_bytes) skew = misalignment(this->out.data() + position);
    return reinterpret_cast<element*>(tile.output_column() + skew);
  }
};

}  // namespace weft::inline WEFT_ABI::detail
