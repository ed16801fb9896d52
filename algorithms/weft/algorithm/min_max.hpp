// min_element, max_element and minmax_element: one pass. Ties go as in std: to the first, but to the last for
// the greatest of minmax_element. A range form returns iterators, or for a range without positions a
// std::optional of the element, or of the pair.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/detail/extrema.hpp>

namespace weft::inline WEFT_ABI {

/// Defines the range form and the iterator form of `name`, which finds one element of each kind listed.
#define WEFT_DEFINE_EXTREMA(name, ...)                                                                   \
  template <execution_policy Policy, source In, class Comp = std::less<>, class Proj = std::identity>    \
    requires detail::relates<Comp, In, Proj>                                                             \
  [[nodiscard]] WEFT_ANYWHERE auto name(const Policy& policy, In&& in, Comp comp = {}, Proj proj = {}) { \
    return detail::extrema_in<In, __VA_ARGS__>(#name, policy, in, comp, proj);                           \
  }                                                                                                      \
                                                                                                         \
  template <execution_policy Policy, iterator It, detail::relates_at<It> Comp = std::less<>>             \
  [[nodiscard]] WEFT_ANYWHERE auto name(const Policy& policy, It first, It last, Comp comp = {}) {       \
    const auto keys = detail::view_between(#name, first, last);                                          \
    return detail::extrema_from<__VA_ARGS__>(#name, policy, first, keys, comp);                          \
  }

WEFT_DEFINE_EXTREMA(min_element, detail::first_min)
WEFT_DEFINE_EXTREMA(max_element, detail::first_max)
WEFT_DEFINE_EXTREMA(minmax_element, detail::first_min, detail::last_max)
#undef WEFT_DEFINE_EXTREMA

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
