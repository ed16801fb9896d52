// Merge path and balanced path: where to cut two sorted runs so that the parts can be merged independently.
#pragma once

#include <weft/sorting/tuning.hpp>
#include <weft/support/bisect.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A point on the merge path: how many elements of each run come before it.
template <class Size>
struct merge_cut {
  Size a, b;
};

/// The cut after `count` elements of the stable merge. `b_first(i, j)` tells whether b[j] is less than a[i].
template <class Size, class BFirst>
WEFT_ANYWHERE merge_cut<Size> merge_path(merge_cut<Size> sizes, Size count, const BFirst& b_first) {
  Size low = count - min(count, sizes.b);
  Size high = min(count, sizes.a);
  const auto passed = [&](Size i) { return !b_first(i, count - 1 - i); };
  if constexpr (sizeof(Size) == 8) {
    // Runs of similar distribution are cut nearly in proportion to their sizes. A search with 64-bit sizes is
    // outside a tile, where probes are costly, so it first tries to bracket that point.
    if (high - low > tuning::merge_guess_least) {
      const auto guess = static_cast<Size>(
          static_cast<double>(count) / static_cast<double>(sizes.a + sizes.b) * static_cast<double>(sizes.a));
      const Size reach = Size{2} << highest_bit(high - low) / 2;
      for (const Size probe : {guess - reach, guess + reach}) {
        if (probe >= low && probe < high) passed(probe) ? low = probe + 1 : high = probe;
      }
    }
  }
  const Size a = detail::bisect(low, high, passed);
  return {a, count - a};
}

/// Whether a set operation keeps the unmatched elements of a, those of b, and one of each matched pair.
struct set_rule {
  bool only_a, only_b, pairs;
  bool matches = true;
};

/// A merge matches nothing, and keeps everything.
inline constexpr set_rule merge_rule{true, true, false, false};

/// The merge path's cut, or for a set operation the balanced path's. That matches the k-th of equal elements
/// in one run with the k-th in the other, and a cut that would split a pair comes one element later.
/// `a_first(i, j)` tells whether a[i] < b[j].
template <set_rule Rule, class Size, class AFirst, class BFirst>
WEFT_ANYWHERE merge_cut<Size> cut_for(merge_cut<Size> sizes, Size count, const AFirst& a_first,
                                      const BFirst& b_first) {
  const merge_cut<Size> cut = detail::merge_path(sizes, count, b_first);
  if (!Rule.matches || cut.a == 0 || cut.b == sizes.b || a_first(cut.a - 1, cut.b)) return cut;
  const Size equal_a = 1 + detail::gallop(cut.a - 1, [&](Size k) { return !a_first(cut.a - 2 - k, cut.b); });
  const Size equal_b = detail::gallop(cut.b, [&](Size k) { return !b_first(cut.a - 1, cut.b - 1 - k); });
  if (equal_b >= equal_a) return cut;
  const Size wanted = (equal_a - equal_b + 1) / 2;
  const Size more = 1 + detail::gallop(min(wanted, sizes.b - cut.b) - 1,
                                       [&](Size k) { return !a_first(cut.a - 1, cut.b + 1 + k); });
  return {cut.a - (more == wanted ? (equal_a - equal_b) / 2 : more), cut.b + more};
}

}  // namespace weft::inline WEFT_ABI::detail
