// views::chunk, views::chunk_by and views::split: groups of consecutive elements, as in std.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/detail/grid_groups.hpp>
#include <weft/views/detail/runs.hpp>
#include <weft/views/stride.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

struct starts_later_chunk {
  numbered_multiple multiple;

  template <class Numbered>
  WEFT_ANYWHERE bool operator()(const Numbered& x) const {
    return weft::get<0>(x) != 0 && multiple(x);
  }
};

struct chunk_at {
  std::size_t size;

  template <class Site, class Table>
  WEFT_ANYWHERE group_span<Table> operator()(Site /*site*/, std::size_t i, const Table& table) const {
    return {table.data() + i * size, min(size, table.extent() - i * size)};
  }
  template <class Table>
  std::array<window, 1> reads(window w, const Table& /*table*/) const {
    return {w.spread(size, size)};
  }

  template <class F, class Table>
  void touch(const element_access& at, F& f, const Table& table) const {
    const auto touch_run = [&](std::size_t first, std::size_t count, std::size_t step) {
      const element_access run{.count = count, .in_order = false, .first = first, .step = step};
      table.touch(run.within(0, table.extent()), f);
    };
    if (at.count == 0) return;
    const bool falls = at.step > PTRDIFF_MAX;
    const std::size_t lowest = (falls ? at.first + (at.count - 1) * at.step : at.first) * size;
    const std::size_t spacing = (falls ? 0 - at.step : at.step) * size;
    if (spacing == size) return touch_run(lowest, at.count * size, 1);
    // Chunks with gaps between them are listed by rows or by columns, whichever are fewer.
    if (at.count <= size) {
      for (std::size_t i = 0; i < at.count; ++i) touch_run(lowest + i * spacing, size, 1);
    } else {
      for (std::size_t i = 0; i < size; ++i) touch_run(lowest + i, at.count, spacing);
    }
  }
};

/// Groups of a fixed size, whose spans are computed from the group's index and need no scan.
template <class Groups>
struct even_groups : Groups {
  using source_type = decltype(Groups::base);
  static constexpr bool has_rows = source_type::traits.dense, is_counted = has_rows;

  std::size_t size;

  template <class A, class Op, class... Init>
  WEFT_ANYWHERE auto totals(Op op, Init... init) const {
    const auto by_heads = Groups::template totals<A>(op, init...);
    if constexpr (has_rows) {
      return with_rows(by_heads, no_steps{}, detail::total_of_row<A>(op, init...), unknown_extent);
    } else {
      return by_heads;
    }
  }

  [[nodiscard]] WEFT_ANYWHERE grid_groups<source_type, true> rows() const {
    return {{}, this->base, row_grid::filled_by(this->base.extent(), size)};
  }
  [[nodiscard]] WEFT_ANYWHERE std::size_t count() const { return rows().count(); }
  [[nodiscard]] WEFT_ANYWHERE auto numbered() const { return detail::numbered_rows(this->base, size); }
  template <class Map>
  auto counted(Map& map) const {
    if constexpr (has_rows) {
      return rows().counted(map);
    } else {
      return Groups::counted(map);
    }
  }
  template <class General, class Steps, class Ending>
  WEFT_ANYWHERE auto with_rows(const General& general, const Steps& steps, const Ending& ending,
                               std::size_t most) const {
    return rows().with_rows(general, steps, ending, most);
  }

  [[nodiscard]] WEFT_ANYWHERE auto spans() const {
    require_contiguous<source_type>();
    return detail::tabulated(ceil_div(this->base.extent(), size), chunk_at{size}, this->base);
  }
};

struct make_chunk_by : needs_argument {
  template <class V, class Pred>
  WEFT_ANYWHERE auto operator()(const V& view, Pred pred) const {
    static_assert(compares<Pred, typename V::reference&>,
                  "weft: the predicate of views::chunk_by must take two elements, and give a bool");
    return detail::groups_of<false>(view,
                                    detail::marked_at_changes(view, std::move(pred), itself{}, itself{}));
  }
};

}  // namespace detail

namespace views {

/// Groups of `n` elements; the last may have fewer. Throws std::invalid_argument unless `n` is positive.
template <source R>
WEFT_ANYWHERE auto chunk(R&& range, detail::length n) {
  const std::size_t size = detail::positive("views::chunk", n);
  auto base = views::all(std::forward<R>(range));
  const auto marked = detail::marked_by(detail::make_enumerate{}(base),
                                        detail::starts_later_chunk{detail::numbered_multiple(size)});
  auto groups = detail::groups_of<false>(base, views::transform(marked, detail::keep_mark<detail::itself>{}));
  return detail::even_groups<decltype(groups)>{groups, size};
}

template <std::integral N>
WEFT_ANYWHERE auto chunk(N n) {
  return detail::adaptor(
      [size = detail::positive("views::chunk", n)](const auto& view) { return views::chunk(view, size); });
}

/// `chunk_by(pred)`: groups that go on while `pred(previous, element)` holds. It runs once on each such pair.
WEFT_CONSTANT detail::flexible_adaptor<detail::make_chunk_by> chunk_by{};

/// The groups between the elements that equal `delimiter`. Some may be empty, and no elements make no group.
template <source R, class T>
  requires predicate<detail::equals<T>, detail::reference_t<R>&>
WEFT_ANYWHERE auto split(R&& range, T delimiter) {
  const auto base = views::all(std::forward<R>(range));
  return detail::groups_of<true>(base, detail::marked_by(base, detail::equals<T>{std::move(delimiter)}));
}

template <std::copy_constructible T>
WEFT_ANYWHERE auto split(T delimiter) {
  return detail::adaptor([delimiter](const auto& view) { return views::split(view, delimiter); });
}

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
