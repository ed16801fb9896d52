// views::reverse: the elements from last to first.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/detail/lookup.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

struct from_the_end {
  template <class Site, class Table>
  WEFT_ANYWHERE typename Table::reference operator()(Site site, std::size_t i, const Table& table) const {
    return table.at(site, table.extent() - 1 - i);
  }
  template <class Table>
  static std::array<window, 1> reads(window w, const Table& table) {
    return {window{table.extent() - w.first - w.count, w.count, w.most}};
  }

  template <class F, class Table>
  static void touch(const element_access& at, F& f, const Table& table) {
    table.touch(at.through(table.extent() - 1, SIZE_MAX), f);
  }
};

struct make_reverse {
  template <class V>
  WEFT_ANYWHERE auto operator()(const V& view) const {
    if constexpr (V::traits.indexable) {
      return detail::tabulated(view.extent(), from_the_end{}, view);
    } else {
      return after_cuts<make_reverse, V>({}, view);
    }
  }
};

}  // namespace detail

namespace views {

/// Writable if its source is. A source that cannot be indexed is stored first.
WEFT_CONSTANT detail::adaptor<detail::make_reverse> reverse{{}};

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
