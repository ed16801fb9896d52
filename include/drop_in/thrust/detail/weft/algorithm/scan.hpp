// The scans, the algorithms on runs of equal keys, and adjacent_difference. Each may write over its input.
#pragma once

#include <thrust/detail/weft/algorithm/reduce.hpp>

#include <weft/algorithm/by_key.hpp>
#include <weft/views/adjacent_difference.hpp>

namespace thrust {
namespace detail {

/// Scans in the type A.
template <class A, wd::scan_kind Kind, class D, class In, class Out, class Op, class... Init>
WEFT_FN Out scan_as(const char* call, execution_policy<D>& exec, In first, In last, Out out, Op op,
                    Init... init) {
  const std::size_t count = detail::size_between(first, last);
  detail::enqueue(exec, [&]<class Policy>(const Policy& policy) {
    using total = carried_t<Policy, A>;
    const auto totals =
        wd::scan_in<total, Kind>(detail::input_as<Policy, A>(first, count),
                                 detail::operator_for<Policy, A>(op), detail::closed<total>(init)...);
    detail::write(call, policy, totals, out);
  });
  return detail::after(out, count);
}

template <class A, wd::group_yield Yield, class D, class Keys, class Values, class Out, class Same, class Op,
          class... Init>
WEFT_FN Out scan_runs_as(const char* call, execution_policy<D>& exec, Keys first, Keys last, Values values,
                         Out out, Same same, Op op, Init... init) {
  const std::size_t count = detail::size_between(first, last);
  detail::enqueue(exec, [&]<class Policy>(const Policy& policy) {
    using total = carried_t<Policy, A>;
    const auto pairs =
        ::weft::views::zip(detail::input<Policy>(first, count), detail::input_as<Policy, A>(values, count));
    const auto totals =
        wd::scan_runs<total, Yield>(pairs, detail::comparison_for<it_value_t<Keys>>(same),
                                    detail::operator_for<Policy, A>(op), detail::closed<total>(init)...);
    detail::write(call, policy, totals, out);
  });
  return detail::after(out, count);
}

/// The type of an output's values, or Otherwise if it has none.
template <class Out, class Otherwise>
using value_or =
    std::conditional_t<std::is_void_v<it_value_t<Out>> || std::same_as<it_value_t<Out>, any_assign>,
                       Otherwise, it_value_t<Out>>;

namespace generic {

template <class D, class In, class Out, class Op = plus<>>
WEFT_FN Out inclusive_scan(execution_policy<D>& exec, In first, In last, Out out, Op op = {}) {
  return detail::scan_as<it_value_t<In>, wd::scan_kind::inclusive>("inclusive_scan", exec, first, last, out,
                                                                   op);
}
template <class D, class In, class Out, class T, class Op>
WEFT_FN Out inclusive_scan(execution_policy<D>& exec, In first, In last, Out out, T init, Op op) {
  using A = result_or_t<T, Op, T&, it_value_t<In>&>;
  return detail::scan_as<A, wd::scan_kind::inclusive>("inclusive_scan", exec, first, last, out, op, init);
}
template <class D, class In, class Out, class T = it_value_t<In>, class Op = plus<>>
WEFT_FN Out exclusive_scan(execution_policy<D>& exec, In first, In last, Out out, T init = T(), Op op = {}) {
  return detail::scan_as<T, wd::scan_kind::exclusive>("exclusive_scan", exec, first, last, out, op, init);
}

template <class D, class In, class Out, class F, class... InitAndOp>
  requires(sizeof...(InitAndOp) == 1 || sizeof...(InitAndOp) == 2)
WEFT_FN Out transform_inclusive_scan(execution_policy<D>& exec, In first, In last, Out out, F f,
                                     InitAndOp... rest) {
  using result = result_or_t<value_or<Out, it_value_t<In>>, F, it_value_t<In>&>;
  return generic::inclusive_scan(exec, detail::giving_iterator<result>(first, f),
                                 detail::giving_iterator<result>(last, f), out, rest...);
}
template <class D, class In, class Out, class F, class T, class Op>
WEFT_FN Out transform_exclusive_scan(execution_policy<D>& exec, In first, In last, Out out, F f, T init,
                                     Op op) {
  return generic::exclusive_scan(exec, detail::giving_iterator<T>(first, f),
                                 detail::giving_iterator<T>(last, f), out, init, op);
}

template <class D, class Keys, class Values, class Out, class Same = equal_to<>, class Op = plus<>>
WEFT_FN Out inclusive_scan_by_key(execution_policy<D>& exec, Keys first, Keys last, Values values, Out out,
                                  Same same = {}, Op op = {}) {
  return detail::scan_runs_as<it_value_t<Values>, wd::group_yield::inclusive>(
      "inclusive_scan_by_key", exec, first, last, values, out, same, op);
}
template <class D, class Keys, class Values, class Out, class T = it_value_t<Values>, class Same = equal_to<>,
          class Op = plus<>>
WEFT_FN Out exclusive_scan_by_key(execution_policy<D>& exec, Keys first, Keys last, Values values, Out out,
                                  T init = T(), Same same = {}, Op op = {}) {
  return detail::scan_runs_as<T, wd::group_yield::exclusive>("exclusive_scan_by_key", exec, first, last,
                                                             values, out, same, op, init);
}

/// The default operator adds in the type of the output, as in Thrust.
template <class D, class Keys, class Values, class KeysOut, class ValuesOut,
          class Same = equal_to<it_value_t<Keys>>, class Op = plus<value_or<ValuesOut, it_value_t<Values>>>>
WEFT_FN pair<KeysOut, ValuesOut> reduce_by_key(execution_policy<D>& exec, Keys first, Keys last,
                                               Values values, KeysOut keys_out, ValuesOut values_out,
                                               Same same = {}, Op op = {}) {
  using A = it_value_t<Values>;
  const std::size_t count = detail::size_between(first, last);
  const std::size_t runs = detail::run(exec, [&]<class Policy>(const Policy& policy) {
    const auto pairs =
        ::weft::views::zip(detail::input<Policy>(first, count), detail::input<Policy>(values, count));
    const auto totals = wd::keyed_totals<carried_t<Policy, A>, wd::group_yield::totals>(
        pairs, detail::comparison_for<it_value_t<Keys>>(same), detail::operator_for<Policy, A>(op));
    return detail::write("reduce_by_key", policy, totals, keys_out, values_out);
  });
  return {detail::after(keys_out, runs), detail::after(values_out, runs)};
}

template <class D, class In, class Out, class Op = minus<it_value_t<In>>>
WEFT_FN Out adjacent_difference(execution_policy<D>& exec, In first, In last, Out out, Op op = {}) {
  using value = it_value_t<In>;
  using written = std::conditional_t<std::is_arithmetic_v<value> && std::is_arithmetic_v<it_value_t<Out>>,
                                     it_value_t<Out>, value>;
  const std::size_t count = detail::size_between(first, last);
  detail::enqueue(exec, [&]<class Policy>(const Policy& policy) {
    const auto differences = wd::make_differences{}(detail::input<Policy>(first, count),
                                                    detail::giving<carried_t<Policy, written>>(op));
    detail::write("adjacent_difference", policy, differences, out);
  });
  return detail::after(out, count);
}

}  // namespace generic
}  // namespace detail

WEFT_THRUST_ALGORITHM(inclusive_scan, 3)
WEFT_THRUST_ALGORITHM(exclusive_scan, 3)
WEFT_THRUST_ALGORITHM(transform_inclusive_scan, 3)
WEFT_THRUST_ALGORITHM(transform_exclusive_scan, 3)
WEFT_THRUST_ALGORITHM(inclusive_scan_by_key, 4)
WEFT_THRUST_ALGORITHM(exclusive_scan_by_key, 4)
WEFT_THRUST_ALGORITHM(reduce_by_key, 5)
WEFT_THRUST_ALGORITHM(adjacent_difference, 3)

}  // namespace thrust
