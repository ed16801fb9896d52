// merge, merge_by_key and inplace_merge. All are stable: of equal elements, those of the first range come
// first. An output overlaps no input.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/detail/merging.hpp>
#include <weft/sorting/run.hpp>

namespace weft::inline WEFT_ABI {

WEFT_DEFINE_MERGE(merge, merge_rule)
WEFT_DEFINE_MERGE_BY_KEY(merge_by_key, merge_rule)

template <execution_policy Policy, source R, class Comp = std::less<>, class Proj = std::identity>
  requires detail::sortable<R, Comp, Proj>
WEFT_ANYWHERE auto inplace_merge(const Policy& policy, R&& range, std::ranges::iterator_t<R> middle,
                                 Comp comp = {}, Proj proj = {}) {
  const auto all = views::all(range);
  const std::size_t k = detail::position_within("inplace_merge", detail::begin_of(range), middle, all);
  return detail::sort_ranges<true, R>("inplace_merge", policy, all, detail::order_by(comp, proj),
                                      detail::adjacent_runs{k}, detail::all_positions(), range);
}

template <execution_policy Policy, iterator It, class Comp = std::less<>>
  requires detail::sortable_from<It, Comp>
WEFT_ANYWHERE auto inplace_merge(const Policy& policy, It first, It middle, It last, Comp comp = {}) {
  const auto all = detail::view_between("inplace_merge", first, last);
  const std::size_t k = detail::position_within("inplace_merge", first, middle, all);
  return detail::run_sort<true, false>("inplace_merge", policy, all, detail::order_by(comp),
                                       detail::adjacent_runs{k});
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
