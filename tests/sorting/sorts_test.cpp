#include "../support/sorting.hpp"

namespace test {
namespace {

POLICY_SUITE(sorts);

TYPED_TEST(sorts, keys_at_every_edge) {
  for (const std::size_t n : sort_edges(19)) {
    const auto host = shaped<u32>(keys::uniform, n);
    auto x = put(host);
    EXPECT_EQ(weft::sort(TypeParam{}, x).size(), n);
    ASSERT_TRUE(same(fetch(x), in_order(host))) << n;
    x = put(host);
    weft::stable_sort(TypeParam{}, x.begin(), x.end(), by_upper_bits{});
    ASSERT_TRUE(same(fetch(x), in_order(host, by_upper_bits{}))) << n;
  }
}

TYPED_TEST(sorts, keys_of_every_shape) {
  for (const keys shape : every_shape) {
    for (const std::size_t n : {3001U, 80'001U}) {
      const auto host = shaped<u32>(shape, n);
      auto x = put(host);
      weft::sort(TypeParam{}, x);
      ASSERT_TRUE(same(fetch(x), in_order(host))) << static_cast<int>(shape);
      const auto wide = shaped<std::int64_t>(shape, n / 2);
      auto y = put(wide);
      weft::sort(TypeParam{}, y, std::greater<>{});
      ASSERT_TRUE(same(fetch(y), in_order(wide, std::greater<>{}))) << static_cast<int>(shape);
    }
  }
}

template <class Policy, class Comp>
testing::AssertionResult sorts_pairs_stably(const std::vector<u32>& host, Comp comp) {
  auto x = put(host);
  auto values = put(positions(host.size()));
  weft::stable_sort_by_key(Policy{}, x, values, comp);
  const auto order = ranking(host, comp);
  return fetch(x) == picked(host, order) ? same(fetch(values), order) : same(fetch(x), picked(host, order));
}

TYPED_TEST(sorts, pairs_keep_their_order) {
  for (const std::size_t n : sort_edges(9))
    ASSERT_TRUE(sorts_pairs_stably<TypeParam>(random_values<u32>(n, n / 2 + 1), std::less<>{})) << n;
  for (const keys shape : every_shape) {
    const auto host = shaped<u32>(shape, 20'001);
    ASSERT_TRUE(sorts_pairs_stably<TypeParam>(host, std::less<>{})) << static_cast<int>(shape);
    ASSERT_TRUE(sorts_pairs_stably<TypeParam>(host, by_upper_bits{})) << static_cast<int>(shape);
  }
}

TYPED_TEST(sorts, values_follow_their_keys) {
  for (const keys shape : {keys::uniform, keys::zipf, keys::few, keys::falling_with_ties, keys::frequent}) {
    const auto host = shaped<u32>(shape, 60'001);
    auto x = put(host);
    auto values = put(positions(host.size()));
    weft::sort_by_key(TypeParam{}, x.begin(), x.end(), values.begin());
    ASSERT_TRUE(same(fetch(x), in_order(host)));
    ASSERT_TRUE(same(picked(host, fetch(values)), fetch(x)));
    ASSERT_TRUE(same(in_order(fetch(values)), positions(host.size())));
  }
}

TYPED_TEST(sorts, argsort_is_stable) {
  const auto host = shaped<u32>(keys::zipf, 12'345);
  const auto x = put(host);
  weft::device_vector<u32> order(host.size() + 1);
  EXPECT_TRUE(same(fetch(weft::argsort(TypeParam{}, x, order)), ranking(host)));
  EXPECT_TRUE(same(fetch(x), host));
  weft::device_vector<u32> short_one(5);
  EXPECT_THROW(weft::argsort(TypeParam{}, x, short_one), weft::capacity_error);
}

TYPED_TEST(sorts, a_contradictory_comparator_loses_nothing) {
  for (const int kind : {0, 1, 2}) {
    for (const std::size_t n : {15U, 700U, 30'001U, 50'001U}) {
      const auto host = random_values<u32>(n, 5000);
      auto x = put(host);
      weft::sort(TypeParam{}, x, contradictory{kind});
      ASSERT_TRUE(same(in_order(fetch(x)), in_order(host))) << kind;
      weft::nth_element(TypeParam{}, x, x.begin() + 9, contradictory{kind});
      weft::inplace_merge(TypeParam{}, x, x.begin() + static_cast<int>(n / 3), contradictory{kind});
      ASSERT_TRUE(same(in_order(fetch(x)), in_order(host))) << kind;
    }
  }
}

std::vector<u32> offsets_from(std::size_t first, std::size_t last, u64 seed, double longest) {
  std::mt19937_64 random(seed);
  std::vector<u32> offsets{static_cast<u32>(first)};
  while (offsets.back() < last) {
    const auto length =
        static_cast<std::size_t>(std::pow(longest + 1, std::generate_canonical<double, 53>(random))) - 1;
    offsets.push_back(static_cast<u32>(std::min(offsets.back() + length, last)));
  }
  return offsets;
}

template <class Comp>
std::vector<u32> each_in_order(std::vector<u32> values, const std::vector<u32>& offsets, Comp comp) {
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s)
    std::stable_sort(values.begin() + offsets[s], values.begin() + offsets[s + 1], comp);
  return values;
}

TYPED_TEST(sorts, segments_of_any_lengths) {
  const std::size_t n = 45'000;
  u64 seed = 0;
  for (const double longest : {3.0, 40.0, 3000.0, 1e5}) {
    for (const keys shape : {keys::uniform, keys::zipf}) {
      const auto host = shaped<u32>(shape, n);
      ++seed;
      const auto offsets = offsets_from(seed % 2 * 10'001, n - seed % 3 * 70, seed, longest);
      const auto ends = put(offsets);
      auto x = put(host);
      weft::segmented_sort(TypeParam{}, x, ends);
      ASSERT_TRUE(same(fetch(x), each_in_order(host, offsets, std::less<>{}))) << seed;
      x = put(host);
      weft::segmented_sort(TypeParam{}, x.begin(), x.end(), ends.begin(), ends.end(), by_upper_bits{});
      ASSERT_TRUE(same(fetch(x), each_in_order(host, offsets, by_upper_bits{}))) << seed;

      x = put(host);
      auto values = put(positions(n));
      weft::segmented_sort_by_key(TypeParam{}, x, values, ends);
      ASSERT_TRUE(same(fetch(values), each_in_order(positions(n), offsets,
                                                    [&](u32 a, u32 b) { return host[a] < host[b]; })));
    }
  }
}

TYPED_TEST(sorts, long_segments_of_every_shape) {
  const std::vector<u32> offsets{0, 3, 14'000, 14'002, 26'000};
  const auto ends = put(offsets);
  for (const keys shape : every_shape) {
    const auto host = shaped<u32>(shape, offsets.back());
    auto x = put(host);
    weft::segmented_sort(TypeParam{}, x, ends);
    ASSERT_TRUE(same(fetch(x), each_in_order(host, offsets, std::less<>{}))) << static_cast<int>(shape);
  }
}

TYPED_TEST(sorts, bad_input_changes_nothing) {
  const auto host = shaped<u32>(keys::uniform, 20'000);
  auto x = put(host);
  const auto falling = put<u32>({0, 12'000, 15'000, 14'000, 20'000});
  const auto beyond = put<u32>({0, 9, 20'001});
  const std::vector<u32> one_value(1);
  auto few = put(one_value);
  EXPECT_SAYS(std::invalid_argument,
              "segmented_sort: an offset falls below the one before it; its position (3)",
              weft::segmented_sort(TypeParam{}, x, falling));
  EXPECT_SAYS(std::invalid_argument, "passes the end",
              weft::segmented_sort(TypeParam{}, x, beyond, by_upper_bits{}));
  EXPECT_SAYS(std::invalid_argument, "fewer values than keys", weft::sort_by_key(TypeParam{}, x, few));
  EXPECT_SAYS(std::invalid_argument, "outside the range",
              weft::nth_element(TypeParam{}, x.begin(), x.end(), x.begin() + 1));
  EXPECT_SAYS(std::invalid_argument, "0 <= lo <= hi <= 64", weft::radix_bits(9, 8));
  EXPECT_TRUE(same(fetch(x), host));
}

TYPED_TEST(sorts, nth_element_and_partial_sort) {
  for (const keys shape : {keys::uniform, keys::zipf, keys::few, keys::nested}) {
    const auto host = shaped<u32>(shape, 50'001);
    const auto expected = in_order(host);
    for (const int k : {0, 1, 30'000, 50'000}) {
      auto x = put(host);
      weft::nth_element(TypeParam{}, x, x.begin() + k);
      auto found = fetch(x);
      ASSERT_EQ(found[static_cast<std::size_t>(k)], expected[static_cast<std::size_t>(k)]);
      std::sort(found.begin(), found.begin() + k);
      std::sort(found.begin() + k, found.end());
      ASSERT_TRUE(same(found, expected)) << k;

      x = put(host);
      weft::partial_sort(TypeParam{}, x.begin(), x.begin() + k, x.end());
      found = fetch(x);
      std::sort(found.begin() + k, found.end());
      ASSERT_TRUE(same(found, expected)) << k;
    }
  }
}

TYPED_TEST(sorts, top_k_gives_ties_to_the_earlier) {
  const auto greater_bits = [](u32 a, u32 b) { return by_upper_bits{}(b, a); };
  for (const keys shape : {keys::uniform, keys::narrow, keys::sorted, keys::falling}) {
    for (const std::size_t n : {0U, 50U, 70'001U}) {
      const auto host = shaped<u32>(shape, n);
      const auto x = put(host);
      for (const std::size_t k : {0U, 1U, 100U}) {
        const auto first = [&](std::vector<u32> all) { return all.resize(std::min(k, n)), all; };
        weft::device_vector<u32> out(k);
        ASSERT_TRUE(same(fetch(weft::top_k(TypeParam{}, x, out, by_upper_bits{})),
                         first(in_order(host, greater_bits))));
        ASSERT_TRUE(same(fetch(weft::partial_sort_copy(TypeParam{}, x, out)), first(in_order(host))));
        ASSERT_TRUE(
            same(fetch(weft::partial_sort_copy(TypeParam{}.async(), x, out).get()), first(in_order(host))));
      }
    }
  }
}

TYPED_TEST(sorts, without_waiting) {
  const auto async = TypeParam{}.async();
  for (const keys shape : {keys::nested, keys::hashed_zipf}) {
    const auto host = shaped<u32>(shape, 60'000);
    auto x = put(host);
    weft::device_vector<u32> odd(host.size());
    const auto some = weft::copy_if(async, x, odd, is_odd{});
    weft::sort(async, some).get();
    EXPECT_TRUE(same(fetch(some.get()), in_order(kept(host, is_odd{}))));
    EXPECT_TRUE(same(fetch(weft::sort(async, x).get()), in_order(host)));
  }
}

TYPED_TEST(sorts, host_data_and_nothing) {
  auto host = shaped<u32>(keys::uniform, 11'000);
  const auto expected = in_order(host);
  weft::sort(TypeParam{}, host);
  EXPECT_TRUE(same(host, expected));
  u32* none = nullptr;
  weft::sort(TypeParam{}, none, none);
  weft::stable_sort_by_key(TypeParam{}, none, none, none);
  weft::segmented_sort(TypeParam{}, none, none, none, none);
  weft::nth_element(TypeParam{}, none, none, none);
  EXPECT_EQ(weft::argsort(TypeParam{}, none, none, none), none);
}

}  // namespace
}  // namespace test
