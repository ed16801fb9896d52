// Thrust's callables as weft takes them.
#pragma once

#include <functional>

#include <thrust/detail/weft/elements.hpp>
#include <thrust/detail/weft/internals.hpp>
#include <thrust/functional.h>

#if THRUST_VERSION >= 200000 && __has_include(<cuda/std/functional>)
#include <cuda/std/functional>
#define WEFT_THRUST_STANDARD ::cuda::std
#else
#define WEFT_THRUST_STANDARD ::std
#endif

namespace weft::inline WEFT_ABI::drop_in {

/// This is libcu++ if Thrust comes with it, and otherwise the standard library.
namespace standard = WEFT_THRUST_STANDARD;

/// Adapts `x` for a callable that rejects it as an lvalue: a tuple is passed by thrust::tie, the rest moved.
template <class T>
WEFT_ANYWHERE decltype(auto) rebound(T& x) {
  if constexpr (thrust_tuple<T>) {
    return drop_in::with_members<T>([&](auto... i) { return thrust::tie(thrust::get<i.value>(x)...); });
  } else {
    return std::move(x);
  }
}

/// F needs its arguments adapted by `rebound`, or takes a tuple and accepts them so. The second case is for
/// older Thrusts, whose tuples seem to convert to tuples of references, and then fail to compile.
template <class F, class... X>
concept takes_rebound =
    !std::is_invocable_v<F&, X&...> || ((thrust_tuple<X> || ...) && requires(F& f, X&... x) {
      &F::operator();
      f(drop_in::rebound(x)...);
    });

template <class Result, class F>
struct signature {
  using result = Result;
  using function = F;
};

/// Calls a function as Thrust's kernels do, on mutable copies of the elements. The result type is spelled
/// out, since nvcc hides a __device__ lambda's from the host. The function's type is wrapped in `signature`,
/// which weft's checks do not inspect, so they refuse no callable that Thrust would take.
template <class Signature>
struct thrust_call : site_aware {
  using result = typename Signature::result;
  typename Signature::function f;

  template <class Site, class... X>
  WEFT_ANYWHERE result operator()(Site site, X... x) {
    if constexpr (takes_rebound<typename Signature::function, X...>) {
      return static_cast<result>(drop_in::call_at(site, f, drop_in::rebound(x)...));
    } else {
      return static_cast<result>(drop_in::call_at(site, f, x...));
    }
  }
};

template <class Result, class F>
thrust_call<signature<Result, F>> returning(const F& f) {
  return {{}, f};
}

template <class T>
struct equals {
  T value;

  template <class X>
  WEFT_FN bool operator()(X& x) {
    return x == value;
  }
};

template <class T>
struct converted_to {
  template <class X>
  WEFT_FN T operator()(X& x) const {
    return static_cast<T>(x);
  }
};

/// The result of F on lvalues of those types. It exists only if nvcc's host and device passes both see it.
template <class F, class... A>
  requires(!hides_result<F>)
using result_t = std::remove_cvref_t<std::invoke_result_t<F&, A&...>>;

/// Thrust accumulates in the type of `init` or in that of `op(init, element)`, depending on its version and
/// system. weft takes over a call only if the two are the same.
template <class Op, class Init, class Element>
concept totals_in =
    element<Init> && std::is_convertible_v<Element, Init> && std::same_as<result_t<Op, Init, Element>, Init>;

/// Op is one of those function objects, for T or for any type.
template <class Op, class T, template <class> class... Family>
concept operator_among = (one_of<Op, Family<T>, Family<void>> || ...);

/// Adapts an operator on totals of type T. A known one becomes its equivalent that weft has fast paths for.
template <class T, class Op>
auto as_operator(const Op& op) {
  constexpr bool adds = std::is_arithmetic_v<T> && !std::same_as<T, bool>;
  if constexpr (adds && operator_among<Op, T, thrust::plus, standard::plus, std::plus>) {
    return std::plus<>{};
  } else if constexpr (adds && std::integral<T> && operator_among<Op, T, thrust::minimum>) {
    return weft::minimum<>{};
  } else if constexpr (adds && std::integral<T> && operator_among<Op, T, thrust::maximum>) {
    return weft::maximum<>{};
  } else {
    return drop_in::returning<T>(op);
  }
}

/// The same for a comparison of keys. Plain means that Thrust's and std's comparisons of them agree.
template <class Key, bool Plain = sorts_by_radix<Key>, class Comp>
auto as_comparison(const Comp& comp) {
  if constexpr (Plain && operator_among<Comp, Key, thrust::less, standard::less, std::less>) {
    return std::less<>{};
  } else if constexpr (Plain && operator_among<Comp, Key, thrust::greater, standard::greater, std::greater>) {
    return std::greater<>{};
  } else if constexpr (Plain &&
                       operator_among<Comp, Key, thrust::equal_to, standard::equal_to, std::equal_to>) {
    return std::equal_to<>{};
  } else {
    return drop_in::returning<bool>(comp);
  }
}

}  // namespace weft::inline WEFT_ABI::drop_in
