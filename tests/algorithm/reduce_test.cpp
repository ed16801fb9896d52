#include <cmath>
#include <limits>

#include "../support/policies.hpp"

namespace test {

POLICY_SUITE(reducing);

TYPED_TEST(reducing, reduce_fold_and_count_at_every_edge) {
  auto sizes = edge_sizes();
  sizes.push_back(many_tiles);
  for (const std::size_t n : sizes) {
    const auto host = random_values<u32>(n);
    const auto in = put(host);
    ASSERT_EQ(weft::reduce(TypeParam{}, in), std::accumulate(host.begin(), host.end(), 0U)) << n;
    ASSERT_EQ(weft::count_if(TypeParam{}, in, is_odd{}), std::count_if(host.begin(), host.end(), is_odd{}))
        << n;
    const auto maps = random_values<affine>(n);
    ASSERT_EQ(weft::fold(TypeParam{}, put(maps), affine(3, 4)),
              std::accumulate(maps.begin(), maps.end(), affine(3, 4)))
        << n;
  }
}

TYPED_TEST(reducing, the_operator_sees_only_real_neighbours) {
  weft::device_vector<u32> misuses(1);
  const join_intervals join{misuses.data()};
  for (const u32 n : {1U, 33U, 5633U, 400'001U}) {
    const auto all = views::iota(1U, n + 1);
    const interval init{1, 2};
    EXPECT_EQ(weft::fold(TypeParam{}, all | views::transform(as_interval{}), init, join),
              (interval{1, n + 2}));
    const auto first_third = all | views::filter(less_than{n / 3 + 1}) | views::transform(as_interval{});
    EXPECT_EQ(weft::fold(TypeParam{}, first_third, init, join), (interval{1, n / 3 + 2}));
  }
  EXPECT_EQ(fetch(misuses)[0], 0U);
}

TYPED_TEST(reducing, no_identity_is_invented) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const weft::device_vector<float> high(5000, infinity);
  const weft::device_vector<float> low(5000, -infinity);
  const weft::device_vector<float> zeros(5000, -0.0F);
  EXPECT_EQ(weft::reduce(TypeParam{}, high, infinity, weft::minimum{}), infinity);
  EXPECT_EQ(weft::reduce(TypeParam{}, low, -infinity, weft::maximum{}), -infinity);
  EXPECT_TRUE(std::signbit(weft::reduce(TypeParam{}, zeros, -0.0F)));
}

TYPED_TEST(reducing, each_standard_operator) {
  const auto host = mapped(random_values<int>(13'000), [](int x) { return -x * 8 - 11; });
  const auto in = put(host);
  const auto check = [&](auto op, auto init) {
    EXPECT_EQ(weft::reduce(TypeParam{}, in.begin(), in.end(), init, op),
              std::accumulate(host.begin(), host.end(), init, op));
  };
  check(weft::maximum<int>{}, -1'000'000);
  check(weft::minimum{}, 7);
  check(std::bit_and<>{}, -1);
  check(std::bit_or<>{}, 0);
  check(std::bit_xor<>{}, 9);
  check(std::multiplies<u32>{}, 3U);
}

TYPED_TEST(reducing, accumulator_types) {
  const weft::device_vector<u8> bytes(50'001, u8{200});
  static_assert(std::same_as<decltype(weft::reduce(TypeParam{}, bytes)), std::int64_t>);
  EXPECT_EQ(weft::reduce(TypeParam{}, bytes), 50'001 * 200);
  EXPECT_EQ(weft::reduce(TypeParam{}, bytes.begin(), bytes.end()), static_cast<u8>(50'001 * 200));

  const weft::device_vector<double> halves(1000, 0.5);
  EXPECT_EQ(weft::reduce(TypeParam{}, halves, 0), 500.0);
  const weft::device_vector<u32> large(1000, 0xFFFF'FFFFU);
  EXPECT_EQ(weft::fold(TypeParam{}, large.begin(), large.end(), u64{0}), u64{0xFFFF'FFFFU} * 1000);
}

struct sale {
  u32 price;
  u16 shop;
};

TYPED_TEST(reducing, transform_reduce_and_projections) {
  const auto a = random_values<u32>(20'001);
  const auto b = random_values<u32>(20'001, 1000, 1);
  const auto x = put(a);
  const auto y = put(b);
  const u64 dot = std::inner_product(a.begin(), a.end(), b.begin(), u64{1});
  const u32 sum = std::accumulate(a.begin(), a.end(), 0U);
  EXPECT_EQ(weft::transform_reduce(TypeParam{}, x, y, u64{1}), dot);
  EXPECT_EQ(weft::transform_reduce(TypeParam{}, x.begin(), x.end(), y.begin(), u64{1}), dot);
  EXPECT_EQ(weft::transform_reduce(TypeParam{}, x, 0U, std::plus<>{}, times{3}), sum * 3);
  EXPECT_EQ(weft::transform_reduce(TypeParam{}, x.begin(), x.end(), 0U, std::plus<>{}, times{3}), sum * 3);

  const auto sales = put(mapped(a, [](u32 v) { return sale{v, static_cast<u16>(v % 7)}; }));
  EXPECT_EQ(weft::reduce(TypeParam{}, sales, 0U, std::plus<>{}, &sale::price), sum);
  EXPECT_EQ(weft::count(TypeParam{}, sales, 3, &sale::shop),
            std::count_if(a.begin(), a.end(), [](u32 v) { return v % 7 == 3; }));
  EXPECT_EQ(weft::count(TypeParam{}, x.begin(), x.end(), 5U), std::count(a.begin(), a.end(), 5U));
  EXPECT_EQ(weft::count_if(TypeParam{}, x.begin(), x.end(), is_odd{}),
            std::count_if(a.begin(), a.end(), is_odd{}));
}

TYPED_TEST(reducing, a_filter_that_keeps_nothing_gives_init) {
  const auto in = put(random_values<u32>(30'000));
  EXPECT_EQ(weft::reduce(TypeParam{}, in | views::filter(less_than{0}), 42U), 42U);
}

}  // namespace test
