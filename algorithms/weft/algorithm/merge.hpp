// merge, merge_by_key and inplace_merge. All are stable: of equal elements, those of the first range come
// first. An output overlaps no input.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/sorting/merge_plan.hpp>
#include <weft/sorting/run.hpp>

namespace weft::inline WEFT_ABI {

template <execution_policy Policy, source A, source B, source Out, class Comp = std::less<>,
          class ProjA = std::identity, class ProjB = std::identity>
  requires detail::orders_ranges<Comp, A, B, ProjA, ProjB> && output_for<Out, A> && output_for<Out, B>
WEFT_ANYWHERE auto merge(const Policy& policy, A&& a, B&& b, Out&& out, Comp comp = {}, ProjA proj_a = {},
                         ProjB proj_b = {}) {
  return detail::write_range<Out>(
      "merge", policy, detail::merged<detail::merge_rule>(views::all(a), views::all(b), comp, proj_a, proj_b),
      out);
}

template <execution_policy Policy, iterator A, iterator B, iterator Out,
          detail::orders_iterators<A, B> Comp = std::less<>>
WEFT_ANYWHERE auto merge(const Policy& policy, A first_a, A last_a, B first_b, B last_b, Out out,
                         Comp comp = {}) {
  return detail::write_iterator(
      "merge", policy,
      detail::merged<detail::merge_rule>(detail::view_between("merge", first_a, last_a),
                                         detail::view_between("merge", first_b, last_b), comp),
      out);
}

template <execution_policy Policy, source KeysA, source KeysB, source ValuesA, source ValuesB,
          output_for<KeysA> KeysOut, output_for<ValuesA> ValuesOut,
          detail::orders_ranges<KeysA, KeysB> Comp = std::less<>>
WEFT_ANYWHERE auto merge_by_key(const Policy& policy, KeysA&& keys_a, KeysB&& keys_b, ValuesA&& values_a,
                                ValuesB&& values_b, KeysOut&& keys_out, ValuesOut&& values_out,
                                Comp comp = {}) {
  constexpr const char* call = "merge_by_key";
  const auto pairs = detail::merged_pairs<detail::merge_rule>(detail::keyed_by(call, keys_a, values_a),
                                                              detail::keyed_by(call, keys_b, values_b), comp);
  return detail::write_ranges<KeysOut, ValuesOut>(call, policy, pairs, keys_out, values_out);
}

template <execution_policy Policy, iterator KeysA, iterator KeysB, iterator ValuesA, iterator ValuesB,
          iterator KeysOut, iterator ValuesOut, detail::orders_iterators<KeysA, KeysB> Comp = std::less<>>
WEFT_ANYWHERE auto merge_by_key(const Policy& policy, KeysA first_a, KeysA last_a, KeysB first_b,
                                KeysB last_b, ValuesA values_a, ValuesB values_b, KeysOut keys_out,
                                ValuesOut values_out, Comp comp = {}) {
  constexpr const char* call = "merge_by_key";
  const auto pairs =
      detail::merged_pairs<detail::merge_rule>(detail::pairs_between(call, first_a, last_a, values_a),
                                               detail::pairs_between(call, first_b, last_b, values_b), comp);
  return detail::write_iterators(call, policy, pairs, keys_out, values_out);
}

template <execution_policy Policy, source R, class Comp = std::less<>, class Proj = std::identity>
  requires detail::sortable<R, Comp, Proj>
WEFT_ANYWHERE auto inplace_merge(const Policy& policy, R&& range, std::ranges::iterator_t<R> middle,
                                 Comp comp = {}, Proj proj = {}) {
  const auto all = views::all(range);
  const std::size_t k = detail::position_within("inplace_merge", detail::begin_of(range), middle, all);
  return detail::sort_ranges<true, R>("inplace_merge", policy, all, detail::order_by(comp, proj),
                                      detail::adjacent_runs{k}, detail::all_positions(), range);
}

template <execution_policy Policy, iterator It, class Comp = std::less<>>
  requires detail::sortable_from<It, Comp>
WEFT_ANYWHERE auto inplace_merge(const Policy& policy, It first, It middle, It last, Comp comp = {}) {
  const auto all = detail::view_between("inplace_merge", first, last);
  const std::size_t k = detail::position_within("inplace_merge", first, middle, all);
  return detail::run_sort<true, false>("inplace_merge", policy, all, detail::order_by(comp),
                                       detail::adjacent_runs{k});
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
