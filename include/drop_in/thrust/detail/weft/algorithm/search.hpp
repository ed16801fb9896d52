// The algorithms that look for a position: find and what is made of it, and the extremes.
#pragma once

#include <thrust/detail/weft/algorithm/reduce.hpp>

#include <weft/algorithm/contest.hpp>
#include <weft/algorithm/find.hpp>

namespace thrust {
namespace detail {

/// The first position at which a bool iterator gives Wanted.
template <bool Wanted, class D, class It>
WEFT_FN It first_giving(execution_policy<D>& exec, It first, It last) {
  return detail::run(exec, [&]<class Policy>(const Policy& policy) {
    if constexpr (in_order<Policy> || !jumps<It>) {
      while (first != last && *first != Wanted) ++first;
      return first;
    } else {
      const auto answers = detail::input<Policy>(first, detail::size_between(first, last));
      return wd::locate_from("find", policy, first, answers, wd::where_true(wd::equals<bool>{Wanted}));
    }
  });
}

template <bool Wanted, class D, class It, class Pred>
WEFT_FN It first_where(execution_policy<D>& exec, It first, It last, const Pred& pred) {
  return detail::first_giving<Wanted>(exec, detail::giving_iterator<bool>(first, pred),
                                      detail::giving_iterator<bool>(last, pred))
      .base();
}

template <bool Wanted, class D, class A, class B, class Pred>
WEFT_FN pair<A, B> first_where(execution_policy<D>& exec, A first, A last, B other, const Pred& pred) {
  const auto found = detail::first_giving<Wanted>(exec, detail::giving_iterator<bool>(first, other, pred),
                                                  detail::giving_iterator<bool>(last, other, pred))
                         .base();
  return {thrust::get<0>(found.get_iterator_tuple()), thrust::get<1>(found.get_iterator_tuple())};
}

template <class... Rule, class D, class It, class Comp>
WEFT_FN auto winners(const char* call, execution_policy<D>& exec, It first, It last, const Comp& comp) {
  return detail::run(exec, [&]<class Policy>(const Policy& policy) {
    return wd::winners_from<Rule...>(call, policy, first,
                                     detail::input<Policy>(first, detail::size_between(first, last)),
                                     detail::giving<bool>(comp));
  });
}

namespace generic {

template <class D, class It, class Pred>
WEFT_FN It find_if(execution_policy<D>& exec, It first, It last, Pred pred) {
  return detail::first_where<true>(exec, first, last, pred);
}
template <class D, class It, class Pred>
WEFT_FN It find_if_not(execution_policy<D>& exec, It first, It last, Pred pred) {
  return detail::first_where<false>(exec, first, last, pred);
}
template <class D, class It, class T>
WEFT_FN It find(execution_policy<D>& exec, It first, It last, const T& value) {
  return detail::first_where<true>(exec, first, last, wd::equals<T>{value});
}

template <class D, class It, class Pred>
WEFT_FN bool all_of(execution_policy<D>& exec, It first, It last, Pred pred) {
  return detail::first_where<false>(exec, first, last, pred) == last;
}
template <class D, class It, class Pred>
WEFT_FN bool any_of(execution_policy<D>& exec, It first, It last, Pred pred) {
  return detail::first_where<true>(exec, first, last, pred) != last;
}
template <class D, class It, class Pred>
WEFT_FN bool none_of(execution_policy<D>& exec, It first, It last, Pred pred) {
  return !generic::any_of(exec, first, last, pred);
}

template <class D, class A, class B, class Same = equal_to<>>
WEFT_FN pair<A, B> mismatch(execution_policy<D>& exec, A first, A last, B other, Same same = {}) {
  return detail::first_where<false>(exec, first, last, other, same);
}
template <class D, class A, class B, class Same = equal_to<>>
WEFT_FN bool equal(execution_policy<D>& exec, A first, A last, B other, Same same = {}) {
  return generic::mismatch(exec, first, last, other, same).first == last;
}

template <class D, class It, class Comp = less<it_value_t<It>>>
WEFT_FN It is_sorted_until(execution_policy<D>& exec, It first, It last, Comp comp = {}) {
  return first == last ? last : detail::first_where<true>(exec, thrust::next(first), last, first, comp).first;
}
template <class D, class It, class Comp = less<it_value_t<It>>>
WEFT_FN bool is_sorted(execution_policy<D>& exec, It first, It last, Comp comp = {}) {
  return generic::is_sorted_until(exec, first, last, comp) == last;
}

template <class D, class It, class Pred>
WEFT_FN It partition_point(execution_policy<D>& exec, It first, It last, Pred pred) {
  return detail::first_where<false>(exec, first, last, pred);
}
template <class D, class It, class Pred>
WEFT_FN bool is_partitioned(execution_policy<D>& exec, It first, It last, Pred pred) {
  return generic::none_of(exec, generic::partition_point(exec, first, last, pred), last, pred);
}

template <class D, class It, class Comp = less<it_value_t<It>>>
WEFT_FN It min_element(execution_policy<D>& exec, It first, It last, Comp comp = {}) {
  return detail::winners<wd::first_least>("min_element", exec, first, last, comp);
}
template <class D, class It, class Comp = less<it_value_t<It>>>
WEFT_FN It max_element(execution_policy<D>& exec, It first, It last, Comp comp = {}) {
  return detail::winners<wd::first_greatest>("max_element", exec, first, last, comp);
}
/// Unlike std's, it gives the first of the greatest.
template <class D, class It, class Comp = less<it_value_t<It>>>
WEFT_FN pair<It, It> minmax_element(execution_policy<D>& exec, It first, It last, Comp comp = {}) {
  const auto both =
      detail::winners<wd::first_least, wd::first_greatest>("minmax_element", exec, first, last, comp);
  return {both.first, both.second};
}

}  // namespace generic
}  // namespace detail

WEFT_THRUST_ALGORITHM(find, 2)
WEFT_THRUST_ALGORITHM(find_if, 2)
WEFT_THRUST_ALGORITHM(find_if_not, 2)
WEFT_THRUST_ALGORITHM(all_of, 2)
WEFT_THRUST_ALGORITHM(any_of, 2)
WEFT_THRUST_ALGORITHM(none_of, 2)
WEFT_THRUST_ALGORITHM(mismatch, 3)
WEFT_THRUST_ALGORITHM(equal, 3)
WEFT_THRUST_ALGORITHM(is_sorted, 2)
WEFT_THRUST_ALGORITHM(is_sorted_until, 2)
WEFT_THRUST_ALGORITHM(partition_point, 2)
WEFT_THRUST_ALGORITHM(is_partitioned, 2)
WEFT_THRUST_ALGORITHM(min_element, 2)
WEFT_THRUST_ALGORITHM(max_element, 2)
WEFT_THRUST_ALGORITHM(minmax_element, 2)

}  // namespace thrust
