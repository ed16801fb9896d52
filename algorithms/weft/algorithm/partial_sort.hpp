// nth_element and partial_sort: sorts that skip the work that cannot affect the requested positions. A range
// form returns the range.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/sorting/run.hpp>

namespace weft::inline WEFT_ABI {

template <execution_policy Policy, source R, class Comp = std::less<>, class Proj = std::identity>
  requires detail::sortable<R, Comp, Proj>
WEFT_ANYWHERE auto nth_element(const Policy& policy, R&& range, std::ranges::iterator_t<R> nth,
                               Comp comp = {}, Proj proj = {}) {
  const auto all = views::all(range);
  const std::size_t k = detail::position_within("nth_element", detail::begin_of(range), nth, all);
  return detail::sort_ranges<false, R>("nth_element", policy, all, detail::order_by(comp, proj),
                                       detail::unsegmented{}, {k, detail::min(k + 1, all.extent())}, range);
}

template <execution_policy Policy, iterator It, class Comp = std::less<>>
  requires detail::sortable_from<It, Comp>
WEFT_ANYWHERE auto nth_element(const Policy& policy, It first, It nth, It last, Comp comp = {}) {
  const auto all = detail::view_between("nth_element", first, last);
  const std::size_t k = detail::position_within("nth_element", first, nth, all);
  return detail::run_sort<false, false>("nth_element", policy, all, detail::order_by(comp),
                                        detail::unsegmented{}, {k, detail::min(k + 1, all.extent())});
}

template <execution_policy Policy, source R, class Comp = std::less<>, class Proj = std::identity>
  requires detail::sortable<R, Comp, Proj>
WEFT_ANYWHERE auto partial_sort(const Policy& policy, R&& range, std::ranges::iterator_t<R> middle,
                                Comp comp = {}, Proj proj = {}) {
  const auto all = views::all(range);
  const std::size_t k = detail::position_within("partial_sort", detail::begin_of(range), middle, all);
  return detail::sort_ranges<false, R>("partial_sort", policy, all, detail::order_by(comp, proj),
                                       detail::unsegmented{}, {0, k}, range);
}

template <execution_policy Policy, iterator It, class Comp = std::less<>>
  requires detail::sortable_from<It, Comp>
WEFT_ANYWHERE auto partial_sort(const Policy& policy, It first, It middle, It last, Comp comp = {}) {
  const auto all = detail::view_between("partial_sort", first, last);
  const std::size_t k = detail::position_within("partial_sort", first, middle, all);
  return detail::run_sort<false, false>("partial_sort", policy, all, detail::order_by(comp),
                                        detail::unsegmented{}, {0, k});
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
