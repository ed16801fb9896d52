// Totals, counts and merged elements keep their values, whatever types they pass between.
#include "../support/policies.hpp"

namespace test {

POLICY_SUITE(totals);

using i64 = std::int64_t;
__extension__ using i128 = __int128;
__extension__ using u128 = unsigned __int128;

constexpr std::size_t n = 20'011;
constexpr int large = 2'000'000'000;

std::vector<i64> multiples(i64 step, i64 first = 1) {
  return mapped(positions(n), [=](u32 i) { return step * (first + i); });
}

struct add_any {
  template <class T>
  WEFT_FN T operator()(T a, T b) const {
    return a + b;
  }
};

TYPED_TEST(totals, range_forms_add_in_a_wider_output) {
  const TypeParam p{};
  const weft::device_vector<int> x(n, large);
  const weft::device_vector<int> zeros(n);
  const auto offsets = put<std::size_t>({0, n});
  weft::device_vector<i64> out(n);
  EXPECT_TRUE(same(fetch(weft::scan(p, x, out)), multiples(large)));
  EXPECT_TRUE(same(fetch(weft::scan(p, x, out, add_any{})), multiples(large)));
  EXPECT_TRUE(same(fetch(weft::exclusive_scan(p, x, out, 0)), multiples(large, 0)));
  EXPECT_TRUE(same(fetch(weft::scan_by_key(p, zeros, x, out)), multiples(large)));
  EXPECT_TRUE(same(fetch(weft::exclusive_scan_by_key(p, zeros, x, out)), multiples(large, 0)));
  EXPECT_TRUE(same(fetch(weft::segmented_scan(p, x, offsets, out)), multiples(large)));
  const std::vector<i64> all{multiples(large).back()};
  EXPECT_EQ(fetch(weft::reduce_by_key(p, zeros, x, weft::discard, out).second), all);
  EXPECT_EQ(fetch(weft::segmented_reduce(p, x, offsets, out)), all);
  EXPECT_EQ(fetch(weft::reduce_by_index(p, zeros, x, out | views::take(1))), all);

  weft::device_vector<double> real(n);
  EXPECT_EQ(fetch(weft::scan(p, x, real)).back(), static_cast<double>(all[0]));
  EXPECT_EQ(fetch(weft::scan(p, views::repeat(0x1p127F, n), real)).back(), 0x1p127 * n);
}

TYPED_TEST(totals, iterator_forms_keep_the_rules_of_std) {
  const weft::device_vector<u8> x(3, u8{200});
  weft::device_vector<i64> out(3);
  weft::inclusive_scan(TypeParam{}, x.begin(), x.end(), out.begin());
  EXPECT_EQ(fetch(out), (std::vector<i64>{200, 144, 88}));
}

TYPED_TEST(totals, narrow_integers_add_up_in_64_bits_without_an_init) {
  const TypeParam p{};
  const auto x = views::repeat(u16{65535}, 40'000);
  const i64 all = i64{65535} * 40'000;
  EXPECT_EQ(weft::reduce(p, x), all);
  EXPECT_EQ(weft::fold(p, x), all);
  EXPECT_EQ(evaluate(p, x | views::chunk(50'000) | views::reduce_each), std::vector{all});
  EXPECT_EQ(evaluate(p, views::zip(x, x) | views::reduce_by_key | views::values), std::vector{all});
}

TYPED_TEST(totals, a_count_fits_its_output_or_is_refused) {
  const TypeParam p{};
  weft::device_vector<u8> counts(2);
  weft::device_vector<int> heads(2);
  const auto edges = put<int>({0, 1, 2});
  const auto calls = [&](std::size_t size, const auto& check) {
    const auto zeros = views::repeat(0, size);
    check([&] { return weft::histogram(p, zeros, counts, 0, 2); });
    check([&] { return weft::histogram(p, zeros, counts, edges); });
    check([&] { return weft::run_length_encode(p, zeros, heads, counts).second; });
    check([&] { return weft::upper_bounds(p, zeros, edges | views::take(1), counts); });
  };
  calls(255, [](const auto& call) { EXPECT_EQ(fetch(call())[0], 255); });
  calls(256, [](const auto& call) {
    EXPECT_SAYS(std::invalid_argument, "too large for the type of the output; the most that it holds (255)",
                call());
  });
  // Only the counts matter, and not the length of the input.
  const auto halves = views::iota(0U, 510U) | views::transform(less_than{255});
  EXPECT_EQ(fetch(weft::histogram(p, halves, counts, 0, 2)), (std::vector<u8>{255, 255}));
  EXPECT_EQ(fetch(weft::run_length_encode(p, halves, heads, counts).second), (std::vector<u8>{255, 255}));
}

struct as_long {
  WEFT_FN bool operator()(i64 a, i64 b) const { return a < b; }
};

/// Tells which type it was given.
struct signedness {
  bool is_signed;
  WEFT_FN signedness& operator=(int /*x*/) {
    is_signed = true;
    return *this;
  }
  WEFT_FN signedness& operator=(u32 /*x*/) {
    is_signed = false;
    return *this;
  }
};

TYPED_TEST(totals, merges_write_each_element_as_it_is) {
  const TypeParam p{};
  const auto a = mapped(positions(n), [](u32 i) { return static_cast<int>(i) * 3 - 30'000; });
  const auto b = mapped(positions(n), [](u32 i) { return i * 200'000; });
  std::vector<i64> expected;
  std::merge(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(expected), as_long{});
  weft::device_vector<i64> out(2 * n);
  std::vector<i64> values(2 * n);
  EXPECT_TRUE(same(fetch(weft::merge(p, put(a), put(b), out, as_long{})), expected));
  weft::merge_by_key(p, put(a), put(b), put(a), put(b), out, values, as_long{});
  EXPECT_TRUE(same(values, expected));

  expected.clear();
  values.clear();
  std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(expected), as_long{});
  weft::set_union(p, a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(values), as_long{});
  EXPECT_TRUE(same(values, expected));

  weft::device_vector<signedness> kinds(2);
  weft::merge(p, put<int>({-1}), put<u32>({1}), kinds, as_long{});
  EXPECT_TRUE(fetch(kinds)[0].is_signed && !fetch(kinds)[1].is_signed);
}

TYPED_TEST(totals, an_output_iterator_gets_values_as_they_are) {
  const std::vector x{-5, 7};
  std::vector<i64> out;
  weft::replace_copy(TypeParam{}, x.begin(), x.end(), std::back_inserter(out), 7, i64{1} << 40U);
  weft::adjacent_difference(TypeParam{}, x.begin(), x.end(), std::back_inserter(out), std::greater<>{});
  EXPECT_EQ(out, (std::vector<i64>{-5, i64{1} << 40U, -5, 1}));
}

TYPED_TEST(totals, integers_of_128_bits_keep_their_upper_half) {
  const TypeParam p{};
  const i128 big = i128{1} << 100U;
  weft::device_vector<i128> x(3);
  EXPECT_TRUE(fetch(weft::sequence(p, x, big, -big)) == (std::vector<i128>{big, 0, -big}));
  EXPECT_TRUE(fetch(weft::sequence(p, x, -big)) == (std::vector<i128>{-big, 1 - big, 2 - big}));

  weft::device_vector<int> counts(2);
  const auto near = [](auto lo) { return put(std::vector{lo - 1, lo, lo + 49, lo + 50, lo + 100, lo + 7}); };
  EXPECT_EQ(fetch(weft::histogram(p, near(-big), counts, -big, 100 - big)), (std::vector{3, 1}));
  EXPECT_EQ(fetch(weft::histogram(p, near(~u128{0} - 100), counts, ~u128{0} - 100, ~u128{0})),
            (std::vector{3, 1}));
  EXPECT_EQ(fetch(weft::histogram(p, put<i128>({big, 1, big + 1}), counts, 0, 2)), (std::vector{0, 1}));
  EXPECT_SAYS(std::invalid_argument, "more than 2^64", weft::histogram(p, x, counts, -big, ~u128{0}));

#if !defined(__STRICT_ANSI__)  // otherwise they are no std::integral, and so no indices
  EXPECT_TRUE(evaluate(p, views::iota(big - 1, big + 1)) == (std::vector<i128>{big - 1, big}));
  EXPECT_SAYS(std::invalid_argument, "more than 2^63", views::iota(i128{0}, big));
  const auto at = put<i128>({0, big});
  const auto two = put<int>({1, 2});
  EXPECT_THROW(weft::gather(p, at, two, counts), std::invalid_argument);
  EXPECT_THROW(weft::scatter(p, two, at, counts), std::invalid_argument);
  EXPECT_THROW(weft::reduce_by_index(p, at, two, counts), std::invalid_argument);
  EXPECT_THROW(weft::segmented_reduce(p, two, at, counts), std::invalid_argument);
  EXPECT_THROW(weft::counts_to_offsets(p, at, x), std::invalid_argument);
  EXPECT_THROW(views::repeat(0, big), std::invalid_argument);
#endif
}

}  // namespace test
