// Keeps the names of nested lambdas short in GCC's debug information.
//
// GCC names a lambda by the template arguments and the parameters of the function around it. Where each
// lambda is handed to a function that makes the next, the names grow exponentially, until the compiler
// crashes.
#pragma once

#include <utility>

#include <weft/config/annotations.hpp>

namespace weft::inline WEFT_ABI::detail {

#if defined(__GNUC__) && !defined(__clang__) && !WEFT_DEVICE_PASS
// Only where the function around it is a generic lambda does GCC leave the template arguments out.
WEFT_ANYWHERE auto name_shortener() {
  return [](auto f) WEFT_INLINE_HOST {
    return [f](auto&&... x) WEFT_INLINE_HOST { f(std::forward<decltype(x)>(x)...); };
  };
}

/// A function that passes its arguments to `f`, and returns nothing. The name of its type does not contain
/// that of F.
template <class F>
WEFT_ANYWHERE WEFT_INLINE_HOST auto short_named(F f) {
  return name_shortener()(f);
}
#else
template <class F>
WEFT_ANYWHERE F short_named(F f) {
  return f;
}
#endif

}  // namespace weft::inline WEFT_ABI::detail
