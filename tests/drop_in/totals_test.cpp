// The reductions, scans and searches, against std.
#include <thrust/count.h>
#include <thrust/equal.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/inner_product.h>
#include <thrust/logical.h>
#include <thrust/mismatch.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform_reduce.h>
#include <thrust/transform_scan.h>

#include "support.hpp"

namespace test {

TEST(drop_in, reductions) {
  for (const int n : sizes) {
    const ints x = random_ints(n);
    const on_device v = x;
    const int sum = std::accumulate(x.begin(), x.end(), 0);
    EXPECT_EQ(BY_WEFT(thrust::reduce(v.begin(), v.end())), sum);
    EXPECT_EQ(BY_WEFT(thrust::reduce(v.begin(), v.end(), 1LL << 40)), (1LL << 40) + sum);
    EXPECT_EQ(BY_WEFT(thrust::reduce(v.begin(), v.end(), -1, thrust::maximum<int>())),
              n == 0 ? -1 : std::ranges::max(x));
    EXPECT_EQ(BY_WEFT(thrust::transform_reduce(v.begin(), v.end(), tripled{}, 1, thrust::plus<int>())),
              3 * sum + 1);
    EXPECT_EQ(BY_WEFT(thrust::inner_product(v.begin(), v.end(), v.begin(), 2)),
              std::inner_product(x.begin(), x.end(), x.begin(), 2));
    EXPECT_EQ(BY_WEFT(thrust::count(v.begin(), v.end(), 7)), std::count(x.begin(), x.end(), 7));
    EXPECT_EQ(BY_WEFT(thrust::count_if(v.begin(), v.end(), is_odd{})),
              std::count_if(x.begin(), x.end(), is_odd{}));
  }
}

TEST(drop_in, totals_have_thrusts_types) {
  const thrust::device_vector<float> halves(1000, 1.5F);
  EXPECT_EQ(BY_WEFT(thrust::reduce(halves.begin(), halves.end(), 0)), 1000);

  const thrust::device_vector<unsigned char> bytes(3, 200);
  on_device out(3);
  BY_WEFT(thrust::inclusive_scan(bytes.begin(), bytes.end(), out.begin()));
  EXPECT_EQ(fetched(out), (ints{200, 400 - 256, 600 - 512}));
  BY_WEFT(thrust::exclusive_scan(bytes.begin(), bytes.end(), out.begin(), 0));
  EXPECT_EQ(fetched(out), (ints{0, 200, 400}));

  // Thrust's systems disagree on whether this adds ints or floats.
  EXPECT_GE(BY_THRUST(thrust::reduce(halves.begin(), halves.end(), 0, thrust::plus<>())), 1000);
}

TEST(drop_in, of_equal_extrema_each_is_the_first) {
  for (const int n : sizes) {
    const ints x = random_ints(n);
    const on_device v = x;
    const auto least = std::min_element(x.begin(), x.end()) - x.begin();
    const auto greatest = std::max_element(x.begin(), x.end()) - x.begin();
    EXPECT_EQ(BY_WEFT(thrust::min_element(v.begin(), v.end())) - v.begin(), least);
    EXPECT_EQ(BY_WEFT(thrust::max_element(v.begin(), v.end(), by_last_digit{})) - v.begin(),
              std::max_element(x.begin(), x.end(), by_last_digit{}) - x.begin());
    const auto both = BY_WEFT(thrust::minmax_element(v.begin(), v.end()));
    EXPECT_EQ(both.first - v.begin(), least);
    EXPECT_EQ(both.second - v.begin(), greatest);
  }
}

TEST(drop_in, searches) {
  for (const int n : sizes) {
    for (const int at : {0, n / 2, n}) {
      ints x = zeros(n);
      std::fill(x.begin() + at, x.end(), 1);
      const on_device v = x;
      const on_device none = zeros(n);
      EXPECT_EQ(BY_WEFT(thrust::find(v.begin(), v.end(), 1)) - v.begin(), at);
      EXPECT_EQ(BY_WEFT(thrust::find_if(v.begin(), v.end(), is_odd{})) - v.begin(), at);
      EXPECT_EQ(BY_WEFT(thrust::find_if_not(v.begin(), v.end(), is_even{})) - v.begin(), at);
      EXPECT_EQ(THROUGH_WEFT("thrust::find_if", thrust::all_of(v.begin(), v.end(), is_odd{})), at == 0);
      EXPECT_EQ(THROUGH_WEFT("thrust::find_if", thrust::any_of(v.begin(), v.end(), is_odd{})), at < n);
      EXPECT_EQ(THROUGH_WEFT("thrust::find_if", thrust::none_of(v.begin(), v.end(), is_odd{})), at == n);
      EXPECT_EQ(BY_WEFT(thrust::equal(v.begin(), v.end(), none.begin())), at == n);
#if THRUST_VERSION >= 300600
      const auto bounded = thrust::mismatch(v.begin(), v.end(), none.begin(), none.begin() + n / 2);
      EXPECT_EQ(bounded.first - v.begin(), std::min(at, n / 2));
#endif
      const auto ends = BY_WEFT(thrust::mismatch(v.begin(), v.end(), none.begin()));
      EXPECT_EQ(ends.first - v.begin(), at);
      EXPECT_EQ(ends.second - none.begin(), at);
    }
  }
}

/// Associative, and does not commute.
struct last_odd {
  __host__ __device__ int operator()(int a, int b) const { return b % 2 != 0 ? b : a; }
};

TEST(drop_in, scans) {
  for (const int n : sizes) {
    const ints x = random_ints(n);
    on_device v = x;
    ints expected = zeros(n);
    on_device out = zeros(n);
    std::inclusive_scan(x.begin(), x.end(), expected.begin(), last_odd{});
    EXPECT_EQ(
        fetched(out.begin(), BY_WEFT(thrust::inclusive_scan(v.begin(), v.end(), out.begin(), last_odd{}))),
        expected);
    std::transform_inclusive_scan(x.begin(), x.end(), expected.begin(), std::plus<>{}, tripled{});
    BY_WEFT(
        thrust::transform_inclusive_scan(v.begin(), v.end(), out.begin(), tripled{}, thrust::plus<int>()));
    EXPECT_EQ(fetched(out), expected);
    std::transform_exclusive_scan(x.begin(), x.end(), expected.begin(), 5, std::plus<>{}, tripled{});
    BY_WEFT(
        thrust::transform_exclusive_scan(v.begin(), v.end(), out.begin(), tripled{}, 5, thrust::plus<int>()));
    EXPECT_EQ(fetched(out), expected);
#if THRUST_VERSION >= 200800
    std::inclusive_scan(x.begin(), x.end(), expected.begin(), std::plus<>{}, 5);
    BY_WEFT(thrust::inclusive_scan(v.begin(), v.end(), out.begin(), 5, thrust::plus<int>()));
    EXPECT_EQ(fetched(out), expected);
#endif
    std::exclusive_scan(x.begin(), x.end(), expected.begin(), 0);
    BY_WEFT(thrust::exclusive_scan(v.begin(), v.end(), v.begin()));
    EXPECT_EQ(fetched(v), expected);
  }
}

TEST(drop_in, a_scan_may_write_one_element_before_its_input) {
  const ints x = random_ints(40'000);
  ints expected = x;
  std::inclusive_scan(x.begin() + 1, x.end(), expected.begin());
  on_device v = x;
  BY_WEFT(thrust::inclusive_scan(v.begin() + 1, v.end(), v.begin()));
  EXPECT_EQ(fetched(v), expected);
}

TEST(drop_in, totals_by_key) {
  for (const int n : sizes) {
    const ints k = sorted_ints(n);
    const ints x = random_ints(n);
    ints totals;
    ints inclusive;
    ints exclusive;
    for (std::size_t i = 0; i < k.size(); ++i) {
      if (i == 0 || k[i] != k[i - 1]) totals.push_back(0);
      exclusive.push_back(totals.back() + 9);
      inclusive.push_back(totals.back() += x[i]);
    }
    on_device keys = k;
    on_device values = x;
    on_device out = zeros(n);
    BY_WEFT(thrust::inclusive_scan_by_key(keys.begin(), keys.end(), values.begin(), out.begin()));
    EXPECT_EQ(fetched(out), inclusive);
    BY_WEFT(thrust::exclusive_scan_by_key(keys.begin(), keys.end(), values.begin(), out.begin(), 9));
    EXPECT_EQ(fetched(out), exclusive);
    const auto ends =
        BY_WEFT(thrust::reduce_by_key(keys.begin(), keys.end(), values.begin(), keys.begin(), out.begin()));
    EXPECT_EQ(fetched(keys.begin(), ends.first), picked(k, run_heads(k)));
    EXPECT_EQ(fetched(out.begin(), ends.second), totals);
  }
}

}  // namespace test
