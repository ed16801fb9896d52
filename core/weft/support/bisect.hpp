// Searches for the index at which a predicate changes. They end, and stay in range, whatever it returns.
#pragma once

#include <weft/support/meta.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The first position from `low` up to `high` of which `holds` is false, or `high`.
template <std::integral Size, class Holds>
WEFT_ANYWHERE Size bisect(Size low, std::type_identity_t<Size> high, const Holds& holds) {
  while (low < high) {
    const Size middle = low + (high - low) / 2;
    const bool passed = holds(middle);
    low = passed ? middle + 1 : low;
    high = passed ? high : middle;
  }
  return low;
}

/// The same from 0, in time that grows with the logarithm of the answer.
template <std::unsigned_integral Size, class Holds>
WEFT_ANYWHERE Size gallop(Size count, const Holds& holds) {
  Size low = 0;
  Size probe = 0;
  for (; probe < count && holds(probe); probe = 2 * probe + 1) low = probe + 1;
  return detail::bisect(low, min(probe, count), holds);
}

/// The first position from `i` up to `last` that passes the test, or `last`. Unrolled, since few pass.
template <class Test>
std::size_t first_passing(std::size_t i, std::size_t last, const Test& passes) {
  for (; i + 4 <= last; i += 4) {
    if (passes(i)) return i;
    if (passes(i + 1)) return i + 1;
    if (passes(i + 2)) return i + 2;
    if (passes(i + 3)) return i + 3;
  }
  while (i != last && !passes(i)) ++i;
  return i;
}

}  // namespace weft::inline WEFT_ABI::detail
