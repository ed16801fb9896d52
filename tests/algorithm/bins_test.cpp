// histogram and reduce_by_index.
#include <cmath>

#include "../support/runs.hpp"

namespace test {

POLICY_SUITE(bins);

__extension__ using wide = __int128;

template <class Count, class T>
std::vector<Count> counted(const std::vector<T>& values, std::size_t bins, wide lo, wide hi) {
  std::vector<Count> counts(bins);
  for (const T x : values) {
    if (x >= lo && x < hi) ++counts[static_cast<std::size_t>((x - lo) * static_cast<wide>(bins) / (hi - lo))];
  }
  return counts;
}

TYPED_TEST(bins, histogram_of_any_size_and_number_of_bins) {
  for (const std::size_t n : {0U, 1U, 77U, 7167U, 7168U, 7169U, 200'003U}) {
    for (const std::size_t count : {1U, 256U, 4096U, 4097U, 50'000U}) {
      auto host = random_values<u32>(n, 70'000);
      std::fill_n(host.begin(), n / 3, 4000);
      const auto x = put(host);
      weft::device_vector<u32> counts(count, 9U);
      EXPECT_TRUE(same(fetch(weft::histogram(TypeParam{}, x, counts, 100U, 65'636U)),
                       counted<u32>(host, count, 100, 65'636)));
    }
  }
}

/// The values on each side of every edge, and the extremes.
template <class T, class Policy, class Lo, class Hi>
void check_exact(const Policy& policy, Lo lo, Hi hi) {
  using limits = std::numeric_limits<T>;
  for (const std::size_t count : {3U, 7U, 1000U}) {
    std::vector<T> values{limits::lowest(), limits::max(), 0};
    for (std::size_t i = 0; i <= count; ++i) {
      const wide edge = lo + (wide{hi} - lo) * static_cast<wide>(i) / static_cast<wide>(count);
      for (const wide x : {edge - 1, edge, edge + 1}) values.push_back(static_cast<T>(x));
    }
    std::vector<u64> counts(count);
    weft::histogram(policy, values, counts, lo, hi);
    EXPECT_TRUE(same(counts, counted<u64>(values, count, lo, hi))) << +lo << ' ' << +hi;
  }
}

TYPED_TEST(bins, integer_bins_are_exact_for_every_type_and_range) {
  check_exact<u8>(TypeParam{}, 0, 256);
  check_exact<u8>(TypeParam{}, -1000, -3);
  check_exact<int>(TypeParam{}, INT32_MIN, INT32_MAX);
  check_exact<u32>(TypeParam{}, std::int64_t{0}, std::int64_t{1} << 32U);
  check_exact<u32>(TypeParam{}, std::int64_t{-5}, std::int64_t{1} << 33U);
  check_exact<std::int64_t>(TypeParam{}, INT64_MIN, INT64_MAX);
  check_exact<std::int64_t>(TypeParam{}, INT64_MAX - 10, INT64_MAX);
  check_exact<u64>(TypeParam{}, u64{1}, UINT64_MAX);
}

TYPED_TEST(bins, floats_outside_and_nan_are_not_counted) {
  constexpr double inf = std::numeric_limits<double>::infinity();
  constexpr double most = std::numeric_limits<double>::max();
  const std::vector<double> x{-0.0, 0.99,    1,   2,    std::nextafter(3.0, 0.0),
                              3,    -1e-300, inf, -inf, std::nan("")};
  std::vector<u16> counts(3);
  weft::histogram(TypeParam{}, x.begin(), x.end(), counts.begin(), counts.end(), 0, 3);
  EXPECT_EQ(counts, (std::vector<u16>{2, 1, 2}));
  weft::histogram(TypeParam{}, x, counts, -most, most);
  EXPECT_EQ(counts, (std::vector<u16>{0, 7, 0}));

  std::vector<double> edges{-inf, 1, 1, 3};
  weft::histogram(TypeParam{}, x, counts, edges);
  EXPECT_EQ(counts, (std::vector<u16>{4, 0, 3}));
  edges[2] = 0;
  EXPECT_SAYS(std::invalid_argument,
              "weft::histogram: an edge falls below the one before it, or is NaN; its position (2)",
              weft::histogram(TypeParam{}, x, counts, edges));
  edges.resize(9);
  EXPECT_SAYS(weft::capacity_error, "needs 8", weft::histogram(TypeParam{}, x, counts, edges));
  EXPECT_SAYS(std::invalid_argument, "lo >= hi", weft::histogram(TypeParam{}, x, counts, 1, 1));
  EXPECT_SAYS(std::invalid_argument, "lo >= hi",
              weft::histogram(TypeParam{}, views::iota(0, 5), counts, 2U, -1));
  EXPECT_SAYS(std::invalid_argument, "NaN", weft::histogram(TypeParam{}, x, counts, 0, std::nan("")));
}

TYPED_TEST(bins, a_histogram_of_a_stream) {
  const auto host = random_runs(800'011, 9);
  const auto x = put(host);
  weft::device_vector<u32> counts(50);
  weft::histogram(TypeParam{}, x | views::unique, counts, 0, 50);
  EXPECT_TRUE(same(fetch(counts), counted<u32>(firsts(cut_by_key(host, host)), 50, 0, 50)));
}

template <class T, class Policy>
void check_by_index(const Policy& policy, const T& init) {
  for (const std::size_t count : {1U, 6U, 1000U, 70'000U}) {
    for (const std::size_t n : few_sizes) {
      auto indices = random_values<int>(n, count, 1);
      std::sort(indices.begin(), indices.begin() + static_cast<std::ptrdiff_t>(n / 4));
      const auto values = random_values<T>(n, 100);
      std::vector<T> expected(count, init);
      for (std::size_t i = 0; i < n; ++i) {
        T& total = expected[static_cast<std::size_t>(indices[i])];
        total = total + values[i];
      }
      weft::device_vector<T> out(count, values.empty() ? init : values[0]);
      EXPECT_TRUE(
          same(fetch(weft::reduce_by_index(policy, indices, values, out, init, std::plus<>{})), expected))
          << n << " in " << count;
    }
  }
}

TYPED_TEST(bins, reduce_by_index_keeps_the_order_of_any_values) {
  check_by_index(TypeParam{}, 5U);
  check_by_index(TypeParam{}, 0.5);
  check_by_index(TypeParam{}, affine(3, 4));
}

TYPED_TEST(bins, wide_totals_keep_their_order_when_their_positions_are_sorted) {
  using wide_value = blob<24, 8>;
  const auto values = random_values<wide_value>(30'000, 256);
  for (const u32 count : {900U, 200'000U}) {
    const auto indices = mapped(random_values<u32>(values.size(), 900), times{count / 900});
    std::vector<wide_value> expected(count, wide_value(1));
    for (std::size_t i = 0; i < values.size(); ++i)
      std::construct_at(&expected[indices[i]], expected[indices[i]] + values[i]);
    weft::device_vector<wide_value> out(count, wide_value(7));
    EXPECT_TRUE(
        same(fetch(weft::reduce_by_index(TypeParam{}, indices, values, out, wide_value(1))), expected));
  }
}

TYPED_TEST(bins, a_float_has_the_bin_of_its_double_beside_every_edge) {
  for (const auto& [lo, hi] : std::vector<std::pair<double, double>>{
           {0.0, 1.0}, {-3.7, 11.3}, {1000.0, 1000.5}, {-1e30, 1e29}, {1e-30, 3e-30}}) {
    for (const std::size_t count : {7U, 256U, 5000U}) {
      std::vector<float> values{NAN, INFINITY, -INFINITY, 3e38F};
      for (std::size_t i = 0; i <= 2 * count; ++i) {
        auto x = static_cast<float>(lo + (hi - lo) * static_cast<double>(i) / static_cast<double>(2 * count));
        x = std::nextafter(std::nextafter(x, -INFINITY), -INFINITY);
        for (int step = 0; step < 5; ++step, x = std::nextafter(x, INFINITY)) values.push_back(x);
      }
      std::vector<u32> counts(count);
      std::vector<u32> expected(count);
      for (const double x : values) {
        if (x >= lo && x < hi)
          ++expected[std::min(static_cast<std::size_t>((x - lo) * static_cast<double>(count) / (hi - lo)),
                              count - 1)];
      }
      weft::histogram(TypeParam{}, values, counts, lo, hi);
      EXPECT_TRUE(same(counts, expected)) << lo << ' ' << hi;
    }
  }
}

TYPED_TEST(bins, a_few_hot_bins_among_many) {
  auto host = random_values<u32>(100'000, 1U << 20U);
  for (std::size_t i = 0; i < host.size(); ++i) host[i] = host[i] % 4 != 0 ? host[i] % 7 << 17U : host[i];
  std::vector<u32> counts(1U << 20U);
  weft::histogram(TypeParam{}, host, counts, 0U, 1U << 20U);
  EXPECT_TRUE(same(counts, counted<u32>(host, 1U << 20U, 0, 1U << 20U)));
  std::ranges::sort(host);
  weft::histogram(TypeParam{}, host, counts, 0U, 1U << 20U);
  EXPECT_TRUE(same(counts, counted<u32>(host, 1U << 20U, 0, 1U << 20U)));
}

struct by_remainder {
  WEFT_FN weft::tuple<u32, affine> operator()(u32 x) const { return {x % 3, affine(u64{x})}; }
};

TYPED_TEST(bins, reduce_by_index_takes_a_stream_of_pairs) {
  const auto host = random_values<u32>(20'000);
  const auto x = put(host);
  const affine init(1, 0);
  const auto expected = [&](const std::vector<u32>& stream) {
    std::vector<affine> all(3, init);
    for (const u32 v : stream) all[v % 3] = all[v % 3] + affine(u64{v});
    return all;
  };
  std::vector<affine> out(3, init);
  weft::reduce_by_index(TypeParam{}, x | views::filter(is_odd{}) | views::transform(by_remainder{}), out,
                        init);
  EXPECT_TRUE(same(out, expected(kept(host, is_odd{}))));
  std::vector<u64> sums(3);
  weft::reduce_by_index(TypeParam{}, x | views::transform(by_remainder{}) | views::keys, x, sums, u64{0},
                        weft::commutative(std::bit_xor<>{}));
  for (const u32 v : host) sums[v % 3] ^= v;
  EXPECT_EQ(sums, std::vector<u64>(3));
  weft::reduce_by_index(TypeParam{}, x | views::scan() | views::transform(by_remainder{}), out, init);
  EXPECT_TRUE(same(out, expected(scanned(host))));
}

struct by_low_bits {
  WEFT_FN weft::tuple<u32, affine> operator()(u32 x) const { return {x % 4096, affine(u64{x})}; }
};

TYPED_TEST(bins, wide_totals_keep_their_order_when_their_arguments_are_sorted) {
  const auto host = random_values<u32>(30'000, 1U << 20U);
  const auto x = put(host);
  const affine init(1, 0);
  std::vector<affine> expected(4096, init);
  for (const u32 v : host) expected[v % 4096] = expected[v % 4096] + affine(u64{v});
  weft::device_vector<affine> out(4096, init);
  const auto pairs = x | views::transform(by_low_bits{});
  EXPECT_TRUE(same(fetch(weft::reduce_by_index(TypeParam{}, pairs, out, init)), expected));
  EXPECT_SAYS(std::invalid_argument, "an index is outside the output",
              weft::reduce_by_index(TypeParam{}, pairs, out | views::take(4000), init));
}

template <class T, class Policy>
void check_bad_index(const Policy& policy, const T& init) {
  for (const int count : {0, 5, 70'000}) {
    std::vector<int> indices(60'000);
    indices[25'000] = count;
    indices[25'001] = indices[59'000] = -1;
    const std::vector<T> values(indices.size(), init + init);
    weft::device_vector<T> room(count + 1, init);
    EXPECT_SAYS(std::invalid_argument,
                std::string("weft::reduce_by_index: an index is outside the output; its position (") +
                    (count == 0 ? "0)" : "25000)"),
                weft::reduce_by_index(policy, indices, values, weft::subrange(room.begin(), room.end() - 1),
                                      init, std::plus<>{}));
    EXPECT_EQ(fetch(room).back(), init);
  }
}

TYPED_TEST(bins, the_first_index_outside_the_output_is_told) {
  check_bad_index(TypeParam{}, 5U);
  check_bad_index(TypeParam{}, affine(3, 4));
}

}  // namespace test
