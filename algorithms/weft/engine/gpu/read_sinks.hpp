// The GPU sinks that write no range: they fold the elements, or call a function on each.
#pragma once

#include <weft/block/reduce.hpp>
#include <weft/engine/gpu/cells.hpp>
#include <weft/engine/gpu/device_tile.hpp>
#include <weft/engine/gpu/look_back.hpp>
#include <weft/pipeline/accumulator.hpp>

namespace weft::inline WEFT_ABI::detail {

/// An accumulator's join as a binary operator, for the warp and block primitives.
template <class A, class Op>
struct joiner {
  using carry = typename accumulator<A, Op>::carry;
  static constexpr bool harmless = accumulator<A, Op>::harmless;

  const accumulator<A, Op>* sum;
  WEFT_DEVICE_INLINE carry operator()(const carry& a, const carry& b) const {
    return sum->join(on_device{}, a, b);
  }
};

template <class A, class Cell>
struct scalar_sink : sink_base {
  template <class View>
  static constexpr tuning::tile_config tile_tuning = View::traits.depth > 0   ? tuning::carrying
                                                     : View::traits.in_memory ? tuning::folding
                                                                              : tuning::computing;
  static constexpr bool reports = Cell::reports;

  A init;
  Cell result;

  WEFT_DEVICE_INLINE std::size_t start(std::size_t extent, bool leads) const {
    if (leads && extent == 0) result.put(init);
    return extent;
  }
};

template <class A, class Op, class Cell>
struct fold_sink : scalar_sink<A, Cell> {
  using carry = typename accumulator<A, Op>::carry;
  static constexpr unsigned carry_words = state_words<carry>;

  accumulator<A, Op> sum;

  template <class Sweep, class Tile, class Cursor>
  WEFT_DEVICE_INLINE void consume(Sweep last, const Tile& tile, Cursor& cursor, const tile_states& states,
                                  unsigned offset) const {
    carry mine{};
    tile.push_all(cursor, last,
                  [&](auto&& x) { sum.absorb(on_device{}, mine, std::forward<decltype(x)>(x)); });
    const joiner<A, Op> join{&sum};
    carry total = reduce_threads(tile.block(), mine, join, all_valid{});
    if (tile.warp().id() != 0) return;
    if (combine_tiles(tile.warp(), states, offset, tile.id(), total, join) && tile.lane() == 0) {
      this->result.put(sum.after(on_device{}, this->init, total));
    }
  }
};

/// Stores the one element of a scan that yields only its total. A fold goes this way if it is deterministic,
/// may end early or has no bound: combine_tiles has no fixed grouping, and cannot use a ring of tile states.
template <class A, class Cell>
struct total_sink : scalar_sink<A, Cell> {
  static constexpr bool last_tile_only = true;

  template <class Sweep, class Tile, class Cursor, class TileStates>
  WEFT_DEVICE_INLINE void consume(Sweep last, const Tile& tile, Cursor& cursor, const TileStates& /*states*/,
                                  unsigned /*offset*/) const {
    if (tile.holds_last_slot()) tile.push_all(cursor, last, [&](const A& total) { this->result.put(total); });
  }
};

/// Calls a function on the elements of a view that needs tiles.
template <class F>
struct visit_sink : sink_base {
  template <class View>
  static constexpr tuning::tile_config tile_tuning = tuning::carrying;
  static constexpr purpose purpose_of_sweep = purpose::visit;

  box<F> f;

  template <class Sweep, class Tile, class Cursor, class TileStates>
  WEFT_DEVICE_INLINE void consume(Sweep last, const Tile& tile, Cursor& cursor, const TileStates& /*states*/,
                                  unsigned /*offset*/) const {
    tile.push_all(cursor, last,
                  [&](auto&& x) { detail::invoke(on_device{}, *f, std::forward<decltype(x)>(x)); });
  }
};

/// The for_each kernel of a view without carries or expansions. Adjacent threads take adjacent elements.
template <class View, class F>
struct visit_pass {
  static constexpr int threads = tuning::visit_threads;

  View view;
  box<F> f;
  std::size_t first, last, stride;

  static void launch(workspace& work, const View& view, const F& f, const pass_part& part = {}) {
    const std::size_t last = min(part.last, view.extent());
    const std::size_t rows = ceil_div(last - part.first, threads);
    const std::size_t blocks =
        min(rows, max(ceil_div(rows, tuning::visit_items), tuning::visit_filling_blocks));
    work.stream().template launch<threads>({blocks, threads},
                                           visit_pass{view, box<F>(f), part.first, last, blocks * threads});
  }

  WEFT_DEVICE_INLINE void operator()() const {
    const block<threads> b;
    direct_tile<> tile{first + b.id() * threads + static_cast<std::size_t>(b.thread_id())};
    cursor_t<View, direct_tile<>> cursor(view, tile);
    const std::size_t extent = View::traits.device_sized ? min(live_extent(view), last) : last;
    WEFT_UNROLL
    for (std::size_t i = 0; i < tuning::visit_items; ++i) {
      if (tile.first() + i * stride >= extent) return;
      cursor.push(sweep<on_device, only_level, purpose::visit>{}, i * stride,
                  [&](auto&& x) { detail::invoke(on_device{}, *f, std::forward<decltype(x)>(x)); });
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail
