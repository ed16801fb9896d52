// Keys and totals that only the CPU can hold, and inputs that overflow its threads' tables.
#include <string>

#include "keys.hpp"

namespace test {

POLICY_SUITE(host_keys);

inline std::vector<std::string> words(std::size_t n, u64 distinct) {
  return mapped(random_values<u64>(n, distinct),
                [](u64 x) { return "a word that is on the heap, " + std::to_string(x); });
}

TYPED_TEST(host_keys, strings_as_keys_and_totals) {
  for (const u64 distinct : {30U, 40'000U}) {
    const auto keys = words(60'001, distinct);
    const auto values = words(keys.size(), 1000);
    const weft::minimum<std::string> least;
    const auto totals =
        views::zip(keys, values) | views::aggregate(least, std::hash<std::string>{}, std::equal_to<>{});
    std::vector<weft::tuple<std::string, std::string>> found;
    EXPECT_TRUE(same(in_order(weft::store(TypeParam{}, totals, found)), totals_by_key(keys, values, least)));
  }
}

TYPED_TEST(host_keys, deterministic_keys_come_in_the_order_of_their_first_positions) {
  const auto keys = words(9001, 700);
  std::set<std::string> seen;
  std::vector<std::string> found;
  weft::store(TypeParam{}.deterministic(),
              keys | views::distinct(std::hash<std::string>{}, std::equal_to<>{}), found);
  EXPECT_TRUE(same(found, kept(keys, [&](const std::string& x) { return seen.insert(x).second; })));
}

TYPED_TEST(host_keys, joins_on_strings) {
  const auto indexed = words(5001, 4000);
  const auto keys = words(7001, 6000);
  const weft::hash_index index(TypeParam{}, indexed, std::hash<std::string>{}, std::equal_to<>{});
  std::vector<weft::tuple<std::string, std::ptrdiff_t>> found;
  EXPECT_TRUE(
      same(weft::store(TypeParam{}, keys | views::left_join(index), found), matches_of(keys, indexed, true)));
}

TYPED_TEST(host_keys, buckets_are_merged_before_the_end) {
  for (const auto& keys : {random_values<u64>(1'500'000, 50'000), zipf_keys(1'500'000, 1e12)})
    EXPECT_TRUE(same(in_order(evaluate(TypeParam{}, views::zip(keys, keys) | views::aggregate)),
                     totals_by_key(keys, keys)));
}

TYPED_TEST(host_keys, an_operator_may_throw) {
  const auto keys = random_values<u64>(90'001, 60'000);
  const auto add = [](u64 a, u64 b) { return a == 777 || b == 777 ? throw std::domain_error("777") : a + b; };
  const auto both = views::concat(keys, views::repeat(u64{777}, 2));
  EXPECT_THROW(evaluate(TypeParam{}, views::zip(both, both) | views::aggregate(add)), std::domain_error);
}

}  // namespace test
