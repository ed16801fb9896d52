// count and count_if: one pass, in which the predicate and the projection run once on each element.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/detail/predicates.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class Policy, class View, class Pred>
WEFT_ANYWHERE auto count_where(const char* call, const Policy& policy, const View& view, Pred pred) {
  return run_fold<std::ptrdiff_t>(
      call, policy,
      views::transform(view,
                       indicator<function_object_t<Pred>>{{}, detail::as_function_object(std::move(pred))}),
      0, std::plus<>{});
}

}  // namespace detail

template <execution_policy Policy, source In, class Pred,
          callable<detail::reference_t<In>> Proj = std::identity>
  requires predicate<Pred, detail::projected_t<Proj, In>>
[[nodiscard]] WEFT_ANYWHERE auto count_if(const Policy& policy, In&& in, Pred pred, Proj proj = {}) {
  return detail::count_where("count_if", policy, views::transform(in, proj), pred);
}

template <execution_policy Policy, iterator It, predicate<detail::iterator_reference_t<It>> Pred>
[[nodiscard]] WEFT_ANYWHERE auto count_if(const Policy& policy, It first, It last, Pred pred) {
  return detail::count_where("count_if", policy, detail::view_between("count_if", first, last), pred);
}

template <execution_policy Policy, source In, class T, callable<detail::reference_t<In>> Proj = std::identity>
  requires predicate<detail::equals_sought<T>, detail::projected_t<Proj, In>>
[[nodiscard]] WEFT_ANYWHERE auto count(const Policy& policy, In&& in, const T& value, Proj proj = {}) {
  return detail::count_where("count", policy, views::transform(in, proj), detail::equals_sought<T>{value});
}

template <execution_policy Policy, iterator It, class T>
  requires predicate<detail::equals_sought<T>, detail::iterator_reference_t<It>>
[[nodiscard]] WEFT_ANYWHERE auto count(const Policy& policy, It first, It last, const T& value) {
  return detail::count_where("count", policy, detail::view_between("count", first, last),
                             detail::equals_sought<T>{value});
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
