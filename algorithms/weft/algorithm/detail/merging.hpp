// The public forms of merge and the set operations, which differ only in their set_rule.
#pragma once

#include <weft/sorting/merge_plan.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Out takes the elements of A, and those of B if any of them are written.
template <class Out, class A, class B, bool WritesB>
concept merged_output = output_for<Out, A> && (!WritesB || output_for<Out, B>);

}  // namespace weft::inline WEFT_ABI::detail

/// Defines the range form and the iterator form of `name`.
#define WEFT_DEFINE_MERGE(name, rule)                                                                       \
  template <execution_policy Policy, source A, source B, source Out, class Comp = std::less<>,              \
            class ProjA = std::identity, class ProjB = std::identity>                                       \
    requires detail::orders_ranges<Comp, A, B, ProjA, ProjB> &&                                             \
             detail::merged_output<Out, A, B, detail::rule.only_b>                                          \
  WEFT_ANYWHERE auto name(const Policy& policy, A&& a, B&& b, Out&& out, Comp comp = {}, ProjA proj_a = {}, \
                          ProjB proj_b = {}) {                                                              \
    const auto plan = detail::merged<detail::rule>(views::all(a), views::all(b), comp, proj_a, proj_b);     \
    return detail::write_range<Out>(#name, policy, plan, out);                                              \
  }                                                                                                         \
                                                                                                            \
  template <execution_policy Policy, iterator A, iterator B, iterator Out,                                  \
            detail::orders_iterators<A, B> Comp = std::less<>>                                              \
  WEFT_ANYWHERE auto name(const Policy& policy, A first_a, A last_a, B first_b, B last_b, Out out,          \
                          Comp comp = {}) {                                                                 \
    const auto plan = detail::merged<detail::rule>(detail::view_between(#name, first_a, last_a),            \
                                                   detail::view_between(#name, first_b, last_b), comp);     \
    return detail::write_iterator(#name, policy, plan, out);                                                \
  }

/// The same for two ranges of keys, each with its values.
#define WEFT_DEFINE_MERGE_BY_KEY(name, rule)                                                                 \
  template <execution_policy Policy, source KeysA, source KeysB, source ValuesA, source ValuesB,             \
            output_for<KeysA> KeysOut, output_for<ValuesA> ValuesOut,                                        \
            detail::orders_ranges<KeysA, KeysB> Comp = std::less<>>                                          \
  WEFT_ANYWHERE auto name(const Policy& policy, KeysA&& keys_a, KeysB&& keys_b, ValuesA&& values_a,          \
                          ValuesB&& values_b, KeysOut&& keys_out, ValuesOut&& values_out, Comp comp = {}) {  \
    const auto pairs = detail::merged_pairs<detail::rule>(detail::keyed_by(#name, keys_a, values_a),         \
                                                          detail::keyed_by(#name, keys_b, values_b), comp);  \
    return detail::write_ranges<KeysOut, ValuesOut>(#name, policy, pairs, keys_out, values_out);             \
  }                                                                                                          \
                                                                                                             \
  template <execution_policy Policy, iterator KeysA, iterator KeysB, iterator ValuesA, iterator ValuesB,     \
            iterator KeysOut, iterator ValuesOut, detail::orders_iterators<KeysA, KeysB> Comp = std::less<>> \
  WEFT_ANYWHERE auto name(const Policy& policy, KeysA first_a, KeysA last_a, KeysB first_b, KeysB last_b,    \
                          ValuesA values_a, ValuesB values_b, KeysOut keys_out, ValuesOut values_out,        \
                          Comp comp = {}) {                                                                  \
    const auto pairs =                                                                                       \
        detail::merged_pairs<detail::rule>(detail::pairs_between(#name, first_a, last_a, values_a),          \
                                           detail::pairs_between(#name, first_b, last_b, values_b), comp);   \
    return detail::write_iterators(#name, policy, pairs, keys_out, values_out);                              \
  }
