// The GPU's kernel for the totals of sliding windows (see views/slide.hpp). The blocks of van Herk's method
// are rows. A tile loads its rows, and again those one further on, which are mostly in the cache.
#pragma once

#include <weft/engine/gpu/row_pass.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Leaf, class Ending, class Out>
struct window_pass {
  using T = typename Leaf::value_type;
  using A = typename Ending::value_type;
  using carry = typename Ending::carry;
  using element = typename writer<Out, A>::element;
  using columns = row_columns<T, A, element>;  // of the windows' starts; their ends have one more

  Leaf source;

  Ending ending;
  writer<Out, A> sink;
  row_grid grid;  // with an element for each window
  row_layout layout;
  std::size_t prefetch_slots;

  WEFT_DEVICE_INLINE void operator()() const {
    const row_block b;
    const std::size_t first_row = b.id() * layout.tile_rows();
    const row_run starts(layout, {grid.count, grid.width, grid.width}, first_row, 0);
    const row_run ends(layout, {grid.count + 1, grid.width, grid.width, 1, grid.last_width}, first_row + 1,
                       0);
    const unsigned slots = layout.slots();
    const unsigned skew = starts.skew(source);
    constexpr auto others = columns::all;
    const auto ends_at = static_cast<unsigned>(others.of(slots)) + ends.skew(source);
    starts.load(source, columns::template of<T>(slots, skew));
    ends.load(source, columns::template of<T>(slots, ends_at));
    ends.prefetch(source, prefetch_slots);
    hardware::await_copies();
    b.sync();

    const auto thread = static_cast<unsigned>(b.thread_id());
    const unsigned offset = (thread & (layout.lanes - 1)) * layout.items;
    const auto items_within = [&](std::size_t width) {
      return static_cast<unsigned>(min(width - min(width, offset), layout.items));
    };
    const unsigned items = items_within(grid.width);
    const unsigned last_items = items_within(grid.last_width);
    const auto last = static_cast<unsigned>(min(grid.count - 1 - first_row, layout.tile_rows()));
    const unsigned teams = row_layout::threads >> layout.lane_bits();
    WEFT_UNROLL_BY(1)
    for (unsigned r = thread >> layout.lane_bits(); r < layout.tile_rows(); r += teams) {
      const unsigned place = r * layout.pitch + offset;
      take_row({0, place, slots, skew}, r <= last ? items : 0, {0, place, slots, ends_at},
               r < last    ? items
               : r == last ? last_items
                           : 0);
    }
    b.sync();
    row_run(layout, grid, first_row, 0).store(sink, columns::template of<element>(slots, skew));
  }

 private:
  using tile_type = row_tile<T, columns, type_list<>>;

  WEFT_DEVICE_INLINE carry operand(const tile_type& tile, unsigned slot) const {
    carry one{};
    ending.sum.absorb(on_device{}, one, tile.member(slot));
    return one;
  }

  WEFT_DEVICE_INLINE void take_row(tile_type start, unsigned starts, tile_type end, unsigned ends) const {
    const joiner<decltype(ending.sum)> join{&ending.sum};
    A* backward = start.template run<A>();
    carry later{};
    WEFT_UNROLL_BY(4)
    for (unsigned i = 0; i < starts; ++i) {
      detail::overwrite(later, join(operand(start, starts - 1 - i), later));
      std::construct_at(backward + (starts - 1 - i), *later);
    }
    // What lies between this thread's starts and its ends: the rest of one block, and the start of the next.
    carry between{};
    if (layout.lanes > 1) {
      carry own{};
      WEFT_UNROLL_BY(4)
      for (unsigned slot = 0; slot < ends; ++slot) detail::overwrite(own, join(own, operand(end, slot)));
      const carry rest = detail::scan_teams<true>(layout.lanes, later, join).before;
      detail::overwrite(between, join(rest, detail::scan_teams(layout.lanes, own, join).before));
    }
    element* results = start.template run<element>();
    WEFT_UNROLL_BY(4)
    for (unsigned slot = 0; slot < ends; ++slot) {
      detail::overwrite(between, join(between, operand(end, slot)));
      const carry total = join(ending.sum.holding(backward[slot]), between);
      std::construct_at(results + slot, static_cast<element>(ending.result(on_device{}, total)));
    }
  }
};

/// How the GPU runs a window_job.
struct gpu_windows {
  template <class T, class A>
  static constexpr bool fits = row_columns<T, A>::fit;

  /// Writes `count` totals of `block` + 1 elements each, unless a block is longer than a tile.
  template <class Engine, class V, class Ending, class Out>
  static bool write(const Engine& engine, const V& view, std::size_t block, std::size_t count,
                    const Ending& ending, const Out& out) {
    using pass = window_pass<decltype(engine.indexable(view)), Ending, Out>;
    constexpr std::size_t bytes = sizeof(typename pass::T);
    const row_grid grid = row_grid::filled_by(count, block);
    const device_properties& device = engine.work().properties();
    const row_layout layout(grid, {pass::columns::all.bytes + bytes, bytes, 6}, device);
    if (layout.parts > 1) return false;
    Engine::template require_callable<typename Ending::function_type>();
    detail::launch_rows(engine.work(),
                        pass{engine.indexable(view),
                             ending,
                             {{}, out},
                             grid,
                             layout,
                             row_prefetch_slots<typename pass::T>(device)},
                        layout.tiles(grid),
                        pass::columns::all.of(layout.slots()) + layout.slots() * bytes + row_column_slack);
    return true;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
