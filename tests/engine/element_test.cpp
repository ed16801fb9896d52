// Elements of awkward sizes, alignments and abilities.
#include "../support/policies.hpp"

namespace test {

POLICY_SUITE(elements);

template <class T, class Policy>
void check_element(std::size_t most) {
  for (const std::size_t n : {std::size_t{1}, std::size_t{257}, most}) {
    const auto host = random_values<T>(n);
    auto data = put(host);
    const auto totals = scanned(host);
    EXPECT_TRUE(same(evaluate(Policy{}, data | views::scan()), totals));
    EXPECT_TRUE(weft::fold(Policy{}, data, T(5)) == T(5) + totals.back());
    EXPECT_TRUE(same(fetch(weft::copy_if(Policy{}, data, data, is_odd{})), kept(host, is_odd{})));
  }
}

TYPED_TEST(elements, three_bytes) { check_element<blob<3>, TypeParam>(40'001); }
TYPED_TEST(elements, twelve_bytes) { check_element<blob<12, 4>, TypeParam>(20'001); }
TYPED_TEST(elements, aligned_to_32) { check_element<blob<32, 32>, TypeParam>(5001); }
TYPED_TEST(elements, aligned_to_256) { check_element<blob<5, 256>, TypeParam>(2100); }
TYPED_TEST(elements, five_hundred_and_twelve_bytes) { check_element<blob<512, 4>, TypeParam>(2100); }

struct add_pairs {
  WEFT_FN std::pair<u8, u64> operator()(const std::pair<u8, u64>& a, const std::pair<u8, u64>& b) const {
    return {b.first, a.second + b.second};
  }
};

TYPED_TEST(elements, a_standard_pair) {
  const auto host = mapped(random_values<u8>(9001, 256), [](u8 x) { return std::pair<u8, u64>(x, x); });
  auto data = put(host);
  EXPECT_TRUE(same(fetch(weft::scan(TypeParam{}, data, data, add_pairs{})), scanned(host, add_pairs{})));
}

}  // namespace test
