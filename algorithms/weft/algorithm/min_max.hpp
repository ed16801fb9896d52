// min_element, max_element and minmax_element: one pass. Ties go as in std: to the first, but to the last for
// the greatest of minmax_element. A range form returns iterators, or for a range without positions a
// std::optional of the element, or of the pair.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/detail/extrema.hpp>

namespace weft::inline WEFT_ABI {

template <execution_policy Policy, source In, class Comp = std::less<>, class Proj = std::identity>
  requires detail::relates<Comp, In, Proj>
[[nodiscard]] WEFT_ANYWHERE auto min_element(const Policy& policy, In&& in, Comp comp = {}, Proj proj = {}) {
  return detail::extrema_in<In, detail::first_min>("min_element", policy, in, comp, proj);
}

template <execution_policy Policy, iterator It, detail::relates_at<It> Comp = std::less<>>
[[nodiscard]] WEFT_ANYWHERE auto min_element(const Policy& policy, It first, It last, Comp comp = {}) {
  const auto keys = detail::view_between("min_element", first, last);
  return detail::extrema_from<detail::first_min>("min_element", policy, first, keys, comp);
}

template <execution_policy Policy, source In, class Comp = std::less<>, class Proj = std::identity>
  requires detail::relates<Comp, In, Proj>
[[nodiscard]] WEFT_ANYWHERE auto max_element(const Policy& policy, In&& in, Comp comp = {}, Proj proj = {}) {
  return detail::extrema_in<In, detail::first_max>("max_element", policy, in, comp, proj);
}

template <execution_policy Policy, iterator It, detail::relates_at<It> Comp = std::less<>>
[[nodiscard]] WEFT_ANYWHERE auto max_element(const Policy& policy, It first, It last, Comp comp = {}) {
  const auto keys = detail::view_between("max_element", first, last);
  return detail::extrema_from<detail::first_max>("max_element", policy, first, keys, comp);
}

template <execution_policy Policy, source In, class Comp = std::less<>, class Proj = std::identity>
  requires detail::relates<Comp, In, Proj>
[[nodiscard]] WEFT_ANYWHERE auto minmax_element(const Policy& policy, In&& in, Comp comp = {},
                                                Proj proj = {}) {
  return detail::extrema_in<In, detail::first_min, detail::last_max>("minmax_element", policy, in, comp,
                                                                     proj);
}

template <execution_policy Policy, iterator It, detail::relates_at<It> Comp = std::less<>>
[[nodiscard]] WEFT_ANYWHERE auto minmax_element(const Policy& policy, It first, It last, Comp comp = {}) {
  const auto keys = detail::view_between("minmax_element", first, last);
  return detail::extrema_from<detail::first_min, detail::last_max>("minmax_element", policy, first, keys,
                                                                   comp);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
