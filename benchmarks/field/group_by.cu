// A total of 24 bytes for each group: by index, beside sorting the rows and reducing their runs.
#include <limits>

#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {
namespace {

struct statistics {
  i64 sum, count;
  i32 least, greatest;
};

struct merge_statistics {
  WEFT_FN statistics operator()(const statistics& a, const statistics& b) const {
    return {a.sum + b.sum, a.count + b.count, a.least < b.least ? a.least : b.least,
            a.greatest < b.greatest ? b.greatest : a.greatest};
  }
};

struct statistics_of_row {
  WEFT_FN weft::tuple<u32, statistics> operator()(u32 group, i32 value) const {
    return {group, statistics{value, 1, value, value}};
  }
};

void group_by() {
  namespace views = weft::views;
  constexpr statistics of_none{0, 0, std::numeric_limits<i32>::max(), std::numeric_limits<i32>::min()};
  // A group has hundreds of rows, so none is empty, and the totals of the runs are those of the bins.
  const int n = drawn_size(100'000'000);
  const int bins = drawn_near(10'000);
  const random_stream random = stream("groups");
  const auto groups =
      generated<u32>(n, [=] __device__(std::size_t i) { return static_cast<u32>(random(i) % bins); });
  const auto values = random_keys<i32>(n);
  const array<u32> sorted_groups(n);
  const array<i32> sorted_values(n);
  const array<statistics> totals(bins);

  const auto rows = views::zip(groups, values) | views::transform(statistics_of_row{});
  const auto totals_of_runs = views::zip(sorted_groups, sorted_values) |
                              views::transform(statistics_of_row{}) |
                              views::reduce_by_key(merge_statistics{}) | views::values;
  run({.job = "reduce_by_index, 24-byte struct, " + std::to_string(bins) + " bins",
       .elements = n,
       .outputs = {totals},
       .weft =
           [&] {
             return weft::reduce_by_index(weft::gpu, rows, totals, of_none,
                                          weft::commutative(merge_statistics{}))
                 .size();
           },
       .peer =
           [&] {
             copy_bytes(groups, sorted_groups);
             copy_bytes(values, sorted_values);
             weft::sort_by_key(weft::gpu, sorted_groups, sorted_values);
             return weft::copy(weft::gpu, totals_of_runs, totals).size();
           },
       .peer_name = "sort_by_key, reduce_by_key"});
}

const suite added(family::cliffs, group_by);

}  // namespace
}  // namespace bench::field
