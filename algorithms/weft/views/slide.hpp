// views::slide: every window of n neighbours, as groups.
//
// The windows' totals come of van Herk's method. With the elements in blocks of n - 1, a window is the end of
// one block and the start of the next. So its total joins a backward and a forward running total, whatever n
// is, and nothing is subtracted.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/chunk.hpp>
#include <weft/views/detail/cut_groups.hpp>
#include <weft/views/each.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// op(b, a), for a scan from last to first.
template <class Op>
struct mirrored : composite {
  Op op;

  template <class Site, class A>
  WEFT_ANYWHERE A operator()(Site site, const A& a, const A& b) {
    return detail::invoke_r<A>(site, op, b, a);
  }
};

/// Joins the (backward, forward) totals of a window. A window of one element has only the second.
template <class A, class Op>
struct window_total : composite {
  row_total<A, Op> ending;
  bool single;

  template <class Site, class Halves>
  WEFT_ANYWHERE A operator()(Site site, const Halves& halves) const {
    auto total = single ? typename accumulator<A, Op>::carry{} : ending.sum.holding(weft::get<0>(halves));
    ending.sum.absorb(unfused<Site>{}, total, weft::get<1>(halves));
    return ending.result(site, total);
  }
};

/// Stores the backward totals, and makes the forward ones in the pass that reads those.
template <class V, class A, class Op>
class window_totals_plan : public view_interface<window_totals_plan<V, A, Op>> {
 public:
  using value_type = A;
  using reference = A;
  using columns = type_list<>;
  using function_type = Op;
  static constexpr view_traits traits = carrying_plan_traits<V>(true);

  window_totals_plan(V source, row_grid windows, row_total<A, Op> ending)
      : source_(std::move(source)), windows_(windows), ending_(std::move(ending)) {}

  [[nodiscard]] std::size_t extent() const { return windows_.count; }

  template <class Map>
  auto rebuild(Map& map) const {
    const auto source = map.indexed(source_);
    const Op& op = (*ending_).sum.function();
    const std::size_t block = max(windows_.width - 1, 1);
    const auto starts = views::reverse(source.slice(0, round_up(extent(), block)));
    const auto backward =
        map.engine().stored(detail::scans_in_groups<A>(views::chunk(starts, block), mirrored<Op>{{}, op}));
    const auto ends = source.slice(extent() == 0 ? 0 : windows_.width - 1, extent());
    const auto halves =
        views::zip(views::reverse(backward), detail::scans_in_groups<A>(views::chunk(ends, block), op));
    return map(views::transform(halves, window_total<A, Op>{{}, *ending_, windows_.width == 1}));
  }

 private:
  V source_;
  row_grid windows_;
  box<row_total<A, Op>> ending_;
};

/// The same with the backward totals in shared memory, or in the cache: see shortcut.hpp.
template <class V, class A, class Op>
struct window_job {
  V source;
  row_grid windows;
  box<row_total<A, Op>> ending;

  template <class Engine>
  static constexpr bool serves =
      indexes<Engine, V> && !(Engine::deterministic && accumulator<A, Op>::grouping_matters) &&
      Engine::window_loop::template fits<typename V::value_type, A>;
  template <class Engine>
  static constexpr bool always = Engine::window_loop::always;

  [[nodiscard]] std::size_t extent() const { return windows.count; }
  template <class Engine, class Out>
  bool write(const Engine& engine, const Out& out) const {
    return Engine::window_loop::write(engine, source, windows.width, extent(), *ending, out);
  }
  template <class F>
  void touch(const element_access& /*at*/, F& f) const {
    detail::touch_anywhere(source, f);
  }
};

template <class V>
struct window_groups : grid_groups<V, false> {
  static constexpr bool may_have_no_width = false;

  template <class A, class Op, class... Init>
  auto totals(Op op, Init... init) const {
    require_total<A, typename V::value_type, Init...>();
    const auto ending = detail::total_of_row<A>(std::move(op), std::move(init)...);
    return detail::with_shortcut(window_totals_plan<V, A, Op>(this->source, this->grid, ending),
                                 window_job<V, A, Op>{this->source, this->grid, box(ending)});
  }
};

struct make_windows {
  std::size_t length;

  template <class V>
  WEFT_ANYWHERE window_groups<V> operator()(const V& view) const {
    return {{{}, view, {view.extent() - min(length - 1, view.extent()), length, 1}}};
  }
};

}  // namespace detail

namespace views {

/// Every window of `n` neighbours, as groups: n - 1 fewer than there are elements, or none. Before
/// reduce_each the work does not grow with `n`. Throws std::invalid_argument unless `n` is positive.
template <source R>
WEFT_ANYWHERE auto slide(R&& range, detail::length n) {
  return detail::groups_over_indexed(detail::make_windows{detail::positive("views::slide", n)},
                                     views::all(std::forward<R>(range)));
}

template <std::integral N>
WEFT_ANYWHERE auto slide(N n) {
  return detail::adaptor([length = detail::positive("views::slide", n)](const auto& view) {
    return views::slide(view, length);
  });
}

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
