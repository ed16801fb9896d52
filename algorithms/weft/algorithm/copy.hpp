// copy, copy_n and copy_if. Each is one pass, and its output may start where its input does.
// A range form returns the part of `out` written, and throws capacity_error if `out` is too small.
#pragma once

#include <weft/algorithm/callables.hpp>
#include <weft/engine/run.hpp>
#include <weft/views/enumerate.hpp>
#include <weft/views/filter.hpp>
#include <weft/views/transform.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

struct numbered_below {
  std::ptrdiff_t end;
  template <class Numbered>
  WEFT_ANYWHERE bool operator()(const Numbered& x) const {
    return weft::get<0>(x) < end;
  }
};

struct without_number {
  template <class T>
  WEFT_ANYWHERE owned_t<T> operator()(const tuple<std::ptrdiff_t, T>& x) const {
    return weft::get<1>(x);
  }
};

template <class V>
WEFT_ANYWHERE auto first_n(const V& view, std::size_t n) {
  if constexpr (V::traits.indexable) {
    return view.slice(0, lesser(n, view.extent()));
  } else {
    return view | views::enumerate | views::filter(numbered_below{static_cast<std::ptrdiff_t>(n)}) |
           views::transform(without_number{});
  }
}

}  // namespace detail

template <execution_policy Policy, source In, output_for<In> Out>
WEFT_ANYWHERE auto copy(const Policy& policy, In&& in, Out&& out) {
  return detail::write_range("copy", policy, views::all(in), out);
}

template <execution_policy Policy, iterator In, iterator Out>
WEFT_ANYWHERE Out copy(const Policy& policy, In first, In last, Out out) {
  return detail::write_iterator("copy", policy, detail::view_between("copy", first, last), out);
}

/// Copies the first `n` elements, or all if there are fewer.
template <execution_policy Policy, source In, std::integral N, output_for<In> Out>
  requires(!std::is_array_v<std::remove_reference_t<In>> || !std::is_array_v<std::remove_reference_t<Out>>)
WEFT_ANYWHERE auto copy_n(const Policy& policy, In&& in, N n, Out&& out) {
  return detail::write_range("copy_n", policy, detail::first_n(views::all(in), detail::count_or_none(n)),
                             out);
}

template <execution_policy Policy, iterator In, std::integral N, iterator Out>
WEFT_ANYWHERE Out copy_n(const Policy& policy, In first, N n, Out out) {
  return detail::write_iterator("copy_n", policy, detail::view_at(first, detail::count_or_none(n)), out);
}

/// Copies the elements that satisfy `pred`, in order. `pred` and `proj` run once on each element.
template <execution_policy Policy, source In, output_for<In> Out, class Pred,
          callable<detail::reference_t<In>&> Proj = std::identity>
  requires predicate<Pred, detail::result_t<Proj, detail::reference_t<In>&>>
WEFT_ANYWHERE auto copy_if(const Policy& policy, In&& in, Out&& out, Pred pred, Proj proj = {}) {
  return detail::write_range("copy_if", policy, views::filter(in, detail::projected(pred, proj)), out);
}

template <execution_policy Policy, iterator In, iterator Out,
          predicate<detail::iterator_reference_t<In>&> Pred>
WEFT_ANYWHERE Out copy_if(const Policy& policy, In first, In last, Out out, Pred pred) {
  return detail::write_iterator("copy_if", policy,
                                views::filter(detail::view_between("copy_if", first, last), pred), out);
}

}  // namespace weft::inline WEFT_ABI
