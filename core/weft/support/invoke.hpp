// How weft calls a user's callable.
#pragma once

#include <functional>

#include <weft/support/operators.hpp>
#include <weft/support/tuple.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Where a call runs. nvcc lets a kernel's call to a host-only callable pass if it is made from WEFT_ANYWHERE
/// code, and drops it; from a device function it is an error.
struct on_host {
  template <class F, class... A>
  static WEFT_ANYWHERE decltype(auto) call(F& f, A&&... args) {
    return detail::marked(f)(std::forward<A>(args)...);
  }
};
struct on_device {
  template <class F, class... A>
  WEFT_DEVICE_INLINE static decltype(auto) call(F& f, A&&... args) {
    return detail::marked(f)(std::forward<A>(args)...);
  }
};

/// How the primitives call an operator.
template <class T, class Op>
WEFT_DEVICE_INLINE T combine(Op& op, const T& a, const T& b) {
  return static_cast<T>(on_device::call(op, a, b));
}

/// Base of weft's callables that wrap a user's. Their template arguments are the wrapped callables,
/// and they take the site of the call as their first argument.
struct composite {};

template <class F, class Tuple,
          class = std::make_index_sequence<std::tuple_size_v<std::remove_cvref_t<Tuple>>>>
inline constexpr bool takes_members = false;
template <class F, class Tuple, std::size_t... I>
inline constexpr bool takes_members<F, Tuple, std::index_sequence<I...>> =
    std::is_invocable_v<F&, decltype(get<I>(std::declval<Tuple>()))...>;

template <class F, class Tuple>
concept takes_unpacked =
    requires { std::tuple_size<std::remove_cvref_t<Tuple>>::value; } && takes_members<F, Tuple>;

template <class F, class... A>
concept takes_whole = !std::is_base_of_v<composite, F> && std::is_invocable_v<F&, A...>;

template <class Site, class F, class... A>
  requires takes_whole<F, A...>
WEFT_ANYWHERE std::invoke_result_t<F&, A...> invoke(Site /*site*/, F& f, A&&... args) {
  if constexpr (std::is_member_pointer_v<F>) {
    return std::invoke(f, std::forward<A>(args)...);
  } else {
    return Site::call(f, std::forward<A>(args)...);
  }
}

template <class Site, class F, class... A>
  requires std::is_base_of_v<composite, F>
WEFT_ANYWHERE std::invoke_result_t<F&, Site, A...> invoke(Site site, F& f, A&&... args) {
  return f(site, std::forward<A>(args)...);
}

template <class Site, class F, class Tuple, std::size_t... I>
WEFT_ANYWHERE auto apply(Site site, F& f, Tuple&& t, std::index_sequence<I...> /*all*/)
    -> decltype(detail::invoke(site, f, get<I>(std::forward<Tuple>(t))...)) {
  return detail::invoke(site, f, get<I>(std::forward<Tuple>(t))...);
}

template <class Tuple>
using indices_of = std::make_index_sequence<std::tuple_size_v<std::remove_cvref_t<Tuple>>>;

/// A callable that does not take a tuple whole gets its members.
template <class Site, class F, class Tuple>
  requires(!std::is_base_of_v<composite, F> && !takes_whole<F, Tuple> && takes_unpacked<F, Tuple>)
WEFT_ANYWHERE auto invoke(Site site, F& f, Tuple&& t)
    -> decltype(detail::apply(site, f, std::forward<Tuple>(t), indices_of<Tuple>{})) {
  return detail::apply(site, f, std::forward<Tuple>(t), indices_of<Tuple>{});
}

template <class F, class... A>
using result_t = decltype(detail::invoke(on_host{}, std::declval<F&>(), std::declval<A>()...));

/// Refuses, in words, a callable whose result type the host needs and cannot see.
template <class F>
constexpr void require_visible_result() {
  static_assert(!hides_result_type<F>,
                "weft: nvcc hides the result type of a WEFT_DEVICE lambda from the host. Mark the lambda "
                "WEFT_FN, or give it a trailing return type");
}

/// Refuses, in words, a callable that cannot run in a kernel.
template <class F>
struct require_device_callable {
  static_assert(!is_unmarked_lambda<F>,
                "weft: this lambda runs on the GPU, so it needs a mark. Write [] WEFT_FN (...) { ... }");
  static_assert(
      !std::is_pointer_v<F> && !std::is_member_function_pointer_v<F>,
      "weft: a pointer to a function cannot be called on the GPU. Wrap the call in a WEFT_FN lambda");
};
template <template <class...> class Wrapper, class... F>
  requires std::is_base_of_v<composite, Wrapper<F...>>
struct require_device_callable<Wrapper<F...>> {
  static_assert((std::is_empty_v<require_device_callable<F>> && ...));
};

}  // namespace detail

/// F can be called with arguments A, or with the members of A where that is one tuple.
template <class F, class... A>
concept callable = requires { typename detail::result_t<F, A...>; };

template <class F, class... A>
concept predicate = callable<F, A...> && std::is_constructible_v<bool, detail::result_t<F, A...>>;

}  // namespace weft::inline WEFT_ABI
