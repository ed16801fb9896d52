// Reductions and scans over runs of neighbouring keys for which `same(previous, key)` holds. One pass, in
// which a run's values keep their order; an output may start where an input does.
//
// A range form takes as many pairs as the shorter input has, and accumulates as weft::scan does. An iterator
// form accumulates in the type of `init`, or of the value.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/engine/arguments.hpp>
#include <weft/engine/write.hpp>
#include <weft/views/by_key.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class A, group_yield Yield, class Pairs, class Same, class Op, class... Init>
WEFT_ANYWHERE auto scan_runs(const Pairs& pairs, Same same, Op op, Init... init) {
  return detail::per_group_in<A, Yield>(
      detail::marked_at_changes(pairs, std::move(same), member<0>{}, member<1>{}), std::move(op),
      std::move(init)...);
}

template <class Out, class Op, class Values, class... Init>
using total_t = written_total_t<value_t<Out>, Op, value_t<Values>, Init...>;

}  // namespace detail

/// Writes each run's first key and its total, and returns the parts written as a pair.
template <execution_policy Policy, source Keys, source Values, output_for<Keys> KeysOut, source ValuesOut,
          detail::compares<detail::reference_t<Keys>&> Same = std::equal_to<>, class Op = std::plus<>>
  requires detail::accumulates<Op, detail::value_t<Values>, detail::value_t<Values>>
WEFT_ANYWHERE auto reduce_by_key(const Policy& policy, Keys&& keys, Values&& values, KeysOut&& keys_out,
                                 ValuesOut&& values_out, Same same = {}, Op op = {}) {
  const auto totals =
      detail::keyed_totals<detail::total_t<ValuesOut, Op, Values>, detail::group_yield::totals>(
          views::zip(keys, values), same, op);
  return detail::write_ranges<KeysOut, ValuesOut>("reduce_by_key", policy, totals, keys_out, values_out);
}

template <execution_policy Policy, iterator Keys, iterator Values, iterator KeysOut, iterator ValuesOut,
          detail::compares<detail::iterator_reference_t<Keys>&> Same = std::equal_to<>,
          class Op = std::plus<>>
WEFT_ANYWHERE auto reduce_by_key(const Policy& policy, Keys first, Keys last, Values values, KeysOut keys_out,
                                 ValuesOut values_out, Same same = {}, Op op = {}) {
  const auto totals = detail::keyed_totals<detail::iterator_value_t<Values>, detail::group_yield::totals>(
      detail::pairs_between("reduce_by_key", first, last, values), same, op);
  return detail::write_iterators("reduce_by_key", policy, totals, keys_out, values_out);
}

template <execution_policy Policy, source Keys, source Values, source Out,
          detail::compares<detail::reference_t<Keys>&> Same = std::equal_to<>, class Op = std::plus<>>
  requires detail::accumulates<Op, detail::value_t<Values>, detail::value_t<Values>>
WEFT_ANYWHERE auto inclusive_scan_by_key(const Policy& policy, Keys&& keys, Values&& values, Out&& out,
                                         Same same = {}, Op op = {}) {
  const auto totals = detail::scan_runs<detail::total_t<Out, Op, Values>, detail::group_yield::inclusive>(
      views::zip(keys, values), same, op);
  return detail::write_range<Out>("inclusive_scan_by_key", policy, totals, out);
}

template <execution_policy Policy, iterator Keys, iterator Values, iterator Out,
          detail::compares<detail::iterator_reference_t<Keys>&> Same = std::equal_to<>,
          class Op = std::plus<>>
WEFT_ANYWHERE auto inclusive_scan_by_key(const Policy& policy, Keys first, Keys last, Values values, Out out,
                                         Same same = {}, Op op = {}) {
  const auto totals = detail::scan_runs<detail::iterator_value_t<Values>, detail::group_yield::inclusive>(
      detail::pairs_between("inclusive_scan_by_key", first, last, values), same, op);
  return detail::write_iterator("inclusive_scan_by_key", policy, totals, out);
}

/// inclusive_scan_by_key, in either form.
template <execution_policy Policy, class... Arguments>
  requires requires(const Policy& policy, Arguments&&... arguments) {
    weft::inclusive_scan_by_key(policy, std::forward<Arguments>(arguments)...);
  }
WEFT_ANYWHERE auto scan_by_key(const Policy& policy, Arguments&&... arguments) {
  return weft::inclusive_scan_by_key(policy, std::forward<Arguments>(arguments)...);
}

/// Each run starts again from `init`.
template <execution_policy Policy, source Keys, source Values, source Out,
          class Init = detail::value_t<Values>,
          detail::compares<detail::reference_t<Keys>&> Same = std::equal_to<>, class Op = std::plus<>>
  requires detail::accumulates<Op, Init, detail::value_t<Values>>
WEFT_ANYWHERE auto exclusive_scan_by_key(const Policy& policy, Keys&& keys, Values&& values, Out&& out,
                                         Init init = Init(), Same same = {}, Op op = {}) {
  using A = detail::total_t<Out, Op, Values, Init>;
  const auto totals =
      detail::scan_runs<A, detail::group_yield::exclusive>(views::zip(keys, values), same, op, init);
  return detail::write_range<Out>("exclusive_scan_by_key", policy, totals, out);
}

template <execution_policy Policy, iterator Keys, iterator Values, iterator Out,
          class Init = detail::iterator_value_t<Values>,
          detail::compares<detail::iterator_reference_t<Keys>&> Same = std::equal_to<>,
          class Op = std::plus<>>
WEFT_ANYWHERE auto exclusive_scan_by_key(const Policy& policy, Keys first, Keys last, Values values, Out out,
                                         Init init = Init(), Same same = {}, Op op = {}) {
  const auto totals = detail::scan_runs<Init, detail::group_yield::exclusive>(
      detail::pairs_between("exclusive_scan_by_key", first, last, values), same, op, init);
  return detail::write_iterator("exclusive_scan_by_key", policy, totals, out);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
