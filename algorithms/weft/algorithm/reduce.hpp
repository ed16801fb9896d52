// reduce, fold and transform_reduce: one pass, with an associative operator. `reduce` may reorder its
// operands and `fold` keeps their order. A range form accumulates in the type of `op(init, element)`, an
// iterator form in that of `init`; the default `init` is a value-initialised element. Without an `init`, a
// range form adds integers narrower than int in 64 bits, and 16-bit floats in float.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/transform.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// The sink of a range form, for a View.
template <class View, class Init, class Op>
WEFT_ANYWHERE auto fold_for(Init init, const Op& op) {
  return detail::fold_in<accumulator_t<Op, Init, typename View::value_type>, View>(std::move(init), op);
}
template <class View, class Element = typename View::value_type>
WEFT_ANYWHERE auto fold_for() {
  return detail::fold_in<reduce_total_t<std::plus<>, Element>, View>(Element(), std::plus<>{});
}

template <class Policy, class View, class... Argument>
WEFT_ANYWHERE auto fold_range(const char* call, const Policy& policy, const View& view, Argument&&... a) {
  return detail::run_sink(call, policy, view, detail::fold_for<View>(std::forward<Argument>(a)...));
}

template <class Proj, class R>
using projected_value_t = owned_t<projected_t<Proj, R>>;

}  // namespace detail

/// Defines the forms of `name`: for a range without `init`, for one with it, and for iterators.
#define WEFT_DEFINE_FOLD(name)                                                                               \
  template <execution_policy Policy, source In>                                                              \
    requires detail::accumulates<std::plus<>, detail::value_t<In>, detail::value_t<In>>                      \
  [[nodiscard]] WEFT_ANYWHERE auto name(const Policy& policy, In&& in) {                                     \
    return detail::fold_range(#name, policy, views::all(in));                                                \
  }                                                                                                          \
                                                                                                             \
  template <execution_policy Policy, source In, class Init = detail::value_t<In>, class Op = std::plus<>,    \
            callable<detail::reference_t<In>> Proj = std::identity>                                          \
    requires detail::accumulates<Op, Init, detail::projected_value_t<Proj, In>>                              \
  [[nodiscard]] WEFT_ANYWHERE auto name(const Policy& policy, In&& in, Init init, Op op = {},                \
                                        Proj proj = {}) {                                                    \
    return detail::fold_range(#name, policy, views::transform(in, proj), std::move(init), op);               \
  }                                                                                                          \
                                                                                                             \
  template <execution_policy Policy, iterator It, class T = detail::iterator_value_t<It>,                    \
            class Op = std::plus<>>                                                                          \
    requires detail::accumulates_in<Op, T>                                                                   \
  [[nodiscard]] WEFT_ANYWHERE auto name(const Policy& policy, It first, It last, T init = T(), Op op = {}) { \
    return detail::run_fold<T>(#name, policy, detail::view_between(#name, first, last), std::move(init),     \
                               op);                                                                          \
  }

WEFT_DEFINE_FOLD(reduce)
WEFT_DEFINE_FOLD(fold)
#undef WEFT_DEFINE_FOLD

/// Reduces `f(element)`.
template <execution_policy Policy, source In, class Init, class Op, class F,
          callable<detail::reference_t<In>> Proj = std::identity>
  requires detail::accumulates<Op, Init, detail::owned_t<detail::result_t<F, detail::projected_t<Proj, In>>>>
[[nodiscard]] WEFT_ANYWHERE auto transform_reduce(const Policy& policy, In&& in, Init init, Op op, F f,
                                                  Proj proj = {}) {
  return detail::fold_range("transform_reduce", policy, views::transform(views::transform(in, proj), f),
                            std::move(init), op);
}

/// Reduces `f(a, b)` over the pairs of `in1` and `in2`, as many as the shorter has: by default, the dot
/// product.
template <execution_policy Policy, source In1, source In2, class Init, class Op = std::plus<>,
          class F = std::multiplies<>, callable<detail::reference_t<In1>> Proj1 = std::identity,
          callable<detail::reference_t<In2>> Proj2 = std::identity>
  requires detail::accumulates<
      Op, Init,
      detail::owned_t<detail::result_t<F, detail::projected_t<Proj1, In1>, detail::projected_t<Proj2, In2>>>>
[[nodiscard]] WEFT_ANYWHERE auto transform_reduce(const Policy& policy, In1&& in1, In2&& in2, Init init,
                                                  Op op = {}, F f = {}, Proj1 proj1 = {}, Proj2 proj2 = {}) {
  return detail::fold_range("transform_reduce", policy,
                            detail::combined(views::transform(in1, proj1), views::transform(in2, proj2), f),
                            std::move(init), op);
}

template <execution_policy Policy, iterator It, class T, class Op,
          callable<detail::iterator_reference_t<It>> F>
  requires callable<Op, T, T>
[[nodiscard]] WEFT_ANYWHERE auto transform_reduce(const Policy& policy, It first, It last, T init, Op op,
                                                  F f) {
  const auto in = detail::view_between("transform_reduce", first, last);
  return detail::run_fold<T>("transform_reduce", policy, views::transform(in, f), std::move(init), op);
}

template <
    execution_policy Policy, iterator It1, iterator It2, class T, class Op = std::plus<>,
    callable<detail::iterator_reference_t<It1>, detail::iterator_reference_t<It2>> F = std::multiplies<>>
  requires callable<Op, T, T>
[[nodiscard]] WEFT_ANYWHERE auto transform_reduce(const Policy& policy, It1 first1, It1 last1, It2 first2,
                                                  T init, Op op = {}, F f = {}) {
  const auto in = detail::combined("transform_reduce", first1, last1, first2, f);
  return detail::run_fold<T>("transform_reduce", policy, in, std::move(init), op);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
