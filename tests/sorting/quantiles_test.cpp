#include "../support/sorting.hpp"

namespace test {
namespace {

POLICY_SUITE(quantiles);

constexpr std::size_t long_size = weft::detail::tuning::quantile_sorted_size + 20'001;
const std::vector<double> eight{0.5, 0, 1, 0.25, 0.5, 0.999, 0.001, 0.5001};

template <class T>
std::vector<T> at_fractions(const std::vector<T>& sorted, const std::vector<double>& fractions) {
  return mapped(fractions, [&](double f) {
    return sorted[static_cast<std::size_t>(std::floor(f * static_cast<double>(sorted.size() - 1)))];
  });
}

template <class Policy, class T, class Comp = std::less<>>
testing::AssertionResult finds(const Policy& policy, const std::vector<T>& host,
                               const std::vector<double>& fractions, Comp comp = {}) {
  const auto x = put(host);
  weft::device_vector<T> out(fractions.size() + 1);
  const auto found = fetch(weft::quantiles(policy, x, fractions, out, comp));
  return fetch(x) == host ? same(found, at_fractions(in_order(host, comp), fractions)) : same(fetch(x), host);
}

struct reading {
  float level;
  u32 serial;
  bool operator==(const reading&) const = default;
};

struct nothing_passes {
  WEFT_FN bool operator()(u32 /*x*/) const { return false; }
};

TYPED_TEST(quantiles, of_every_shape) {
  for (const keys shape : every_shape) {
    EXPECT_TRUE(finds(TypeParam{}, shaped<u32>(shape, long_size), eight)) << static_cast<int>(shape);
    EXPECT_TRUE(finds(TypeParam{}, shaped<std::int64_t>(shape, long_size), {0.9, 0.1}, std::greater<>{}))
        << static_cast<int>(shape);
  }
}

TYPED_TEST(quantiles, of_few_elements_many_fractions_or_any_order) {
  for (const std::size_t n : {1U, 2U, 3U, 1000U})
    EXPECT_TRUE(finds(TypeParam{}, shaped<u32>(keys::uniform, n), eight)) << n;
  const auto host = shaped<u32>(keys::zipf, long_size);
  EXPECT_TRUE(finds(TypeParam{}, host, mapped(positions(101), [](u32 i) { return i / 100.0; })));
  EXPECT_TRUE(finds(TypeParam{}, host, {}));
  EXPECT_TRUE(finds(TypeParam{}.deterministic(), shaped<u32>(keys::zipf, 20'000), eight, by_upper_bits{}));
}

// So many lie in the first brackets that they are stored and narrowed again.
TYPED_TEST(quantiles, of_clusters) {
  for (const u32 width : {1U, 1000U}) {
    auto host = shaped<u32>(keys::uniform, 13 * long_size);
    for (std::size_t i = 0; i < host.size(); i += 13) host[i] = 0x8000'0000 + host[i] % width;
    EXPECT_TRUE(finds(TypeParam{}, host, {0.5, 0.49})) << width;
  }
}

TYPED_TEST(quantiles, deterministic_ones_are_those_of_a_stable_sort) {
  for (const u32 levels : {5U, 50'000U}) {
    const auto drawn = random_values<u32>(long_size, levels);
    const auto host =
        mapped(positions(long_size), [&](u32 i) { return reading{static_cast<float>(drawn[i]) - 2, i}; });
    const auto x = put(host);
    weft::device_vector<reading> out(eight.size());
    weft::quantiles(TypeParam{}.deterministic(), x, put(eight), out, {}, &reading::level);
    EXPECT_EQ(fetch(out),
              at_fractions(in_order(host, [](auto a, auto b) { return a.level < b.level; }), eight));
  }
}

TYPED_TEST(quantiles, of_a_pipeline_with_or_without_waiting) {
  const auto host = shaped<u32>(keys::uniform, 5000);
  const auto x = put(host);
  const auto fractions = put(eight);
  const auto odd = x | views::filter(is_odd{});
  const auto expected = at_fractions(in_order(kept(host, is_odd{})), eight);
  weft::device_vector<u32> out(eight.size());
  EXPECT_TRUE(same(fetch(weft::quantiles(TypeParam{}.async(), odd, fractions, out).get()), expected));
  std::vector<u32> on_host(eight.size());
  weft::quantiles(TypeParam{}, odd, eight, on_host);
  EXPECT_TRUE(same(on_host, expected));
}

TYPED_TEST(quantiles, bad_input_is_named_and_writes_nothing) {
  const auto x = put(positions(100));
  auto out = put<u32>({7, 7});
  for (const double bad : {-0.01, 1.01, std::nan("")}) {
    const auto fractions = put<double>({0.5, bad});
    EXPECT_SAYS(std::invalid_argument, "quantiles: a fraction is outside [0, 1], or is NaN; its position (1)",
                weft::quantiles(TypeParam{}, x, fractions, out));
    weft::device_vector<u32> other(2);
    EXPECT_SAYS(std::invalid_argument, "a fraction is outside",
                weft::quantiles(TypeParam{}.async(), x, fractions, other).get());
  }
  const auto median = put<double>({0.5});
  const auto none = x | views::filter(nothing_passes{});
  EXPECT_SAYS(std::invalid_argument, "quantiles: the input is empty",
              weft::quantiles(TypeParam{}, x | views::take(0), median, out));
  EXPECT_SAYS(std::invalid_argument, "quantiles: the input is empty",
              weft::quantiles(TypeParam{}, none, median, out));
  EXPECT_THROW(weft::quantiles(TypeParam{}, x, eight, out), weft::capacity_error);
  EXPECT_TRUE(same(fetch(out), std::vector<u32>{7, 7}));
  EXPECT_SAYS(std::invalid_argument, "the input is empty",
              weft::quantiles(TypeParam{}.async(), none, median, out).get());
}

}  // namespace
}  // namespace test
