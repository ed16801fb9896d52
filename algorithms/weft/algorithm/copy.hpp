// copy, copy_n and copy_if. Each is one pass, and its output may start where its input does.
// A range form returns the part of `out` written, and throws capacity_error if `out` is too small.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/engine/write.hpp>
#include <weft/pipeline/callables.hpp>
#include <weft/views/filter.hpp>
#include <weft/views/take.hpp>

namespace weft::inline WEFT_ABI {

template <execution_policy Policy, source In, output_for<In> Out>
WEFT_ANYWHERE auto copy(const Policy& policy, In&& in, Out&& out) {
  return detail::write_range<Out>("copy", policy, views::all(in), out);
}

template <execution_policy Policy, iterator In, iterator Out>
WEFT_ANYWHERE auto copy(const Policy& policy, In first, In last, Out out) {
  return detail::write_iterator("copy", policy, detail::view_between("copy", first, last), out);
}

/// Copies the first `n` elements, or all if there are fewer.
template <execution_policy Policy, source In, std::integral N, output_for<In> Out>
  requires(!std::is_array_v<std::remove_reference_t<In>> || !std::is_array_v<std::remove_reference_t<Out>>)
WEFT_ANYWHERE auto copy_n(const Policy& policy, In&& in, N n, Out&& out) {
  return detail::write_range<Out>("copy_n", policy, views::take(in, detail::count_or_none(n)), out);
}

template <execution_policy Policy, iterator In, std::integral N, iterator Out>
WEFT_ANYWHERE auto copy_n(const Policy& policy, In first, N n, Out out) {
  return detail::write_iterator("copy_n", policy, detail::view_at(first, detail::count_or_none(n)), out);
}

/// Copies the elements that satisfy `pred`, in order. `pred` and `proj` run once on each element.
template <execution_policy Policy, source In, output_for<In> Out, class Pred,
          callable<detail::reference_t<In>&> Proj = std::identity>
  requires predicate<Pred, detail::result_t<Proj, detail::reference_t<In>&>>
WEFT_ANYWHERE auto copy_if(const Policy& policy, In&& in, Out&& out, Pred pred, Proj proj = {}) {
  return detail::write_range<Out>("copy_if", policy, views::filter(in, detail::projected(pred, proj)), out);
}

template <execution_policy Policy, iterator In, iterator Out,
          predicate<detail::iterator_reference_t<In>&> Pred>
WEFT_ANYWHERE auto copy_if(const Policy& policy, In first, In last, Out out, Pred pred) {
  return detail::write_iterator("copy_if", policy,
                                views::filter(detail::view_between("copy_if", first, last), pred), out);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
