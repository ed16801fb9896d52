// views::cartesian_product: every choice of one element from each range.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/detail/lookup.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

struct product_at {
  template <class Site, class... Table>
  WEFT_ANYWHERE auto operator()(Site site, std::size_t i, const Table&... table) const {
    std::size_t digits[] = {table.extent()...};
    WEFT_UNROLL
    for (std::size_t k = sizeof...(Table) - 1; k > 0; --k) {
      const std::size_t base = digits[k];
      digits[k] = i % base;
      i /= base;
    }
    digits[0] = i;
    return with_indices<sizeof...(Table)>([&](auto... k) {
      return tuple<member_reference_t<typename Table::reference>...>(table.at(site, digits[k.value])...);
    });
  }
};

struct make_product {
  template <class... V>
  WEFT_ANYWHERE auto operator()(const V&... view) const {
    std::size_t size = ((view.extent() != 0) && ...) ? 1 : 0;
    for (const std::size_t factor : {view.extent()...}) {
      if (size != 0 && size > PTRDIFF_MAX / factor)
        refuse_argument("views::cartesian_product", "there are more than 2^63 - 1 elements");
      size *= factor;
    }
    return detail::tabulated(size, product_at{}, view...);
  }
};

}  // namespace detail

namespace views {

/// Tuples in which the last range varies fastest, as in std. A range that cannot be indexed is stored first.
template <source... R>
  requires(sizeof...(R) > 0)
WEFT_ANYWHERE auto cartesian_product(R&&... ranges) {
  return detail::over_indexed(detail::make_product{}, views::all(std::forward<R>(ranges))...);
}

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
