// Calls that must not compile. The comment on each line has the words that the compiler must say of it.
#include <list>
#include <string>
#include <vector>

#include <weft/weft.hpp>

namespace views = weft::views;

struct stats {
  long n, total;
};

struct add {
  stats operator()(stats a, stats b) const;
  stats operator()(stats a, int b) const;
  stats operator()(int a, stats b) const;
  stats operator()(int a, int b) const;
};

void wrong(std::vector<int>& x, std::vector<stats>& records, const std::vector<int>& fixed,
           std::list<int>& list) {
  const auto p = weft::par;
  const auto one = [](int a) { return a; };
  const auto two = [](int a, int b) { return a + b; };
  // clang-format off
  (void)weft::reduce(p, x, stats{}, add{});            // does not convert implicitly to the type of the total
  weft::copy(p, x, records);                           // copy cannot write its output
  weft::run(p, x, views::scan() | views::reverse | weft::sinks::count());  // only steps that are one pass may stand before a sink
  weft::fill(p, fixed, 1);                             // fill cannot write its output
  weft::transform(p, x, records, one);                 // transform cannot write its output
  weft::merge(p, x, x, records);                       // merge cannot write its output
  weft::histogram(p, x, records, 0, 9);                // histogram cannot write its output
  weft::scan(p, x, records);                           // cannot be assigned to those of its output
  weft::sort(p, list);                                 // sort needs ranges that are writable and have random access
  weft::transform(p, x, x, two);                       // given to transform does not fit its elements
  weft::copy_if(p, x, x, two);                         // given to copy_if does not fit its elements
  weft::stable_sort(p, x, {}, two);                    // given to stable_sort does not fit its elements
  weft::nth_element(p, x, x.begin(), one);             // given to nth_element does not fit its elements
  weft::for_each(p, x.begin(), x.end(), two);          // given to for_each does not fit its elements
  (void)weft::fold(p, x, 0, one);                      // given to fold does not fit its elements
  weft::exclusive_scan(p, x, x, 0, one);               // given to exclusive_scan does not fit its elements
  weft::inclusive_scan(p, x.begin(), x.end(), x.begin(), one);  // must take two totals, and give a total
  x | views::filter(two);                              // views::filter must take one element
  x | views::transform(two);                           // the function of a transform must take one element
  x | views::scan(one);                                // views::scan must take two totals or elements
  const auto rows = x | views::chunk(4);
  rows | views::each(views::scan() | views::reverse);  // views::each cannot take views::reverse
  rows | views::each(views::gather(x));                // views::each cannot take views::gather
  rows | views::each(views::expand(one));              // views::each cannot take views::expand
  rows | views::each(views::chunk(2));                 // views::each cannot take a grouping view
  rows | views::each(views::take(x.data()));           // views::each cannot take views::take of a pointer
  rows | views::each(views::reduce_each(0));           // Write it after the each
  rows | views::each(views::enumerate | views::reduce_by_key());  // views::each cannot take views::reduce_by_key
  rows | views::each(views::distinct);                 // views::each cannot take views::aggregate or distinct
  const weft::hash_index index(p, x);
  rows | views::each(views::semi_join(index));         // views::each cannot take inner_join
  rows | views::each(one);                             // views::each takes steps that have no source
  rows | views::each(views::filter(one)) | views::reduce_each;  // as may one whose steps drop elements
  x | views::adjacent<1000>;                           // use views::slide(n)
  // clang-format on
}
