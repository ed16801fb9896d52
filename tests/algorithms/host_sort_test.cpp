// Sorts and merges on the CPU, of elements that own memory or can only be moved, in other containers.
#include <deque>
#include <list>
#include <memory>

#include "../support/sorting.hpp"

namespace test {

std::vector<std::string> texts(std::size_t n, u64 seed = 0) {
  return mapped(random_values<u32>(n, n / 2 + 1, seed),
                [](u32 v) { return std::string(30, '.') + std::to_string(v); });
}

TEST(host_sorts, text_keys_with_values_that_can_only_be_moved) {
  for (const std::size_t n : {9U, 77U, 20'001U}) {
    const auto host = texts(n);
    std::deque<std::string> names(host.begin(), host.end());
    auto owners = mapped(positions(n), [](u32 i) { return std::make_unique<u32>(i); });
    weft::stable_sort_by_key(weft::par, names, owners);
    EXPECT_TRUE(same({names.begin(), names.end()}, in_order(host)));
    EXPECT_TRUE(same(mapped(owners, [](const auto& p) { return *p; }), ranking(host)));
    weft::sort(weft::par, owners, {}, [](const auto& p) { return *p; });
    EXPECT_TRUE(same(mapped(owners, [](const auto& p) { return *p; }), positions(n)));
  }
}

TEST(host_sorts, selection_and_merges_of_text) {
  const auto a = texts(70'001);
  std::vector<std::string> best(10);
  weft::top_k(weft::par, a, best);
  const auto sorted = in_order(a);
  EXPECT_TRUE(same(best, {sorted.rbegin(), sorted.rbegin() + 10}));

  const auto b = in_order(texts(500, 1));
  const std::list<std::string> listed(b.begin(), b.end());
  std::vector<std::string> found;
  std::vector<std::string> expected;
  weft::set_symmetric_difference(weft::par, sorted.begin(), sorted.end(), listed.begin(), listed.end(),
                                 std::back_inserter(found));
  std::ranges::set_symmetric_difference(sorted, listed, std::back_inserter(expected));
  EXPECT_TRUE(same(found, expected));
}

TEST(host_sorts, bits_and_narrow_positions) {
  auto bits = mapped(random_values<u32>(20'001), is_odd{});
  const auto expected = in_order(bits);
  std::vector<u8> order(bits.size());
  EXPECT_SAYS(std::invalid_argument, "cannot hold every position", weft::argsort(weft::par, bits, order));
  weft::sort(weft::par, bits);
  EXPECT_TRUE(bits == expected);
}

TEST(host_sorts, a_comparator_may_throw) {
  auto x = random_values<u32>(50'000);
  const auto refuse = [](u32 a, u32 b) { return a == 999 ? throw std::runtime_error("999") : a < b; };
  EXPECT_SAYS(std::runtime_error, "999", weft::sort(weft::par, x, refuse));
}

// What `seq` does inside a kernel, where it has no second buffer.
TEST(host_sorts, without_memory) {
  for (const keys shape : every_shape) {
    auto x = shaped<u32>(shape, 1001);
    const auto expected = in_order(x, by_upper_bits{});
    const weft::detail::movable_records<decltype(views::all(x))> records{views::all(x)};
    const auto order = weft::detail::order_by(by_upper_bits{});
    weft::detail::in_place_steps<decltype(records), decltype(order)>{records, order}.sort({0, x.size()});
    EXPECT_TRUE(same(x, expected));
  }
}

}  // namespace test
