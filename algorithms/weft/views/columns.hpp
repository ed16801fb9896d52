// views::columns and views::rows: the groups of a matrix.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/chunk.hpp>
#include <weft/views/detail/column_slabs.hpp>
#include <weft/views/detail/cut_groups.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Writes a matrix column after column: see shortcut.hpp.
template <class V>
struct transpose_job {
  V source;
  row_grid grid;

  template <class Engine>
  static constexpr bool serves =
      indexes<Engine, V> && Engine::column_loops::template transposes<typename V::value_type>;
  template <class Engine>
  static constexpr bool always = true;

  [[nodiscard]] std::size_t extent() const { return grid.size(); }
  template <class Engine, class Out>
  bool write(const Engine& engine, const Out& out) const {
    return Engine::column_loops::transpose(engine, engine.indexable(source), grid, out), true;
  }
  template <class F>
  void touch(const element_access& /*at*/, F& f) const {
    detail::touch_anywhere(source, f);
  }
};

/// The total in a carry that is not empty.
struct carried_total {
  static constexpr bool is_trivial = true;

  template <class Carry>
  WEFT_ANYWHERE auto operator()(const Carry& carry) const {
    return *carry;
  }
};

/// Totals each slab of each column. Those totals are then short rows, whose own totals are the result.
template <class V, class A, class Op, class... Init>
struct column_totals_job {
  V source;
  row_grid grid;
  box<Op> op;
  tuple<box<Init>...> init;

  template <class Engine>
  static constexpr bool serves = indexes<Engine, V>;
  template <class Engine>
  static constexpr bool always = true;

  [[nodiscard]] std::size_t extent() const { return grid.count; }

  template <class Engine, class Out>
  bool write(const Engine& engine, const Out& out) const {
    using loops = typename Engine::column_loops;
    const column_slabs slabs = Engine::deterministic
                                   ? column_slabs::at_most(grid.width / fixed_slab_rows, grid.width)
                                   : loops::slabs_for(engine, grid, commutes<Op, A>);
    const auto partials = engine.room_for(slabs.count == 1 ? 0 : slabs.count * grid.count,
                                          typename accumulator<A, Op>::carry{});
    with_indices<sizeof...(Init)>([&](auto... i) {
      loops::total(engine, engine.indexable(source), grid, slabs,
                   detail::total_of_row<A>(*op, *weft::get<i.value>(init)...), partials, out);
      if (slabs.count == 1) return;
      const auto rows = views::chunk(views::transform(partials, carried_total{}), slabs.count);
      const auto totals = rows.template totals<A>(*op, *weft::get<i.value>(init)...);
      if (!detail::tries(engine, totals.job(), out)) engine.write(totals, out);
    });
    return true;
  }

  template <class F>
  void touch(const element_access& /*at*/, F& f) const {
    detail::touch_anywhere(source, f);
  }

 private:
  // A deterministic call has the same slabs on every processor.
  static constexpr std::size_t fixed_slab_rows = 128;
};

/// The steps of each() get the columns as the rows of the transposed matrix, which is stored.
template <class V>
struct column_groups : grid_groups<V, false> {
  using strided = grid_groups<V, false>;

  template <class A, class Op, class... Init>
  auto totals(Op op, Init... init) const {
    using job = column_totals_job<V, A, Op, Init...>;
    return plan_of(strided::template totals<A>(op, init...),
                   job{this->source, this->grid, box(op), {box(init)...}});
  }
  [[nodiscard]] auto joined() const {
    return plan_of(strided::joined(), transpose_job<V>{this->source, this->grid});
  }
  [[nodiscard]] auto spans() const {
    static_assert(never<V>,
                  "weft: a column is no std::span. Follow views::columns by each, reduce_each, scan_each, "
                  "size_each or join");
    return strided::spans();
  }

  [[nodiscard]] auto rows() const {
    return grid_groups<decltype(joined()), true>{{}, joined(), this->grid.first_of_each(unknown_extent)};
  }
  [[nodiscard]] auto numbered() const { return rows().numbered(); }
  template <class Map>
  auto counted(Map& map) const {
    return rows().counted(map);
  }
  template <class General, class Steps, class Ending>
  auto with_rows(const General& general, const Steps& steps, const Ending& ending, std::size_t most) const {
    return rows().with_rows(general, steps, ending, most);
  }

 private:
  template <class General, class Job>
  static shortcut_plan<General, Job> plan_of(const General& general, const Job& job) {
    return {general, job};
  }
};

struct make_columns {
  std::size_t width;

  template <class V>
  column_groups<V> operator()(const V& matrix) const {
    if (matrix.extent() % width != 0)
      refuse_argument("views::columns", "the matrix's size is no multiple of its width; its size",
                      matrix.extent());
    return {{{}, matrix, {width, matrix.extent() / width, 1, width}}};
  }
};

/// A std::mdspan of two dimensions with the default accessor, or another library's class like it.
template <class M>
concept strided_matrix = requires(const M& m) {
  requires M::rank() == 2 && M::is_always_strided();
  requires std::same_as<decltype(*m.data_handle()), typename M::reference>;
  requires std::is_pointer_v<std::remove_cvref_t<decltype(m.data_handle())>>;
  m.extent(0), m.stride(0);
};

/// The groups of an mdspan that lie along `dimension`.
template <strided_matrix M>
auto groups_along(const char* call, const M& m, unsigned dimension) {
  if (m.extent(1) == 0) refuse_argument(call, "the matrix's width is 0, and must be positive");
  const row_grid grid{detail::as_size(m.extent(1 - dimension)), detail::as_size(m.extent(dimension)),
                      detail::as_size(m.stride(1 - dimension)), detail::as_size(m.stride(dimension))};
  const std::size_t reach =
      grid.size() == 0 ? 0 : (grid.count - 1) * grid.pitch + (grid.width - 1) * grid.step + 1;
  const auto elements = detail::view_at(m.data_handle(), reach);
  return grid_groups<std::remove_const_t<decltype(elements)>, false>{{}, elements, grid};
}

}  // namespace detail

namespace views {

/// The columns of a row-major matrix, as groups. With `join` they are its transpose. Throws
/// std::invalid_argument unless `width` is positive and divides the matrix's size.
template <source R>
auto columns(R&& range, detail::length width) {
  return detail::groups_over_indexed(detail::make_columns{detail::positive("views::columns", width)},
                                     views::all(std::forward<R>(range)));
}

template <std::integral N>
auto columns(N width) {
  return detail::adaptor([checked = detail::positive("views::columns", width)](const auto& view) {
    return views::columns(view, checked);
  });
}

/// The rows of a two-dimensional mdspan, as groups. They may be padded.
template <detail::strided_matrix M>
auto rows(const M& matrix) {
  return detail::groups_along("views::rows", matrix, 1);
}

/// Its columns.
template <detail::strided_matrix M>
auto columns(const M& matrix) {
  const auto groups = detail::groups_along("views::columns", matrix, 0);
  return detail::column_groups<std::remove_const_t<decltype(groups.source)>>{groups};
}

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
