// A shuffle is a permutation that its seed fixes, and each is as likely as another.
#include <cmath>
#include <map>

#include "../support/policies.hpp"

namespace test {

POLICY_SUITE(shuffling);

TYPED_TEST(shuffling, is_the_same_under_every_policy) {
  for (const std::size_t n : {0U, 1U, 2U, 256U, 257U, 40'003U}) {
    const auto host = positions(n);
    std::vector<u32> expected(n);
    weft::shuffle_copy(weft::seq, host, expected, 42);
    auto x = put(host);
    EXPECT_TRUE(same(fetch(weft::shuffle(TypeParam{}, x, 42)), expected));
    std::sort(expected.begin(), expected.end());
    EXPECT_TRUE(expected == host);
  }
}

/// Pearson's statistic of equally likely outcomes, in standard deviations from its mean.
template <class Outcome>
double unfairness(std::size_t n, double outcomes, Outcome outcome_of) {
  const auto host = positions(n);
  std::vector<u32> out(n);
  std::map<u64, double> seen;
  const auto seeds = static_cast<u64>(std::max(outcomes * 10, 4000.0));
  for (u64 seed = 0; seed < seeds; ++seed) {
    weft::shuffle_copy(weft::seq, host, out, seed);
    ++seen[outcome_of(out)];
  }
  double squares = 0;
  for (const auto& [outcome, count] : seen) squares += count * count;
  const double statistic = squares * outcomes / static_cast<double>(seeds) - static_cast<double>(seeds);
  return std::abs(statistic - (outcomes - 1)) / std::sqrt(2 * (outcomes - 1));
}

TEST(shuffling, is_fair) {
  const auto whole = [](const std::vector<u32>& p) {
    return std::accumulate(p.begin(), p.end(), u64{0}, [](u64 code, u32 i) { return code * 8 + i; });
  };
  double permutations = 1;
  for (std::size_t n = 2; n <= 6; ++n)
    EXPECT_LT(unfairness(n, permutations *= static_cast<double>(n), whole), 5) << n;
  EXPECT_LT(unfairness(40, 40 * 39, [](const std::vector<u32>& p) { return p[0] * 40 + p[1]; }), 5);
  const auto parity = [](std::vector<u32> p) {
    u64 swaps = 0;
    for (u32 i = 0; i < p.size(); ++i) {
      for (; p[i] != i; ++swaps) std::swap(p[i], p[p[i]]);
    }
    return swaps % 2;
  };
  EXPECT_LT(unfairness(256, 2, parity), 8);
}

}  // namespace test
