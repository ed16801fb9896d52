// remove and its kin: one pass that keeps the order, in which the predicate runs once on each element. A
// range form returns the part that it wrote, which in place is the part kept.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/detail/predicates.hpp>
#include <weft/engine/moving.hpp>

namespace weft::inline WEFT_ABI {

template <execution_policy Policy, detail::rearrangeable R, class Pred, class Proj = std::identity>
  requires detail::predicate_of<Pred, R, Proj>
WEFT_ANYWHERE auto remove_if(const Policy& policy, R&& range, Pred pred, Proj proj = {}) {
  const auto kept = views::filter(range, detail::predicate_is<false>(pred, proj));
  return detail::write_range<R>("remove_if", policy, detail::moving_from(kept), range);
}

template <execution_policy Policy, detail::rearrangeable_at It, detail::predicate_at<It> Pred>
WEFT_ANYWHERE auto remove_if(const Policy& policy, It first, It last, Pred pred) {
  const auto kept =
      views::filter(detail::view_between("remove_if", first, last), detail::predicate_is<false>(pred));
  return detail::write_iterator("remove_if", policy, detail::moving_from(kept), first);
}

template <execution_policy Policy, source In, output_for<In> Out, class Pred, class Proj = std::identity>
  requires detail::predicate_of<Pred, In, Proj>
WEFT_ANYWHERE auto remove_copy_if(const Policy& policy, In&& in, Out&& out, Pred pred, Proj proj = {}) {
  const auto kept = views::filter(in, detail::predicate_is<false>(pred, proj));
  return detail::write_range<Out>("remove_copy_if", policy, kept, out);
}

template <execution_policy Policy, iterator In, iterator Out, detail::predicate_at<In> Pred>
WEFT_ANYWHERE auto remove_copy_if(const Policy& policy, In first, In last, Out out, Pred pred) {
  const auto kept =
      views::filter(detail::view_between("remove_copy_if", first, last), detail::predicate_is<false>(pred));
  return detail::write_iterator("remove_copy_if", policy, kept, out);
}

template <execution_policy Policy, detail::rearrangeable R, class T, class Proj = std::identity>
  requires detail::predicate_of<detail::equals_sought<T>, R, Proj>
WEFT_ANYWHERE auto remove(const Policy& policy, R&& range, const T& value, Proj proj = {}) {
  const auto kept = views::filter(range, detail::predicate_is<false>(detail::equals_sought<T>{value}, proj));
  return detail::write_range<R>("remove", policy, detail::moving_from(kept), range);
}

template <execution_policy Policy, detail::rearrangeable_at It, class T>
  requires detail::predicate_at<detail::equals_sought<T>, It>
WEFT_ANYWHERE auto remove(const Policy& policy, It first, It last, const T& value) {
  const auto kept = views::filter(detail::view_between("remove", first, last),
                                  detail::predicate_is<false>(detail::equals_sought<T>{value}));
  return detail::write_iterator("remove", policy, detail::moving_from(kept), first);
}

template <execution_policy Policy, source In, output_for<In> Out, class T, class Proj = std::identity>
  requires detail::predicate_of<detail::equals_sought<T>, In, Proj>
WEFT_ANYWHERE auto remove_copy(const Policy& policy, In&& in, Out&& out, const T& value, Proj proj = {}) {
  const auto kept = views::filter(in, detail::predicate_is<false>(detail::equals_sought<T>{value}, proj));
  return detail::write_range<Out>("remove_copy", policy, kept, out);
}

template <execution_policy Policy, iterator In, iterator Out, class T>
  requires detail::predicate_at<detail::equals_sought<T>, In>
WEFT_ANYWHERE auto remove_copy(const Policy& policy, In first, In last, Out out, const T& value) {
  const auto kept = views::filter(detail::view_between("remove_copy", first, last),
                                  detail::predicate_is<false>(detail::equals_sought<T>{value}));
  return detail::write_iterator("remove_copy", policy, kept, out);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
