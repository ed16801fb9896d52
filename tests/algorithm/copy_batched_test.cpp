#include "../support/policies.hpp"

namespace test {

POLICY_SUITE(batched);

/// Buffers with gaps of random lengths between them, so that every pair of alignments occurs.
struct layout {
  std::vector<std::ptrdiff_t> from, to, sizes;
  std::size_t from_end = 0, to_end = 0;

  explicit layout(const std::vector<u32>& lengths, u64 most_gap = 19) {
    std::mt19937_64 random(lengths.size());
    for (const u32 length : lengths) {
      from.push_back(static_cast<std::ptrdiff_t>(from_end += random() % (most_gap + 1)));
      to.push_back(static_cast<std::ptrdiff_t>(to_end += random() % (most_gap + 1)));
      sizes.push_back(length);
      from_end += length;
      to_end += length;
    }
  }
};

/// `copy(source vector, target vector, layout)` must do what a loop does, and leave the gaps alone.
template <class From, class To, class Copy>
void check_batch(const layout& l, Copy copy) {
  const auto host = random_values<From>(l.from_end, 250);
  std::vector<To> expected(l.to_end, To(251));
  const auto source = put(host);
  auto target = put(expected);
  copy(source, target, l);
  for (std::size_t i = 0; i < l.sizes.size(); ++i)
    std::copy_n(host.begin() + l.from[i], l.sizes[i], expected.begin() + l.to[i]);
  EXPECT_TRUE(same(fetch(target), expected)) << l.sizes.size() << " buffers";
}

template <class It>
std::vector<It> starts(It base, const std::vector<std::ptrdiff_t>& offsets) {
  return mapped(offsets, [&](std::ptrdiff_t offset) { return base + offset; });
}

std::vector<layout> mixes() {
  std::vector<u32> edges;
  for (int repeat = 0; repeat < 6; ++repeat) {
    for (const u32 edge : {1U, 16U, 32U, 64U, 256U, 512U, 1024U, 4096U, 4112U, 4128U, 8192U})
      edges.insert(edges.end(), {edge - 1, edge, edge + 1});
  }
  const auto heavy_tail = mapped(random_values<u32>(700, 3000), [](u32 x) { return 20'000 / (x + 1); });
  return {layout({}),
          layout({0, 0}),
          layout({70'001}, 0),
          layout(std::vector<u32>(257, 64), 0),
          layout(random_values<u32>(1000, 40)),
          layout(edges),
          layout(heavy_tail),
          layout(std::vector<u32>(1100, 1025))};
}

TYPED_TEST(batched, bytes_in_any_mix_of_sizes_and_alignments) {
  for (const layout& mix : mixes()) {
    check_batch<u8, u8>(mix, [](const auto& source, auto& target, const layout& l) {
      const auto from = starts(source.data(), l.from);
      const auto to = starts(target.data(), l.to);
      weft::memcpy_batched(TypeParam{}, put(std::vector<const void*>(from.begin(), from.end())),
                           put(std::vector<void*>(to.begin(), to.end())), put(l.sizes));
    });
  }
}

TYPED_TEST(batched, elements_through_iterators) {
  const auto copy = [](const auto& source, auto& target, const layout& l) {
    weft::copy_batched(TypeParam{}, starts(source.begin(), l.from), starts(target.begin(), l.to), l.sizes);
  };
  for (const layout& mix : mixes()) {
    check_batch<u32, u32>(mix, copy);
    check_batch<u8, double>(mix, copy);
  }
}

struct counting_from {
  WEFT_FN auto operator()(u32 first) const { return views::iota(first, first + 1000).begin(); }
};

struct offset_into {
  u32* base;
  WEFT_FN u32* operator()(u32 offset) const { return base + offset; }
};

TYPED_TEST(batched, ranges_that_are_views) {
  const auto sizes = put(std::vector<u32>{2, 0, 700, 3});
  weft::device_vector<u32> out(705);
  const auto offsets = sizes | views::exclusive_scan(0U);
  weft::copy_batched(TypeParam{}, offsets | views::transform(counting_from{}),
                     offsets | views::transform(offset_into{out.data()}), sizes);
  EXPECT_TRUE(same(fetch(out), positions(705)));
}

TYPED_TEST(batched, bad_input) {
  weft::device_vector<u32> data{1, 2, 0, 0};
  const std::vector<u32*> from{data.data(), data.data() + 1};
  const std::vector<u32*> to{data.data() + 2, data.data() + 3};
  EXPECT_SAYS(std::invalid_argument, "weft::copy_batched: there are 2 sources, 2 destinations and 1 sizes",
              weft::copy_batched(TypeParam{}, from, to, std::vector<int>{1}));
  EXPECT_SAYS(std::invalid_argument, "a size is negative; its position (1)",
              weft::copy_batched(TypeParam{}, from, to, std::vector<int>{1, -1}));
  EXPECT_TRUE(same(fetch(data), {1, 2, 1, 0}));
  if constexpr (weft::config::has_gpu) {
    u32 on_host = 0;
    EXPECT_SAYS(
        std::invalid_argument, "a buffer is in host memory",
        weft::copy_batched(TypeParam{}, from, std::vector<u32*>{&on_host, &on_host}, std::vector<int>{1, 0}));
    EXPECT_SAYS(std::invalid_argument, "a buffer is in device memory",
                weft::copy_batched(weft::par, from, to, std::vector<int>{1, 1}));
  }
}

}  // namespace test
