// min_element, max_element and minmax_element. Ties go to the first element, for the maximum too.
#pragma once

#include <thrust/detail/weft/replace.hpp>
#include <thrust/extrema.h>

#include <weft/algorithm/min_max.hpp>

namespace weft::inline WEFT_ABI::drop_in {

template <class Exec, readable It, class Comp = thrust::less<value_t<It>>>
It min_element(context<Exec>& on, It first, It last, Comp comp = {}) {
  const auto in = drop_in::input<Exec>(first, last);
  const auto found = weft::min_element(on.waiting(), in, drop_in::as_comparison<value_t<It>>(comp));
  return drop_in::after(first, found - in.begin());
}

template <class Exec, readable It, class Comp = thrust::less<value_t<It>>>
It max_element(context<Exec>& on, It first, It last, Comp comp = {}) {
  const auto in = drop_in::input<Exec>(first, last);
  const auto found = weft::max_element(on.waiting(), in, drop_in::as_comparison<value_t<It>>(comp));
  return drop_in::after(first, found - in.begin());
}

template <class Exec, readable It, class Comp = thrust::less<value_t<It>>>
thrust::pair<It, It> minmax_element(context<Exec>& on, It first, It last, Comp comp = {}) {
  const auto in = drop_in::input<Exec>(first, last);
  const auto found = drop_in::first_extrema(on.waiting(), in, drop_in::as_comparison<value_t<It>>(comp));
  return {drop_in::after(first, found.first - in.begin()), drop_in::after(first, found.second - in.begin())};
}

}  // namespace weft::inline WEFT_ABI::drop_in

WEFT_THRUST_REPLACE(min_element)
WEFT_THRUST_REPLACE(max_element)
WEFT_THRUST_REPLACE(minmax_element)
