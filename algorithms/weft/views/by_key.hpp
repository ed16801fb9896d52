// views::reduce_by_key and views::scan_by_key: totals over runs of (key, value) whose keys are equal.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/detail/runs.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Combines the values of two (key, value) pairs, and keeps the first key.
template <class Op>
struct on_values : composite {
  Op op;

  template <class Site, class Key, class A>
  WEFT_ANYWHERE tuple<Key, A> operator()(Site site, const tuple<Key, A>& a, const tuple<Key, A>& b) {
    return {weft::get<0>(a), detail::invoke_r<A>(site, op, weft::get<1>(a), weft::get<1>(b))};
  }
};

template <class A>
struct as_keyed {
  static constexpr bool is_trivial = true;

  template <class X>
  using performs = operation<construction<A>, decltype(get<1>(std::declval<const X&>()))>;

  template <class X>
  WEFT_ANYWHERE auto operator()(const X& x) const -> tuple<owned_t<decltype(get<0>(x))>, A> {
    return {get<0>(x), detail::convert<A>(get<1>(x))};
  }
};

/// Totals by key, for key types whose equal values are interchangeable: any key of a run can stand for the
/// run, so the carry holds only the total. The input is (starts a new run, (previous key, (key, value))).
template <class Key, class A, class Op, group_yield Yield>
struct keyed_stage : group_stage<A, Op, Yield, false> {
  using totals = group_stage<A, Op, Yield, false>;
  using typename totals::carry;
  template <class X>
  using value_type = tuple<Key, A>;
  template <class R>
  using reference = tuple<Key, A>;

  template <class V>
  static WEFT_ANYWHERE carry_view<V, keyed_stage> over(V base, const keyed_stage& stage) {
    return {std::move(base), stage};
  }

  template <class Site, class X>
  WEFT_ANYWHERE void absorb(Site site, carry& group, const X& x) const {
    totals::absorb(site, group, marked_value(x));
  }

  template <class Sweep, class X, class Extend, class Next>
  WEFT_ANYWHERE void emit(Sweep s, const carry& group, const X& x, Extend extend, Next& next) const {
    const auto& before = weft::get<0>(weft::get<1>(x));
    const auto& now = weft::get<1>(weft::get<1>(x));
    const auto with_key = [&](A total) {
      next(tuple<Key, A>(Yield == group_yield::totals ? *before : Key(get<0>(now)), std::move(total)));
    };
    totals::emit(s, group, marked_value(x), [&](const auto& /*value*/) { extend(x); }, with_key);
  }

  template <class Sweep, class Source, class Next>
  WEFT_ANYWHERE void flush(Sweep s, const carry& group, const Source& source, Next& next) const {
    const auto with_key = [&](A total) { next(tuple<Key, A>(*source.running(), std::move(total))); };
    totals::flush(s, group, source, with_key);
  }

 private:
  template <class X>
  static WEFT_ANYWHERE auto marked_value(const X& x) {
    const auto& value = get<1>(weft::get<1>(weft::get<1>(x)));
    return tuple<bool, decltype(value)>(weft::get<0>(x), value);
  }
};

template <class V>
concept keyed = tuple_like<typename V::value_type> && std::tuple_size_v<typename V::value_type> == 2;

template <class V>
using mapped_t = owned_t<std::tuple_element_t<1, typename V::value_type>>;

/// Yields (the run's first key, a total of type A) for each run or for each element, as Yield says.
template <class A, group_yield Yield, class V, class Same, class Op>
WEFT_ANYWHERE auto keyed_totals(const V& pairs, Same same, Op op) {
  require_visible_result<Op>();
  require_total<A, mapped_t<V>>();
  using key = owned_t<std::tuple_element_t<0, typename V::value_type>>;
  if constexpr (exact<key> && operator_of<Same, std::equal_to, key>) {
    using stage = keyed_stage<key, A, Op, Yield>;
    return stage::over(detail::changes_of(pairs, same, member<0>{}),
                       stage{typename stage::totals(std::move(op))});
  } else {
    return detail::per_group_in<tuple<key, A>, Yield>(
        detail::marked_at_changes(pairs, std::move(same), member<0>{}, as_keyed<A>{}),
        on_values<Op>{{}, std::move(op)});
  }
}

template <group_yield Yield>
struct make_keyed : over_sources {
  template <keyed V, class Op = std::plus<>>
  WEFT_ANYWHERE auto operator()(const V& pairs, Op op = {}) const {
    static_assert(accumulates<Op, mapped_t<V>, mapped_t<V>>,
                  "weft: the operator of a keyed view must take two values, and give a total");
    using A = std::conditional_t<Yield == group_yield::totals, reduce_total_t<Op, mapped_t<V>>,
                                 scan_total_t<Op, mapped_t<V>>>;
    return detail::keyed_totals<A, Yield>(pairs, std::equal_to<>{}, std::move(op));
  }
};

}  // namespace detail

namespace views {

/// (key, total) for each run of equal keys. `op`, plus by default, combines a run's values in order, in the
/// type that weft::reduce would without an init.
WEFT_CONSTANT detail::flexible_adaptor<detail::make_keyed<detail::group_yield::totals>> reduce_by_key{};

/// The same for each element: (key, the total of its run up to and including it).
WEFT_CONSTANT detail::flexible_adaptor<detail::make_keyed<detail::group_yield::inclusive>> scan_by_key{};

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
