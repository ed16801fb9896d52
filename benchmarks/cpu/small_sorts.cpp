// The small rows of the sorts, and of the algorithms on sorted ranges.
#include "small.hpp"

namespace bench {
namespace {

/// What std has for many needles: `search(needle)` on each.
template <class Search>
u32* search_each(const operands& o, const Search& search) {
  return std::transform(o.y, o.y_end, o.out, [&](u32 needle) { return static_cast<u32>(search(needle)); });
}

}  // namespace

void small_sorts() {
  ROW(random, sort, o.x, o.x_end);
  ROW(random, stable_sort, o.x, o.x_end);
  ROW_LEAVING(order_of_halves, random, nth_element, o.x, o.middle, o.x_end);
  ROW_LEAVING(order_past_tenth, random, partial_sort, o.x, o.x + o.n / 10, o.x_end);
  ROW(random, partial_sort_copy, o.x, o.x_end, o.out, o.out + o.n / 10);
  ROW(sorted_halves, inplace_merge, o.x, o.middle, o.x_end);

  ROW(sorted, merge, o.x, o.x_end, o.y, o.y_end, o.out);
  ROW(sorted, set_union, o.x, o.x_end, o.y, o.y_end, o.out);
  ROW(sorted, set_intersection, o.x, o.x_end, o.y, o.y_end, o.out);
  ROW(sorted, set_difference, o.x, o.x_end, o.y, o.y_end, o.out);
  ROW(sorted, set_symmetric_difference, o.x, o.x_end, o.y, o.y_end, o.out);
  ROW(subset, includes, o.x, o.x_end, o.y, o.y + o.n / 2);

  compare("lower_bounds", shape::haystack, unspecified::nothing,
          SMALL_CALL(weft::lower_bounds(weft::par, o.x, o.x_end, o.y, o.y_end, o.out)),
          SMALL_CALL(search_each(o, [&](u32 v) { return std::lower_bound(o.x, o.x_end, v) - o.x; })));
  compare("upper_bounds", shape::haystack, unspecified::nothing,
          SMALL_CALL(weft::upper_bounds(weft::par, o.x, o.x_end, o.y, o.y_end, o.out)),
          SMALL_CALL(search_each(o, [&](u32 v) { return std::upper_bound(o.x, o.x_end, v) - o.x; })));
  compare("binary_searches", shape::haystack, unspecified::nothing,
          SMALL_CALL(weft::binary_searches(weft::par, o.x, o.x_end, o.y, o.y_end, o.out)),
          SMALL_CALL(search_each(o, [&](u32 v) { return std::binary_search(o.x, o.x_end, v); })));
}

}  // namespace bench
