// The sink that keeps the first element, if there is one.
#pragma once

#include <weft/pipeline/sink.hpp>
#include <weft/support/maybe.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class T>
struct front_sink : sink_base {
  using carry = maybe<T>;

  static WEFT_ANYWHERE carry seed() { return {}; }
  template <class Site, class X>
  static WEFT_ANYWHERE void absorb(Site /*site*/, carry& first, X&& x) {
    if (!first) first.emplace(std::forward<X>(x));
  }
  template <class Site>
  static WEFT_ANYWHERE carry join(Site /*site*/, carry a, const carry& b) {
    if (a) return a;
    return b;
  }
  template <class Site>
  static WEFT_ANYWHERE carry result(Site /*site*/, carry first) {
    return first;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
