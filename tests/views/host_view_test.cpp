// weft's views in the hands of std and range-v3.
#include "../support/other_views.hpp"

#if defined(HAS_RANGE_V3)
#include <range/v3/algorithm/copy.hpp>
#include <range/v3/algorithm/reverse.hpp>
#include <range/v3/algorithm/sort.hpp>
#include <range/v3/view/reverse.hpp>
#include <range/v3/view/take.hpp>
#include <range/v3/view/zip.hpp>
#endif

#include "../support/sorting.hpp"

namespace test {

template <class V>
constexpr bool is_standard_view(const V& /*view*/) {
  static_assert(std::ranges::view<V> && std::ranges::random_access_range<const V>);
  static_assert(std::ranges::sized_range<V> && std::ranges::common_range<V> &&
                std::ranges::borrowed_range<V>);
#if defined(HAS_RANGE_V3)
  static_assert(ranges::random_access_range<V> && ranges::sized_range<V> && ranges::viewable_range<V>);
#endif
  return true;
}

/// A range-for and the views of both libraries give what weft itself does.
template <class V>
void expect_readable(const V& view) {
  is_standard_view(view);
  const auto expected = weft::store(weft::seq, view);
  ASSERT_FALSE(expected.empty());
  std::size_t i = 0;
  for (auto&& x : view) EXPECT_TRUE(x == expected.at(i++));
  EXPECT_EQ(i, expected.size());
  EXPECT_TRUE(std::ranges::equal(V(view) | std::views::reverse, expected | std::views::reverse));
#if defined(HAS_RANGE_V3)
  EXPECT_TRUE(*(V(view) | ranges::views::reverse | ranges::views::take(1)).begin() == expected.back());
#endif
}

TEST(host_views, are_standard_views) {
  auto x = random_values<u32>(9);
  const std::vector<int> at{4, 0, 4};
  expect_readable(views::all(x));
  expect_readable(views::repeat(2.5, 3));
  expect_readable(x | views::transform([k = 3U](u32 v) { return v * k; }) | views::drop(1) | views::take(5));
  expect_readable(x | views::enumerate);
  expect_readable(views::zip(x | views::pairwise, views::iota(0, 9)));
  expect_readable(views::zip(x, at) | views::values);
  expect_readable(views::concat(x | views::reverse | views::stride(2), x | views::gather(at)));
  expect_readable(views::cartesian_product(x, at));
  static_assert(std::ranges::contiguous_range<decltype(views::all(x))>);
}

/// `make(a, b)` is a writable view of the two vectors.
template <class Make>
void expect_writable(Make make) {
  auto a = random_values<u32>(300, 20);
  auto b = mapped(positions(300), [](u32 i) { return std::string(20, '.') + std::to_string(i * 7 % 300); });
  const auto view = make(a, b);
  const auto input = weft::store(weft::seq, view);
  const auto sorted = in_order(input);
  const decltype(input) reversed(input.rbegin(), input.rend());
  const auto expect_after = [&](const auto& expected, auto change) {
    std::ranges::copy(input, view.begin());
    change();
    EXPECT_TRUE(weft::store(weft::seq, view) == expected);
  };
  expect_after(sorted, [&] { std::ranges::sort(make(a, b)); });
  expect_after(sorted, [&] { std::stable_sort(view.begin(), view.end()); });
  expect_after(reversed, [&] { std::ranges::reverse(view); });
  expect_after(reversed, [&] { std::reverse(view.begin(), view.end()); });
#if defined(HAS_RANGE_V3)
  expect_after(sorted, [&] { ranges::sort(view); });
  expect_after(reversed, [&] { ranges::reverse(make(a, b)); });
  expect_after(sorted, [&] { ranges::copy(sorted, view.begin()); });
#endif
}

TEST(host_views, other_libraries_algorithms_change_them) {
  const auto at = mapped(positions(100), [](u32 i) { return i * 37 % 300; });
  expect_writable(
      [&](auto& a, auto& /*b*/) { return a | views::reverse | views::gather(at) | views::stride(2); });
  expect_writable([](auto& a, auto& b) { return views::zip(a, b); });
  expect_writable([](auto& a, auto& b) { return views::zip(views::zip(a), b) | views::reverse; });
}

TEST(host_views, a_zip_moves_its_members) {
  auto numbers = positions(5);
  auto owners = mapped(numbers, [](u32 i) { return std::make_unique<u32>(i); });
  const auto both = views::zip(numbers, owners);
  static_assert(std::permutable<decltype(both.begin())>);
  static_cast<void>(std::ranges::iter_move(both.begin()));
  std::ranges::reverse(both);
  weft::tuple<u32, std::unique_ptr<u32>> held = std::ranges::iter_move(both.begin());
  EXPECT_EQ(owners[0], nullptr);
  for (auto it = both.begin(); it + 1 != both.end(); ++it) *it = std::ranges::iter_move(it + 1);
  both[4] = std::move(held);
  EXPECT_TRUE(same(numbers, {3, 2, 1, 0, 4}));
  EXPECT_TRUE(same(mapped(owners, [](const auto& p) { return *p; }), numbers));

  std::ranges::for_each(both, [](auto row) { weft::get<0>(row) += *weft::get<1>(row); });
  EXPECT_TRUE(same(numbers, {6, 4, 2, 0, 8}));
}

// The code of docs/interop.md.
TEST(host_views, in_the_manual) {
  std::vector<int> x{3, 2, 1};
#if defined(HAS_RANGE_V3)
  std::vector<int> out(2);
  const is_odd odd;
  auto keys = x;
  std::vector<int> values{7, 8, 9};
  weft::sort(weft::device, ranges::views::zip(keys, values));
  weft::scan(weft::par, x | std::views::filter(odd), out | std::views::reverse);
  EXPECT_TRUE(same(values, {9, 8, 7}) && same(out, {4, 3}));
#endif

  std::vector<int> ids{2, 1};
  std::vector<std::string> names{"two", "one"};
  std::vector<std::ptrdiff_t> seen;
  const auto use = [&](std::ptrdiff_t i, int v) { seen.push_back(10 * i + v); };
  std::ranges::sort(weft::views::zip(ids, names));
  for (auto [i, v] : x | weft::views::enumerate | std::views::reverse) use(i, v);
  EXPECT_EQ(names[0], "one");
  EXPECT_TRUE(same(seen, {21, 12, 3}));
}

}  // namespace test
