// sort and stable_sort, and their by-key forms, which move each value with its key. A range form returns the
// ranges. Scratch is taken before anything changes.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/sorting/run.hpp>

namespace weft::inline WEFT_ABI {

/// Defines the range form and the iterator form of a sort, and of the same sort by key.
#define WEFT_DEFINE_SORT(name, name_by_key, stable)                                                       \
  template <execution_policy Policy, source R, class Comp = std::less<>, class Proj = std::identity>      \
    requires detail::sortable<R, Comp, Proj>                                                              \
  WEFT_ANYWHERE auto name(const Policy& policy, R&& range, Comp comp = {}, Proj proj = {}) {              \
    return detail::sort_ranges<stable, R>(#name, policy, views::all(range), detail::order_by(comp, proj), \
                                          detail::unsegmented{}, detail::all_positions(), range);         \
  }                                                                                                       \
                                                                                                          \
  template <execution_policy Policy, iterator It, class Comp = std::less<>>                               \
    requires detail::sortable_from<It, Comp>                                                              \
  WEFT_ANYWHERE auto name(const Policy& policy, It first, It last, Comp comp = {}) {                      \
    return detail::run_sort<stable, false>(#name, policy, detail::view_between(#name, first, last),       \
                                           detail::order_by(comp));                                       \
  }                                                                                                       \
                                                                                                          \
  template <execution_policy Policy, source Keys, source Values, class Comp = std::less<>,                \
            class Proj = std::identity>                                                                   \
    requires detail::sortable<Keys, Comp, Proj> && detail::sortable_view<detail::view_t<Values>>          \
  WEFT_ANYWHERE auto name_by_key(const Policy& policy, Keys&& keys, Values&& values, Comp comp = {},      \
                                 Proj proj = {}) {                                                        \
    return detail::sort_ranges<stable, Keys, Values>(                                                     \
        #name_by_key, policy, detail::keyed_by(#name_by_key, keys, values),                               \
        detail::order_by_key(comp, proj), detail::unsegmented{}, detail::all_positions(), keys, values);  \
  }                                                                                                       \
                                                                                                          \
  template <execution_policy Policy, iterator Keys, iterator Values, class Comp = std::less<>>            \
    requires detail::sortable_from<Keys, Comp> && detail::sortable_view<detail::iterator_view_t<Values>>  \
  WEFT_ANYWHERE auto name_by_key(const Policy& policy, Keys first, Keys last, Values values,              \
                                 Comp comp = {}) {                                                        \
    return detail::run_sort<stable, false>(#name_by_key, policy,                                          \
                                           detail::pairs_between(#name_by_key, first, last, values),      \
                                           detail::order_by_key(comp));                                   \
  }

WEFT_DEFINE_SORT(sort, sort_by_key, false)
WEFT_DEFINE_SORT(stable_sort, stable_sort_by_key, true)
#undef WEFT_DEFINE_SORT

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
