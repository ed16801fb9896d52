// The function objects, with those that Thrust has removed and programs still use.
#pragma once

#include <thrust/detail/weft/vocabulary.hpp>

namespace thrust {

using detail::extended::maximum;
using detail::extended::minimum;
using detail::standard::bit_and;
using detail::standard::bit_or;
using detail::standard::bit_xor;
using detail::standard::divides;
using detail::standard::equal_to;
using detail::standard::greater;
using detail::standard::greater_equal;
using detail::standard::less;
using detail::standard::less_equal;
using detail::standard::logical_and;
using detail::standard::logical_not;
using detail::standard::logical_or;
using detail::standard::minus;
using detail::standard::modulus;
using detail::standard::multiplies;
using detail::standard::negate;
using detail::standard::not_equal_to;
using detail::standard::not_fn;
using detail::standard::plus;

template <class Argument, class Result>
struct unary_function {
  using argument_type = Argument;
  using result_type = Result;
};

template <class First, class Second, class Result>
struct binary_function {
  using first_argument_type = First;
  using second_argument_type = Second;
  using result_type = Result;
};

template <class Operation>
struct unary_traits : unary_function<typename Operation::argument_type, typename Operation::result_type> {};

template <class Operation>
struct binary_traits
    : binary_function<typename Operation::first_argument_type, typename Operation::second_argument_type,
                      typename Operation::result_type> {};

template <class T = void>
struct square : unary_function<T, T> {
  WEFT_ANYWHERE T operator()(const T& x) const { return x * x; }
};
template <>
struct square<void> {
  using is_transparent = void;
  template <class T>
  WEFT_ANYWHERE auto operator()(const T& x) const -> decltype(x * x) {
    return x * x;
  }
};

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): as Thrust documents them
template <class T = void>
struct identity : unary_function<T, T> {
  WEFT_ANYWHERE const T& operator()(const T& x) const { return x; }
  WEFT_ANYWHERE T& operator()(T& x) const { return x; }
  WEFT_ANYWHERE T&& operator()(T&& x) const { return static_cast<T&&>(x); }
};
template <>
struct identity<void> {
  using is_transparent = void;
  template <class T>
  WEFT_ANYWHERE T&& operator()(T&& x) const {
    return static_cast<T&&>(x);
  }
};

template <class First = void, class Second = void>
struct project1st : binary_function<First, Second, First> {
  WEFT_ANYWHERE const First& operator()(const First& a, const Second& /*b*/) const { return a; }
};
template <>
struct project1st<void, void> {
  using is_transparent = void;
  template <class A, class B>
  WEFT_ANYWHERE A&& operator()(A&& a, B&& /*b*/) const {
    return static_cast<A&&>(a);
  }
};

template <class First = void, class Second = void>
struct project2nd : binary_function<First, Second, Second> {
  WEFT_ANYWHERE const Second& operator()(const First& /*a*/, const Second& b) const { return b; }
};
template <>
struct project2nd<void, void> {
  using is_transparent = void;
  template <class A, class B>
  WEFT_ANYWHERE B&& operator()(A&& /*a*/, B&& b) const {
    return static_cast<B&&>(b);
  }
};
// NOLINTEND(bugprone-return-const-ref-from-parameter)

template <class Predicate>
struct unary_negate {
  using result_type = bool;

  WEFT_ANYWHERE explicit unary_negate(Predicate p) : pred(p) {}

  template <class... X>
  WEFT_ANYWHERE bool operator()(X&&... x) const {
    return !static_cast<bool>(pred(static_cast<X&&>(x)...));
  }

  mutable Predicate pred;
};

template <class Predicate>
struct binary_negate : unary_negate<Predicate> {
  WEFT_ANYWHERE explicit binary_negate(Predicate p) : unary_negate<Predicate>(p) {}
};

template <class Predicate>
WEFT_ANYWHERE unary_negate<Predicate> not1(const Predicate& pred) {
  return unary_negate<Predicate>(pred);
}
template <class Predicate>
WEFT_ANYWHERE binary_negate<Predicate> not2(const Predicate& pred) {
  return binary_negate<Predicate>(pred);
}

/// Calls a function with the members of the tuple that it is given.
template <class Function>
class zip_function {
  template <class Tuple, std::size_t... I>
  static WEFT_ANYWHERE decltype(auto) apply(Function& f, Tuple&& members, std::index_sequence<I...> /*all*/) {
    return f(thrust::get<I>(static_cast<Tuple&&>(members))...);
  }

 public:
  zip_function() = default;
  WEFT_ANYWHERE zip_function(Function f) : f_(std::move(f)) {}

  template <class Tuple>
  WEFT_ANYWHERE decltype(auto) operator()(Tuple&& members) const {
    return apply(f_, static_cast<Tuple&&>(members),
                 std::make_index_sequence<tuple_size<std::remove_cvref_t<Tuple>>::value>{});
  }

  WEFT_ANYWHERE Function& underlying_function() const { return f_; }

 private:
  mutable Function f_;
};

template <class Function>
WEFT_ANYWHERE zip_function<std::decay_t<Function>> make_zip_function(Function&& f) {
  return {static_cast<Function&&>(f)};
}

}  // namespace thrust
