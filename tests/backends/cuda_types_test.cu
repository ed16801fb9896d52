// Types that only nvcc has trouble with: its 16-bit floats, pointers to members that are not built-in, and
// classes that end in an empty member.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "../support/policies.hpp"

namespace test {

template <class Half>
class short_floats : public testing::Test {};
using halves = testing::Types<__half, __nv_bfloat16>;
TYPED_TEST_SUITE(short_floats, halves, );

TYPED_TEST(short_floats, add_up_in_float) {
  constexpr std::size_t n = 100'000;
  const weft::device_vector<TypeParam> x(n, TypeParam(1.F));
  static_assert(std::same_as<decltype(weft::reduce(weft::gpu, x)), float>);
  EXPECT_EQ(weft::reduce(weft::gpu, x), n);
  EXPECT_EQ(weft::reduce(weft::gpu, x, 0.F), n);
  EXPECT_EQ(weft::reduce(weft::gpu, x, 0.5), n + 0.5);
  EXPECT_EQ(weft::reduce(weft::par, fetch(x)), n);
  weft::device_vector<TypeParam> out(n);
  EXPECT_EQ(static_cast<float>(fetch(weft::scan(weft::gpu, x, out))[32767]), 32768);
  EXPECT_EQ(evaluate(weft::gpu, x | views::scan()).back(), n);
}

TYPED_TEST(short_floats, meet_other_numbers) {
  const auto half = [](int v) { return TypeParam(static_cast<float>(v)); };
  weft::device_vector<TypeParam> x(8);
  weft::sequence(weft::gpu, x, 0.F, 0.5);
  weft::device_vector<int> counts(2);
  EXPECT_EQ(fetch(weft::histogram(weft::gpu, x, counts, half(0), half(3))), (std::vector{3, 3}));
  EXPECT_EQ(fetch(weft::histogram(weft::gpu, x, counts, put<float>({0, 1, 4}))), (std::vector{2, 6}));
  EXPECT_EQ(fetch(weft::lower_bounds(weft::gpu, x, put<float>({0.75F, 3}), counts)), (std::vector{2, 6}));
  EXPECT_EQ(weft::find(weft::gpu, x, 2.5F) - x.begin(), 5);
}

enum class colour { red, green };

struct money {
  long cents;
  WEFT_FN bool operator<(const money& other) const { return cents < other.cents; }
  WEFT_FN bool operator==(const money& other) const { return cents == other.cents; }
  WEFT_FN explicit operator bool() const { return cents == 2; }
};

struct record {
  __half score;
  colour tint;
  money price;
  std::pair<int, int> place;
};

weft::device_vector<record> falling() {
  return put<record>({{__half(2.F), colour::green, {2}, {2, 2}}, {__half(1.F), colour::red, {1}, {1, 1}}});
}

TEST(members, of_any_type_are_projections) {
  auto r = falling();
  EXPECT_EQ(weft::min_element(weft::gpu, r, {}, &record::score) - r.begin(), 1);
  EXPECT_EQ(weft::min_element(weft::gpu, r, {}, &record::tint) - r.begin(), 1);
  EXPECT_EQ(weft::min_element(weft::gpu, r, {}, &record::place) - r.begin(), 1);
  EXPECT_EQ(evaluate(weft::gpu, r | views::transform(&record::price))[1].cents, 1);
}

// One call for each way in which an algorithm holds a projection or a predicate.
TEST(members, serve_every_kind_of_algorithm) {
  constexpr auto p = weft::gpu;
  constexpr auto price = &record::price;
  auto r = falling();
  auto out = falling();
  weft::device_vector<int> at(2);
  EXPECT_EQ(weft::count_if(p, r, price), 1);
  EXPECT_EQ(weft::find(p, r, money{1}, price) - r.begin(), 1);
  EXPECT_EQ(weft::find_if_not(p, r, price) - r.begin(), 1);
  EXPECT_EQ(weft::min_element(p, r | views::filter(price), {}, price)->price.cents, 2);
  EXPECT_EQ(evaluate(p, r | views::take_while(price)).size(), 1U);
  EXPECT_EQ(weft::unique_copy(p, r, out, {}, price).size(), 2U);
  EXPECT_EQ(fetch(weft::partial_sort_copy(p, r, out, {}, price))[0].price.cents, 1);
  weft::sort_by_key(p, r, at, {}, price);
  EXPECT_EQ(fetch(weft::lower_bounds(p, r, falling(), at, {}, price, price)), (std::vector{1, 0}));
  EXPECT_TRUE(weft::includes(p, r, out, {}, price, price));
}

struct ends_empty {
  u32 first, second;
  [[no_unique_address]] std::identity nothing;
};

struct adds_last {
  ends_empty before;
  u32 last;
  WEFT_FN u32 operator()(u32 x) const { return x + last; }
};

struct second_of {
  WEFT_FN u32 operator()(const ends_empty& x) const { return x.second; }
};

// A refusal ends the CUDA context, so each call has a process of its own.
template <class Sum>
void expect_right_or_refused(u32 expected, Sum sum) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [&] {
    try {
      std::cerr << (sum() == expected ? "right" : "wrong");
    } catch (const weft::device_error&) {
    }
    std::_Exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "^right$|no_unique_address");
}

TEST(empty_last_member, in_a_callable) {
  expect_right_or_refused(700, [] {
    return weft::reduce(weft::gpu, views::repeat(0U, 100) | views::transform(adds_last{{1, 2, {}}, 7}));
  });
}

TEST(empty_last_member, in_an_element) {
  expect_right_or_refused(200, [] {
    const std::vector<ends_empty> x(100, {1, 2, {}});
    return weft::reduce(weft::gpu, x | views::transform(second_of{}));
  });
}

}  // namespace test
