// views::each over groups of any lengths, and the views that need a whole range.
#include "../support/steps.hpp"

namespace test {

POLICY_SUITE(each);

TYPED_TEST(each, carries_start_afresh_in_every_run) {
  for (const std::size_t n : few_sizes) {
    for (const u64 mean : run_means) {
      const auto host = random_runs(n, mean);
      const auto x = put(host);
      const auto expected = cut_where(host, [&](std::size_t i) { return host[i] < host[i - 1]; });
      const auto runs = x | views::chunk_by(std::less_equal<>{});
      EXPECT_TRUE(joins_alike(TypeParam{}, runs, expected, numbered_scan{}));
      EXPECT_TRUE(joins_alike(TypeParam{}, runs, expected, two_totals{}));
    }
  }
}

/// Numbers below 1,000, of which about one in `mean` is the delimiter 0.
inline std::vector<u32> delimited(std::size_t n, u64 mean) {
  auto host = random_values<u32>(n, 999);
  const auto draws = random_values<u32>(n, mean, 1);
  for (std::size_t i = 0; i < n; ++i) host[i] = draws[i] == 0 ? 0 : host[i] + 1;
  return host;
}

TYPED_TEST(each, a_group_that_is_empty_or_emptied_keeps_its_place) {
  for (const std::size_t n : few_sizes) {
    for (const u64 mean : run_means) {
      const auto host = delimited(n, mean);
      const auto x = put(host);
      const auto expected = split_at(host, 0U);
      EXPECT_TRUE(joins_alike(TypeParam{}, x | views::split(0U), expected, selections{}));
      const auto odd = x | views::split(0U) | views::each(views::filter(is_odd{}));
      EXPECT_TRUE(same(evaluate(TypeParam{}, odd | views::each(views::stride(2)) | views::size_each),
                       mapped(expected, [](const auto& g) { return (kept(g, is_odd{}).size() + 1) / 2; })));
    }
  }
}

/// A step that counts, after a sort whose length the host does not know.
struct least_odd_ones {
  static auto steps() { return views::filter(is_odd{}) | views::sort | views::take(3); }
  static std::vector<u32> loop(const std::vector<u32>& group) {
    auto x = kept(group, is_odd{});
    std::sort(x.begin(), x.end());
    x.resize(std::min<std::size_t>(x.size(), 3));
    return x;
  }
};

TYPED_TEST(each, chunks_of_what_a_filter_keeps) {
  const auto host = random_values<u32>(3001);
  const auto x = put(host);
  EXPECT_TRUE(joins_alike(TypeParam{}, x | views::filter(less_than{900}) | views::chunk(7),
                          rows_of(kept(host, less_than{900}), 7), least_odd_ones{}));
}

TYPED_TEST(each, top_k_of_segments) {
  for (const std::size_t count : {0U, 1U, 77U, 1001U}) {
    const auto offsets = offsets_of(power_law_sizes(count), static_cast<u32>(count % 7));
    const auto host = random_values<u32>(offsets.back() + count % 5);
    const auto x = put(host);
    for (const std::size_t k : {0U, 3U})
      EXPECT_TRUE(totals_alike(TypeParam{}, x | views::segments(offsets), cut_at(host, offsets),
                               best_with_positions{k}));
  }
}

TYPED_TEST(each, segments_need_not_touch) {
  const auto host = random_values<u32>(30'000);
  const auto x = put(host);
  const std::vector<int> begins{29'000, 5, 5, 0, 30'000, 17};
  std::vector<int> ends{30'000, 5, 6, 25'000, 30'000, 60};
  groups<u32> expected;
  for (std::size_t s = 0; s < begins.size(); ++s)
    expected.emplace_back(host.begin() + begins[s], host.begin() + ends[s]);
  const auto found = x | views::segments(begins, ends);
  const auto sums = views::reduce_each(5U, std::plus<>{});
  EXPECT_TRUE(same(evaluate(TypeParam{}, found | sums), totals(expected, 5U)));
  EXPECT_TRUE(same(evaluate(TypeParam{}, found | views::scan_each), scans(expected)));
  EXPECT_TRUE(
      same(evaluate(TypeParam{}, views::segments(x, begins, ends) | views::size_each), sizes(expected)));
  const auto of_kept = views::filter(less_than{1000}) | views::segments(begins, ends);
  EXPECT_TRUE(same(evaluate(TypeParam{}, x | of_kept | views::join), joined(expected)));

  ends[5] = 16;
  EXPECT_SAYS(std::invalid_argument, "a segment ends before it begins; its position (5)",
              evaluate(TypeParam{}, found | sums));
  ends[5] = 30'001;
  EXPECT_SAYS(std::invalid_argument, "passes the end of the values; its position (5)",
              evaluate(TypeParam{}, found | sums));
  ends.pop_back();
  EXPECT_SAYS(std::invalid_argument, "not as many ends as begins", x | views::segments(begins, ends));
}

TYPED_TEST(each, with_total_top_k_and_sort_take_a_whole_range) {
  for (const std::size_t n : few_sizes) {
    auto host = random_values<u32>(n);
    const auto x = put(host);
    EXPECT_TRUE(same(evaluate(TypeParam{}, x | views::filter(is_odd{}) | two_totals::steps()),
                     two_totals::loop(kept(host, is_odd{}))));
    const best_with_positions best{20};
    EXPECT_TRUE(same(evaluate(TypeParam{}, x | best.steps()), best.loop(host)));
    std::sort(host.begin(), host.end());
    EXPECT_TRUE(same(evaluate(TypeParam{}, x | views::sort), host));
  }
  EXPECT_SAYS(std::invalid_argument, "views::top_k: the length is negative", views::top_k(-1));
}

TEST(each_async, needs_no_wait) {
  const auto host = delimited(20'000, 70);
  const auto x = put(host);
  const auto sums = views::reduce_each(5U, std::plus<>{});
  const best_with_positions best{3};
  const auto expected = split_at(host, 0U);
  EXPECT_TRUE(same(without_waiting(x | views::split(0U) | views::each(best.steps()) | sums, expected.size()),
                   totals(after(best, expected), 5U)));

  const auto begins = put<u32>({100, 0, 7});
  auto ends = put<u32>({19'000, 0, 50});
  const auto loose = x | views::segments(begins, ends) | views::each(two_totals::steps()) | views::join;
  const groups<u32> parts{{host.begin() + 100, host.begin() + 19'000}, {host.begin() + 7, host.begin() + 50}};
  EXPECT_TRUE(same(without_waiting(loose, host.size()), joined(after(two_totals{}, parts))));
  if (!weft::config::has_gpu) return;
  weft::fill(weft::device, ends, 19'000U);
  EXPECT_SAYS(std::invalid_argument, "the segments overlap", without_waiting(loose, 3 * host.size()));
}

}  // namespace test
