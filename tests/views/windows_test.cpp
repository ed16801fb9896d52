// adjacent<N> of a view that can be indexed, whose windows a GPU slides along in registers.
#include "../support/runs.hpp"

namespace test {
namespace {

POLICY_SUITE(windows);

/// Tells every member and its place.
struct digest {
  template <class... Member>
  WEFT_FN u32 operator()(Member... member) const {
    u32 hash = 0;
    ((hash = hash * 31 + member), ...);
    return hash;
  }
};

struct digest_of_two {
  WEFT_FN u32 operator()(u32 a, u32 b) const { return digest{}(a, b); }
};

template <std::size_t N>
struct digest_of {
  template <class Window>
  WEFT_FN u32 operator()(const Window& w) const {
    return weft::detail::with_indices<N>([&](auto... i) { return digest{}(weft::get<i.value>(w)...); });
  }
};

template <std::size_t N, class T>
std::vector<u32> digests(const std::vector<T>& values) {
  std::vector<u32> all(values.size() - std::min(values.size(), N - 1));
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (std::size_t k = 0; k < N; ++k) all[i] = all[i] * 31 + values[i + k];
  }
  return all;
}

struct counted_triple {
  u32* calls;

  WEFT_FN u32 operator()(u32 x) const {
    weft::atomic_ref<u32>(*calls).fetch_add(1);
    return 3 * x;
  }
};

struct count_first {
  WEFT_FN void operator()(u32& first, u32& /*second*/) const { ++first; }
};

TYPED_TEST(windows, at_every_edge) {
  for (const std::size_t n : edge_sizes(12'000)) {
    const auto host = random_values<u8>(n, 256);
    const auto x = put(host);
    ASSERT_TRUE(same(evaluate(TypeParam{}, x | views::adjacent<16> | views::transform(digest_of<16>{})),
                     digests<16>(host)))
        << n;
  }
}

TYPED_TEST(windows, before_carries_filters_and_segments) {
  for (const std::size_t n : few_sizes) {
    const auto host = random_values<u32>(n);
    const auto x = put(host);
    const auto hashes = x | views::adjacent<3> | views::transform(digest_of<3>{});
    const auto expected = digests<3>(host);
    EXPECT_TRUE(same(evaluate(TypeParam{}, hashes | views::scan()), scanned(expected)));
    EXPECT_TRUE(same(evaluate(TypeParam{}, hashes | views::filter(is_odd{}) | views::scan()),
                     scanned(kept(expected, is_odd{}))));
    std::vector<u32> total(1);
    weft::segmented_reduce(TypeParam{}, hashes, std::vector<std::size_t>{0, expected.size()}, total, 0U,
                           std::plus<>{});
    EXPECT_EQ(total[0], std::accumulate(expected.begin(), expected.end(), 0U));
  }
}

TYPED_TEST(windows, of_a_transform_which_a_gpu_runs_about_once) {
  const auto host = random_values<u32>(many_tiles);
  const auto x = put(host);
  weft::device_vector<u32> calls(1);
  const auto hashes = x | views::transform(counted_triple{calls.data()}) | views::pairwise |
                      views::transform(digest_of_two{});
  const auto expected = digests<2>(mapped(host, [](u32 v) { return 3 * v; }));
  EXPECT_TRUE(same(evaluate(TypeParam{}, hashes | views::scan()), scanned(expected)));
  if constexpr (weft::detail::engine_for<TypeParam>::on_gpu) {
    EXPECT_LE(fetch(calls)[0], host.size() * 3 / 2);
  }
}

TYPED_TEST(windows, refer_to_their_elements) {
  weft::device_vector<u32> x(3001);
  weft::for_each(TypeParam{},
                 x | views::pairwise | views::filter(weft::detail::keep_all{}) | views::take(2000),
                 count_first{});
  EXPECT_TRUE(same(fetch(x), mapped(positions(3001), [](u32 i) { return i < 2000 ? 1U : 0U; })));
}

}  // namespace
}  // namespace test
