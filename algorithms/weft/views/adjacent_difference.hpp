// views::adjacent_difference: the first element, then each element minus the one before it.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/pipeline/total_type.hpp>
#include <weft/views/detail/previous.hpp>
#include <weft/views/transform.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class Op>
struct difference_from_previous : composite {
  Op op;

  template <class Site, class Before, class X, class T = owned_t<X>>
  WEFT_ANYWHERE accumulator_t<Op, T, T> operator()(Site site, const tuple<Before, X>& pair) {
    const auto& before = weft::get<0>(pair);
    const T& now = weft::get<1>(pair);
    if (!before) return detail::convert<accumulator_t<Op, T, T>>(now);
    return detail::invoke(site, op, now, *before);
  }
};

struct make_differences : over_sources {
  template <class V, class Op = std::minus<>>
  WEFT_ANYWHERE auto operator()(const V& view, Op op = {}) const {
    require_visible_result<Op>();
    using element = typename V::value_type;
    static_assert(callable<Op, const element&, const element&>,
                  "weft: the operator of views::adjacent_difference must take two elements");
    static_assert(converts_to<element, accumulator_t<Op, element, element>>,
                  "weft: adjacent_difference yields the first element as it is, which does not convert "
                  "implicitly to the type of op's result. Use views::pairwise and views::transform");
    return views::transform(detail::with_previous(view), difference_from_previous<Op>{{}, std::move(op)});
  }
};

}  // namespace detail

namespace views {

/// The first element, and then `op(element, previous)` for each of the others, in the type of that result. No
/// element is dropped. `op`, minus by default, must be pure, as for views::transform.
WEFT_CONSTANT detail::flexible_adaptor<detail::make_differences> adjacent_difference{};

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
