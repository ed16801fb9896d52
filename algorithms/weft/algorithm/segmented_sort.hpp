// Sorts each segment stably. n + 1 offsets give n segments, and elements outside them stay where they are. An
// offset that decreases or lies outside the values is reported as std::invalid_argument, and then nothing has
// changed.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/sorting/run.hpp>
#include <weft/views/gather.hpp>

namespace weft::inline WEFT_ABI {

template <execution_policy Policy, source R, detail::integer_source Offsets, class Comp = std::less<>,
          class Proj = std::identity>
  requires detail::sortable<R, Comp, Proj>
WEFT_ANYWHERE auto segmented_sort(const Policy& policy, R&& range, Offsets&& offsets, Comp comp = {},
                                  Proj proj = {}) {
  return detail::sort_ranges<true, R>("segmented_sort", policy, views::all(range),
                                      detail::order_by(comp, proj), views::all(offsets),
                                      detail::all_positions(), range);
}

template <execution_policy Policy, iterator It, iterator Offsets, class Comp = std::less<>>
  requires detail::sortable_from<It, Comp>
WEFT_ANYWHERE auto segmented_sort(const Policy& policy, It first, It last, Offsets first_offset,
                                  Offsets last_offset, Comp comp = {}) {
  constexpr const char* call = "segmented_sort";
  return detail::run_sort<true, false>(call, policy, detail::view_between(call, first, last),
                                       detail::order_by(comp),
                                       detail::view_between(call, first_offset, last_offset));
}

template <execution_policy Policy, source Keys, source Values, detail::integer_source Offsets,
          class Comp = std::less<>, class Proj = std::identity>
  requires detail::sortable<Keys, Comp, Proj> && detail::sortable_view<detail::view_t<Values>>
WEFT_ANYWHERE auto segmented_sort_by_key(const Policy& policy, Keys&& keys, Values&& values,
                                         Offsets&& offsets, Comp comp = {}, Proj proj = {}) {
  constexpr const char* call = "segmented_sort_by_key";
  return detail::sort_ranges<true, Keys, Values>(call, policy, detail::keyed_by(call, keys, values),
                                                 detail::order_by_key(comp, proj), views::all(offsets),
                                                 detail::all_positions(), keys, values);
}

template <execution_policy Policy, iterator Keys, iterator Values, iterator Offsets, class Comp = std::less<>>
  requires detail::sortable_from<Keys, Comp> && detail::sortable_view<detail::iterator_view_t<Values>>
WEFT_ANYWHERE auto segmented_sort_by_key(const Policy& policy, Keys first, Keys last, Values values,
                                         Offsets first_offset, Offsets last_offset, Comp comp = {}) {
  constexpr const char* call = "segmented_sort_by_key";
  return detail::run_sort<true, false>(call, policy, detail::pairs_between(call, first, last, values),
                                       detail::order_by_key(comp),
                                       detail::view_between(call, first_offset, last_offset));
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
