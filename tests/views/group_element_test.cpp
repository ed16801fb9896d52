// Awkward elements through the keyed, segmented, expanding and deterministic passes.
#include "../support/runs.hpp"

namespace test {

POLICY_SUITE(group_elements);

/// Too large for a slot in shared memory.
struct alignas(64) wide {
  affine first, last;
  u64 unused[22]{};

  WEFT_FN wide(affine a, affine b) : first(a), last(b) {}
  WEFT_FN explicit wide(u64 seed) : wide(affine(seed), affine(seed + 1)) {}
  WEFT_FN wide operator+(const wide& then) const { return {first + then.first, then.last}; }
  WEFT_FN bool operator==(const wide& other) const { return first == other.first && last == other.last; }
};

struct twice {
  template <class T>
  WEFT_FN int operator()(const T& /*x*/) const {
    return 2;
  }
};

template <class T, class Policy>
void check_element(std::size_t n) {
  const auto host_keys = random_runs(n, 40);
  const auto host = mapped(host_keys, [](u32 key) { return T(key); });
  const auto runs = cut_by_key(host, host_keys);
  const auto keys = put(host_keys);
  const auto x = put(host);
  auto out = put(host);
  EXPECT_TRUE(same(fetch(weft::unique_copy(Policy{}, x, out)), firsts(runs)));
  const auto totals_of = [](const groups<T>& all) {
    return mapped(all, [](const auto& g) { return scanned(g).back(); });
  };
  EXPECT_TRUE(
      same(fetch(weft::reduce_by_key(Policy{}, keys, x, weft::discard, out).second), totals_of(runs)));
  EXPECT_TRUE(same(evaluate(Policy{}.deterministic(), x | views::scan()), scanned(host)));
  EXPECT_TRUE(same(evaluate(Policy{}, x | views::expand(twice{}) | views::keys | views::stride(2)), host));

  const std::vector<std::size_t> offsets{0, 1, n / 2, n};
  EXPECT_TRUE(same(fetch(weft::segmented_reduce(Policy{}, x, offsets, out, T(5))),
                   mapped(totals_of(cut_at(host, offsets)), [](const T& total) { return T(5) + total; })));
  EXPECT_TRUE(fetch(weft::reduce_by_index(Policy{}, views::repeat(1, n), x, out | views::take(2), T(5)))[1] ==
              T(5) + scanned(host).back());
}

TYPED_TEST(group_elements, three_bytes) { check_element<blob<3>, TypeParam>(40'001); }
TYPED_TEST(group_elements, one_a_thread) { check_element<wide, TypeParam>(2100); }

}  // namespace test
