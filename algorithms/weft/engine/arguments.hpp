// Helpers for an algorithm's arguments: they zip two inputs into one view, or turn an iterator into an index.
#pragma once

#include <weft/pipeline/callables.hpp>
#include <weft/views/transform.hpp>
#include <weft/views/zip.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Proj, class R>
using projected_t = result_t<Proj, reference_t<R>>;

/// The pairs of the keys from `first` to `last` and as many values.
template <class Keys, class Values>
WEFT_ANYWHERE auto pairs_between(const char* call, Keys first, Keys last, Values values) {
  const auto keys = detail::view_between(call, first, last);
  return views::zip(keys, detail::view_at(values, keys.extent()));
}

/// The keys with their values, of which there must be as many.
template <class Keys, class Values>
WEFT_ANYWHERE auto keyed_by(const char* call, Keys& keys, Values& values) {
  if constexpr (view_t<Keys>::traits.dense && view_t<Values>::traits.dense) {
    if (views::all(values).extent() < views::all(keys).extent())
      refuse_argument(call, "there are fewer values than keys; the values", views::all(values).extent());
  }
  return views::zip(keys, values);
}

/// `f(a, b)` for each pair.
template <class A, class B, class F>
WEFT_ANYWHERE auto combined(const A& a, const B& b, F f) {
  return views::transform(views::zip(a, b), detail::spread(std::move(f)));
}

template <class It1, class It2, class F>
WEFT_ANYWHERE auto combined(const char* call, It1 first1, It1 last1, It2 first2, F f) {
  const auto a = detail::view_between(call, first1, last1);
  return detail::combined(a, detail::view_at(first2, a.extent()), std::move(f));
}

/// How far `it` is from `first`, the start of the view.
template <class It, class View>
WEFT_ANYWHERE std::size_t position_within(const char* call, const It& first, const It& it, const View& view) {
  const std::ptrdiff_t position = detail::distance_between(first, it);
  if (static_cast<std::size_t>(position) > view.extent())
    refuse_argument(call, "the iterator is outside the range; its position", position);
  return static_cast<std::size_t>(position);
}

}  // namespace weft::inline WEFT_ABI::detail
