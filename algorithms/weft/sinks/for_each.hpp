// The sink that calls a function on each element.
#pragma once

#include <weft/pipeline/sink.hpp>

namespace weft::inline WEFT_ABI::detail {

/// F is one of weft's functions that holds a view, which several threads cannot use at once.
template <class F>
concept needs_one_thread = wrapper<F> && requires { requires !F::concurrent; };

template <class F>
struct for_each_sink : sink_base {
  using carry = no_result;
  using function_type = F;
  static constexpr purpose needs = purpose::visit;
  static constexpr bool concurrent = !needs_one_thread<F>;

  box<F> f;
  bool changes;

  WEFT_ANYWHERE explicit for_each_sink(F function, bool may_change = false)
      : f(std::move(function)), changes(may_change) {}

  static WEFT_ANYWHERE no_result seed() { return {}; }
  template <class Site, class X>
  WEFT_ANYWHERE void absorb(Site site, no_result /*none*/, X&& x) const {
    detail::invoke(site, *f, std::forward<X>(x));
  }
  template <class Site>
  static WEFT_ANYWHERE no_result result(Site /*site*/, no_result none) {
    return none;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
