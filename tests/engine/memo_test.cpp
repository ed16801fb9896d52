// A user's transform runs once on each element, however many sweeps its pipeline takes.
#include "../support/runs.hpp"

namespace test {

POLICY_SUITE(memo);

namespace {

/// Counts the calls on each element, which must be its own position, and converts a hash of that to an R.
template <class R>
struct counted_hash {
  u32* calls;

  static WEFT_FN R of(u32 i) { return static_cast<R>(i * 2654435761U >> 20U); }
  WEFT_FN R operator()(u32 i) const {
    weft::atomic_ref<u32>(calls[i]).fetch_add(1);
    return of(i);
  }
};

struct one_in {
  u32 period;
  WEFT_FN bool operator()(u32 i) const { return (i * 2654435761U >> 12U) % period == 0; }
};

struct sum_of_three {
  WEFT_FN u64 operator()(u8 a, u16 b, u32 c) const { return u64{a} << 40U | u64{b} << 20U | c; }
};

struct first_is_odd {
  WEFT_FN bool operator()(u8 a, u16 /*b*/, u32 /*c*/) const { return a % 2 != 0; }
};

struct length_and_sum {
  WEFT_FN u32 operator()(std::span<const u8> line) const {
    u32 sum = 0;
    for (const u8 c : line) sum += c;
    return sum * 1000 + static_cast<u32>(line.size());
  }
};

struct gap {
  WEFT_FN u32 operator()(u32 a, u32 b) const { return b - a; }
};

struct second_is_zero {
  WEFT_FN bool operator()(u32 /*position*/, u8 c) const { return c == 0; }
};

template <class R, class Policy>
void check_before_a_scan(const Policy& policy, std::size_t n) {
  const auto x = put(positions(n));
  weft::device_vector<u32> calls(n);
  const auto sums = x | views::transform(counted_hash<R>{calls.data()}) | views::scan(std::plus<R>{});
  EXPECT_TRUE(same(evaluate(policy, sums), scanned(mapped(positions(n), counted_hash<R>::of))));
  EXPECT_TRUE(same(fetch(calls), std::vector<u32>(n, 1)));
}

}  // namespace

TYPED_TEST(memo, before_a_scan_whether_the_result_is_narrower_or_wider) {
  for (const std::size_t n : edge_sizes(12'000)) check_before_a_scan<u32>(TypeParam{}, n);
  for (const std::size_t n : few_sizes) {
    check_before_a_scan<u16>(TypeParam{}, n);
    check_before_a_scan<u64>(TypeParam{}, n);
    check_before_a_scan<float>(TypeParam{}.deterministic(), std::min<std::size_t>(n, 3001));
  }
  check_before_a_scan<u32>(TypeParam{}, many_tiles);
}

TYPED_TEST(memo, before_a_filter_and_in_a_branch_of_a_zip) {
  for (const std::size_t n : few_sizes) {
    const auto x = put(positions(n));
    weft::device_vector<u32> calls(n);
    const auto hashes = x | views::transform(counted_hash<u32>{calls.data()});
    const auto expected = mapped(positions(n), counted_hash<u32>::of);
    EXPECT_TRUE(same(evaluate(TypeParam{}, hashes | views::filter(is_odd{}) | views::scan()),
                     scanned(kept(expected, is_odd{}))));
    EXPECT_TRUE(same(evaluate(TypeParam{}, views::zip(hashes, x | views::scan()) | views::keys), expected));
    EXPECT_TRUE(same(fetch(calls), std::vector<u32>(n, 2)));
  }
}

TYPED_TEST(memo, after_a_filter_only_on_what_is_kept) {
  for (const std::size_t n : {std::size_t{1}, std::size_t{3001}, many_tiles / 4}) {
    for (const u32 period : {1U, 2U, 100U}) {
      const auto x = put(positions(n));
      weft::device_vector<u32> calls(n);
      const auto hashes =
          x | views::filter(one_in{period}) | views::transform(counted_hash<u64>{calls.data()});
      const auto expected = mapped(kept(positions(n), one_in{period}), counted_hash<u64>::of);
      EXPECT_TRUE(same(evaluate(TypeParam{}, hashes), expected));
      EXPECT_TRUE(same(evaluate(TypeParam{}, hashes | views::scan()), scanned(expected)));
      EXPECT_EQ(weft::reduce(TypeParam{}, hashes), std::accumulate(expected.begin(), expected.end(), u64{0}));
      weft::for_each(TypeParam{}, x | views::filter(one_in{period}), counted_hash<u8>{calls.data()});
      EXPECT_TRUE(
          same(fetch(calls), mapped(positions(n), [&](u32 i) { return one_in{period}(i) ? 4U : 0U; })));
    }
  }
}

TYPED_TEST(memo, of_an_element_that_lies_in_several_columns) {
  for (const std::size_t n : few_sizes) {
    const auto a = random_values<u8>(n, 256);
    const auto b = random_values<u16>(n, 60'000, 1);
    const auto c = random_values<u32>(n, 1'000'000, 2);
    std::vector<u64> expected;
    for (std::size_t i = 0; i < n; ++i) {
      if (a[i] % 2 != 0) expected.push_back(sum_of_three{}(a[i], b[i], c[i]));
    }
    const auto packed =
        views::zip(a, b, c) | views::filter(first_is_odd{}) | views::transform(sum_of_three{});
    EXPECT_TRUE(same(evaluate(TypeParam{}, packed | views::scan()), scanned(expected)));
  }
}

// A GPU call that waits stores the positions first, and one that does not stays one pass.
TYPED_TEST(memo, of_wide_elements_from_a_narrow_source) {
  for (const std::size_t n : few_sizes) {
    const auto host = random_values<u8>(n, 7);
    std::vector<u32> lines(n == 0 ? 0 : 1);
    std::vector<u32> gaps;
    std::optional<u32> last_zero;
    for (u32 i = 0; i < n; ++i) {
      host[i] == 0 ? lines.push_back(0) : void(lines.back() += host[i] * 1000U + 1);
      if (host[i] == 0 && last_zero) gaps.push_back(i - *last_zero);
      if (host[i] == 0) last_zero = i;
    }
    const auto text = put(host);
    weft::device_vector<u32> out(n + 1);
    const auto check = [&](const auto& view, const std::vector<u32>& expected) {
      EXPECT_TRUE(same(fetch(weft::copy(TypeParam{}, view, out)), expected));
      EXPECT_TRUE(same(fetch(weft::copy(TypeParam{}.async(), view, out).get()), expected));
    };
    check(text | views::split(u8{0}) | views::transform(length_and_sum{}), lines);
    check(views::zip(views::iota(0U, static_cast<u32>(n)), text) | views::filter(second_is_zero{}) |
              views::keys | views::pairwise | views::transform(gap{}),
          gaps);
  }
}

}  // namespace test
