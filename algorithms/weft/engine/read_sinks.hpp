// The GPU sinks that write no range: one folds the elements, the other calls a function on each.
#pragma once

#include <weft/block/reduce.hpp>
#include <weft/engine/device_tile.hpp>
#include <weft/engine/look_back.hpp>
#include <weft/views/accumulator.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class A, class Op>
struct fold_sink {
  using carry = typename accumulator<A, Op>::carry;
  using columns = type_list<>;
  static constexpr std::size_t carry_bytes = sizeof(words<carry>);
  template <class View>
  static constexpr tuning::tile_plan plan = tuning::folding;
  static constexpr purpose purpose_of_sweep = purpose::read;

  accumulator<A, Op> sum;
  A init;
  A* result;

  struct joiner {
    static constexpr bool harmless = accumulator<A, Op>::harmless;
    const accumulator<A, Op>* sum;
    WEFT_DEVICE_INLINE carry operator()(const carry& a, const carry& b) const {
      return sum->join(on_device{}, a, b);
    }
  };

  template <class Sweep, class Tile, class Cursor>
  WEFT_DEVICE_INLINE void consume(Sweep last, const Tile& tile, Cursor& cursor, const tile_board& board,
                                  unsigned offset) const {
    carry mine{};
    tile.walk([&](unsigned slot) {
      cursor.push(last, slot, [&](auto&& x) { sum.absorb(on_device{}, mine, std::forward<decltype(x)>(x)); });
    });
    const joiner join{&sum};
    carry total = reduce_threads(tile.block(), mine, join, all_valid{});
    if (tile.warp().id() != 0) return;
    if (combine_tiles(tile.warp(), board, offset, tile.id(), total, join) && tile.lane() == 0) {
      std::construct_at(result, *join(sum.holding(init), total));
    }
  }
};

/// Calls a function on the elements of a view that has carries.
template <class F>
struct visit_sink {
  using columns = type_list<>;
  static constexpr std::size_t carry_bytes = 0;
  template <class View>
  static constexpr tuning::tile_plan plan = tuning::carrying;
  static constexpr purpose purpose_of_sweep = purpose::visit;

  box<F> f;

  template <class Sweep, class Tile, class Cursor>
  WEFT_DEVICE_INLINE void consume(Sweep last, const Tile& tile, Cursor& cursor, const tile_board& /*board*/,
                                  unsigned /*offset*/) const {
    tile.walk([&](unsigned slot) {
      cursor.push(last, slot,
                  [&](auto&& x) { detail::invoke(on_device{}, *f, std::forward<decltype(x)>(x)); });
    });
  }
};

/// The same for a view without carries, which needs no tiles: neighbouring threads take neighbouring
/// elements.
template <class View, class F>
struct visit_pass {
  static constexpr int threads = 256;

  View view;
  box<F> f;
  std::size_t stride;

  static void launch(workspace& work, const View& view, const F& f) {
    const std::size_t rows = ceil_div(view.extent(), threads);
    const std::size_t blocks =
        lesser(rows, greater(ceil_div(rows, tuning::visit_items), tuning::visit_filling_blocks));
    work.stream().template launch<threads>({blocks, threads}, visit_pass{view, box<F>(f), blocks * threads});
  }

  WEFT_DEVICE_INLINE void operator()() const {
    const block<threads> b;
    direct_tile<> tile{b.id() * threads + static_cast<std::size_t>(b.thread_id())};
    cursor_t<View, direct_tile<>> cursor(view, tile);
    WEFT_UNROLL
    for (std::size_t i = 0; i < tuning::visit_items; ++i) {
      if (tile.first() + i * stride >= view.extent()) return;
      cursor.push(sweep<on_device, only_level, purpose::visit>{}, i * stride,
                  [&](auto&& x) { detail::invoke(on_device{}, *f, std::forward<decltype(x)>(x)); });
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail
