#include "../support/policies.hpp"

namespace test {

POLICY_SUITE(pipelines);

using pair = weft::tuple<u32, u32>;
using numbered = weft::tuple<std::ptrdiff_t, u32>;

std::vector<pair> zipped(const std::vector<u32>& a, const std::vector<u32>& b, std::size_t skip = 0) {
  std::vector<pair> result;
  for (std::size_t i = 0; i < a.size() && i + skip < b.size(); ++i) result.emplace_back(a[i], b[i + skip]);
  return result;
}

std::vector<numbered> enumerated(const std::vector<u32>& values) {
  return mapped(values, [i = std::ptrdiff_t{0}](u32 x) mutable { return numbered(i++, x); });
}

/// Calls `check(host, device)` on seeded random inputs of random sizes, some of them with long barren
/// stretches.
template <class Check>
void for_random_inputs(Check check) {
  std::mt19937_64 random(7);
  for (std::size_t round = 0; round < 12; ++round) {
    const std::size_t n = round < 4 ? round : random() % 70'000;
    auto host = random_values<u32>(n, 1000, round);
    if (round % 3 == 2)
      std::fill_n(host.begin() + static_cast<std::ptrdiff_t>(n / 8 * (round % 2)), n / 4 * 3, 0);
    SCOPED_TRACE(testing::Message() << "round " << round << ", " << n << " elements");
    check(host, put(host));
  }
}

TYPED_TEST(pipelines, filters_and_scans_in_any_order) {
  for_random_inputs([](const auto& host, const auto& x) {
    const auto odd = views::filter(is_odd{});
    EXPECT_TRUE(same(evaluate(TypeParam{}, x | odd | views::scan()), scanned(kept(host, is_odd{}))));
    EXPECT_TRUE(same(evaluate(TypeParam{}, x | views::scan() | odd | views::scan()),
                     scanned(kept(scanned(host), is_odd{}))));
    const auto twice = kept(mapped(kept(host, is_odd{}), times{3}), less_than{900});
    EXPECT_TRUE(
        same(evaluate(TypeParam{}, x | (odd | views::transform(times{3})) | views::filter(less_than{900})),
             twice));

    const auto odd_host = kept(host, is_odd{});
    auto before = odd_host;
    std::exclusive_scan(odd_host.begin(), odd_host.end(), before.begin(), 9U);
    EXPECT_EQ(weft::reduce(TypeParam{}, x | odd | views::exclusive_scan(9U)),
              std::accumulate(before.begin(), before.end(), 0U));
  });
}

TYPED_TEST(pipelines, enumerate_numbers_what_reaches_it) {
  for_random_inputs([](const auto& host, const auto& x) {
    EXPECT_TRUE(same(evaluate(TypeParam{}, views::enumerate(x)), enumerated(host)));
    EXPECT_TRUE(same(evaluate(TypeParam{}, x | views::filter(is_odd{}) | views::scan() | views::enumerate()),
                     enumerated(scanned(kept(host, is_odd{})))));
  });
}

struct difference {
  WEFT_FN u32 operator()(u32 a, u32 b) const { return a - b; }
};

TYPED_TEST(pipelines, zip_fuses_scanned_branches) {
  for_random_inputs([](const auto& host, const auto& x) {
    const auto peaks = scanned(host, weft::maximum{});
    u32 worst = 0;
    for (std::size_t i = 0; i < host.size(); ++i) worst += peaks[i] - host[i];
    const auto falls = [](const auto& a, const auto& b) {
      return weft::reduce(TypeParam{},
                          views::zip(a | views::scan(weft::maximum{}), b) | views::transform(difference{}));
    };
    EXPECT_EQ(falls(x, x), worst);
    const auto copy = x;  // NOLINT(performance-unnecessary-copy-initialization): the same values elsewhere
    EXPECT_EQ(falls(x, copy), worst);
    EXPECT_TRUE(same(evaluate(TypeParam{}, views::zip(x | views::scan() | views::scan(),
                                                      x | views::scan(weft::maximum{}))),
                     zipped(scanned(scanned(host)), peaks)));
  });
}

TYPED_TEST(pipelines, zip_cuts_a_filtered_branch) {
  for_random_inputs([](const auto& host, const auto& x) {
    const auto both = views::zip(x | views::scan(), x | views::filter(is_odd{}));
    const auto expected = zipped(scanned(host), kept(host, is_odd{}));
    EXPECT_TRUE(same(evaluate(TypeParam{}, both), expected));
    EXPECT_EQ(weft::copy(TypeParam{}, both | views::enumerate, weft::discard).size(), expected.size());
    if (expected.empty()) return;
    weft::device_vector<pair> small(expected.size() - 1);
    EXPECT_SAYS(weft::capacity_error, "needs " + std::to_string(expected.size()),
                weft::copy(TypeParam{}, both, small));
  });
}

TYPED_TEST(pipelines, neighbours_of_a_range_and_of_a_stream) {
  for_random_inputs([](const auto& host, const auto& x) {
    EXPECT_TRUE(same(evaluate(TypeParam{}, x | views::pairwise), zipped(host, host, 1)));
    EXPECT_TRUE(same(evaluate(TypeParam{}, x | views::scan() | views::pairwise),
                     zipped(scanned(host), scanned(host), 1)));

    const auto rare = kept(host, [](u32 v) { return v % 2 != 0 && v < 2; });
    const auto odd = kept(host, is_odd{});
    std::vector<weft::tuple<u32, u32, u32>> triples;
    for (std::size_t i = 2; i < odd.size(); ++i) triples.emplace_back(odd[i - 2], odd[i - 1], odd[i]);
    EXPECT_TRUE(same(evaluate(TypeParam{}, x | views::filter(is_odd{}) | views::adjacent<3>), triples));
    EXPECT_EQ(weft::copy(TypeParam{},
                         x | views::filter(is_odd{}) | views::filter(less_than{2}) | views::adjacent<1>,
                         weft::discard)
                  .size(),
              rare.size());
  });
}

struct first_is_odd {
  WEFT_FN bool operator()(const pair& p) const {
    const auto [first, second] = p;
    return first % 2 != 0;
  }
};

TYPED_TEST(pipelines, zip_as_an_output_and_in_place) {
  const auto a = random_values<u32>(30'001);
  const auto b = random_values<u32>(30'001, 1000, 1);
  auto x = put(a);
  auto y = put(b);
  weft::copy(TypeParam{}, views::zip(x, y), views::zip(y, x));
  EXPECT_TRUE(same(fetch(x), b));
  EXPECT_TRUE(same(fetch(y), a));

  const auto both = views::zip(y, x);
  const auto written = weft::copy_if(TypeParam{}, both, both, first_is_odd{});
  EXPECT_TRUE(same(evaluate(TypeParam{}, written), kept(zipped(a, b), first_is_odd{})));

  weft::copy(TypeParam{}, views::zip(views::iota(0U, 30'001U), views::repeat(4U, 30'001)),
             views::zip(x, weft::discard));
  EXPECT_TRUE(same(fetch(x), positions(30'001)));
}

TYPED_TEST(pipelines, a_predicate_runs_once_however_many_sweeps_follow) {
  const std::size_t n = 25'001;
  const auto in = put(positions(n));
  weft::device_vector<u32> calls(n);
  const auto totals = in | views::filter(counting_odd{calls.data()}) | views::scan() | views::scan();
  EXPECT_TRUE(same(evaluate(TypeParam{}, totals), scanned(scanned(kept(positions(n), is_odd{})))));
  EXPECT_TRUE(same(fetch(calls), std::vector<u32>(n, 1)));
}

TEST(views, are_assignable_and_so_are_their_iterators) {
  const auto scaled = [](u32 factor) {
    return views::iota(0U, 9U) | views::transform([factor](u32 x) { return x * factor; });
  };
  auto view = scaled(2);
  auto it = view.begin();
  it = scaled(10).begin();
  EXPECT_EQ(it[3], 30U);
  view = scaled(5);
  EXPECT_EQ(view[3], 15U);
  EXPECT_EQ(view.end() - view.begin(), 9);
}

TEST(views, iota_reaches_the_ends_of_its_type) {
  const auto all = views::iota(std::int8_t{-128}, std::int8_t{127});
  EXPECT_EQ(all.size(), 255U);
  EXPECT_EQ(all[254], 126);
  EXPECT_SAYS(std::invalid_argument, "unsigned", views::iota(-1, 5U));
}

}  // namespace test
