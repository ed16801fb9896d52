#include "../support/sorting.hpp"

namespace test {
namespace {

POLICY_SUITE(merges);

using numbers = std::vector<u32>;

/// Calls `check(a, b)` on pairs of sorted ranges, from no repeats to little else. Their low bits tell them
/// apart.
template <class Check>
void each_pair(const Check& check) {
  const auto made = [](std::size_t n, u64 distinct, u32 mark) {
    auto values = mapped(in_order(random_values<u32>(n, distinct, mark)), times{16});
    for (std::size_t i = 0; i < n; ++i) values[i] += mark + static_cast<u32>(i % 7);
    return values;
  };
  for (const std::size_t n : sort_edges(19)) {
    SCOPED_TRACE(n);
    check(made(n / 3, n / 2 + 1, 0), made(n - n / 3, n / 2 + 1, 8));
  }
  for (const u64 distinct : {1U, 3U, 300U, 1'000'000U}) {
    for (const auto& [a, b] :
         std::vector<std::pair<u32, u32>>{{0U, 6000U}, {6000U, 0U}, {17U, 12'000U}, {12'001U, 9000U}}) {
      SCOPED_TRACE(testing::Message() << a << " and " << b << " of " << distinct);
      check(made(a, distinct, 0), made(b, distinct, 8));
    }
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EXPECT_AS_STD(call)                                                                           \
  each_pair([](const numbers& a, const numbers& b) {                                                  \
    numbers expected;                                                                                 \
    std::call(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(expected), by_upper_bits{}); \
    weft::device_vector<u32> out(expected.size());                                                    \
    const auto x = put(a);                                                                            \
    const auto y = put(b);                                                                            \
    EXPECT_TRUE(same(fetch(weft::call(TypeParam{}, x, y, out, by_upper_bits{})), expected));          \
  })
// NOLINTEND(bugprone-macro-parentheses)

TYPED_TEST(merges, merge) { EXPECT_AS_STD(merge); }
TYPED_TEST(merges, set_union) { EXPECT_AS_STD(set_union); }
TYPED_TEST(merges, set_intersection) { EXPECT_AS_STD(set_intersection); }
TYPED_TEST(merges, set_difference) { EXPECT_AS_STD(set_difference); }
TYPED_TEST(merges, set_symmetric_difference) { EXPECT_AS_STD(set_symmetric_difference); }

TYPED_TEST(merges, inplace_merge_and_includes) {
  each_pair([](const numbers& a, const numbers& b) {
    numbers both = a;
    both.insert(both.end(), b.begin(), b.end());
    auto x = put(both);
    const auto y = put(b);
    const auto middle = x.begin() + static_cast<std::ptrdiff_t>(a.size());
    EXPECT_EQ(weft::includes(TypeParam{}, middle, x.end(), x.begin(), middle, by_upper_bits{}),
              std::includes(b.begin(), b.end(), a.begin(), a.end(), by_upper_bits{}));
    weft::inplace_merge(TypeParam{}, x.begin(), middle, x.end(), by_upper_bits{});
    EXPECT_TRUE(same(fetch(x), in_order(both, by_upper_bits{})));
    EXPECT_TRUE(weft::includes(TypeParam{}, x, y, by_upper_bits{}));
  });
}

TYPED_TEST(merges, by_key) {
  const numbers a{1, 1, 2, 4};
  const numbers b{1, 3, 4, 4};
  const std::vector<char> of_a{'a', 'b', 'c', 'd'};
  const std::vector<char> of_b{'w', 'x', 'y', 'z'};
  numbers k(8);
  std::string v(8, ' ');
  const auto text = [](const auto& parts) {
    std::string all;
    for (std::size_t i = 0; i < parts.first.size(); ++i)
      all += std::to_string(parts.first[i]) + parts.second[i];
    return all;
  };
  const TypeParam policy;
  EXPECT_EQ(text(weft::merge_by_key(policy, a, b, of_a, of_b, k, v)), "1a1b1w2c3x4d4y4z");
  EXPECT_EQ(text(weft::set_union_by_key(policy, a, b, of_a, of_b, k, v)), "1a1b2c3x4d4z");
  EXPECT_EQ(text(weft::set_intersection_by_key(policy, a, b, of_a, k, v)), "1a4d");
  EXPECT_EQ(text(weft::set_difference_by_key(policy, a, b, of_a, of_b, k, v)), "1b2c");
  EXPECT_EQ(text(weft::set_symmetric_difference_by_key(policy, a, b, of_a, of_b, k, v)), "1b2c3x4z");
  const auto ends = weft::set_intersection_by_key(policy, a.begin(), a.end(), b.begin(), b.end(),
                                                  of_a.begin(), k.begin(), v.begin());
  EXPECT_EQ(ends, std::pair(k.begin() + 2, v.begin() + 2));
}

TYPED_TEST(merges, other_types_of_element) {
  const auto a = in_order(random_values<u8>(7000, 200));
  const auto b = in_order(random_values<u64>(5000, 300));
  std::vector<u64> expected;
  std::merge(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(expected));
  std::vector<u64> out(expected.size());
  weft::merge(TypeParam{}, a, b, out);
  EXPECT_TRUE(same(out, expected));

  using large = blob<200>;
  const auto as_blob = [](u64 x) { return large(x); };
  std::vector<u8> common;
  std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(common));
  const auto blobs = put(mapped(a, as_blob));
  weft::device_vector<large> found(common.size(), large(0));
  weft::set_intersection(TypeParam{}, blobs, b, found, {}, first_byte{});
  EXPECT_TRUE(fetch(found) == mapped(common, as_blob));
}

TYPED_TEST(merges, small_outputs_and_unsorted_inputs) {
  const auto a = put(random_values<u32>(20'000));
  const auto b = put(random_values<u32>(9000));
  weft::device_vector<u32> out(29'001, 7777);
  const weft::subrange room(out.begin(), out.end() - 1);
  EXPECT_EQ(weft::merge(TypeParam{}, a, b, room, contradictory{2}).size(), 29'000U);
  EXPECT_LE(weft::set_union(TypeParam{}, a, b, room, contradictory{2}).size(), 29'000U);
  EXPECT_LE(weft::set_union(TypeParam{}, a, b, room, by_upper_bits{}).size(), 29'000U);
  EXPECT_EQ(fetch(out).back(), 7777U);

  const auto same_ones = put(numbers(9000, 1));
  const weft::subrange last(out.end() - 2, out.end() - 1);
  EXPECT_SAYS(weft::capacity_error, "needs 9000",
              weft::set_union(TypeParam{}, same_ones, same_ones, last, by_upper_bits{}));
  EXPECT_EQ(fetch(out).back(), 7777U);
  const u32* none = nullptr;
  EXPECT_EQ(weft::merge(TypeParam{}, none, none, none, none, out.begin(), by_upper_bits{}), out.begin());
}

TYPED_TEST(merges, without_waiting) {
  const auto async = TypeParam{}.async();
  const auto x = put(positions(20'000));
  weft::device_vector<u32> odd(x.size());
  weft::device_vector<u32> even(x.size());
  weft::device_vector<u32> all(2 * x.size());
  const auto odds = weft::copy_if(async, x, odd, is_odd{});
  const auto evens = weft::set_difference(async, x, odds, even);
  EXPECT_TRUE(same(fetch(weft::merge(async, odds, evens, all).get()), positions(20'000)));
  EXPECT_TRUE(weft::includes(async, x, evens).get());
  EXPECT_FALSE(weft::includes(async, odds, evens).get());
}

TYPED_TEST(merges, needles_that_are_nearly_in_order) {
  auto haystack = random_values<u32>(50'000, 40'000);
  std::ranges::sort(haystack);
  auto needles =
      mapped(positions(weft::detail::tuning::marked_needles_least + 77), [](u32 i) { return i / 52; });
  for (std::size_t i = 0; i < needles.size(); i += 1001) needles[i] = needles[(i * 31) % needles.size()];
  weft::device_vector<u32> out(needles.size());
  const auto at = [&](auto it) { return static_cast<u32>(it - haystack.begin()); };
  EXPECT_TRUE(same(fetch(weft::lower_bounds(TypeParam{}, haystack, needles, out)),
                   mapped(needles, [&](u32 v) { return at(std::ranges::lower_bound(haystack, v)); })));
  EXPECT_TRUE(same(fetch(weft::upper_bounds(TypeParam{}, haystack, needles, out)),
                   mapped(needles, [&](u32 v) { return at(std::ranges::upper_bound(haystack, v)); })));
}

TYPED_TEST(merges, many_needles) {
  // The last is large enough for a sampled index.
  for (const std::size_t n : {0U, 1U, 2U, 1000U, 5003U}) {
    numbers haystack = positions(n);
    for (u32& x : haystack) x = x / 3 * 2 + 1;
    auto needles = random_values<u32>(n > 1000 ? 270'000 : 500, n + 3);
    needles.push_back(static_cast<u32>(n / 3 * 2 + 1));
    const auto h = put(haystack);
    auto x = put(needles);
    const auto at = [&](auto it) { return static_cast<u32>(it - haystack.begin()); };
    weft::device_vector<u32> out(x.size());
    EXPECT_TRUE(same(fetch(weft::upper_bounds(TypeParam{}, h, x, out)),
                     mapped(needles, [&](u32 v) { return at(std::ranges::upper_bound(haystack, v)); })));
    weft::binary_searches(TypeParam{}, h.begin(), h.end(), x.begin(), x.end(), out.begin());
    EXPECT_TRUE(same(fetch(out), mapped(needles, [&](u32 v) {
                       return std::ranges::binary_search(haystack, v) ? 1U : 0U;
                     })));
    weft::lower_bounds(TypeParam{}, h, x, x);
    EXPECT_TRUE(
        same(fetch(x), mapped(needles, [&](u32 v) { return at(std::ranges::lower_bound(haystack, v)); })));
  }
}

}  // namespace
}  // namespace test
