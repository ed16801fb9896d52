// Each grouping view with each per-group one, and expansion.
#include <span>

#include "../support/runs.hpp"

namespace test {

POLICY_SUITE(grouping);

struct sum_of_span {
  WEFT_FN u32 operator()(std::span<const u32> group) const {
    u32 total = 5;
    for (const u32 x : group) total += x;
    return total;
  }
};

template <class Policy, class Groups>
void check_groups(const Policy& policy, const Groups& found, const groups<u32>& expected) {
  EXPECT_TRUE(same(evaluate(policy, found | views::reduce_each(5U, std::plus<>{})), totals(expected, 5U)));
  EXPECT_TRUE(same(evaluate(policy, found | views::scan_each), scans(expected)));
  EXPECT_TRUE(same(evaluate(policy, found | views::size_each), sizes(expected)));
  EXPECT_TRUE(same(evaluate(policy, found | views::join), joined(expected)));
  EXPECT_TRUE(same(evaluate(policy, found | views::transform(sum_of_span{})), totals(expected, 5U)));
}

TYPED_TEST(grouping, chunk) {
  for (const std::size_t n : few_sizes) {
    const auto host = random_values<u32>(n);
    const auto x = put(host);
    for (const std::size_t size : {1U, 77U, 12'000U})
      check_groups(TypeParam{}, x | views::chunk(size),
                   cut_where(host, [&](std::size_t i) { return i % size == 0; }));
  }
}

TYPED_TEST(grouping, chunk_by) {
  for (const std::size_t n : few_sizes) {
    for (const u64 mean : run_means) {
      const auto host = random_runs(n, mean);
      const auto x = put(host);
      check_groups(TypeParam{}, x | views::chunk_by(std::less_equal<>{}),
                   cut_where(host, [&](std::size_t i) { return host[i] < host[i - 1]; }));
    }
  }
}

TYPED_TEST(grouping, split) {
  for (const std::size_t n : few_sizes) {
    for (const u64 below : {1U, 3U, 20'000U}) {
      const auto host = random_values<u32>(n, below);
      const auto x = put(host);
      check_groups(TypeParam{}, x | views::split(0U), split_at(host, 0U));
    }
  }
}

TYPED_TEST(grouping, segments) {
  for (const std::size_t count : {0U, 1U, 77U, 3001U}) {
    const auto host_offsets = offsets_of(power_law_sizes(count), static_cast<u32>(count % 7));
    const auto host = random_values<u32>(host_offsets.back() + count % 5);
    const auto x = put(host);
    check_groups(TypeParam{}, x | views::segments(host_offsets), cut_at(host, host_offsets));
  }
}

TYPED_TEST(grouping, an_operator_sees_only_neighbours_of_one_group) {
  weft::device_vector<u32> misuses(1);
  const join_intervals join{misuses.data()};
  const auto found = evaluate(TypeParam{}, views::iota(0U, 30'000U) | views::transform(as_interval{}) |
                                               (views::chunk(7000) | views::reduce_each(join)));
  EXPECT_TRUE(same(found, {{1, 7001}, {7001, 14001}, {14001, 21001}, {21001, 28001}, {28001, 30001}}));
  EXPECT_EQ(fetch(misuses)[0], 0U);
}

struct size_in {
  const u32* sizes;
  WEFT_FN u32 operator()(u32 i) const { return sizes[i]; }
};

struct first_two {
  WEFT_FN std::span<const u32> operator()(std::span<const u32> group) const {
    return {group.data(), group.size() < 2 ? group.size() : 2};
  }
};

TYPED_TEST(grouping, expand_and_join_balance_any_sizes) {
  std::vector<u32> barren(60'000);
  barren[30'000] = 25'000;
  for (const auto& host :
       {power_law_sizes(0), power_law_sizes(1), power_law_sizes(5000), barren, std::vector<u32>(9)}) {
    std::vector<weft::tuple<u32, u32>> expected;
    for (u32 i = 0; i < host.size(); ++i) {
      for (u32 rank = 0; rank < host[i]; ++rank) expected.emplace_back(i, rank);
    }
    const auto counts = put(host);
    const auto expanded =
        views::iota(0U, static_cast<u32>(host.size())) | views::expand(size_in{counts.data()});
    const auto stored = weft::store(TypeParam{}, expanded);
    EXPECT_TRUE(same(fetch(stored), expected));
    EXPECT_EQ(stored.capacity(), expected.size());

    const auto offsets = offsets_of(host);
    const auto values = random_values<u32>(offsets.back());
    auto heads = cut_at(values, offsets);
    for (auto& group : heads) group.resize(std::min<std::size_t>(group.size(), 2));
    EXPECT_TRUE(same(evaluate(TypeParam{}, values | views::segments(offsets) | views::transform(first_two{}) |
                                               views::join),
                     joined(heads)));
  }
}

struct own_value {
  WEFT_FN std::int64_t operator()(std::int64_t size) const { return size; }
};

TYPED_TEST(grouping, expand_checks_its_sizes_and_take_bounds_it) {
  std::vector<std::int64_t> host(50'000, 1);
  host[0] = std::int64_t{1} << 50U;
  const auto ranks = host | views::expand(own_value{}) | views::values;
  EXPECT_EQ(weft::reduce(TypeParam{}, ranks | views::take(5)), 10);
  host[20'000] = host[45'000] = -1;
  EXPECT_SAYS(std::invalid_argument, "weft::reduce: a size is negative; its position (20000)",
              weft::reduce(TypeParam{}, ranks));
  std::fill(host.begin(), host.end(), INT64_MAX);
  EXPECT_SAYS(std::invalid_argument, "add up to more", weft::reduce(TypeParam{}, ranks));
}

}  // namespace test
