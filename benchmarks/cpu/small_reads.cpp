// The small rows of the reductions and the searches.
#include "small.hpp"

void bench::small_reads() {
  ROW(random, reduce, o.x, o.x_end);
  compare("fold", shape::random, unspecified::nothing, SMALL_CALL(weft::fold(weft::par, o.x, o.x_end, 0U)),
          SMALL_CALL(std::accumulate(o.x, o.x_end, 0U)));
  ROW(random, transform_reduce, o.x, o.x_end, o.y, 0U);
  ROW(few_values, count, o.x, o.x_end, *o.y);
  ROW(random, count_if, o.x, o.x_end, half);
  ROW(random, min_element, o.x, o.x_end);
  ROW(random, max_element, o.x, o.x_end);
  ROW(random, minmax_element, o.x, o.x_end);

  ROW(random, find, o.x, o.x_end, o.absent);
  ROW(random, find_if, o.x, o.x_end, [v = o.absent](u32 x) { return x == v; });
  ROW(random, find_if_not, o.x, o.x_end, [v = o.absent](u32 x) { return x != v; });
  ROW(random, all_of, o.x, o.x_end, [v = o.absent](u32 x) { return x != v; });
  ROW(random, any_of, o.x, o.x_end, [v = o.absent](u32 x) { return x == v; });
  ROW(random, none_of, o.x, o.x_end, [v = o.absent](u32 x) { return x == v; });
  ROW(random, adjacent_find, o.x, o.x_end);
  ROW(sorted, is_sorted, o.x, o.x_end);
  ROW(sorted, is_sorted_until, o.x, o.x_end);
  ROW(heap, is_heap, o.x, o.x_end);
  ROW(heap, is_heap_until, o.x, o.x_end);
  ROW(partitioned, is_partitioned, o.x, o.x_end, half);
  ROW(partitioned, partition_point, o.x, o.x_end, half);
  ROW(random, search, o.x, o.x_end, o.y, o.few);
  ROW(random, find_end, o.x, o.x_end, o.y, o.few);
  ROW(random, find_first_of, o.x, o.x_end, o.y, o.few);
  ROW(random, search_n, o.x, o.x_end, o.few - o.y, o.absent);
  ROW(equal, mismatch, o.x, o.x_end, o.y);
  ROW(equal, equal, o.x, o.x_end, o.y);
  ROW(equal, lexicographical_compare, o.x, o.x_end, o.y, o.y_end);
}
