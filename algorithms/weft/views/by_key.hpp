// views::reduce_by_key and views::scan_by_key: totals over runs of (key, value) whose keys are equal.
#pragma once

#include <weft/views/runs.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Combines the values of two (key, value), and keeps the first key.
template <class Op>
struct on_values : composite {
  Op op;

  template <class Site, class Key, class A>
  WEFT_ANYWHERE tuple<Key, A> operator()(Site site, const tuple<Key, A>& a, const tuple<Key, A>& b) {
    return {weft::get<0>(a), static_cast<A>(detail::invoke(site, op, weft::get<1>(a), weft::get<1>(b)))};
  }
};

template <class A>
struct as_keyed {
  template <class X>
  WEFT_ANYWHERE auto operator()(const X& x) const -> tuple<owned_t<decltype(get<0>(x))>, A> {
    return {get<0>(x), static_cast<A>(get<1>(x))};
  }
};

template <class V>
concept keyed = tuple_like<typename V::value_type> && std::tuple_size_v<typename V::value_type> == 2;

template <class V>
using mapped_t = owned_t<std::tuple_element_t<1, typename V::value_type>>;

/// (the run's first key, a total in the type A)
template <class A, group_yield Yield, class V, class Same, class Op>
WEFT_ANYWHERE auto keyed_totals(const V& pairs, Same same, Op op) {
  require_visible_result<Op>();
  using pair = owned_t<result_t<as_keyed<A>, typename V::value_type&>>;
  return detail::per_group_in<pair, Yield>(detail::marked_at_changes(pairs, std::move(same), member<0>{}, as_keyed<A>{}),
                                           on_values<Op>{{}, std::move(op)});
}

template <group_yield Yield>
struct make_keyed : over_sources {
  template <keyed V, class Op = std::plus<>>
    requires accumulates<Op, mapped_t<V>, mapped_t<V>>
  WEFT_ANYWHERE auto operator()(const V& pairs, Op op = {}) const {
    return detail::keyed_totals<accumulator_t<Op, mapped_t<V>, mapped_t<V>>, Yield>(pairs, std::equal_to<>{}, std::move(op));
  }
};

}  // namespace detail

namespace views {

/// (key, total) for each run of equal keys. `op`, plus by default, combines a run's values in order, in the type
/// of `op(value, value)`.
WEFT_CONSTANT detail::flexible_adaptor<detail::make_keyed<detail::group_yield::totals>> reduce_by_key{};

/// The same for each element: (key, the total of its run up to and including it).
WEFT_CONSTANT detail::flexible_adaptor<detail::make_keyed<detail::group_yield::inclusive>> scan_by_key{};

}  // namespace views
}  // namespace weft::inline WEFT_ABI
