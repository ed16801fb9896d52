// The scans: one pass, with an associative operator whose operands keep their order. The output may start
// where the input does.
//
// A range form accumulates as views::scan does, or in the output's type if that is a wider number. It returns
// the part of `out` written, and throws capacity_error if `out` is too small. An iterator form accumulates in
// the type of `init`, or without one in the element's.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/engine/arguments.hpp>
#include <weft/engine/write.hpp>
#include <weft/views/scan.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class... Init>
concept optional_init = sizeof...(Init) <= 1;

template <scan_kind Kind, class Out, class Policy, class View, class Op, class... Init>
WEFT_ANYWHERE auto scan_range(const char* call, const Policy& policy, const View& in, Out& out, Op op,
                              Init... init) {
  using A = written_total_t<value_t<Out>, Op, typename View::value_type, Init...>;
  return detail::write_range<Out>(call, policy, detail::scan_in<A, Kind>(in, op, std::move(init)...), out);
}

template <scan_kind Kind, class Policy, class In, class Out, class Op, class F, class... Init>
WEFT_ANYWHERE auto scan_iterators(const char* call, const Policy& policy, In first, In last, Out out, Op op,
                                  F f, Init... init) {
  const auto in = views::transform(detail::view_between(call, first, last), f);
  using A = std::tuple_element_t<0, std::tuple<Init..., typename decltype(in)::value_type>>;
  return detail::write_iterator(call, policy, detail::scan_in<A, Kind>(in, op, std::move(init)...), out);
}

}  // namespace detail

template <execution_policy Policy, source In, source Out, class Op = std::plus<>>
  requires detail::accumulates<Op, detail::value_t<In>, detail::value_t<In>>
WEFT_ANYWHERE auto inclusive_scan(const Policy& policy, In&& in, Out&& out, Op op = {}) {
  return detail::scan_range<detail::scan_kind::inclusive, Out>("inclusive_scan", policy, views::all(in), out,
                                                               op);
}

template <execution_policy Policy, source In, source Out, class Op, class Init,
          callable<detail::reference_t<In>> Proj = std::identity>
  requires detail::accumulates<Op, Init, detail::owned_t<detail::projected_t<Proj, In>>>
WEFT_ANYWHERE auto inclusive_scan(const Policy& policy, In&& in, Out&& out, Op op, Init init,
                                  Proj proj = {}) {
  return detail::scan_range<detail::scan_kind::inclusive, Out>("inclusive_scan", policy,
                                                               views::transform(in, proj), out, op, init);
}

template <execution_policy Policy, iterator In, iterator Out, class Op = std::plus<>, class... Init>
  requires detail::optional_init<Init...>
WEFT_ANYWHERE auto inclusive_scan(const Policy& policy, In first, In last, Out out, Op op = {},
                                  Init... init) {
  return detail::scan_iterators<detail::scan_kind::inclusive>("inclusive_scan", policy, first, last, out, op,
                                                              std::identity{}, init...);
}

/// inclusive_scan, in either form.
template <execution_policy Policy, class... Arguments>
  requires requires(const Policy& policy, Arguments&&... arguments) {
    weft::inclusive_scan(policy, std::forward<Arguments>(arguments)...);
  }
WEFT_ANYWHERE auto scan(const Policy& policy, Arguments&&... arguments) {
  return weft::inclusive_scan(policy, std::forward<Arguments>(arguments)...);
}

template <execution_policy Policy, source In, source Out, class Init, class Op = std::plus<>,
          callable<detail::reference_t<In>> Proj = std::identity>
  requires detail::accumulates<Op, Init, detail::owned_t<detail::projected_t<Proj, In>>>
WEFT_ANYWHERE auto exclusive_scan(const Policy& policy, In&& in, Out&& out, Init init, Op op = {},
                                  Proj proj = {}) {
  return detail::scan_range<detail::scan_kind::exclusive, Out>("exclusive_scan", policy,
                                                               views::transform(in, proj), out, op, init);
}

template <execution_policy Policy, iterator In, iterator Out, class Init, class Op = std::plus<>>
WEFT_ANYWHERE auto exclusive_scan(const Policy& policy, In first, In last, Out out, Init init, Op op = {}) {
  return detail::scan_iterators<detail::scan_kind::exclusive>("exclusive_scan", policy, first, last, out, op,
                                                              std::identity{}, init);
}

/// Scans `f(element)`. `f` must be pure: it may run more than once on an element.
template <execution_policy Policy, source In, source Out, class Op, callable<detail::reference_t<In>> F,
          class... Init>
  requires detail::optional_init<Init...>
WEFT_ANYWHERE auto transform_inclusive_scan(const Policy& policy, In&& in, Out&& out, Op op, F f,
                                            Init... init) {
  return detail::scan_range<detail::scan_kind::inclusive, Out>("transform_inclusive_scan", policy,
                                                               views::transform(in, f), out, op, init...);
}

template <execution_policy Policy, iterator In, iterator Out, class Op,
          callable<detail::iterator_reference_t<In>> F, class... Init>
  requires detail::optional_init<Init...>
WEFT_ANYWHERE auto transform_inclusive_scan(const Policy& policy, In first, In last, Out out, Op op, F f,
                                            Init... init) {
  return detail::scan_iterators<detail::scan_kind::inclusive>("transform_inclusive_scan", policy, first, last,
                                                              out, op, f, init...);
}

template <execution_policy Policy, source In, source Out, class Init, class Op,
          callable<detail::reference_t<In>> F>
WEFT_ANYWHERE auto transform_exclusive_scan(const Policy& policy, In&& in, Out&& out, Init init, Op op, F f) {
  return detail::scan_range<detail::scan_kind::exclusive, Out>("transform_exclusive_scan", policy,
                                                               views::transform(in, f), out, op, init);
}

template <execution_policy Policy, iterator In, iterator Out, class Init, class Op,
          callable<detail::iterator_reference_t<In>> F>
WEFT_ANYWHERE auto transform_exclusive_scan(const Policy& policy, In first, In last, Out out, Init init,
                                            Op op, F f) {
  return detail::scan_iterators<detail::scan_kind::exclusive>("transform_exclusive_scan", policy, first, last,
                                                              out, op, f, init);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
