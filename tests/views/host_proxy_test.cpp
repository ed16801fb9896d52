// What only the host has: bits, lists, elements whose sums are expressions, and temporary containers.
#include <thread>
#include <valarray>

#include "../support/other_views.hpp"

#if defined(HAS_RANGE_V3)
#include <range/v3/view/zip.hpp>
#endif

#include "../support/policies.hpp"

namespace test {

using bits = std::vector<bool>;

TEST(proxies, views_over_bits_are_writable) {
  bits b(6);
  bits c(2);
  std::vector<int> x(6);
  const std::vector at{1, 4};
  weft::fill(weft::par, b | views::stride(2), true);
  EXPECT_EQ(b, (bits{true, false, true, false, true, false}));
  weft::copy(weft::par, bits{true, false}, b | views::gather(at));
  EXPECT_EQ(weft::store(weft::par, b | views::reverse), (bits{false, false, false, true, true, true}));
  weft::fill(weft::par, views::concat(b, c), true);
  EXPECT_EQ(c, bits(2, true));
  weft::fill(weft::par, views::zip(b, x) | views::keys, false);
  weft::for_each(weft::par, b | views::enumerate, [](auto i, auto&& bit) { bit = i == 0; });
  weft::sort(weft::par, b | views::reverse, std::greater{});
  EXPECT_EQ(b, (bits{false, false, false, false, false, true}));
}

/// Gives the indices 0, 7919, ..., and notes whether a second thread has asked for any.
struct spread_index {
  std::size_t size;
  std::thread::id caller;
  std::atomic<bool>* shared;

  std::size_t operator()(std::size_t i) const {
    if (std::this_thread::get_id() != caller) *shared = true;
    return i * 7919 % size;
  }
};

TEST(proxies, one_thread_writes_bits) {
  constexpr std::size_t n = 400'009;
  std::atomic<bool> shared{false};
  const auto at =
      views::iota(std::size_t{0}, n) | views::transform(spread_index{n, std::this_thread::get_id(), &shared});
  const auto ones = views::repeat(true, n);
  const auto expect_all = [&](const auto& write) {
    bits b(n);
    write(b);
    EXPECT_TRUE(b == bits(n, true) && !shared);
  };
  expect_all([&](bits& b) { weft::scatter(weft::par, ones, at, b); });
  expect_all([&](bits& b) { weft::scatter_if(weft::par, ones, at, ones, b | views::reverse); });
  expect_all([&](bits& b) { weft::fill(weft::par, b | views::gather(at), true); });
  expect_all([&](bits& b) {
    weft::fill(weft::par, at | views::transform([&b](std::size_t i) { return b[i]; }), true);
  });
#if defined(HAS_RANGE_V3)
  std::vector<bool> other(n);
  const auto pairs = views::repeat(std::pair(true, true), n);
  expect_all([&](bits& b) { weft::scatter(weft::par, pairs, at, ranges::views::zip(b, other)); });
#endif
}

/// Goes through an array as a forward_list's iterator would, and counts its steps.
struct stepper {
  using value_type = u32;
  using difference_type = std::ptrdiff_t;

  u32* at = nullptr;
  std::size_t* steps = nullptr;

  u32& operator*() const { return *at; }
  stepper& operator++() { return ++at, ++*steps, *this; }
  stepper operator++(int) { return std::exchange(*this, ++stepper(*this)); }
  bool operator==(const stepper&) const = default;
};

TEST(lists, take_linear_time_in_any_order) {
  constexpr std::size_t n = 5000;
  const auto at = random_values<u32>(n, n);
  const std::vector<u32> pattern{1, 1, 1, 5};
  const auto expect_linear = [&](const std::vector<u32>& input, const auto& call) {
    auto walked = input;
    auto indexed = input;
    std::size_t steps = 0;
    const auto found =
        call(weft::subrange(stepper{walked.data(), &steps}, stepper{walked.data() + n, &steps}));
    EXPECT_EQ(found, call(std::span(indexed)));
    EXPECT_TRUE(same(walked, indexed));
    EXPECT_LT(steps, 100 * n);
  };
  const auto p = weft::par;
  expect_linear(at, [&](auto r) { return weft::rotate(p, r, std::next(r.begin(), n / 3)).size(); });
  expect_linear(at, [&](auto r) { return weft::reverse(p, r).size(); });
  expect_linear(at, [&](auto r) { return weft::shift_right(p, r, 7).size(); });
  expect_linear(at, [&](auto r) { return weft::store(p, r | views::gather(at)); });
  expect_linear(at,
                [&](auto r) { return weft::scatter(p, at, views::iota(0U, n) | views::reverse, r).size(); });
  std::vector<u32> out(n);
  expect_linear(at, [&](auto r) { return weft::shuffle_copy(p, r, out, 3), out; });
  expect_linear(positions(n), [&](auto r) { return weft::lower_bounds(p, r, at, out), out; });
  expect_linear(std::vector<u32>(n, 5), [&](auto r) { return weft::find_end(p, r, pattern) == r.end(); });
}

TEST(lazy_sums, add_up_in_the_type_that_they_stand_for) {
  using array = std::valarray<double>;
  constexpr std::size_t n = 9000;
  const std::vector<array> x(n, array{1., 2.});
  const array zero{0., 0.};
  std::vector<array> y(n, zero);
  const std::vector<std::size_t> keys(n);
  const std::vector<std::size_t> offsets{0, n};
  EXPECT_EQ(weft::reduce(weft::par, x, zero)[1], 2 * n);
  EXPECT_EQ(weft::transform_reduce(weft::par, x, x, zero)[1], 4 * n);
  EXPECT_EQ(weft::scan(weft::par, x, y)[n - 1][1], 2 * n);
  EXPECT_EQ(weft::reduce_by_key(weft::par, keys, x, weft::discard, y).second[0][1], 2 * n);
  EXPECT_EQ(weft::segmented_reduce(weft::par, x, offsets, y, zero)[0][0], n);
  EXPECT_EQ(weft::store(weft::par, x | views::scan() | views::adjacent_difference)[n - 1][1], 2);
}

TEST(temporaries, give_no_iterators) {
  using std::ranges::dangling;
  const auto make = [] { return std::vector<u32>{3, 1, 2}; };
  auto x = make();
  const auto p = weft::par;
  static_assert(std::same_as<decltype(weft::find(p, make(), 1U)), dangling>);
  static_assert(std::same_as<decltype(weft::minmax_element(p, make()).first), dangling>);
  static_assert(std::same_as<decltype(weft::search(p, make() | std::views::reverse, x)), dangling>);
  static_assert(std::same_as<decltype(weft::sort(p, make())), dangling>);
  static_assert(std::same_as<decltype(weft::stable_partition(p, make(), is_odd{})), dangling>);
  static_assert(std::same_as<decltype(weft::scan(p, x, make())), dangling>);
  static_assert(std::same_as<decltype(weft::reduce_by_index(p, x, x, make())), dangling>);
  static_assert(std::same_as<decltype(weft::copy(p.async(), x, make())), weft::deferred<void>>);
  // A borrowed range or an lvalue still gives real iterators.
  EXPECT_EQ(weft::mismatch(p, make(), x).second, x.end());
  EXPECT_EQ(*weft::max_element(p, std::span(x)), 3U);
  EXPECT_EQ(*weft::sort(p, x | views::reverse).begin(), 1U);
}

}  // namespace test
