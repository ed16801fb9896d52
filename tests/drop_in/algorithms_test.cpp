// The drop-in's algorithms against std's, and the meanings that Thrust gives them where std's differ.
#include <list>
#include <sstream>

#include <thrust/sort.h>

#include "support.hpp"

namespace test {
namespace {

using thrust::placeholders::_1;
using thrust::placeholders::_2;

TEST(DropIn, Elementwise) {
  for (const std::size_t n : sizes) {
    const ints a = random_ints(n);
    const ints b = random_ints(n, 100, 1);
    const on_device x = a;
    const on_device y = b;
    on_device out(n);
    ints expected(n);

    EXPECT_EQ(thrust::transform(x.begin(), x.end(), y.begin(), out.begin(), 2 * _1 + _2), out.end());
    std::transform(a.begin(), a.end(), b.begin(), expected.begin(), [](int p, int q) { return 2 * p + q; });
    EXPECT_EQ(fetched(out), expected);

    thrust::transform_if(x.begin(), x.end(), y.begin(), out.begin(), thrust::negate<>(), is_odd());
    for (std::size_t i = 0; i < n; ++i) expected[i] = b[i] % 2 != 0 ? -a[i] : expected[i];
    thrust::replace_if(out.begin(), out.end(), _1 > 200, 7);
    std::replace_if(expected.begin(), expected.end(), [](int v) { return v > 200; }, 7);
    thrust::reverse(out.begin(), out.end());
    std::reverse(expected.begin(), expected.end());
    EXPECT_EQ(fetched(out), expected);

    on_device backwards(n);
    thrust::sequence(backwards.begin(), backwards.end(), static_cast<int>(n) - 1, -1);
    thrust::gather(backwards.begin(), backwards.end(), x.begin(), out.begin());
    EXPECT_EQ(fetched(out), ints(a.rbegin(), a.rend()));
    thrust::scatter(y.begin(), y.end(), backwards.begin(), out.begin());
    EXPECT_EQ(fetched(out), ints(b.rbegin(), b.rend()));
  }
}

TEST(DropIn, CallsThatSeekAValue) {
  for (const std::size_t n : sizes) {
    ints a = random_ints(n, 5);
    on_device x = a;
    EXPECT_EQ(thrust::count(x.begin(), x.end(), 2), std::count(a.begin(), a.end(), 2));
    thrust::replace(x.begin(), x.end(), 2, 3);
    std::replace(a.begin(), a.end(), 2, 3);
    EXPECT_EQ(fetched(x), a);

    on_device out(n);
    out.erase(thrust::remove_copy(x.begin(), x.end(), out.begin(), 3), out.end());
    x.erase(thrust::remove(x.begin(), x.end(), 3), x.end());
    std::erase(a, 3);
    EXPECT_EQ(fetched(out), a);
    EXPECT_EQ(fetched(x), a);
  }
}

TEST(DropIn, ReductionsAndScans) {
  for (const std::size_t n : sizes) {
    const ints a = random_ints(n);
    on_device x = a;
    EXPECT_EQ(thrust::reduce(x.begin(), x.end()), std::accumulate(a.begin(), a.end(), 0));
    EXPECT_EQ(thrust::inner_product(x.begin(), x.end(), x.begin(), 5),
              std::inner_product(a.begin(), a.end(), a.begin(), 5));
    EXPECT_EQ(thrust::count_if(x.begin(), x.end(), is_odd()), std::count_if(a.begin(), a.end(), is_odd()));

    ints expected(n);
    thrust::inclusive_scan(x.begin(), x.end(), x.begin());
    std::inclusive_scan(a.begin(), a.end(), expected.begin());
    EXPECT_EQ(fetched(x), expected);
    thrust::adjacent_difference(x.begin(), x.end(), x.begin());
    EXPECT_EQ(fetched(x), a);
  }
}

TEST(DropIn, RunsOfKeys) {
  for (const std::size_t n : sizes) {
    const ints keys = random_ints(n, 2);
    const ints values = random_ints(n, 100, 1);
    ints heads;
    ints totals;
    ints before;
    for (std::size_t i = 0; i < n; ++i) {
      if (i == 0 || keys[i] != keys[i - 1]) heads.push_back(keys[i]), totals.push_back(0);
      before.push_back(10 + std::exchange(totals.back(), totals.back() + values[i]));
    }
    on_device k = keys;
    const on_device v = values;
    on_device out(n);
    const auto ends =
        thrust::reduce_by_key(k.begin(), k.end(), v.begin(), thrust::make_discard_iterator(), out.begin());
    EXPECT_EQ(fetched(out.begin(), ends.second), totals);
    thrust::exclusive_scan_by_key(k.begin(), k.end(), v.begin(), out.begin(), 10);
    EXPECT_EQ(fetched(out), before);
    EXPECT_EQ(thrust::unique_count(k.begin(), k.end()), std::ssize(heads));
    EXPECT_EQ(fetched(k.begin(), thrust::unique(k.begin(), k.end())), heads);
  }
}

TEST(DropIn, Selections) {
  for (const std::size_t n : sizes) {
    ints a = random_ints(n);
    const ints stencil = random_ints(n, 100, 1);
    on_device x = a;
    const on_device s = stencil;
    on_device out(n);
    ints expected;
    for (std::size_t i = 0; i < n; ++i) {
      if (stencil[i] % 2 != 0) expected.push_back(a[i]);
    }
    EXPECT_EQ(fetched(out.begin(), thrust::copy_if(x.begin(), x.end(), s.begin(), out.begin(), is_odd())),
              expected);

    const auto odd = std::stable_partition(a.begin(), a.end(), is_odd()) - a.begin();
    out = x;
    EXPECT_EQ(thrust::stable_partition(out.begin(), out.end(), out.begin(), is_odd()) - out.begin(), odd);
    EXPECT_EQ(fetched(out), a);
    EXPECT_EQ(thrust::partition(x.begin(), x.end(), is_odd()) - x.begin(), odd);
    EXPECT_EQ(fetched(x), a);
  }
}

TEST(DropIn, PinnedMemoryIsWrittenWhereItLies) {
  const on_device x{1, 2, 3};
  thrust::universal_host_pinned_vector<int> odd(2);
  thrust::universal_host_pinned_vector<int> even(1);
  thrust::partition_copy(x.begin(), x.end(), odd.begin(), even.begin(), is_odd());
  EXPECT_EQ(fetched(odd), (ints{1, 3}));
  EXPECT_EQ(fetched(even), ints{2});
}

TEST(DropIn, Searches) {
  for (const std::size_t n : sizes) {
    const ints a = sorted_ints(n);
    const ints needles =
        random_ints(n == 4096 ? weft::detail::tuning::search_tiled_least : 50, static_cast<unsigned>(n + 1));
    const on_device x = a;
    const on_device sought = needles;
    on_device found(needles.size());
    thrust::upper_bound(x.begin(), x.end(), sought.begin(), sought.end(), found.begin());
    ints expected;
    for (const int v : needles)
      expected.push_back(static_cast<int>(std::upper_bound(a.begin(), a.end(), v) - a.begin()));
    EXPECT_EQ(fetched(found), expected);

    const int v = n == 0 ? 0 : a[n / 2];
    EXPECT_EQ(thrust::lower_bound(x.begin(), x.end(), v) - x.begin(),
              std::lower_bound(a.begin(), a.end(), v) - a.begin());
    EXPECT_EQ(thrust::find(x.begin(), x.end(), v) - x.begin(), std::find(a.begin(), a.end(), v) - a.begin());
    EXPECT_TRUE(thrust::is_sorted(x.begin(), x.end()));
  }
}

TEST(DropIn, MergeAndDifference) {
  for (const std::size_t n : sizes) {
    const ints a = sorted_ints(n);
    const ints b = sorted_ints(n / 2 + 3, 1);
    const on_device x = a;
    const on_device y = b;
    on_device out(a.size() + b.size());
    ints expected;
    std::merge(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(expected));
    EXPECT_EQ(fetched(out.begin(), thrust::merge(x.begin(), x.end(), y.begin(), y.end(), out.begin())),
              expected);
    expected.clear();
    std::set_difference(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(expected));
    EXPECT_EQ(
        fetched(out.begin(), thrust::set_difference(x.begin(), x.end(), y.begin(), y.end(), out.begin())),
        expected);
  }
}

TEST(DropIn, SortByKeyIsStableAndMovesAZip) {
  for (const std::size_t n : sizes) {
    const ints keys = random_ints(n, 10);
    ints order(n);
    std::iota(order.begin(), order.end(), 0);
    on_device k = keys;
    on_device first = order;
    on_device second = keys;
    thrust::sort_by_key(k.begin(), k.end(), thrust::make_zip_iterator(first.begin(), second.begin()),
                        thrust::greater<>());
    std::stable_sort(order.begin(), order.end(), [&](int i, int j) {
      return keys[static_cast<std::size_t>(i)] > keys[static_cast<std::size_t>(j)];
    });
    EXPECT_EQ(fetched(first), order);
    EXPECT_EQ(fetched(second), fetched(k));
  }
}

TEST(DropIn, TiesGoToTheFirstGreatest) {
  const on_device x{3, 9, 1, 9, 1};
  const auto both = thrust::minmax_element(x.begin(), x.end());
  EXPECT_EQ(both.first - x.begin(), 2);
  EXPECT_EQ(both.second - x.begin(), 1);
}

TEST(DropIn, AccumulatorsAreThrusts) {
  const thrust::device_vector<float> halves(4, 1.5F);
  EXPECT_EQ(thrust::reduce(halves.begin(), halves.end(), 0), 4);  // plus<int>
  const thrust::host_vector<unsigned char> bytes(3, 200);
  ints out(3);
  thrust::inclusive_scan(bytes.begin(), bytes.end(), out.begin());
  EXPECT_EQ(out, (ints{200, 144, 88}));
  thrust::exclusive_scan(bytes.begin(), bytes.end(), out.begin(), 0);
  EXPECT_EQ(out, (ints{0, 200, 400}));
}

struct offset_from {
  const int* first;
  __host__ __device__ int operator()(const int& x) const { return static_cast<int>(&x - first); }
};

TEST(DropIn, TransformGivesTheElementsThemselves) {
  for (const int n : {5000, static_cast<int>(weft::detail::tuning::transform_tiled_least) + 1}) {
    const on_device x(static_cast<std::size_t>(n));
    on_device out(x.size());
    thrust::transform(x.begin(), x.end(), out.begin(), offset_from{x.data().get()});
    EXPECT_TRUE(fetched(out) == ints(thrust::counting_iterator<int>(0), thrust::counting_iterator<int>(n)))
        << n;
  }
}

TEST(DropIn, HostTakesListsAndStreams) {
  std::istringstream text("4 1 3 3");
  std::list<int> list;
  thrust::copy(std::istream_iterator<int>(text), std::istream_iterator<int>(), std::back_inserter(list));
  thrust::sort(list.begin(), list.end());
  ints out;
  thrust::unique_copy(list.begin(), list.end(), std::back_inserter(out));
  EXPECT_EQ(out, (ints{1, 3, 4}));
  EXPECT_EQ(fetched(on_device(list.begin(), list.end())), (ints{1, 3, 3, 4}));
}

TEST(DropIn, AStreamIsReadOnce) {
  using reader = std::istream_iterator<int>;
  std::istringstream text("1 2 3 4");
  ints out(4);
  thrust::replace_copy(reader(text), reader(), out.begin(), 2, 9);
  EXPECT_EQ(out, (ints{1, 9, 3, 4}));
  text = std::istringstream("5 6 7 8");
  thrust::transform_if(reader(text), reader(), out.begin(), thrust::negate<>(), is_odd());
  EXPECT_EQ(out, (ints{-5, 9, -7, 4}));
  text = std::istringstream("5 6 7");
  EXPECT_EQ(thrust::count_if(reader(text), reader(), is_odd()), 2);
  text = std::istringstream("4 6 7 8");
  EXPECT_EQ(*thrust::find_if(reader(text), reader(), is_odd()), 7);
}

struct product {
  __host__ __device__ int operator()(const thrust::tuple<int, int>& t) const {
    return thrust::get<0>(t) * thrust::get<1>(t);
  }
};

TEST(DropIn, IteratorsCompose) {
  const on_device x{5, 6, 7, 8};
  const on_device at{3, 0, 2};
  const auto picked = thrust::make_permutation_iterator(x.begin(), at.begin());
  const auto products = thrust::make_transform_iterator(
      thrust::make_zip_iterator(picked, thrust::make_counting_iterator(1)), product());
  EXPECT_EQ(fetched(products, products + 3), (ints{8, 10, 21}));
  on_device out(3);
  thrust::inclusive_scan(products, products + 3,
                         thrust::make_transform_output_iterator(out.rbegin(), thrust::negate<>()));
  EXPECT_EQ(fetched(out), (ints{-39, -18, -8}));
}

}  // namespace
}  // namespace test
