// How the GPU writes the elements out: in their slots, or compacted. A warp lines its elements up in shared
// memory first, so that its stores are coalesced.
#pragma once

#include <weft/engine/gpu/device_tile.hpp>
#include <weft/pipeline/carry.hpp>
#include <weft/sinks/copy.hpp>
#include <weft/warp/shuffle.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Assigning a Value to an element of Out replaces all its bytes, whatever they were.
template <class Out, class Value>
concept replaces_bytes =
    is_span<Out> && (std::same_as<typename Out::value_type, Value> ||
                     (std::is_arithmetic_v<typename Out::value_type> && std::is_arithmetic_v<Value>) ||
                     (short_float<typename Out::value_type> && std::same_as<Value, float>));

template <class Out, class Value>
struct writer : consumer_base {
  static constexpr bool as_bytes = replaces_bytes<Out, Value>;
  using element = std::conditional_t<as_bytes, typename Out::value_type, Value>;
  using columns = type_list<element>;

  Out out;

  WEFT_DEVICE_INLINE void write_one(std::size_t position, const element& x) const {
    if constexpr (as_bytes) {
      detail::construct_at(out.data() + position, x);
    } else {
      detail::require_at<assignment, typename Out::reference, const element&>(on_device{});
      detail::assign_to(out.at(on_device{}, position), x);
    }
  }

  /// The output's misalignment. A run with the same one in shared memory is stored by plain 16-byte copies.
  WEFT_DEVICE_INLINE unsigned skew([[maybe_unused]] std::size_t position) const {
    if constexpr (as_bytes) {
      return misalignment(out.data() + position);
    } else {
      return 0;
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

/// Writes a dense view, or as much of it as the output has room for.
template <class Out, class Value, class Cell = length_cell<>>
struct dense_consumer : writer<Out, Value> {
  using typename writer<Out, Value>::element;
  static constexpr auto workload = tuning::workload::mapping;

  Cell length{};

  [[nodiscard]] bool reports() const { return length.reports; }

  WEFT_DEVICE_INLINE std::size_t start(std::size_t extent, bool leads) const {
    if (leads) length.put(extent);
    return min(extent, this->out.extent());
  }

  template <class Tile, class Cursor, class States, class Sweep>
  WEFT_DEVICE_INLINE void consume(const Tile& tile, Cursor& /*cursor*/, const States& /*states*/,
                                  unsigned /*offset*/, const Sweep& sweep) const {
    using shape = typename Tile::shape;
    if constexpr (shape::in_shared_memory) {
      auto* run = reinterpret_cast<element*>(tile.output_column());
      element* mine = shape::place(run, tile.lane_place());
      registers<element, shape::group> group;
      sweep([&](unsigned slot, auto&& x) { group.set(slot % shape::group, static_cast<element>(x)); },
            [&](unsigned g) {
              group.store(mine + g * shape::group);
              detail::overwrite(group, {});
            });
      if constexpr (shape::template gap<element> != 0) {
        write_with_gaps(tile, run);
      } else if (!tile.is_sparse()) {
        this->write_run(tile, tile.warp_first(), run, tile.warp_valid());
      } else if (tile.valid() != 0) {
        this->write_one(tile.first(), *mine);
      }
    } else {
      sweep([&](unsigned /*slot*/, auto&& x) { this->write_one(tile.first(), static_cast<element>(x)); });
    }
  }

 private:
  template <class Tile>
  WEFT_DEVICE_INLINE void write_with_gaps(const Tile& tile, element* run) const {
    using shape = typename Tile::shape;
    tile.warp().sync();
    if constexpr (writer<Out, Value>::as_bytes) {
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

/// For a view that ends in an offset_stage.
template <class Out, class Value, class Cell = length_cell<>>
struct compact_consumer : writer<Out, Value> {
  using typename writer<Out, Value>::element;
  static constexpr auto workload = tuning::workload::compacting;
  static constexpr purpose needs = purpose::compact;

  Cell length{};

  [[nodiscard]] bool reports() const { return length.reports; }

  WEFT_DEVICE_INLINE std::size_t start(std::size_t extent, bool leads) const {
    if (leads && extent == 0) length.put(0);
    return extent;
  }

  template <class Tile, class Cursor, class States, class Sweep>
  WEFT_DEVICE_INLINE void consume(const Tile& tile, Cursor& cursor, const States& states, unsigned /*offset*/,
                                  const Sweep& sweep) const {
    using shape = typename Tile::shape;
    const std::size_t room = this->out.extent();
    const std::size_t end = cursor.before() + cursor.total();
    const bool flushes = shape::flushes && tile.id() + 1 == states.tiles();
    if (!flushes && tile.id() + 1 == states.end() && tile.block().thread_id() == shape::threads - 1)
      length.put(end);

    // Elements that are not lined up, such as those after the last slot, are written one by one.
    std::size_t single = shape::in_shared_memory ? end : cursor.before();
    const auto write_single = [&](auto /*slot*/, auto&& x) {
      if (single < room) this->write_one(single, static_cast<element>(x));
      ++single;
    };
    if constexpr (shape::in_shared_memory) {
      tile.warp().sync();  // the output reuses the input's shared memory, which all lanes must have read
      const std::size_t warp_start = weft::warp_broadcast(tile.warp(), cursor.before());
      const std::size_t position = min(warp_start, room);
      auto* run = reinterpret_cast<element*>(tile.output_column() + this->skew(position));
      element* next = run + static_cast<unsigned>(cursor.before() - warp_start);
      sweep([&]<class Slot>(Slot slot, auto&& x) {
        if constexpr (std::same_as<Slot, past_end>) {
          write_single(slot, x);
        } else {
          detail::construct_at(next++, static_cast<element>(x));
        }
      });
      const auto count = static_cast<unsigned>(min(end, room) - position);
      this->write_run(tile, position, run, weft::warp_broadcast(tile.warp(), count, config::warp_size - 1));
    } else {
      sweep(write_single);
    }
    if (shape::flushes && tile.holds_last_slot()) length.put(single);
  }
};

template <class View, class Out, class Cell>
using copy_consumer =
    std::conditional_t<View::traits.dense, dense_consumer<Out, typename View::value_type, Cell>,
                       compact_consumer<Out, typename View::value_type, Cell>>;

template <class View>
auto with_offsets(const View& view) {
  if constexpr (View::traits.dense || self_counting<View>) {
    return view;
  } else {
    return offset_stage::over(view, {});
  }
}

template <class Value, class Out, class View, class Into>
class gpu_loop<copy_sink<Value, Out>, View, Into> : public gpu_loop_base {
  using cell = length_cell<cell_for<std::size_t, Into>>;

  template <class Engine>
  static constexpr bool host_counts = View::traits.dense && Engine::waits && std::is_void_v<Into>;

 public:
  template <class Engine>
  gpu_loop([[maybe_unused]] const Engine& engine, const copy_sink<Value, Out>& sink,
           [[maybe_unused]] Into* into)
      : sink_(sink) {
    if constexpr (!host_counts<Engine>) length_ = engine.length(into, sink.room, sink.call);
  }

  static auto steps(const View& view) { return detail::with_offsets(view); }

  template <class Engine, class Part>
  auto consumer(const Engine& engine, std::size_t most, Part& part) {
    engine.bound(length_, most);
    const auto out = engine.template output<Value>(sink_.out, most,
                                                   part.output(View::traits.dense ? nullptr : length_.own));
    return copy_consumer<View, std::remove_const_t<decltype(out)>, cell>{{{}, out}, length_};
  }

  template <class Engine>
  [[nodiscard]] auto result(const Engine& /*engine*/) const {
    if constexpr (host_counts<Engine>) {
      return written{length_.most, sink_.room, sink_.call};
    } else {
      return length_;
    }
  }

 private:
  const copy_sink<Value, Out>& sink_;
  cell length_{};
};

}  // namespace weft::inline WEFT_ABI::detail
