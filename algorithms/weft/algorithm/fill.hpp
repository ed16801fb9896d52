// fill and fill_n.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/engine/write.hpp>
#include <weft/views/iota.hpp>

namespace weft::inline WEFT_ABI {

/// Assigns `value` to every element of `out`, and returns them.
template <execution_policy Policy, class T, output_of<std::decay_t<const T>> Out>
WEFT_ANYWHERE auto fill(const Policy& policy, Out&& out, const T& value) {
  return detail::write_range<Out>("fill", policy, views::repeat(value, views::all(out).extent()), out);
}

template <execution_policy Policy, iterator It, class T>
WEFT_ANYWHERE auto fill(const Policy& policy, It first, It last, const T& value) {
  return detail::only_if_deferred<Policy>(
      weft::fill(policy, detail::range_between("fill", first, last), value));
}

template <execution_policy Policy, iterator It, std::integral N, class T>
WEFT_ANYWHERE auto fill_n(const Policy& policy, It first, N n, const T& value) {
  return detail::write_iterator("fill_n", policy, views::repeat(value, detail::count_or_none(n)), first);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
