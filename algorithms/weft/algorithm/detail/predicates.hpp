// The callables that searches and selections make of the user's predicates and comparisons.
#pragma once

#include <weft/algorithm/transform.hpp>
#include <weft/views/filter.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Tests whether the predicate returns Wanted, so with false it is the predicate's negation.
template <class Wanted, class Pred>
struct predicate_test : composite {
  Pred pred;

  template <class Site, class... X>
  WEFT_ANYWHERE bool operator()(Site site, X&&... x) {
    return detail::invoke_r<bool>(site, pred, std::forward<X>(x)...) == Wanted::value;
  }
};

template <bool Wanted, class Pred, class Proj = std::identity>
WEFT_ANYWHERE auto predicate_is(Pred pred, Proj proj = {}) {
  return detail::projected(
      predicate_test<std::bool_constant<Wanted>, function_object_t<Pred>>{
          {}, detail::as_function_object(std::move(pred))},
      std::move(proj));
}

/// An algorithm holds the value that it looks for by copy, or by reference if it cannot be copied.
template <class T>
using sought_t =
    std::conditional_t<std::is_copy_constructible_v<std::decay_t<const T>>, std::decay_t<const T>, const T&>;

template <class T>
using equals_sought = equals<sought_t<T>>;

/// The projected element of a range, as a predicate or a comparison gets it.
template <class Proj, class R>
using projected_lvalue_t = std::remove_reference_t<projected_t<Proj, R>>&;

template <class Pred, class R, class Proj>
concept predicate_of = callable<Proj, reference_t<R>> && predicate<Pred, projected_lvalue_t<Proj, R>>;

template <class Pred, class R1, class Proj1, class R2 = R1, class Proj2 = Proj1>
concept relates = callable<Proj1, reference_t<R1>> && callable<Proj2, reference_t<R2>> &&
                  predicate<Pred, projected_lvalue_t<Proj1, R1>, projected_lvalue_t<Proj2, R2>>;

/// The same two constraints for the iterator forms, which have no projection.
template <class Pred, class It>
concept predicate_at = predicate<Pred, iterator_reference_t<It>&>;

template <class Pred, class It1, class It2 = It1>
concept relates_at = predicate<Pred, iterator_reference_t<It1>&, iterator_reference_t<It2>&>;

}  // namespace weft::inline WEFT_ABI::detail
