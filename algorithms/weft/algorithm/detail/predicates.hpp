// The callables that searches and selections make of the user's predicates and comparisons.
#pragma once

#include <weft/algorithm/transform.hpp>
#include <weft/views/filter.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Whether the predicate's answer is Wanted.
template <class Wanted, class Pred>
struct answer_is : composite {
  Pred pred;

  template <class Site, class... X>
  WEFT_ANYWHERE bool operator()(Site site, X&&... x) {
    return detail::invoke_r<bool>(site, pred, std::forward<X>(x)...) == Wanted::value;
  }
};

template <bool Wanted, class Pred, class Proj = std::identity>
WEFT_ANYWHERE auto answering(Pred pred, Proj proj = {}) {
  return detail::projected(
      answer_is<std::bool_constant<Wanted>, function_object_t<Pred>>{
          {}, detail::as_function_object(std::move(pred))},
      std::move(proj));
}

/// How an algorithm keeps the value that it looks for: as a copy, unless there can be none.
template <class T>
using sought_t =
    std::conditional_t<std::is_copy_constructible_v<std::decay_t<const T>>, std::decay_t<const T>, const T&>;

template <class T>
using equals_sought = equals<sought_t<T>>;

/// The projected element of a range, as a predicate or a comparison gets it.
template <class Proj, class R>
using asked_t = std::remove_reference_t<projected_t<Proj, R>>&;

template <class Pred, class R, class Proj>
concept asks_of = callable<Proj, reference_t<R>> && predicate<Pred, asked_t<Proj, R>>;

template <class Pred, class R1, class Proj1, class R2 = R1, class Proj2 = Proj1>
concept relates = callable<Proj1, reference_t<R1>> && callable<Proj2, reference_t<R2>> &&
                  predicate<Pred, asked_t<Proj1, R1>, asked_t<Proj2, R2>>;

/// The same two for the iterator forms.
template <class Pred, class It>
concept asks_at = predicate<Pred, iterator_reference_t<It>&>;

template <class Pred, class It1, class It2 = It1>
concept relates_at = predicate<Pred, iterator_reference_t<It1>&, iterator_reference_t<It2>&>;

}  // namespace weft::inline WEFT_ABI::detail
