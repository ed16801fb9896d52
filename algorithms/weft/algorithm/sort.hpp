// sort and stable_sort, and their by-key forms, which move each value with its key. A range form returns the
// ranges. Scratch is taken before anything changes.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/sorting/merge_plan.hpp>
#include <weft/sorting/run.hpp>

namespace weft::inline WEFT_ABI {

template <execution_policy Policy, source R, class Comp = std::less<>, class Proj = std::identity>
  requires detail::sortable<R, Comp, Proj>
WEFT_ANYWHERE auto sort(const Policy& policy, R&& range, Comp comp = {}, Proj proj = {}) {
  return detail::sort_ranges<false, R>("sort", policy, views::all(range), detail::order_by(comp, proj),
                                       detail::unsegmented{}, detail::all_positions(), range);
}

template <execution_policy Policy, iterator It, class Comp = std::less<>>
  requires detail::sortable_from<It, Comp>
WEFT_ANYWHERE auto sort(const Policy& policy, It first, It last, Comp comp = {}) {
  return detail::run_sort<false, false>("sort", policy, detail::view_between("sort", first, last),
                                        detail::order_by(comp));
}

template <execution_policy Policy, source Keys, source Values, class Comp = std::less<>,
          class Proj = std::identity>
  requires detail::sortable<Keys, Comp, Proj> && detail::sortable_view<detail::view_t<Values>>
WEFT_ANYWHERE auto sort_by_key(const Policy& policy, Keys&& keys, Values&& values, Comp comp = {},
                               Proj proj = {}) {
  return detail::sort_ranges<false, Keys, Values>(
      "sort_by_key", policy, detail::keyed_by("sort_by_key", keys, values), detail::order_by_key(comp, proj),
      detail::unsegmented{}, detail::all_positions(), keys, values);
}

template <execution_policy Policy, iterator Keys, iterator Values, class Comp = std::less<>>
  requires detail::sortable_from<Keys, Comp> && detail::sortable_view<detail::iterator_view_t<Values>>
WEFT_ANYWHERE auto sort_by_key(const Policy& policy, Keys first, Keys last, Values values, Comp comp = {}) {
  return detail::run_sort<false, false>("sort_by_key", policy,
                                        detail::pairs_between("sort_by_key", first, last, values),
                                        detail::order_by_key(comp));
}

template <execution_policy Policy, source R, class Comp = std::less<>, class Proj = std::identity>
  requires detail::sortable<R, Comp, Proj>
WEFT_ANYWHERE auto stable_sort(const Policy& policy, R&& range, Comp comp = {}, Proj proj = {}) {
  return detail::sort_ranges<true, R>("stable_sort", policy, views::all(range), detail::order_by(comp, proj),
                                      detail::unsegmented{}, detail::all_positions(), range);
}

template <execution_policy Policy, iterator It, class Comp = std::less<>>
  requires detail::sortable_from<It, Comp>
WEFT_ANYWHERE auto stable_sort(const Policy& policy, It first, It last, Comp comp = {}) {
  return detail::run_sort<true, false>(
      "stable_sort", policy, detail::view_between("stable_sort", first, last), detail::order_by(comp));
}

template <execution_policy Policy, source Keys, source Values, class Comp = std::less<>,
          class Proj = std::identity>
  requires detail::sortable<Keys, Comp, Proj> && detail::sortable_view<detail::view_t<Values>>
WEFT_ANYWHERE auto stable_sort_by_key(const Policy& policy, Keys&& keys, Values&& values, Comp comp = {},
                                      Proj proj = {}) {
  return detail::sort_ranges<true, Keys, Values>(
      "stable_sort_by_key", policy, detail::keyed_by("stable_sort_by_key", keys, values),
      detail::order_by_key(comp, proj), detail::unsegmented{}, detail::all_positions(), keys, values);
}

template <execution_policy Policy, iterator Keys, iterator Values, class Comp = std::less<>>
  requires detail::sortable_from<Keys, Comp> && detail::sortable_view<detail::iterator_view_t<Values>>
WEFT_ANYWHERE auto stable_sort_by_key(const Policy& policy, Keys first, Keys last, Values values,
                                      Comp comp = {}) {
  return detail::run_sort<true, false>("stable_sort_by_key", policy,
                                       detail::pairs_between("stable_sort_by_key", first, last, values),
                                       detail::order_by_key(comp));
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
