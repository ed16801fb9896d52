#include "../../samples/text_stats.hpp"

#include <cctype>

#include "../support/policies.hpp"

namespace test {

POLICY_SUITE(text_stats);

text::stats by_a_loop(const std::vector<u8>& bytes) {
  text::stats found{0, 0, bytes.size(), 0};
  u64 length = 0;
  bool in_word = false;
  for (const u8 c : bytes) {
    found.lines += c == '\n' ? 1 : 0;
    found.words += std::isspace(c) == 0 && !in_word ? 1 : 0;
    in_word = std::isspace(c) == 0;
    length = c == '\n' ? 0 : length + 1;
    found.longest = std::max(found.longest, length);
  }
  return found;
}

TYPED_TEST(text_stats, any_bytes) {
  // Below 10 there is no newline, below 14 much white space, and below 256 every byte.
  for (const u64 below : {9U, 10U, 14U, 40U, 256U}) {
    for (const std::size_t n : {0U, 1U, 2U, 175U, 45'057U, 200'000U}) {
      const auto host = random_values<u8>(n, below);
      const auto bytes = put(host);
      EXPECT_EQ(text::measure(TypeParam{}, bytes), by_a_loop(host)) << n << " bytes below " << below;
      EXPECT_EQ(text::measure_in<u64>(TypeParam{}, bytes), by_a_loop(host));
    }
  }
}

}  // namespace test
