// views::concat: several ranges, one after the other.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/detail/lookup.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class First, class... Rest>
using concat_reference_t =
    std::conditional_t<(std::same_as<typename First::reference, typename Rest::reference> && ...),
                       typename First::reference,
                       std::common_type_t<typename First::value_type, typename Rest::value_type...>>;

struct concat_at {
  template <class Site, class First, class... Rest>
  WEFT_ANYWHERE concat_reference_t<First, Rest...> operator()(Site site, std::size_t i, const First& first,
                                                              const Rest&... rest) const {
    return pick<concat_reference_t<First, Rest...>>(site, i, first, rest...);
  }

  template <class... Table>
  static std::array<window, sizeof...(Table)> reads(window w, const Table&... table) {
    const auto take = [&w](std::size_t extent) {
      const window own = w.within(extent);
      w = {w.first - own.first, w.count - own.count, w.most};
      return own;
    };
    return {take(table.extent())...};
  }

  template <class F, class... Table>
  static void touch(const element_access& at, F& f, const Table&... table) {
    std::size_t start = 0;
    ((table.touch(at.within(start, table.extent()), f), start += table.extent()), ...);
  }

 private:
  template <class Reference, class Site, class First, class... Rest>
  static WEFT_ANYWHERE Reference pick(Site site, std::size_t i, const First& first, const Rest&... rest) {
    if constexpr (sizeof...(Rest) > 0) {
      if (i >= first.extent()) return pick<Reference>(site, i - first.extent(), rest...);
    }
    return static_cast<Reference>(first.at(site, i));
  }
};

struct make_concat {
  template <class... V>
  WEFT_ANYWHERE auto operator()(const V&... view) const {
    std::size_t size = 0;
    for (const std::size_t more : {view.extent()...}) {
      size += more;
      if (size > PTRDIFF_MAX) refuse_argument("views::concat", "there are more than 2^63 - 1 elements");
    }
    return detail::tabulated(size, concat_at{}, view...);
  }
};

}  // namespace detail

namespace views {

/// The ranges' elements in turn, in their common type. Writable if all have the same writable elements. A
/// range that cannot be indexed is stored first.
template <source... R>
  requires requires { typename std::common_type_t<detail::value_t<R>...>; }
WEFT_ANYWHERE auto concat(R&&... ranges) {
  return detail::over_indexed(detail::make_concat{}, views::all(std::forward<R>(ranges))...);
}

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
