// The binary searches, for one value or for a range of them.
#pragma once

#include <thrust/detail/weft/algorithm/copy.hpp>

#include <weft/algorithm/binary_search.hpp>
#include <weft/algorithm/partitioned.hpp>
#include <weft/algorithm/sort/run.hpp>

namespace thrust {
namespace detail {

/// Whether an element comes before the bound of a value.
template <class Upper, class T, class Comp>
struct before_bound : wd::composite {
  typename T::type value;
  Comp comp;

  template <class Site, class X>
  WEFT_ANYWHERE bool operator()(Site /*site*/, X&& x) {
    if constexpr (Upper::value) {
      return !Site::call(comp, value, detail::opened(x));
    } else {
      return static_cast<bool>(Site::call(comp, detail::opened(x), value));
    }
  }
};

template <bool Upper, class D, class It, class T, class Comp>
WEFT_FN It bound_of(execution_policy<D>& exec, It first, It last, const T& value, const Comp& comp) {
  const before_bound<std::bool_constant<Upper>, std::type_identity<T>, Comp> before{{}, value, comp};
  return detail::run(exec, [&]<class Policy>(const Policy& policy) {
    return wd::locate_from("binary_search", policy, first,
                           detail::input<Policy>(first, detail::size_between(first, last)),
                           wd::where_kept_end(before));
  });
}

/// Of a (needle, target).
template <class Search, class Haystack>
struct storing_bound : wd::composite {
  Search search;
  Haystack haystack;

  template <class Site, class Pair>
  WEFT_ANYWHERE void operator()(Site site, Pair&& both) {
    const auto found = search(site, ::weft::get<0>(both), haystack, haystack.slice(0, 0));
    detail::assigning{}(site, found, ::weft::get<1>(both));
  }
};

template <wd::bisection Kind, class D, class It, class Needles, class Out, class Comp>
WEFT_FN Out bounds_of(execution_policy<D>& exec, It first, It last, Needles needles, Needles end, Out out,
                      const Comp& comp) {
  const std::size_t count = detail::size_between(needles, end);
  detail::enqueue(exec, [&]<class Policy>(const Policy& policy) {
    const auto haystack = detail::input<Policy>(first, detail::size_between(first, last));
    const auto sought = detail::input<Policy>(needles, count);
    const auto less = detail::giving<bool>(comp);
    if constexpr (on_gpu<Policy>) {
      if (count < wd::tuning::search_tiled_least) {
        using search = wd::needle_search<Kind, decltype(wd::order_by(less))>;
        const iterator_view<assigning_iterator<Out>> targets(assigning_iterator<Out>(out), count);
        wd::run_for_each("binary_search", policy, ::weft::views::zip(sought, targets),
                         storing_bound<search, std::remove_const_t<decltype(haystack)>>{
                             {}, {wd::order_by(less), wd::unknown_extent}, haystack});
        return;
      }
    }
    detail::write("binary_search", policy, wd::bisected<Kind>(haystack, sought, less), out);
  });
  return detail::after(out, count);
}

namespace generic {

template <class D, class It, class T, class Comp = less<>>
WEFT_FN It lower_bound(execution_policy<D>& exec, It first, It last, const T& value, Comp comp = {}) {
  return detail::bound_of<false>(exec, first, last, value, comp);
}
template <class D, class It, class T, class Comp = less<>>
WEFT_FN It upper_bound(execution_policy<D>& exec, It first, It last, const T& value, Comp comp = {}) {
  return detail::bound_of<true>(exec, first, last, value, comp);
}
template <class D, class It, class T, class Comp = less<>>
WEFT_FN pair<It, It> equal_range(execution_policy<D>& exec, It first, It last, const T& value,
                                 Comp comp = {}) {
  const It lower = detail::bound_of<false>(exec, first, last, value, comp);
  return {lower, detail::bound_of<true>(exec, lower, last, value, comp)};
}
template <class D, class It, class T, class Comp = less<>>
WEFT_FN bool binary_search(execution_policy<D>& exec, It first, It last, const T& value, Comp comp = {}) {
  const auto equals = generic::equal_range(exec, first, last, value, comp);
  return equals.first != equals.second;
}

template <class D, class It, class Needles, class Out, class Comp = less<>>
WEFT_FN Out lower_bound(execution_policy<D>& exec, It first, It last, Needles needles, Needles end, Out out,
                        Comp comp = {}) {
  return detail::bounds_of<wd::bisection::lower>(exec, first, last, needles, end, out, comp);
}
template <class D, class It, class Needles, class Out, class Comp = less<>>
WEFT_FN Out upper_bound(execution_policy<D>& exec, It first, It last, Needles needles, Needles end, Out out,
                        Comp comp = {}) {
  return detail::bounds_of<wd::bisection::upper>(exec, first, last, needles, end, out, comp);
}
template <class D, class It, class Needles, class Out, class Comp = less<>>
WEFT_FN Out binary_search(execution_policy<D>& exec, It first, It last, Needles needles, Needles end, Out out,
                          Comp comp = {}) {
  return detail::bounds_of<wd::bisection::present>(exec, first, last, needles, end, out, comp);
}

}  // namespace generic
}  // namespace detail

WEFT_THRUST_ALGORITHM(lower_bound, sizeof...(A) < 4 ? 2 : 5)
WEFT_THRUST_ALGORITHM(upper_bound, sizeof...(A) < 4 ? 2 : 5)
WEFT_THRUST_ALGORITHM(binary_search, sizeof...(A) < 4 ? 2 : 5)
WEFT_THRUST_ALGORITHM(equal_range, 2)

}  // namespace thrust
