// The GPU's kernel for the totals of sliding windows (see views/slide.hpp). The blocks of van Herk's method
// are rows. A tile loads the rows in which its windows start, and the runs in which they end.
//
// A block that is longer than a tile is divided. The parts that lie wholly inside a window are totalled
// beforehand, and those totals form shorter windows in their turn.
#pragma once

#include <weft/engine/gpu/row_pass.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class V, class A, class Op, class Out>
struct window_pass {
  using T = typename V::value_type;
  using carry = typename accumulator<A, Op>::carry;
  using element = typename writer<Out, A>::element;
  using columns = row_columns<T, A, element>;  // of the windows' starts; their ends have one more
  static constexpr row_needs needs{columns::all.bytes + sizeof(T), sizeof(T), 6, 3};

  V starts, ends;
  row_total<A, Op> ending;
  writer<Out, A> sink;
  row_grid grid;  // with an element for each window
  row_layout layout;
  std::size_t prefetch_slots;
  // For each row, what lies between it and its ends: whole rows, and then the start of one. Null if nothing.
  const A *middles, *leftovers;

  WEFT_DEVICE_INLINE void operator()() const {
    const row_block b;
    const std::size_t first_row = b.id() * layout.tile_rows;
    const row_run first(layout, {grid.count, grid.width, grid.width}, first_row, 0);
    const row_run last(layout, grid, first_row, 0);
    constexpr auto others = columns::all;
    const unsigned skew = first.skew(starts);
    const auto ends_at = static_cast<unsigned>(others.of(layout.slots)) + last.skew(ends);
    first.load(starts, columns::template of<T>(layout.slots, skew));
    last.load(ends, columns::template of<T>(layout.slots, ends_at));
    last.prefetch(ends, prefetch_slots);
    hardware::await_copies();
    b.sync();

    detail::each_run(layout, grid, first_row, 0, [&](auto alone, const thread_run& run) {
      const tile_type start{0, run.place, layout.slots, skew};
      const tile_type end{0, run.place, layout.slots, ends_at};
      const bool exists = alone || first_row + run.row < grid.count;
      const unsigned whole =
          alone ? layout.width : min(layout.width - min(run.offset, layout.width), layout.items);
      const carry later = total_backward(start, exists ? whole : 0);
      // What lies between this thread's starts and its ends: the rest of one row, and the start of another.
      carry between{};
      if constexpr (!alone) {
        const joiner<accumulator<A, Op>> join{&ending.sum};
        carry own{};
        detail::walk_run(run.valid,
                         [&](unsigned slot) { ending.sum.absorb(on_device{}, own, end.member(slot)); });
        detail::overwrite(between,
                          detail::scan_teams<team_scan::backward, true>(layout.lanes, later, join).before);
        if (exists && middles != nullptr)
          ending.sum.absorb(on_device{}, between, middles[first_row + run.row]);
        if (exists && leftovers != nullptr)
          ending.sum.absorb(on_device{}, between, leftovers[first_row + run.row]);
        detail::overwrite(
            between,
            join(between, detail::scan_teams<team_scan::forward, true>(layout.lanes, own, join).before));
      }
      total_forward(start, end, run.valid, between);
    });
    b.sync();
    last.store(sink, columns::template of<element>(layout.slots, skew));
  }

 private:
  using tile_type = row_tile<T, columns, type_list<>>;

  WEFT_DEVICE_INLINE carry total_backward(const tile_type& start, unsigned count) const {
    A* backward = start.template run<A>();
    carry later{};
    detail::walk_run(count, [&](unsigned i) {
      carry own{};
      ending.sum.absorb(on_device{}, own, start.member(count - 1 - i));
      detail::overwrite(later, ending.sum.join(on_device{}, own, later));
      detail::construct_at(backward + (count - 1 - i), *later);
    });
    return later;
  }

  WEFT_DEVICE_INLINE void total_forward(const tile_type& start, const tile_type& end, unsigned count,
                                        carry earlier) const {
    const A* backward = start.template run<A>();
    auto* results = start.template run<element>();
    detail::walk_run(count, [&](unsigned slot) {
      ending.sum.absorb(on_device{}, earlier, end.member(slot));
      const carry total = ending.sum.join(on_device{}, ending.sum.holding(backward[slot]), earlier);
      detail::construct_at(results + slot, static_cast<element>(ending.result(on_device{}, total)));
    });
  }
};

/// The total of a window that is too short for blocks to pay.
template <class A, class Op>
struct short_window {
  row_total<A, Op> ending;
  unsigned length;

  template <class Site, class V>
  WEFT_ANYWHERE A operator()(Site site, std::size_t first, const V& source) const {
    typename accumulator<A, Op>::carry total{};
    WEFT_UNROLL
    for (unsigned i = 0; i < tuning::short_window; ++i) {
      if (i == 0 || i < length) ending.sum.absorb(site, total, source.at(site, first + i));
    }
    return ending.result(site, total);
  }
};

/// How the GPU runs a window_job.
struct gpu_windows {
  template <class T, class A>
  static constexpr bool fits = row_columns<T, A>::fit && sizeof(A) <= 32;
  static constexpr bool always = true;

  /// Writes the totals of the first `count` windows of `length` elements.
  template <class Engine, class V, class A, class Op, class Out>
  static bool write(const Engine& engine, const V& view, std::size_t length, std::size_t count,
                    const row_total<A, Op>& ending, const Out& out) {
    Engine::template require_callable<Op>();
    const auto source = engine.indexable(view);
    if (length <= tuning::short_window)
      return engine.write(
                 detail::tabulated(count, short_window<A, Op>{ending, static_cast<unsigned>(length)}, source),
                 out),
             true;

    using pass = window_pass<std::remove_const_t<decltype(source)>, A, Op, Out>;
    workspace& work = engine.work();
    const std::size_t parts = ceil_div(length - 1, row_layout::most_width(pass::needs, work.properties()));
    const row_grid grid = row_grid::filled_by(count, (length - 1) / parts);
    const row_total<A, Op> plain{ending.sum, {}};
    const auto totals_from = [&](std::size_t first, std::size_t rows, std::size_t width) {
      const device_span<A> totals(work.scratch<A>(rows), rows);
      const auto [leaf, row] = detail::leaf_and_row(source.slice(first, source.extent() - first), width);
      detail::write_row_pass(work, leaf, {rows, width, grid.width}, row, plain, totals);
      return totals;
    };
    const std::size_t inside = (length - 1) / grid.width - 1;
    const std::size_t leftover = (length - 1) % grid.width;
    const device_span<A> middles(work.scratch<A>(inside == 0 ? 0 : grid.count), grid.count);
    if (inside != 0)
      write(engine, totals_from(grid.width, grid.count + inside - 1, grid.width), inside, grid.count, plain,
            middles);
    const A* leftovers =
        leftover == 0 ? nullptr : totals_from(length - 1 - leftover, grid.count, leftover).data();

    const row_layout layout(grid, pass::needs, work.properties());
    const std::size_t ahead = row_prefetch_slots<typename pass::T>(work.properties());
    detail::launch_rows(
        work,
        pass{source,
             source.slice(length - 1, count),
             ending,
             {{}, out},
             grid,
             layout,
             ahead,
             middles.data(),
             leftovers},
        layout.tiles(grid),
        pass::columns::all.of(layout.slots) + layout.slots * sizeof(typename pass::T) + row_column_slack);
    return true;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
