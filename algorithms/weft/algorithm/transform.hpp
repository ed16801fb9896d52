// transform. The function runs once on each element, and the output may start where an input does.
// A range form returns the part of `out` written, and throws capacity_error if `out` is too small.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/engine/arguments.hpp>
#include <weft/engine/write.hpp>

namespace weft::inline WEFT_ABI {

template <execution_policy Policy, source In, source Out, class F,
          callable<detail::reference_t<In>> Proj = std::identity>
  requires output_of<Out, detail::owned_t<detail::result_t<F, detail::projected_t<Proj, In>>>>
WEFT_ANYWHERE auto transform(const Policy& policy, In&& in, Out&& out, F f, Proj proj = {}) {
  return detail::write_range<Out>("transform", policy, views::transform(views::transform(in, proj), f), out);
}

/// `f(a, b)` for the pairs of `in1` and `in2`, as many as the shorter has.
template <execution_policy Policy, source In1, source In2, source Out, class F,
          callable<detail::reference_t<In1>> Proj1 = std::identity,
          callable<detail::reference_t<In2>> Proj2 = std::identity>
  requires output_of<
      Out,
      detail::owned_t<detail::result_t<F, detail::projected_t<Proj1, In1>, detail::projected_t<Proj2, In2>>>>
WEFT_ANYWHERE auto transform(const Policy& policy, In1&& in1, In2&& in2, Out&& out, F f, Proj1 proj1 = {},
                             Proj2 proj2 = {}) {
  return detail::write_range<Out>(
      "transform", policy, detail::combined(views::transform(in1, proj1), views::transform(in2, proj2), f),
      out);
}

template <execution_policy Policy, iterator In, iterator Out, callable<detail::iterator_reference_t<In>> F>
WEFT_ANYWHERE auto transform(const Policy& policy, In first, In last, Out out, F f) {
  return detail::write_iterator("transform", policy,
                                views::transform(detail::view_between("transform", first, last), f), out);
}

template <execution_policy Policy, iterator In1, iterator In2, iterator Out,
          callable<detail::iterator_reference_t<In1>, detail::iterator_reference_t<In2>> F>
WEFT_ANYWHERE auto transform(const Policy& policy, In1 first1, In1 last1, In2 first2, Out out, F f) {
  return detail::write_iterator("transform", policy, detail::combined("transform", first1, last1, first2, f),
                                out);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
