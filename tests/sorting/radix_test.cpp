// Each way that a GPU's radix sort can take: from the lowest digit or the top one, and with what is left
// over.
#include "../support/graph.hpp"
#include "../support/sorting.hpp"

namespace test {
namespace {

constexpr bool emulated = weft::config::backend == weft::backend::emulator;

/// Sizes with several groups of rows, and on a GPU with several waves of them.
const std::vector<std::size_t> long_sizes =
    emulated ? std::vector<std::size_t>{130'001} : std::vector<std::size_t>{300'001, 4'500'001};

template <class Policy, class K, class Comp = std::less<>>
testing::AssertionResult ranks_stably(const Policy& policy, const std::vector<K>& host, Comp comp = {}) {
  auto x = put(host);
  auto values = put(positions(host.size()));
  static_cast<void>(weft::stable_sort_by_key(policy, x, values, comp));
  const auto order = ranking(host, comp);
  return fetch(x) == picked(host, order) ? same(fetch(values), order) : same(fetch(x), picked(host, order));
}

template <class Policy, class K>
testing::AssertionResult sorts_keys(const Policy& policy, const std::vector<K>& host) {
  auto x = put(host);
  static_cast<void>(weft::sort(policy, x));
  return same(fetch(x), in_order(host));
}

TEST(radix, stable_pairs_of_every_shape) {
  for (const keys shape : every_shape) {
    for (const std::size_t n : long_sizes) {
      ASSERT_TRUE(ranks_stably(weft::gpu, shaped<u16>(shape, n), std::greater<>{}))
          << static_cast<int>(shape);
      ASSERT_TRUE(ranks_stably(weft::gpu, shaped<u64>(shape, emulated ? 90'001 : n)))
          << static_cast<int>(shape);
    }
  }
}

// A step is shorter than a row, so every number of rows occurs, up to and past a whole group of them. The
// emulator faults if the prefetch of a short last row leaves the keys.
TEST(radix, any_number_of_rows_sorts) {
  const std::size_t step = emulated ? 6007 : 2039;
  for (std::size_t n = step; n <= (emulated ? 25 : 50) * step; n += step)
    ASSERT_TRUE(sorts_keys(weft::gpu, shaped<u16>(keys::uniform, n))) << n;
}

TEST(radix, any_digits_may_be_constant) {
  for (u32 varying = 0; varying < 16; ++varying) {
    u32 mask = 0;
    for (u32 digit = 0; digit < 4; ++digit) mask |= (varying >> digit & 1U) * 0xFFU << 8 * digit;
    const auto host = mapped(shaped<u32>(keys::uniform, 20'001),
                             [&](u32 x) { return (x & mask) | (0x5A5A'5A5AU & ~mask); });
    ASSERT_TRUE(sorts_keys(weft::gpu, host)) << varying;
    ASSERT_TRUE(ranks_stably(weft::gpu, host)) << varying;
  }
  EXPECT_TRUE(sorts_keys(weft::gpu, shaped<std::int8_t>(keys::uniform, long_sizes.back())));
}

// A small call that does not wait has no spare levels, so frequent keys are left to the lowest digit.
TEST(radix, what_the_levels_leave_is_finished) {
  for (const keys shape : {keys::frequent, keys::hashed_zipf, keys::half_zeros, keys::few, keys::nested}) {
    for (const std::size_t n : {std::size_t{40'001}, long_sizes.back()}) {
      ASSERT_TRUE(sorts_keys(weft::gpu.async(), shaped<u64>(shape, n))) << static_cast<int>(shape);
      ASSERT_TRUE(ranks_stably(weft::gpu.async(), shaped<u64>(shape, n / 2))) << static_cast<int>(shape);
    }
  }
}

TEST(radix, large_inputs_of_32_bits_take_levels) {
  const std::size_t n = emulated ? 125'001 : 17'000'001;
  for (const keys shape : every_shape)
    ASSERT_TRUE(sorts_keys(weft::gpu, shaped<u32>(shape, n))) << static_cast<int>(shape);
}

TEST(radix, a_graph_takes_the_way_that_suits_each_input) {
  const weft::queue q;
  weft::device_vector<u64> x(60'001, q);
  const graph captured(q, [&] { weft::sort(weft::gpu.on(q).async(), x); });
  for (const keys shape :
       {keys::uniform, keys::sparse_bits, keys::sparse_bits, keys::falling, keys::half_zeros}) {
    const auto host = shaped<u64>(shape, x.size());
    q.copy(host.data(), x.data(), x.size());
    captured.replay();
    q.wait();
    EXPECT_TRUE(same(fetch(x), in_order(host))) << static_cast<int>(shape);
  }
}

template <class K, class Comp>
testing::AssertionResult ranks_segments(const std::vector<K>& host, const std::vector<u32>& offsets,
                                        Comp comp) {
  auto x = put(host);
  auto values = put(positions(host.size()));
  weft::segmented_sort_by_key(weft::gpu, x, values, put(offsets), comp);
  auto expected = positions(host.size());
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    std::stable_sort(expected.begin() + offsets[s], expected.begin() + offsets[s + 1],
                     [&](u32 a, u32 b) { return comp(host[a], host[b]); });
  }
  return same(fetch(values), expected);
}

// Each long segment has other digits that vary, so they take different numbers of steps.
TEST(radix, long_segments_are_shared_or_sorted_alone) {
  std::vector<u32> host;
  std::vector<u32> offsets{0};
  for (const keys shape : {keys::uniform, keys::sorted, keys::narrow, keys::falling, keys::zipf}) {
    for (const std::size_t n : {9'001U, emulated ? 70'001U : 700'001U}) {
      const auto segment = shaped<u32>(shape, n);
      host.insert(host.end(), segment.begin(), segment.end());
      offsets.push_back(static_cast<u32>(host.size()));
    }
  }
  EXPECT_TRUE(ranks_segments(host, offsets, std::less<>{}));
}

// An outlier crowds a tile's other keys into one bin, so the tile is sorted by digits.
TEST(radix, segments_of_floats_with_or_without_outliers) {
  for (const float outlier : {0.F, -0.F, 1e30F, -3e38F, INFINITY, NAN}) {
    auto host =
        mapped(random_values<int>(20'000, 2001), [](int x) { return static_cast<float>(x - 1000) / 8; });
    for (std::size_t i = 0; i < host.size(); i += 501) host[i] = outlier;
    for (const u32 longest : {40U, 3000U}) {
      std::vector<u32> offsets{0};
      // Many short segments beside each longer one need two digits for their numbers.
      while (offsets.back() + longest <= host.size())
        offsets.push_back(offsets.back() + (offsets.size() % 300 == 1 ? longest : 2));
      ASSERT_TRUE(ranks_segments(host, offsets, weft::nans_last)) << outlier << ' ' << longest;
      if (!std::isnan(outlier)) {
        ASSERT_TRUE(ranks_segments(host, offsets, std::greater<>{})) << outlier << ' ' << longest;
      }
    }
  }
}

TEST(radix, top_k_of_every_shape_and_share) {
  const std::size_t n = long_sizes.back();
  for (const keys shape : every_shape) {
    const auto host = shaped<u32>(shape, n);
    const auto x = put(host);
    const auto sorted = in_order(host, std::greater<>{});
    for (const std::size_t k : {std::size_t{10}, n / 100, n / 5}) {
      weft::device_vector<u32> out(k);
      ASSERT_TRUE(same(fetch(weft::top_k(weft::gpu, x, out)),
                       std::vector(sorted.begin(), sorted.begin() + static_cast<std::ptrdiff_t>(k))))
          << static_cast<int>(shape) << ' ' << k;
    }
  }
}

}  // namespace
}  // namespace test
