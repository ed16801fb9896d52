// Groups that lie on a row_grid: chunks, the rows and columns of a matrix, and sliding windows.
#pragma once

#include <weft/views/detail/each_groups.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The grid's elements, row after row.
struct at_grid {
  row_grid grid;

  template <class Site, class Table>
  WEFT_ANYWHERE typename Table::reference operator()(Site site, std::size_t i, const Table& table) const {
    const std::size_t row = i / grid.width;
    return table.at(site, row * grid.pitch + (i - row * grid.width) * grid.step);
  }

  template <class F, class Table>
  void touch(const element_access& at, F& f, const Table& table) const {
    if (at.count != 0) table.touch(grid.is_contiguous() ? at : detail::anywhere_in(table, at.writes), f);
  }
};

struct row_span {
  row_grid grid;

  template <class Site, class Table>
  WEFT_ANYWHERE group_span<Table> operator()(Site /*site*/, std::size_t row, const Table& table) const {
    return {table.data() + row * grid.pitch, grid.width_of(row)};
  }
};

struct row_width {
  static constexpr bool is_trivial = true;
  row_grid grid;

  WEFT_ANYWHERE std::size_t operator()(std::size_t row) const { return grid.width_of(row); }
};

/// Maps (position, element) to (row, element).
template <class T>
struct with_row : composite {
  std::size_t width;

  template <class Site, class Numbered>
  WEFT_ANYWHERE tuple<std::size_t, T> operator()(Site /*site*/, const Numbered& x) const {
    return {static_cast<std::size_t>(weft::get<0>(x)) / width, weft::get<1>(x)};
  }
};

template <class V>
WEFT_ANYWHERE auto numbered_rows(const V& view, std::size_t width) {
  return views::transform(make_enumerate{}(view), with_row<typename V::value_type>{{}, width});
}

/// If Contiguous, the rows follow one another and V need only be dense. Otherwise it is indexable.
template <class V, bool Contiguous>
struct grid_groups : grouping_base {
  using element = typename V::value_type;
  static constexpr bool may_be_empty = false, is_counted = true, has_rows = true, may_have_no_width = true;

  V source;
  row_grid grid;

  [[nodiscard]] WEFT_ANYWHERE const grid_groups& rows() const { return *this; }
  [[nodiscard]] WEFT_ANYWHERE std::size_t count() const { return grid.count; }
  WEFT_ANYWHERE void require_members() const {
    if (grid.width == 0 && grid.count != 0)
      refuse_argument("views::reduce_each", "the groups are empty. Write reduce_each(init, op)");
  }

  template <class A, class Op, class... Init>
  WEFT_ANYWHERE auto totals(Op op, Init... init) const {
    return detail::without_steps(*this).template totals<A>(std::move(op), std::move(init)...);
  }
  [[nodiscard]] WEFT_ANYWHERE auto sizes() const {
    return views::transform(iota_view<std::size_t>(0, grid.count), row_width{grid});
  }
  [[nodiscard]] WEFT_ANYWHERE auto joined() const {
    if constexpr (Contiguous) {
      return source;
    } else {
      return detail::tabulated(grid.size(), at_grid{grid}, source);
    }
  }
  [[nodiscard]] WEFT_ANYWHERE auto spans() const {
    require_contiguous<V>();
    if (grid.step != 1 && grid.width > 1)
      refuse_argument("views::rows", "a row is no std::span, since its elements are not neighbours");
    return detail::tabulated(grid.count, row_span{grid}, source);
  }

  [[nodiscard]] WEFT_ANYWHERE auto numbered() const { return detail::numbered_rows(joined(), grid.width); }
  template <class Map>
  auto counted(Map& /*map*/) const {
    return detail::known_groups(numbered(), grid.count);
  }

  /// `general` with a row_job as its shortcut.
  template <class General, class Steps, class Ending>
  WEFT_ANYWHERE auto with_rows(const General& general, const Steps& steps, const Ending& ending,
                               std::size_t most) const {
    return detail::with_shortcut(general,
                                 row_job<V, Steps, Ending>{source, grid, box(steps), box(ending), most});
  }
};

}  // namespace weft::inline WEFT_ABI::detail
