// What only `seq` and `par` offer, under every back end: any element type, any callable, and exceptions.
#include <execution>
#include <memory>
#include <string>

#include "../support/runs.hpp"

namespace test {

template <class Policy>
class on_the_cpu : public testing::Test {};
using cpu_policies = testing::Types<weft::seq_policy, weft::par_policy>;
TYPED_TEST_SUITE(on_the_cpu, cpu_policies, );

TYPED_TEST(on_the_cpu, strings) {
  const auto words =
      mapped(random_values<u32>(9001), [](u32 x) { return "a rather long word " + std::to_string(x); });
  const auto even_length = [](const std::string& s) { return s.size() % 2 == 0; };
  EXPECT_EQ(weft::fold(TypeParam{}, words, std::string(">")),
            std::accumulate(words.begin(), words.end(), std::string(">")));
  EXPECT_TRUE(same(weft::store(TypeParam{}, words | views::filter(even_length)), kept(words, even_length)));
  EXPECT_TRUE(
      same(weft::store(TypeParam{}, words | views::scan(weft::maximum{})), scanned(words, weft::maximum{})));

  auto a = words;
  auto b = std::vector<std::string>(words.size(), "b");
  weft::copy(TypeParam{}, views::zip(a, b), views::zip(b, a));
  EXPECT_TRUE(same(b, words));
  EXPECT_EQ(weft::count(TypeParam{}, a, "b"), 9001);
}

TYPED_TEST(on_the_cpu, groups_of_strings) {
  const auto keys =
      mapped(random_runs(9001, 4), [](u32 x) { return "a rather long key " + std::to_string(x); });
  const auto words =
      mapped(positions(keys.size()), [](u32 x) { return std::to_string(x) + " and some more letters"; });
  const auto runs = cut_by_key(words, keys);
  EXPECT_TRUE(same(weft::store(TypeParam{}, views::zip(keys, words) | views::reduce_by_key | views::values),
                   totals(runs)));
  EXPECT_TRUE(same(weft::store(TypeParam{}, runs | views::join), words));
  const auto offsets = offsets_of(mapped(runs, [](const auto& run) { return static_cast<u32>(run.size()); }));
  EXPECT_TRUE(
      same(weft::store(TypeParam{}, words | views::segments(offsets) | views::reduce_each(std::string(">"))),
           totals(runs, std::string(">"))));

  auto heads = keys;
  heads.erase(weft::unique(TypeParam{}, heads.begin(), heads.end()), heads.end());
  EXPECT_TRUE(same(heads, firsts(cut_by_key(keys, keys))));
  std::vector<std::string> all(1);
  weft::reduce_by_index(TypeParam{}, views::repeat(0, words.size()), words, all);
  EXPECT_EQ(all[0], std::accumulate(words.begin(), words.end(), std::string()));
}

TYPED_TEST(on_the_cpu, move_only_elements) {
  const auto host = random_values<u32>(9001);
  auto boxes =
      weft::store(TypeParam{}, host | views::transform([](u32 x) { return std::make_unique<u32>(x); }));
  std::vector<std::unique_ptr<u32>> odd(host.size());
  const auto end =
      weft::copy_if(TypeParam{}, std::make_move_iterator(boxes.begin()), std::make_move_iterator(boxes.end()),
                    odd.begin(), [](const std::unique_ptr<u32>& p) { return *p % 2 != 0; });
  odd.erase(end, odd.end());
  EXPECT_TRUE(same(mapped(odd, [](const std::unique_ptr<u32>& p) { return *p; }), kept(host, is_odd{})));
}

TYPED_TEST(on_the_cpu, an_exception_reaches_the_caller) {
  const auto fussy = [](u32 x) {
    if (x == 70'001) throw std::domain_error("not this one");
    return true;
  };
  const auto totals = views::iota(0U, 300'000U) | views::filter(fussy) | views::scan();
  EXPECT_SAYS(std::domain_error, "not this one", weft::store(TypeParam{}, totals));
}

TEST(standard_policies, are_those_of_weft) {
  const auto host = random_values<u32>(9001);
  auto sorted = host;
  weft::sort(std::execution::par, sorted);
  EXPECT_TRUE(std::is_sorted(sorted.begin(), sorted.end()));
  EXPECT_EQ(weft::reduce(std::execution::par_unseq, sorted), std::accumulate(host.begin(), host.end(), 0U));
  EXPECT_EQ(weft::find(std::execution::unseq, host, 7U), std::find(host.begin(), host.end(), 7U));
  EXPECT_TRUE(same(weft::store(std::execution::seq, host | views::scan()), scanned(host)));
  EXPECT_EQ(weft::shift_right(std::execution::par, sorted.begin(), sorted.end(), 5), sorted.begin() + 5);
  const auto [odd, even] = weft::partition_copy(std::execution::par, host, sorted, weft::discard, is_odd{});
  EXPECT_TRUE(same(std::vector(odd.begin(), odd.end()), kept(host, is_odd{})));
}

TEST(seq, visits_in_order) {
  std::vector<u32> seen;
  weft::for_each(weft::seq, views::iota(0U, 5U), [&](u32 x) { seen.push_back(x); });
  EXPECT_TRUE(same(seen, {0, 1, 2, 3, 4}));
}

}  // namespace test
