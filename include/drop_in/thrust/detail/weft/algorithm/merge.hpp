// merge and the set operations, which differ only in the elements that they keep.
#pragma once

#include <thrust/detail/weft/operands.hpp>

#include <weft/algorithm/set_operations.hpp>

namespace thrust {
namespace detail {

/// The type that both inputs are merged in: the common one, or if there is none the first's.
template <class A, class B>
struct merged_value : std::type_identity<it_value_t<A>> {};
template <class A, iterator B>
  requires requires { typename std::common_type_t<it_value_t<A>, it_value_t<B>>; }
struct merged_value<A, B> : std::common_type<it_value_t<A>, it_value_t<B>> {};

template <wd::set_rule Rule, class D, class A, class B, class Out, class Comp = less<it_value_t<A>>>
WEFT_FN Out merge_by(const char* call, execution_policy<D>& exec, A a, A end_a, B b, B end_b, Out out,
                     Comp comp = {}) {
  using key = typename merged_value<A, B>::type;
  const std::size_t size_a = detail::size_between(a, end_a);
  const std::size_t size_b = detail::size_between(b, end_b);
  const std::size_t count = detail::run(exec, [&]<class Policy>(const Policy& policy) {
    const auto merged =
        wd::merged<Rule>(detail::input_as<Policy, key>(a, size_a), detail::input_as<Policy, key>(b, size_b),
                         detail::giving<bool>(comp));
    return detail::write(call, policy, merged, out);
  });
  return detail::after(out, count);
}

/// Stands for the second range's values, which an intersection does not take.
struct no_values {};

template <wd::set_rule Rule, class D, class A, class B, class ValuesA, class ValuesB, class Keys,
          class Values, class Comp = less<it_value_t<A>>>
WEFT_FN pair<Keys, Values> merge_pairs_by(const char* call, execution_policy<D>& exec, A a, A end_a, B b,
                                          B end_b, ValuesA values_a, ValuesB values_b, Keys keys,
                                          Values values, Comp comp = {}) {
  using key = typename merged_value<A, B>::type;
  using value = typename merged_value<ValuesA, ValuesB>::type;
  const std::size_t count = detail::run(exec, [&]<class Policy>(const Policy& policy) {
    const auto pairs = [](auto first, auto last, auto first_value) {
      const std::size_t size = detail::size_between(first, last);
      if constexpr (std::same_as<decltype(first_value), no_values>) {
        return ::weft::views::zip(detail::input_as<Policy, key>(first, size));
      } else {
        return ::weft::views::zip(detail::input_as<Policy, key>(first, size),
                                  detail::input_as<Policy, value>(first_value, size));
      }
    };
    const auto merged = wd::merged_pairs<Rule>(pairs(a, end_a, values_a), pairs(b, end_b, values_b),
                                               detail::giving<bool>(comp));
    return detail::write(call, policy, merged, keys, values);
  });
  return {detail::after(keys, count), detail::after(values, count)};
}

namespace generic {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WEFT_THRUST_MERGE(name, rule, merger)                           \
  template <class D, class... Argument>                                 \
  WEFT_FN auto name(execution_policy<D>& exec, Argument... arguments) { \
    return detail::merger<wd::rule>(#name, exec, arguments...);         \
  }
// NOLINTEND(bugprone-macro-parentheses)
WEFT_THRUST_MERGE(merge, merge_rule, merge_by)
WEFT_THRUST_MERGE(set_union, union_rule, merge_by)
WEFT_THRUST_MERGE(set_intersection, intersection_rule, merge_by)
WEFT_THRUST_MERGE(set_difference, difference_rule, merge_by)
WEFT_THRUST_MERGE(set_symmetric_difference, symmetric_rule, merge_by)
WEFT_THRUST_MERGE(merge_by_key, merge_rule, merge_pairs_by)
WEFT_THRUST_MERGE(set_union_by_key, union_rule, merge_pairs_by)
WEFT_THRUST_MERGE(set_difference_by_key, difference_rule, merge_pairs_by)
WEFT_THRUST_MERGE(set_symmetric_difference_by_key, symmetric_rule, merge_pairs_by)
#undef WEFT_THRUST_MERGE

template <class D, class A, class B, class ValuesA, class... Rest>
WEFT_FN auto set_intersection_by_key(execution_policy<D>& exec, A a, A end_a, B b, B end_b, ValuesA values,
                                     Rest... rest) {
  return detail::merge_pairs_by<wd::intersection_rule>("set_intersection_by_key", exec, a, end_a, b, end_b,
                                                       values, no_values{}, rest...);
}

}  // namespace generic
}  // namespace detail

WEFT_THRUST_ALGORITHM(merge, 5)
WEFT_THRUST_ALGORITHM(set_union, 5)
WEFT_THRUST_ALGORITHM(set_intersection, 5)
WEFT_THRUST_ALGORITHM(set_difference, 5)
WEFT_THRUST_ALGORITHM(set_symmetric_difference, 5)
WEFT_THRUST_ALGORITHM(merge_by_key, 8)
WEFT_THRUST_ALGORITHM(set_union_by_key, 8)
WEFT_THRUST_ALGORITHM(set_intersection_by_key, 7)
WEFT_THRUST_ALGORITHM(set_difference_by_key, 8)
WEFT_THRUST_ALGORITHM(set_symmetric_difference_by_key, 8)

}  // namespace thrust
