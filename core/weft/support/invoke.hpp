// How weft calls a user's callable.
#pragma once

#include <weft/support/device_operation.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Guesses that F has a member that owns memory, since neither copying nor destroying it is trivial. A class
/// that merely defines those two itself is accepted: unlike a lambda it is assignable, and unlike a class
/// with a container it does not pair a noexcept move with a throwing copy.
template <class F>
concept holds_container =
    std::is_class_v<F> && !std::is_trivially_destructible_v<F> &&
    !std::is_trivially_copy_constructible_v<F> &&
    (std::is_aggregate_v<F> || !std::is_copy_assignable_v<F> ||
     (std::is_nothrow_move_constructible_v<F> && !std::is_nothrow_copy_constructible_v<F>));

template <class F>
struct require_no_container {
  static_assert(!sees_captures || !holds_container<F>,
                "weft: this callable holds a container, such as a device_vector or a std::vector, which a "
                "kernel can neither copy nor index. Give it a device_vector's data() instead. If it holds "
                "none, default the destructors of what it does hold");
};

/// These tags, passed as `site`, say where a call runs. nvcc silently drops a kernel's call to a host-only
/// callable from WEFT_ANYWHERE code. on_device calls it from a device function, where that is an error.
struct on_host {
  template <class F, class... A>
  static WEFT_ANYWHERE decltype(auto) call(F& f, A&&... args) {
    return detail::marked(f)(std::forward<A>(args)...);
  }
};
struct on_device {
  template <class F, class... A>
  WEFT_DEVICE_INLINE static decltype(auto) call(F& f, A&&... args) {
    static_assert(std::is_empty_v<require_no_container<std::remove_const_t<F>>>);
    detail::require_on_device(operation<std::remove_const_t<F>, A...>{});
    return detail::marked(f)(std::forward<A>(args)...);
  }
};

/// For code that runs on both sides: in a kernel, the operation must not be host-only.
template <class Op, class... A, class Site>
WEFT_ANYWHERE void require_at(Site /*site*/) {
  if constexpr (std::is_base_of_v<on_device, Site>) detail::require_on_device(operation<Op, A...>{});
}

/// How the primitives call an operator.
template <class T, class Op>
WEFT_DEVICE_INLINE T combine(Op& op, const T& a, const T& b) {
  return static_cast<T>(on_device::call(op, a, b));
}

/// Base of weft's callables that wrap a user's. Their template arguments are the wrapped callables,
/// and they take the site of the call as their first argument.
struct composite {};

template <class F>
concept wrapper = std::is_base_of_v<composite, F>;

template <class F, class... A>
concept takes_whole = !wrapper<F> && std::is_invocable_v<F&, A...>;

template <class T>
concept tuple_like = requires { std::tuple_size<std::remove_cvref_t<T>>::value; };

template <class F, class Tuple, std::size_t... I>
std::invoke_result<F&, decltype(get<I>(std::declval<Tuple>()))...> unpacked_result(std::index_sequence<I...>);

template <class F, class... A>
struct call_result : std::invoke_result<F&, A...> {};
template <wrapper F, class... A>
struct call_result<F, A...> : std::invoke_result<F&, on_host, A...> {};
// There is one Tuple. As a pack it keeps nvcc 12.0 from crashing on a call with no arguments.
template <class F, class... Tuple>
  requires(!wrapper<F> && sizeof...(Tuple) == 1 && (tuple_like<Tuple> && ...) && !takes_whole<F, Tuple...>)
struct call_result<F, Tuple...>
    : decltype(unpacked_result<F, Tuple...>(
          std::make_index_sequence<(std::tuple_size_v<std::remove_cvref_t<Tuple>> + ...)>{})) {};

/// The call is ambiguous for a 16-bit float and another number, as `0.f + half` is, so F is given a float.
template <class F, class... A>
concept needs_floats = !wrapper<F> && sizeof...(A) == 2 && (short_float<std::remove_cvref_t<A>> || ...) &&
                       (number<std::remove_cvref_t<A>> && ...) && !takes_whole<F, A...>;

template <class F, class... A>
  requires needs_floats<F, A...>
struct call_result<F, A...> : std::invoke_result<F&, promoted_t<std::remove_cvref_t<A>>...> {};

template <class F, class... A>
using result_t = typename call_result<F, A...>::type;

template <class Site, class F, class Tuple>
WEFT_ANYWHERE decltype(auto) call_unpacked(F& f, Tuple&& t) {
  // NOLINTBEGIN(bugprone-use-after-move): each get takes another member
  return with_indices<std::tuple_size_v<std::remove_cvref_t<Tuple>>>(
      [&](auto... i) -> decltype(auto) { return Site::call(f, get<i.value>(std::forward<Tuple>(t))...); });
  // NOLINTEND(bugprone-use-after-move)
}

/// std::invoke, except that a callable that does not take a tuple whole gets its members.
template <class Site, class F, class... A>
WEFT_ANYWHERE decltype(auto) invoke([[maybe_unused]] Site site, F& f, A&&... args) {
  if constexpr (wrapper<F>) {
    return f(site, std::forward<A>(args)...);
  } else if constexpr (std::is_member_pointer_v<F>) {
    return std::invoke(f, std::forward<A>(args)...);
  } else if constexpr (needs_floats<F, A...>) {
    using result = std::remove_cvref_t<result_t<F, A...>>;  // a reference would be to one of the floats
    return result(Site::call(f, static_cast<promoted_t<std::remove_cvref_t<A>>>(args)...));
  } else if constexpr (takes_whole<F, A...> || sizeof...(A) != 1) {
    return Site::call(f, std::forward<A>(args)...);
  } else {
    return detail::call_unpacked<Site>(f, std::forward<A>(args)...);
  }
}

/// The same with the result cast to R, as a predicate's is to bool. In a kernel the cast must not be
/// host-only.
template <class R, class Site, class F, class... A>
WEFT_ANYWHERE R invoke_r(Site site, F& f, A&&... args) {
  using result = decltype(detail::invoke(site, f, std::forward<A>(args)...));
  if constexpr (!std::same_as<result, R>) detail::require_at<construction<R>, result>(site);
  return static_cast<R>(detail::invoke(site, f, std::forward<A>(args)...));
}

/// A pointer to a data member as a function object. nvcc misprints the pointer's own type in a kernel's
/// template arguments, unless the member is of a built-in type.
template <class Member, class Class>
struct member_pointer {
  std::type_identity_t<Member Class::*>
      pointer;  // without the alias nvcc adds parentheses, which GCC warns of

  template <class X>
  WEFT_ANYWHERE std::invoke_result_t<Member Class::*, X> operator()(X&& x) const {
    if constexpr (std::is_base_of_v<Class, std::remove_cvref_t<X>>) {
      return std::forward<X>(x).*pointer;
    } else {
      return std::invoke(pointer, std::forward<X>(x));
    }
  }
};

template <class F>
struct function_object : std::type_identity<F> {};
template <class Member, class Class>
  requires std::is_object_v<Member>
struct function_object<Member Class::*> : std::type_identity<member_pointer<Member, Class>> {};

/// How a view or a kernel holds a user's callable of one argument.
template <class F>
using function_object_t = typename function_object<F>::type;

template <class F>
WEFT_ANYWHERE function_object_t<F> as_function_object(F f) {
  if constexpr (std::same_as<function_object_t<F>, F>) {
    return f;
  } else {
    return {f};
  }
}

/// Gives a readable compile error for a callable whose result type the host needs and cannot see.
template <class F>
constexpr void require_visible_result() {
  static_assert(!hides_result_type<F>,
                "weft: nvcc hides the result type of a WEFT_DEVICE lambda from the host. Mark the lambda "
                "WEFT_FN, or give it a trailing return type");
}

template <class Op>
struct commuting : composite {
  Op op;

  template <class Site, class A, class B>
  WEFT_ANYWHERE result_t<Op, A, B> operator()(Site site, A&& a, B&& b) {
    return detail::invoke(site, op, std::forward<A>(a), std::forward<B>(b));
  }
};

template <class Op, class T>
concept commutes = has_identity<Op, T> || instance_of<Op, commuting>;

}  // namespace detail

/// An algorithm's operator, with the promise that its operands may come in any order. reduce_by_index over
/// few elements is then faster.
template <std::copy_constructible Op>
WEFT_ANYWHERE detail::commuting<Op> commutative(Op op) {
  detail::require_visible_result<Op>();
  return {{}, std::move(op)};
}

/// F can be called with arguments A, or with the members of A where that is one tuple.
template <class F, class... A>
concept callable = requires { typename detail::result_t<F, A...>; };

template <class F, class... A>
concept predicate = callable<F, A...> && std::is_constructible_v<bool, detail::result_t<F, A...>>;

}  // namespace weft::inline WEFT_ABI
