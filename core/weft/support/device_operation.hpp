// Makes nvcc refuse a kernel that uses an element's host-only operator, conversion or constructor.
//
// nvcc refuses such a call only from a __device__ function. From a __host__ __device__ one it warns, which
// weft must turn off, and from a constexpr one such as std::less's it says nothing; either way it drops the
// call. So each operation that a kernel does through such functions is repeated in a __device__ function,
// which is compiled and never called.
#pragma once

#include <optional>

#include <weft/support/operators.hpp>
#include <weft/support/tuple.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Describes Op applied to arguments of the types A. Op is a callable, `construction` or `assignment`. A
/// callable of weft's that applies another operation declares it as the member alias `performs<A...>`.
template <class Op, class... A>
struct operation {};

/// Makes a T of the arguments.
template <class T>
struct construction {
  using type = T;
};
/// Assigns the second argument to the first.
struct assignment {};

/// Specialised for each known Op, with a __device__ function `run` that does the same operation.
template <class Op>
struct must_run_on_device {};

template <class T>
struct must_run_on_device<construction<T>> {
  template <class... A>
    requires std::is_constructible_v<T, A...>
  WEFT_DEVICE static void run(A&&... a) {
    static_cast<void>(T(static_cast<A&&>(a)...));
  }
};

template <>
struct must_run_on_device<assignment> {
  template <class To, class From>
    requires std::is_assignable_v<To, From>
  WEFT_DEVICE static void run(To&& to, From&& from) {
    static_cast<To&&>(to) = static_cast<From&&>(from);
  }
};

/// Specialised for a proxy whose assignment calls a user's function out of nvcc's sight.
template <class Proxy>
struct proxy_assignment {
  template <class From>
  WEFT_DEVICE_INLINE static void require() {}
};

template <class To, class From>
WEFT_DEVICE_INLINE void require_of_proxy(operation<assignment, To, From> /*what*/) {
  proxy_assignment<std::remove_cvref_t<To>>::template require<From>();
}

/// The parameter type through which std::plus<T> and its kin take an argument A. T may be void.
template <class T, class A>
using operand_t = std::conditional_t<std::is_void_v<T>, A&&, std::add_lvalue_reference_t<const T>>;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WEFT_SPELL_OPERATOR(name, symbol)                                             \
  template <class T>                                                                  \
  struct must_run_on_device<name<T>> {                                                \
    template <class A, class B, class X = operand_t<T, A>, class Y = operand_t<T, B>> \
      requires requires(A&& x, B&& y) { static_cast<X>(x) symbol static_cast<Y>(y); } \
    WEFT_DEVICE static void run(A&& x, B&& y) {                                       \
      static_cast<void>(static_cast<X>(x) symbol static_cast<Y>(y));                  \
    }                                                                                 \
  };
// NOLINTEND(bugprone-macro-parentheses)
WEFT_SPELL_OPERATOR(std::plus, +)
WEFT_SPELL_OPERATOR(std::minus, -)
WEFT_SPELL_OPERATOR(std::multiplies, *)
WEFT_SPELL_OPERATOR(std::divides, /)
WEFT_SPELL_OPERATOR(std::modulus, %)
WEFT_SPELL_OPERATOR(std::bit_and, &)
WEFT_SPELL_OPERATOR(std::bit_or, |)
WEFT_SPELL_OPERATOR(std::bit_xor, ^)
WEFT_SPELL_OPERATOR(std::logical_and, &&)
WEFT_SPELL_OPERATOR(std::logical_or, ||)
WEFT_SPELL_OPERATOR(std::equal_to, ==)
WEFT_SPELL_OPERATOR(std::not_equal_to, !=)
WEFT_SPELL_OPERATOR(std::less, <)
WEFT_SPELL_OPERATOR(std::less_equal, <=)
WEFT_SPELL_OPERATOR(std::greater, >)
WEFT_SPELL_OPERATOR(std::greater_equal, >=)
#undef WEFT_SPELL_OPERATOR

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WEFT_SPELL_UNARY_OPERATOR(name, symbol)              \
  template <class T>                                         \
  struct must_run_on_device<name<T>> {                       \
    template <class A, class X = operand_t<T, A>>            \
      requires requires(A&& x) { symbol static_cast<X>(x); } \
    WEFT_DEVICE static void run(A&& x) {                     \
      static_cast<void>(symbol static_cast<X>(x));           \
    }                                                        \
  };
// NOLINTEND(bugprone-macro-parentheses)
WEFT_SPELL_UNARY_OPERATOR(std::negate, -)
WEFT_SPELL_UNARY_OPERATOR(std::bit_not, ~)
WEFT_SPELL_UNARY_OPERATOR(std::logical_not, !)
#undef WEFT_SPELL_UNARY_OPERATOR

/// Op uses only its operands' `<`, or only their `==`.
template <class Op>
concept goes_by_less =
    instance_of<Op, minimum> || instance_of<Op, maximum> ||
    one_of<Op, std::ranges::less, std::ranges::less_equal, std::ranges::greater, std::ranges::greater_equal>;
template <class Op>
concept goes_by_equal = one_of<Op, std::ranges::equal_to, std::ranges::not_equal_to>;

/// Applied to tuples, Op uses their members' `<`, or their members' `==`.
template <class Op>
concept orders_members = instance_of<Op, std::less> || instance_of<Op, std::less_equal> ||
                         instance_of<Op, std::greater> || instance_of<Op, std::greater_equal>;
template <class Op>
concept equates_members = instance_of<Op, std::equal_to> || instance_of<Op, std::not_equal_to>;

/// The members of a type whose operators are those of its members, or void.
template <class T>
struct compared_members : std::type_identity<void> {};
template <class... T>
struct compared_members<tuple<T...>> : std::type_identity<type_list<T...>> {};
template <class... T>
struct compared_members<std::tuple<T...>> : std::type_identity<type_list<T...>> {};
template <class A, class B>
struct compared_members<std::pair<A, B>> : std::type_identity<type_list<A, B>> {};
template <class T, std::size_t N>
struct compared_members<std::array<T, N>> : std::type_identity<type_list<T>> {};
template <class T>
struct compared_members<std::optional<T>> : std::type_identity<type_list<T>> {};

template <class T>
using members_t = typename compared_members<std::remove_cvref_t<T>>::type;

template <class Op, class... A>
WEFT_DEVICE_INLINE void require_on_device(operation<Op, A...> /*what*/);

template <class Op, class... A, class... B>
WEFT_DEVICE_INLINE void require_of_members(type_list<A...>* /*left*/, type_list<B...>* /*right*/) {
  if constexpr (sizeof...(A) != sizeof...(B)) {
    return;
  } else if constexpr (std::same_as<Op, assignment>) {
    (detail::require_on_device(operation<Op, A&, const B&>{}), ...);
  } else if constexpr (instance_of<Op, construction>) {
    (detail::require_on_device(operation<construction<A>, const B&>{}), ...);
  } else if constexpr (orders_members<Op>) {
    (detail::require_on_device(operation<std::less<>, const A&, const B&>{}), ...);
  } else if constexpr (equates_members<Op>) {
    (detail::require_on_device(operation<std::equal_to<>, const A&, const B&>{}), ...);
  }
}
template <class Op>
WEFT_DEVICE_INLINE void require_of_members(const void* /*left*/, const void* /*right*/) {}

/// What std::not_fn made of a callable, or void.
template <class F>
struct negated : std::type_identity<void> {};
template <template <class> class Wrapper, std::copy_constructible F>
  requires std::same_as<Wrapper<F>, decltype(std::not_fn(std::declval<F>()))>
struct negated<Wrapper<F>> : std::type_identity<F> {};

/// Calls the first argument on the others.
struct direct_call {};
template <>
struct must_run_on_device<direct_call> {
  template <class G, class... A>
    requires requires(G& f, A&&... a) { f(static_cast<A&&>(a)...); }
  WEFT_DEVICE static void run(G& f, A&&... a) {
    static_cast<void>(f(static_cast<A&&>(a)...));
  }
};

/// For a callable that another library calls: both the call and what it is known to do are checked.
template <class F, class... A>
WEFT_DEVICE_INLINE void require_call() {
  detail::require_on_device(operation<F, A...>{});
  detail::require_on_device(operation<direct_call, F&, A...>{});
}

template <class Op, class... A>
concept names_operation = requires { typename Op::template performs<A...>; };

template <class Op, class... A>
concept spelled_out = requires(A&&... a) { must_run_on_device<Op>::run(static_cast<A&&>(a)...); };

template <class Op, class... A>
WEFT_DEVICE void perform(A&&... a) {
  must_run_on_device<Op>::run(static_cast<A&&>(a)...);
}

/// Does not compile if the operation calls a function that only the host has. It adds no code. It must not be
/// constexpr, or nvcc would fold the call and never look at `perform`.
template <class Op, class... A>
WEFT_DEVICE_INLINE void require_on_device(operation<Op, A...> /*what*/) {
  if constexpr (!drops_host_calls) {
    return;
  } else if constexpr (names_operation<Op, A...>) {
    detail::require_on_device(typename Op::template performs<A...>{});
  } else if constexpr (goes_by_less<Op>) {
    detail::require_on_device(operation<std::less<>, const std::remove_reference_t<A>&...>{});
  } else if constexpr (goes_by_equal<Op>) {
    detail::require_on_device(operation<std::equal_to<>, A...>{});
  } else if constexpr (!std::is_void_v<typename negated<Op>::type>) {
    detail::require_call<typename negated<Op>::type, A...>();
  } else if constexpr (spelled_out<Op, A...>) {
    static_cast<void>(&detail::perform<Op, A...>);
    if constexpr (std::same_as<Op, assignment>) detail::require_of_proxy(operation<Op, A...>{});
    if constexpr (instance_of<Op, construction> && sizeof...(A) == 1) {
      detail::require_of_members<Op>(static_cast<members_t<typename Op::type>*>(nullptr),
                                     static_cast<members_t<A>*>(nullptr)...);
    } else if constexpr (!instance_of<Op, construction> && sizeof...(A) == 2) {
      detail::require_of_members<Op>(static_cast<members_t<A>*>(nullptr)...);
    }
  }
}

}  // namespace weft::inline WEFT_ABI::detail
