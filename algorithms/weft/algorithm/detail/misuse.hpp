// Says in one sentence why a call fits none of an algorithm's forms, where a compiler would list them all.
//
// Each overload here takes its policy by a conversion, so a form that does fit is always preferred.
#pragma once

#include <weft/sorting/run.hpp>

namespace weft::inline WEFT_ABI {

namespace detail {

struct any_policy {
  template <execution_policy Policy>
  WEFT_ANYWHERE any_policy(const Policy& /*policy*/) {}
};

/// The ways in which an output can be wrong. The numbers index the arguments that follow the policy.
namespace wrong {

template <std::size_t I, class... A>
using argument_t = std::tuple_element_t<
    I, std::tuple<A..., any_argument, any_argument, any_argument, any_argument, any_argument, any_argument>>;

template <class Out, class Value>
concept refuses = source<Out> && !output_of<Out, Value>;

// These have names, since nvcc 12.0 takes a false nested requirement in a member template for an error.
template <class Out, class In>
concept refuses_elements = refuses<Out, value_t<In>>;
template <class Out, class F, class... Arguments>
concept refuses_results = refuses<Out, owned_t<result_t<std::decay_t<F>, Arguments...>>>;
template <bool Applies, class Out, class F, class... In>
concept refuses_mapped = Applies && refuses_results<Out, F, reference_t<In>...>;
template <class Range>
concept unsortable = requires { requires !sortable_view<view_t<Range>>; };

template <std::size_t In, std::size_t Out>
struct copies {
  template <class... A>
  static constexpr bool holds = refuses_elements<argument_t<Out, A...>, argument_t<In, A...>>;
};

template <std::size_t Out>
struct counts {
  template <class... A>
  static constexpr bool holds = refuses<argument_t<Out, A...>, std::size_t>;
};

template <std::size_t Value, std::size_t Out>
struct fills {
  template <class... A>
  static constexpr bool holds = refuses<argument_t<Out, A...>, std::decay_t<argument_t<Value, A...>>>;
};

/// This applies only if F is the last argument, since a projection after it would change what F is given.
template <std::size_t F, std::size_t Out, std::size_t... In>
struct maps {
  template <class... A>
  static constexpr bool holds = refuses_mapped<sizeof...(A) == F + 1, argument_t<Out, A...>,
                                               argument_t<F, A...>, argument_t<In, A...>...>;
};

struct tabulates {
  template <class... A>
  static constexpr bool holds = refuses_results<argument_t<0, A...>, argument_t<1, A...>, std::ptrdiff_t>;
};

template <std::size_t Range>
struct sorts {
  template <class... A>
  static constexpr bool holds = unsortable<argument_t<Range, A...>>;
};

template <class... Way>
struct in_any_way {
  template <class... A>
  static constexpr bool holds = (Way::template holds<A...> || ...);
};

}  // namespace wrong
}  // namespace detail

#define WEFT_EXPLAIN_RANGE(name, cause, ...)                                       \
  template <class... A>                                                            \
    requires(detail::wrong::in_any_way<__VA_ARGS__>::template holds<A...>)         \
  detail::any_argument name(detail::any_policy /*policy*/, A&&... /*arguments*/) { \
    static_assert(detail::never<A...>, "weft: " #name cause);                      \
    return {};                                                                     \
  }

#define WEFT_EXPLAIN_OUTPUT(name, ...)                                                                   \
  WEFT_EXPLAIN_RANGE(                                                                                    \
      name,                                                                                              \
      " cannot write its output, whose elements have another type than those written, or are read-only", \
      __VA_ARGS__)

/// After the rule that its callables must keep come the ways in which its output can be wrong, if any.
#define WEFT_EXPLAIN_CALLABLE(name, rule, ...)                                                               \
  __VA_OPT__(WEFT_EXPLAIN_OUTPUT(name, __VA_ARGS__))                                                         \
  template <class Never = void>                                                                              \
  detail::any_argument name(detail::any_policy, detail::any_argument, detail::any_argument = {},             \
                            detail::any_argument = {}, detail::any_argument = {}, detail::any_argument = {}, \
                            detail::any_argument = {}, detail::any_argument = {}, detail::any_argument = {}, \
                            detail::any_argument = {}) {                                                     \
    static_assert(detail::never<Never>, "weft: a callable given to " #name                                   \
                                        " does not fit its elements, or an argument is missing: " rule);     \
    return {};                                                                                               \
  }

WEFT_EXPLAIN_OUTPUT(copy, detail::wrong::copies<0, 1>)
WEFT_EXPLAIN_OUTPUT(move, detail::wrong::copies<0, 1>)
WEFT_EXPLAIN_OUTPUT(reverse_copy, detail::wrong::copies<0, 1>)
WEFT_EXPLAIN_OUTPUT(shuffle_copy, detail::wrong::copies<0, 1>)
WEFT_EXPLAIN_OUTPUT(copy_n, detail::wrong::copies<0, 2>)
WEFT_EXPLAIN_OUTPUT(rotate_copy, detail::wrong::copies<0, 2>)
WEFT_EXPLAIN_OUTPUT(run_length_decode, detail::wrong::copies<0, 2>)
WEFT_EXPLAIN_OUTPUT(scatter, detail::wrong::copies<0, 2>)
WEFT_EXPLAIN_OUTPUT(gather, detail::wrong::copies<1, 2>)
WEFT_EXPLAIN_OUTPUT(reverse, detail::wrong::copies<0, 0>)
WEFT_EXPLAIN_OUTPUT(rotate, detail::wrong::copies<0, 0>)
WEFT_EXPLAIN_OUTPUT(shuffle, detail::wrong::copies<0, 0>)
WEFT_EXPLAIN_OUTPUT(shift_left, detail::wrong::copies<0, 0>)
WEFT_EXPLAIN_OUTPUT(shift_right, detail::wrong::copies<0, 0>)
WEFT_EXPLAIN_OUTPUT(swap_ranges, detail::wrong::copies<0, 1>, detail::wrong::copies<1, 0>)
WEFT_EXPLAIN_OUTPUT(histogram, detail::wrong::counts<1>)
WEFT_EXPLAIN_OUTPUT(counts_to_offsets, detail::wrong::counts<1>)
WEFT_EXPLAIN_OUTPUT(fill, detail::wrong::fills<1, 0>)

#define WEFT_ASKS(name, ...)                                                                                \
  WEFT_EXPLAIN_CALLABLE(name, "a predicate takes one element and gives a bool, and a projection takes one", \
                        __VA_ARGS__)
WEFT_ASKS(copy_if, detail::wrong::copies<0, 1>)
WEFT_ASKS(count_if)
WEFT_ASKS(find_if)
WEFT_ASKS(find_if_not)
WEFT_ASKS(all_of)
WEFT_ASKS(any_of)
WEFT_ASKS(none_of)
WEFT_ASKS(is_partitioned)
WEFT_ASKS(partition_point)
WEFT_ASKS(partition, detail::wrong::copies<0, 0>)
WEFT_ASKS(stable_partition, detail::wrong::copies<0, 0>)
WEFT_ASKS(partition_copy, detail::wrong::copies<0, 1>, detail::wrong::copies<0, 2>)
WEFT_ASKS(remove_if, detail::wrong::copies<0, 0>)
WEFT_ASKS(remove_copy_if, detail::wrong::copies<0, 1>)
WEFT_ASKS(replace_if, detail::wrong::fills<2, 0>)
WEFT_ASKS(replace_copy_if, detail::wrong::copies<0, 1>, detail::wrong::fills<3, 1>)
WEFT_ASKS(gather_if, detail::wrong::copies<2, 3>)
WEFT_ASKS(scatter_if, detail::wrong::copies<0, 3>)
#undef WEFT_ASKS

#define WEFT_SEEKS(name, ...) \
  WEFT_EXPLAIN_CALLABLE(      \
      name, "the value must compare with an element by ==, and a projection takes one element", __VA_ARGS__)
WEFT_SEEKS(count)
WEFT_SEEKS(find)
WEFT_SEEKS(remove, detail::wrong::copies<0, 0>)
WEFT_SEEKS(remove_copy, detail::wrong::copies<0, 1>)
WEFT_SEEKS(replace, detail::wrong::fills<2, 0>)
WEFT_SEEKS(replace_copy, detail::wrong::copies<0, 1>, detail::wrong::fills<3, 1>)
#undef WEFT_SEEKS

#define WEFT_COMPARES(name, ...) \
  WEFT_EXPLAIN_CALLABLE(         \
      name, "a comparison takes two elements and gives a bool, and a projection takes one", __VA_ARGS__)
WEFT_COMPARES(argsort, detail::wrong::counts<1>)
WEFT_COMPARES(quantiles, detail::wrong::copies<0, 2>)
WEFT_COMPARES(top_k, detail::wrong::copies<0, 1>)
WEFT_COMPARES(partial_sort_copy, detail::wrong::copies<0, 1>)
WEFT_COMPARES(merge, detail::wrong::copies<0, 2>, detail::wrong::copies<1, 2>)
WEFT_COMPARES(merge_by_key, detail::wrong::copies<0, 4>, detail::wrong::copies<2, 5>)
WEFT_COMPARES(includes)
WEFT_COMPARES(lower_bounds, detail::wrong::counts<2>)
WEFT_COMPARES(upper_bounds, detail::wrong::counts<2>)
WEFT_COMPARES(binary_searches, detail::wrong::counts<2>)
WEFT_COMPARES(set_union, detail::wrong::copies<0, 2>, detail::wrong::copies<1, 2>)
WEFT_COMPARES(set_intersection, detail::wrong::copies<0, 2>)
WEFT_COMPARES(set_difference, detail::wrong::copies<0, 2>)
WEFT_COMPARES(set_symmetric_difference, detail::wrong::copies<0, 2>, detail::wrong::copies<1, 2>)
WEFT_COMPARES(set_union_by_key, detail::wrong::copies<0, 4>, detail::wrong::copies<2, 5>)
WEFT_COMPARES(set_intersection_by_key, detail::wrong::copies<0, 3>, detail::wrong::copies<2, 4>)
WEFT_COMPARES(set_difference_by_key, detail::wrong::copies<0, 4>, detail::wrong::copies<2, 5>)
WEFT_COMPARES(set_symmetric_difference_by_key, detail::wrong::copies<0, 4>, detail::wrong::copies<2, 5>)
WEFT_COMPARES(adjacent_find)
WEFT_COMPARES(is_sorted)
WEFT_COMPARES(is_sorted_until)
WEFT_COMPARES(is_heap)
WEFT_COMPARES(is_heap_until)
WEFT_COMPARES(search)
WEFT_COMPARES(search_n)
WEFT_COMPARES(find_end)
WEFT_COMPARES(find_first_of)
WEFT_COMPARES(mismatch)
WEFT_COMPARES(equal)
WEFT_COMPARES(lexicographical_compare)
WEFT_COMPARES(min_element)
WEFT_COMPARES(max_element)
WEFT_COMPARES(minmax_element)
WEFT_COMPARES(unique, detail::wrong::copies<0, 0>)
WEFT_COMPARES(unique_copy, detail::wrong::copies<0, 1>)
WEFT_COMPARES(unique_by_key, detail::wrong::copies<0, 0>, detail::wrong::copies<1, 1>)
WEFT_COMPARES(unique_by_key_copy, detail::wrong::copies<0, 2>, detail::wrong::copies<1, 3>)
WEFT_COMPARES(run_length_encode, detail::wrong::copies<0, 1>, detail::wrong::counts<2>)

#define WEFT_EXPLAIN_SORT(name, ...) \
  WEFT_COMPARES(name)                \
  WEFT_EXPLAIN_RANGE(name, " needs ranges that are writable and have random access", __VA_ARGS__)
WEFT_EXPLAIN_SORT(sort, detail::wrong::sorts<0>)
WEFT_EXPLAIN_SORT(stable_sort, detail::wrong::sorts<0>)
WEFT_EXPLAIN_SORT(segmented_sort, detail::wrong::sorts<0>)
WEFT_EXPLAIN_SORT(nth_element, detail::wrong::sorts<0>)
WEFT_EXPLAIN_SORT(partial_sort, detail::wrong::sorts<0>)
WEFT_EXPLAIN_SORT(inplace_merge, detail::wrong::sorts<0>)
WEFT_EXPLAIN_SORT(sort_by_key, detail::wrong::sorts<0>, detail::wrong::sorts<1>)
WEFT_EXPLAIN_SORT(stable_sort_by_key, detail::wrong::sorts<0>, detail::wrong::sorts<1>)
WEFT_EXPLAIN_SORT(segmented_sort_by_key, detail::wrong::sorts<0>, detail::wrong::sorts<1>)
#undef WEFT_EXPLAIN_SORT
#undef WEFT_COMPARES

#define WEFT_COMBINES(name, ...)                                                                           \
  WEFT_EXPLAIN_CALLABLE(name,                                                                              \
                        "an operator takes two totals or elements, a comparison two keys, and a function " \
                        "or a projection one element of each input",                                       \
                        __VA_ARGS__)
WEFT_COMBINES(reduce)
WEFT_COMBINES(fold)
WEFT_COMBINES(transform_reduce)
WEFT_COMBINES(scan)
WEFT_COMBINES(inclusive_scan)
WEFT_COMBINES(exclusive_scan)
WEFT_COMBINES(transform_inclusive_scan)
WEFT_COMBINES(transform_exclusive_scan)
WEFT_COMBINES(reduce_by_key, detail::wrong::copies<0, 2>)
WEFT_COMBINES(scan_by_key)
WEFT_COMBINES(inclusive_scan_by_key)
WEFT_COMBINES(exclusive_scan_by_key)
WEFT_COMBINES(segmented_reduce)
WEFT_COMBINES(segmented_scan)
WEFT_COMBINES(reduce_by_index)
WEFT_COMBINES(adjacent_difference, detail::wrong::copies<0, 1>)
#undef WEFT_COMBINES

#define WEFT_MAPS(name, ...)                                                                              \
  WEFT_EXPLAIN_CALLABLE(name, "the function takes one element of each input, and a projection takes one", \
                        __VA_ARGS__)
WEFT_MAPS(transform, detail::wrong::maps<2, 1, 0>, detail::wrong::maps<3, 2, 0, 1>)
WEFT_MAPS(for_each)
WEFT_MAPS(for_each_n)
#undef WEFT_MAPS

WEFT_EXPLAIN_CALLABLE(generate, "the function takes no argument", detail::wrong::maps<1, 0>)
WEFT_EXPLAIN_CALLABLE(generate_n, "the function takes no argument")
WEFT_EXPLAIN_CALLABLE(tabulate, "the function takes one position", detail::wrong::tabulates)

#undef WEFT_EXPLAIN_CALLABLE
#undef WEFT_EXPLAIN_OUTPUT
#undef WEFT_EXPLAIN_RANGE

}  // namespace weft::inline WEFT_ABI
