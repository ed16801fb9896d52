// An aggregate across ranks gives each key once, on some rank.
#include <weft/mpi.hpp>
// The helpers pass a policy on, so they come after that header.
#include "../hashing/keys.hpp"
#include "ranks.hpp"

namespace test {

TEST(across, aggregate_and_distinct) {
  for (const share s : shares(9001)) {
    const auto keys = random_values<u64>(s.size, 2000);
    const auto values = random_values<u64>(s.size, 1000, 1);
    const auto k = put(s.of(keys));
    const auto v = put(s.of(values));
    const auto own = evaluate(everywhere(), views::zip(k, v | views::scan()) | views::aggregate);
    const auto expected = totals_by_key(keys, scanned(values));
    EXPECT_TRUE(same(in_order(from_all(own)), expected));
    EXPECT_TRUE(s.size < 9001 || own.size() > expected.size() / ranks() / 2) << "the keys are not spread";

    const std::set<u64> distinct(keys.begin(), keys.end());
    EXPECT_EQ(weft::reduce(everywhere(), k | views::distinct),
              std::accumulate(distinct.begin(), distinct.end(), u64{0}));
  }
}

TEST(across, each_rank_joins_with_its_own_index) {
  const auto indexed = random_values<u64>(300, 500);
  const weft::hash_index index(weft::device, indexed);
  for (const share s : shares(3001)) {
    const auto keys = random_values<u64>(s.size, 500, 1);
    const auto k = put(s.of(keys));
    const auto sums = k | views::inner_join(index) | views::keys | views::scan();
    const auto matched = mapped(matches_of(keys, indexed), [](auto x) { return weft::get<0>(x); });
    EXPECT_TRUE(same(from_all(evaluate(everywhere(), sums)), scanned(matched)));
  }
}

}  // namespace test
