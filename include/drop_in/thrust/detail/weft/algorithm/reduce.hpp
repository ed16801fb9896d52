// reduce, and the algorithms that are a reduction of some function of the elements.
#pragma once

#include <thrust/detail/weft/algorithm/transform.hpp>

namespace thrust {
namespace detail {

/// `f(*it)`, as a Result.
template <class Result, class It, class F>
WEFT_FN auto giving_iterator(const It& it, const F& f) {
  return transform_iterator<F, It, Result, Result>(it, f);
}

/// `f(a, b)` of a tuple (a, b). Unlike zip_function it names its result, which the host may be unable to
/// deduce.
template <class Result, class F>
struct of_both {
  mutable F f;

  template <class Tuple>
  WEFT_ANYWHERE Result operator()(Tuple both) const {
    return static_cast<Result>(f(thrust::get<0>(both), thrust::get<1>(both)));
  }
};

/// `f(*a, *b)`, as a Result.
template <class Result, class A, class B, class F>
WEFT_FN auto giving_iterator(const A& a, const B& b, const F& f) {
  return detail::giving_iterator<Result>(thrust::make_zip_iterator(a, b), of_both<Result, F>{f});
}

namespace generic {

/// In order it accumulates in T, and in parallel in the type of `op(init, element)`.
template <class D, class It, class T = it_value_t<It>, class Op = plus<T>>
WEFT_FN T reduce(execution_policy<D>& exec, It first, It last, T init = T(), Op op = {}) {
  return detail::run(exec, [&]<class Policy>(const Policy& policy) -> T {
    if constexpr (in_order<Policy> || !multipass<It>) {
      for (; first != last; ++first) init = static_cast<T>(op(init, detail::element(first)));
      return init;
    } else {
      using result = result_or_t<T, Op, T&, it_value_t<It>&>;
      using A = std::conditional_t<std::is_arithmetic_v<T> && std::is_arithmetic_v<result>, result, T>;
      const auto total = wd::run_fold<carried_t<Policy, A>>(
          "reduce", policy, detail::input_as<Policy, A>(first, detail::size_between(first, last)),
          detail::closed<carried_t<Policy, A>>(init), detail::operator_for<Policy, A>(op));
      return static_cast<T>(detail::opened(total));
    }
  });
}

template <class D, class It, class F, class T, class Op>
WEFT_FN T transform_reduce(execution_policy<D>& exec, It first, It last, F f, T init, Op op) {
  using result = result_or_t<T, F, it_value_t<It>&>;
  return generic::reduce(exec, detail::giving_iterator<result>(first, f),
                         detail::giving_iterator<result>(last, f), init, op);
}

template <class D, class A, class B, class T, class Op = plus<T>, class F = multiplies<T>>
WEFT_FN T inner_product(execution_policy<D>& exec, A first, A last, B other, T init, Op op = {}, F f = {}) {
  return generic::reduce(exec, detail::giving_iterator<T>(first, other, f),
                         detail::giving_iterator<T>(last, other, f), init, op);
}

template <class D, class It, class Pred>
WEFT_FN it_difference_t<It> count_if(execution_policy<D>& exec, It first, It last, Pred pred) {
  return generic::reduce(exec, detail::giving_iterator<bool>(first, pred),
                         detail::giving_iterator<bool>(last, pred), it_difference_t<It>(0));
}

template <class D, class It, class T>
WEFT_FN it_difference_t<It> count(execution_policy<D>& exec, It first, It last, const T& value) {
  return generic::count_if(exec, first, last, wd::equals<T>{value});
}

template <class D, class It, class Same = equal_to<it_value_t<It>>>
WEFT_FN it_difference_t<It> unique_count(execution_policy<D>& exec, It first, It last, Same same = {}) {
  const auto count = thrust::distance(first, last);
  if (count <= 0) return 0;
  const auto repeats = detail::giving_iterator<bool>(first, thrust::next(first), same);
  return count - generic::reduce(exec, repeats, thrust::next(repeats, count - 1), it_difference_t<It>(0));
}

}  // namespace generic
}  // namespace detail

WEFT_THRUST_ALGORITHM(reduce, 2)
WEFT_THRUST_ALGORITHM(transform_reduce, 2)
WEFT_THRUST_ALGORITHM(inner_product, 3)
WEFT_THRUST_ALGORITHM(count, 2)
WEFT_THRUST_ALGORITHM(count_if, 2)
WEFT_THRUST_ALGORITHM(unique_count, 2)

}  // namespace thrust
