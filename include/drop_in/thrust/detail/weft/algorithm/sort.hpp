// The sorts. All are stable, as Thrust's are in practice.
#pragma once

#include <thrust/detail/weft/algorithm/copy.hpp>

#include <weft/algorithm/sort/run.hpp>

namespace thrust {
namespace detail {

/// Calls `f(an iterator)` for elements that the engine can move: the range's own, or else a contiguous copy.
template <class D, class It, class F>
WEFT_FN void where_movable(execution_policy<D>& exec, const It& first, std::size_t count, const F& f) {
  if constexpr (is_contiguous_iterator_v<It> || (jumps<It> && plain<It>)) {
    f(first);
  } else {
    const temporary<it_value_t<It>, D> held(exec, first, detail::after(first, count));
    f(held.begin());
    detail::transfer<assigning>(exec, held.begin(), held.end(), first);
  }
}

namespace generic {

template <class D, class It, class Comp = less<it_value_t<It>>>
WEFT_FN void stable_sort(execution_policy<D>& exec, It first, It last, Comp comp = {}) {
  const std::size_t count = detail::size_between(first, last);
  detail::where_movable(exec, first, count, [&](const auto& keys) {
    detail::enqueue(exec, [&]<class Policy>(const Policy& policy) {
      wd::run_sort<true, false>("sort", policy, detail::input<Policy>(keys, count),
                                wd::order_by(detail::comparison_for<it_value_t<It>>(comp)));
    });
  });
}

template <class D, class Keys, class Values, class Comp = less<it_value_t<Keys>>>
WEFT_FN void stable_sort_by_key(execution_policy<D>& exec, Keys first, Keys last, Values first_value,
                                Comp comp = {}) {
  const std::size_t count = detail::size_between(first, last);
  detail::where_movable(exec, first, count, [&](const auto& keys) {
    detail::where_movable(exec, first_value, count, [&](const auto& values) {
      detail::enqueue(exec, [&]<class Policy>(const Policy& policy) {
        const auto pairs =
            ::weft::views::zip(detail::input<Policy>(keys, count), detail::input<Policy>(values, count));
        wd::run_sort<true, false>("sort_by_key", policy, pairs,
                                  wd::order_by_key(detail::comparison_for<it_value_t<Keys>>(comp)));
      });
    });
  });
}

}  // namespace generic
}  // namespace detail

WEFT_THRUST_ALGORITHM(stable_sort, 2)
WEFT_THRUST_ALGORITHM(stable_sort_by_key, 3)

namespace detail::generic {

template <class D, class It, class Comp = less<it_value_t<It>>>
WEFT_FN void sort(execution_policy<D>& exec, It first, It last, Comp comp = {}) {
  thrust::stable_sort(exec, first, last, comp);
}
template <class D, class Keys, class Values, class Comp = less<it_value_t<Keys>>>
WEFT_FN void sort_by_key(execution_policy<D>& exec, Keys first, Keys last, Values values, Comp comp = {}) {
  thrust::stable_sort_by_key(exec, first, last, values, comp);
}

}  // namespace detail::generic

WEFT_THRUST_ALGORITHM(sort, 2)
WEFT_THRUST_ALGORITHM(sort_by_key, 3)

}  // namespace thrust
