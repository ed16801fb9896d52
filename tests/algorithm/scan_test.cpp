#include "../support/policies.hpp"

namespace test {

POLICY_SUITE(scanning);

template <class T, class Policy>
void check_edges(std::size_t most) {
  for (const std::size_t n : edge_sizes(most)) {
    const auto host = random_values<T>(n, 200);
    auto data = put(host);
    ASSERT_EQ(weft::inclusive_scan(Policy{}, data.begin(), data.end(), data.begin()), data.end());
    ASSERT_TRUE(same(fetch(data), scanned(host)));
  }
}

TYPED_TEST(scanning, in_place_at_every_edge) {
  check_edges<u8, TypeParam>(50'000);
  check_edges<u16, TypeParam>(25'000);
  check_edges<u32, TypeParam>(25'000);
  check_edges<float, TypeParam>(12'000);
  check_edges<u64, TypeParam>(12'000);
  check_edges<affine, TypeParam>(12'000);
}

TYPED_TEST(scanning, many_tiles_keep_their_order) {
  const auto host = random_values<affine>(many_tiles);
  auto data = put(host);
  EXPECT_TRUE(same(fetch(weft::scan(TypeParam{}, data, data)), scanned(host)));
}

TYPED_TEST(scanning, every_form_matches_std) {
  for (const std::size_t n : few_sizes) {
    const auto host = random_values<u32>(n);
    const auto in = put(host);
    weft::device_vector<u32> out(n);
    std::vector<u32> expected(n);
    const auto matches = [&] {
      const auto found = fetch(out);
      out = weft::device_vector<u32>(n, 7777U);
      return same(found, expected);
    };
    const std::plus<> plus;

    std::inclusive_scan(host.begin(), host.end(), expected.begin(), plus, 5U);
    weft::inclusive_scan(TypeParam{}, in, out, plus, 5U);
    EXPECT_TRUE(matches());
    weft::scan(TypeParam{}, in.begin(), in.end(), out.begin(), plus, 5U);
    EXPECT_TRUE(matches());

    std::exclusive_scan(host.begin(), host.end(), expected.begin(), 5U);
    weft::exclusive_scan(TypeParam{}, in, out, 5U);
    EXPECT_TRUE(matches());
    weft::exclusive_scan(TypeParam{}, in.begin(), in.end(), out.begin(), 5U);
    EXPECT_TRUE(matches());

    std::transform_inclusive_scan(host.begin(), host.end(), expected.begin(), plus, times{3});
    weft::transform_inclusive_scan(TypeParam{}, in, out, plus, times{3});
    EXPECT_TRUE(matches());
    weft::transform_inclusive_scan(TypeParam{}, in.begin(), in.end(), out.begin(), plus, times{3});
    EXPECT_TRUE(matches());

    std::transform_inclusive_scan(host.begin(), host.end(), expected.begin(), plus, times{3}, 5U);
    weft::transform_inclusive_scan(TypeParam{}, in, out, plus, times{3}, 5U);
    EXPECT_TRUE(matches());
    weft::inclusive_scan(TypeParam{}, in, out, plus, 5U, times{3});
    EXPECT_TRUE(matches());

    std::transform_exclusive_scan(host.begin(), host.end(), expected.begin(), 5U, plus, times{3});
    weft::transform_exclusive_scan(TypeParam{}, in, out, 5U, plus, times{3});
    EXPECT_TRUE(matches());
    weft::transform_exclusive_scan(TypeParam{}, in.begin(), in.end(), out.begin(), 5U, plus, times{3});
    EXPECT_TRUE(matches());
  }
}

TYPED_TEST(scanning, exclusive_in_place_puts_init_first) {
  const auto host = random_values<affine>(20'001);
  auto data = put(host);
  weft::exclusive_scan(TypeParam{}, data, data, affine(3, 4));
  auto expected = host;
  std::exclusive_scan(host.begin(), host.end(), expected.begin(), affine(3, 4));
  EXPECT_TRUE(same(fetch(data), expected));
}

TYPED_TEST(scanning, ranges_widen_and_iterators_accumulate_as_std_does) {
  const weft::device_vector<u8> in(3, u8{200});
  weft::device_vector<int> out(3);
  weft::inclusive_scan(TypeParam{}, in, out);
  EXPECT_TRUE(same(fetch(out), {200, 400, 600}));
  weft::inclusive_scan(TypeParam{}, in.begin(), in.end(), out.begin());
  EXPECT_TRUE(same(fetch(out), {200, 144, 88}));
}

TYPED_TEST(scanning, the_operator_sees_only_real_neighbours) {
  weft::device_vector<u32> misuses(1);
  for (const u32 n : {1U, 33U, 5633U, 400'001U}) {
    const auto totals = views::iota(0U, 2 * n) | views::filter(less_than{n}) |
                        views::transform(as_interval{}) | views::scan(join_intervals{misuses.data()});
    EXPECT_TRUE(
        same(evaluate(TypeParam{}, totals), mapped(positions(n), [](u32 i) { return interval{1, i + 2}; })));
  }
  EXPECT_EQ(fetch(misuses)[0], 0U);
}

}  // namespace test
