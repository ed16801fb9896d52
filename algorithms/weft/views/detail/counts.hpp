// Checks that counts and positions fit the type of the output that they are written to.
#pragma once

#include <limits>

#include <weft/views/detail/lookup.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The largest count that a T can hold. A float has no limit, since it only rounds; a half would overflow.
template <class T>
constexpr std::size_t max_count() {
  if constexpr (integer<T> && sizeof(T) < sizeof(std::size_t)) {
    return std::numeric_limits<T>::max();
  } else {
    return infinity_bits<T> == infinity_bits<::__half> ? 65504 : unknown_extent;
  }
}

/// Whether an output of T may be too narrow for a count.
template <class T>
inline constexpr bool is_narrow = detail::max_count<T>() < unknown_extent;

/// Passes on a count that fits a T, and reports any other.
template <class T>
struct fitting_count : checks_input {
  static constexpr std::size_t most = detail::max_count<T>();

  template <class Check>
  WEFT_ANYWHERE T operator()(Check check, std::size_t count) const {
    if (count > most) check.report(fault::count_too_large, most);
    return detail::convert<T>(min(count, most));
  }

  template <class Check, class Key>
  WEFT_ANYWHERE tuple<Key, T> operator()(Check check, const tuple<Key, std::size_t>& counted) const {
    return {weft::get<0>(counted), (*this)(check, weft::get<1>(counted))};
  }
};

/// Returns a view of counts, or of (key, count), that reports any count too large for a T.
template <class T, class V>
WEFT_ANYWHERE auto fitted(const V& counts) {
  if constexpr (is_narrow<T>) {
    return detail::look_up(counts, fitting_count<T>{});
  } else {
    return counts;
  }
}

/// Returns `write(counts)`, where no count exceeds `bound`. Checking each count slows a search by several
/// percent, so they are checked only if `bound` does not fit a T.
template <class T, class V, class Write>
WEFT_ANYWHERE auto write_fitted(const V& counts, std::size_t bound, const Write& write) {
  return bound <= max_count<T>() ? write(counts) : write(detail::fitted<T>(counts));
}

}  // namespace weft::inline WEFT_ABI::detail
