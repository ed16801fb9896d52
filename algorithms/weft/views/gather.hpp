// views::gather: the elements at given positions.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/detail/lookup.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

struct at_index : checks_input {
  template <class Check, std::integral I, class Table>
  WEFT_ANYWHERE typename Table::reference operator()(Check check, I index, const Table& table) const {
    auto i = detail::as_size(index);
    if (i >= table.extent()) {
      is_negative(index) ? check.report(fault::index_negative, 0 - i)
                         : check.report(fault::index_outside_source, i);
      i = 0;
    }
    return table.at(check.site, i);
  }
};

template <class Indices>
struct make_gather {
  Indices indices;

  template <class Table>
  WEFT_ANYWHERE auto operator()(const Table& table) const {
    if (table.extent() == 0 && indices.extent() != 0) {
      refuse_argument("views::gather", "there are indices, but no elements to gather from");
    }
    return detail::look_up(indices, at_index{}, table);
  }
};

template <class R>
concept integer_source = source<R> && std::integral<value_t<R>>;

}  // namespace detail

namespace views {

/// `range[index]` for each of `indices`. Writable if `range` is. An index outside it is reported as
/// std::invalid_argument by the call that meets it.
template <source R, detail::integer_source Indices>
WEFT_ANYWHERE auto gather(R&& range, Indices&& indices) {
  auto at = views::all(std::forward<Indices>(indices));
  return detail::over_indexed(detail::make_gather<decltype(at)>{at}, views::all(std::forward<R>(range)));
}

template <detail::integer_source Indices>
WEFT_ANYWHERE auto gather(Indices&& indices) {
  return detail::adaptor([at = views::all(std::forward<Indices>(indices))](const auto& view) {
    return views::gather(view, at);
  });
}

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
