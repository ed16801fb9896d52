// The per-element and selecting views: what the random chains leave out.
#include <list>

#include "../support/runs.hpp"

namespace test {

POLICY_SUITE(each_view);

template <class T>
std::vector<T> reversed(const std::vector<T>& values) {
  return {values.rbegin(), values.rend()};
}

struct add_one {
  WEFT_FN void operator()(u32& a, u32& b) const { ++a, ++b; }
};

TYPED_TEST(each_view, writable_views_are_outputs) {
  const auto host = random_values<u32>(3001);
  const auto x = put(host);
  weft::device_vector<u32> a(x.size());
  weft::device_vector<u32> b(x.size());
  weft::copy(TypeParam{}, views::zip(x, views::iota(0U, 3001U)), views::zip(a, b) | views::reverse);
  EXPECT_TRUE(same(fetch(a), reversed(host)));
  EXPECT_TRUE(same(fetch(b), reversed(positions(x.size()))));
  weft::copy(TypeParam{}, x, views::gather(a, b));
  EXPECT_TRUE(same(fetch(a), reversed(host)));

  std::vector<u32> left(4);
  std::vector<u32> right(3);
  weft::copy(TypeParam{}, views::iota(1U, 5U), views::concat(left, right) | views::stride(2));
  weft::for_each(TypeParam{}, views::zip(left, right) | views::reverse, add_one{});
  EXPECT_EQ(left, (std::vector<u32>{2, 1, 3, 0}));
  EXPECT_EQ(right, (std::vector<u32>{4, 1, 5}));

  std::vector<std::pair<int, float>> pairs{{1, 0.5F}, {2, 1.5F}};
  weft::fill(TypeParam{}, pairs | views::keys, 7);
  EXPECT_EQ(pairs, (std::vector<std::pair<int, float>>{{7, 0.5F}, {7, 1.5F}}));
  EXPECT_EQ(weft::reduce(TypeParam{}, pairs | views::elements<1>), 2.0F);
}

TYPED_TEST(each_view, concat_and_product_take_any_ranges) {
  const auto bytes = put(std::vector<u8>{1, 2, 3});
  const std::list<int> list{-1, -2};
  EXPECT_EQ(evaluate(TypeParam{}, views::concat(bytes | views::filter(is_odd{}), views::iota(0, 0),
                                                list | views::reverse)),
            (std::vector{1, 3, -2, -1}));

  std::vector<weft::tuple<u8, int, int>> expected;
  for (const int a : {1, 3}) {
    for (int b = 0; b < 5; ++b) {
      for (const int c : list) expected.emplace_back(static_cast<u8>(a), b, c);
    }
  }
  EXPECT_TRUE(same(evaluate(TypeParam{}, views::cartesian_product(bytes | views::filter(is_odd{}),
                                                                  views::iota(0, 5), list)),
                   expected));
  EXPECT_TRUE(views::cartesian_product(bytes, views::iota(0, 0)).empty());
  const auto huge = views::iota(u64{0}, u64{1} << 62U);
  EXPECT_SAYS(std::invalid_argument, "more than 2^63", views::cartesian_product(huge, bytes));
  EXPECT_SAYS(std::invalid_argument, "more than 2^63", views::concat(huge, huge));
}

TYPED_TEST(each_view, gather_fuses_a_stream_of_indices_and_checks_them) {
  const auto host = random_values<u32>(1000);
  const auto host_indices = random_values<int>(30'000);
  const auto x = put(host);
  auto indices = put(host_indices);
  const auto gathered = x | views::gather(indices | views::filter(is_odd{}));
  EXPECT_TRUE(same(evaluate(TypeParam{}, gathered),
                   mapped(kept(host_indices, is_odd{}), [&](int i) { return host[static_cast<u32>(i)]; })));

  indices[20'000] = 1001;
  EXPECT_SAYS(std::invalid_argument,
              "weft::reduce: an index is past the end of what is gathered from; the index (1001)",
              weft::reduce(TypeParam{}, gathered));
  indices[20'000] = -3;
  EXPECT_SAYS(std::invalid_argument, "negative; its magnitude (3)", weft::reduce(TypeParam{}, gathered));
  EXPECT_SAYS(std::invalid_argument, "no elements to gather from",
              x | views::take(0) | views::gather(indices));
}

TYPED_TEST(each_view, take_reads_a_pointer_when_the_pipeline_runs) {
  weft::device_vector<int> length(1);
  const auto first = views::iota(1, 101) | views::take(length.data());
  const auto first_odd = views::iota(1, 101) | views::filter(is_odd{}) | views::take(length.data());
  for (const int n : {0, 3, 50}) {
    length[0] = n;
    EXPECT_EQ(weft::reduce(TypeParam{}, first), n * (n + 1) / 2);
    EXPECT_EQ(weft::reduce(TypeParam{}, first_odd), n * n);
  }
  length[0] = -1;
  EXPECT_SAYS(std::invalid_argument, "the length is negative", weft::reduce(TypeParam{}, first));
}

TYPED_TEST(each_view, differences_keep_positions_and_run_in_place) {
  for (const std::size_t n : few_sizes) {
    auto host = random_values<u32>(n);
    auto x = put(host);
    EXPECT_EQ((x | views::scan() | views::adjacent_difference() | views::take(50)).size(),
              std::min<std::size_t>(n, 50));
    weft::copy(TypeParam{}, x | views::adjacent_difference(std::bit_xor<>{}), x);
    std::adjacent_difference(host.begin(), host.end(), host.begin(), std::bit_xor<>{});
    EXPECT_TRUE(same(fetch(x), host));
  }
}

TEST(each_view, lengths_are_checked) {
  const std::vector<int> x(3);
  EXPECT_SAYS(std::invalid_argument, "views::chunk: the length is 0", views::chunk(0));
  EXPECT_SAYS(std::invalid_argument, "views::stride: the length is 0", views::stride(x, 0));
  EXPECT_SAYS(std::invalid_argument, "views::stride: the length is negative", views::stride(-2));
  EXPECT_SAYS(std::invalid_argument, "views::take: the length is negative", views::take(-1));
  EXPECT_SAYS(std::invalid_argument, "views::drop: the length is negative", views::drop(x, -1));
}

TEST(each_view, multiples_are_found_without_dividing) {
  for (const u64 n :
       {u64{1}, u64{2}, u64{7}, u64{48}, u64{1} << 40U, (u64{1} << 40U) + 9, u64{PTRDIFF_MAX}}) {
    const weft::detail::numbered_multiple is_multiple(n);
    for (const u64 near : {n, PTRDIFF_MAX / n * n, u64{100}}) {
      for (u64 i = near - 1; i != near + 100; ++i)
        ASSERT_EQ(is_multiple(weft::tuple<u64>(i)), i % n == 0) << i << ' ' << n;
    }
  }
}

}  // namespace test
