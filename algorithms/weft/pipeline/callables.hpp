// The small callables that algorithms build from the user's.
#pragma once

#include <weft/support/invoke.hpp>

namespace weft::inline WEFT_ABI::detail {

/// f(proj(x))
template <class F, class Proj>
struct projected_call : composite {
  F f;
  Proj proj;

  template <class Site, class X>
  WEFT_ANYWHERE auto operator()(Site site, X&& x) -> std::remove_cvref_t<result_t<F, result_t<Proj, X>>> {
    return detail::invoke(site, f, detail::invoke(site, proj, std::forward<X>(x)));
  }
};

template <class F, class Proj>
WEFT_ANYWHERE auto projected(F f, Proj proj) {
  if constexpr (std::same_as<Proj, std::identity>) {
    return detail::as_function_object(std::move(f));
  } else {
    require_visible_result<Proj>();
    return projected_call<function_object_t<F>, function_object_t<Proj>>{
        {}, detail::as_function_object(std::move(f)), detail::as_function_object(std::move(proj))};
  }
}

/// f(a, b) of the pair (a, b), even if f would take the pair whole.
template <class F>
struct spread_call : composite {
  F f;

  template <class Site, class A, class B>
  WEFT_ANYWHERE auto operator()(Site site, const tuple<A, B>& pair)
      -> owned_t<result_t<F, decltype(weft::get<0>(pair)), decltype(weft::get<1>(pair))>> {
    return detail::invoke(site, f, weft::get<0>(pair), weft::get<1>(pair));
  }
};

template <class F>
WEFT_ANYWHERE spread_call<F> spread(F f) {
  require_visible_result<F>();
  return {{}, std::move(f)};
}

/// 1 where the predicate holds, else 0.
template <class Pred>
struct indicator : composite {
  Pred pred;

  template <class Site, class X>
  WEFT_ANYWHERE unsigned operator()(Site site, X&& x) {
    return detail::invoke_r<bool>(site, pred, std::forward<X>(x)) ? 1 : 0;
  }
};

template <class T>
struct construct {
  static constexpr bool is_trivial = true;

  template <class X>
  using performs = operation<construction<T>, X>;

  template <class X>
  WEFT_ANYWHERE T operator()(X&& x) const {
    return static_cast<T>(std::forward<X>(x));
  }
};

}  // namespace weft::inline WEFT_ABI::detail
