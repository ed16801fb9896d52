// Positions, byte offsets and counts past 2^32.
#include "../support/huge.hpp"

#include "../../samples/text_stats.hpp"

namespace test {

struct clear {
  WEFT_FN void operator()(u8& x) const { x = 0; }
};

TEST(huge, every_sink) {
  auto bytes = huge_bytes();
  EXPECT_EQ(weft::count_if(weft::gpu, bytes | views::enumerate, misplaced{0}), 0);
  EXPECT_EQ(weft::count(weft::gpu, bytes, u8{4}), (1 << 24) + 1);

  weft::fill(weft::gpu, bytes, u8{1});
  EXPECT_EQ(weft::count(weft::gpu, bytes, u8{1}), static_cast<std::ptrdiff_t>(huge));
  EXPECT_EQ(text::measure(weft::gpu, bytes), (text::stats{0, 1, huge, huge}));
  EXPECT_EQ(
      weft::copy(weft::gpu, bytes | views::filter(is_odd{}) | views::scan(std::plus<u8>{}), bytes).size(),
      huge);
  EXPECT_EQ(weft::count_if(weft::gpu, bytes | views::enumerate, misplaced{1}), 0);
  EXPECT_EQ(static_cast<u8>(bytes[huge - 1]), 5);

  weft::for_each(weft::gpu, bytes, clear{});
  EXPECT_EQ(weft::reduce(weft::gpu, bytes, u64{0}), 0U);
}

struct high_word {
  WEFT_FN u32 operator()(u64 i) const { return static_cast<u32>(i >> 32U); }
};

TEST(huge, host_data_in_chunks) {
  weft::release_scratch();
  std::vector<u8> ones(huge, 1);
  EXPECT_EQ(weft::copy(weft::gpu, ones | views::filter(is_odd{}) | views::scan(std::plus<u8>{}), ones).size(),
            huge);
  EXPECT_EQ(weft::count_if(weft::par, ones | views::enumerate, misplaced{1}), 0);
  EXPECT_LT(weft::scratch_bytes(), huge / 32);
}

TEST(huge, groups_bins_and_expansion) {
  const auto keys = views::iota(u64{0}, huge) | views::transform(high_word{});
  const std::vector<u64> expected{huge - 5, 5};
  std::vector<u64> found(2);
  const auto take = [&] { return std::exchange(found, std::vector<u64>(2)); };
  weft::run_length_encode(weft::gpu, keys, weft::discard, found);
  EXPECT_EQ(take(), expected);
  weft::histogram(weft::gpu, keys, found, 0U, 2U);
  EXPECT_EQ(take(), expected);
  weft::reduce_by_index(weft::gpu, keys, views::repeat(u64{1}, huge), found);
  EXPECT_EQ(take(), expected);
  const std::vector<u64> offsets{0, huge - 5, huge};
  weft::segmented_reduce(weft::gpu, views::repeat(u64{1}, huge), offsets, found);
  EXPECT_EQ(take(), expected);
  EXPECT_EQ(weft::count(weft::gpu, expected | views::expand(std::identity{}) | views::values, u64{4}), 2);
  EXPECT_EQ(weft::reduce(weft::gpu.deterministic(), views::repeat(1.0, huge)), static_cast<double>(huge));
}

struct from_the_far_end {
  u64 size;
  WEFT_FN u64 operator()(u64 i) const { return size - 1 - i; }
};

TEST(huge, scatter_past_4_gib) {
  constexpr u32 size = (1U << 30U) + 16;
  weft::device_vector<u32> out(size);
  weft::scatter(weft::gpu, views::iota(1U, size + 1),
                views::iota(0U, size) | views::transform(from_the_far_end{size}), out);
  const std::vector<u32> last = fetch(weft::subrange(out.end() - 16, out.end()));
  EXPECT_TRUE(same(last, mapped(positions(16), [](u32 i) { return 16 - i; })));
  EXPECT_TRUE(weft::equal(weft::gpu, out | views::reverse, views::iota(1U, size + 1)));
}

TEST(huge, searches_and_partition) {
  weft::device_vector<u8> bytes(huge, u8{2});
  const auto last = bytes.end() - 1;
  *last = 1;
  EXPECT_EQ(weft::find(weft::gpu, bytes, u8{1}), last);
  EXPECT_EQ(weft::is_sorted_until(weft::gpu, bytes), last);
  EXPECT_EQ(weft::minmax_element(weft::gpu, bytes), std::make_pair(last, last - 1));
  EXPECT_EQ(weft::partition(weft::gpu, bytes, is_odd{}).size(), 1U);
  EXPECT_EQ(weft::search_n(weft::gpu, bytes, huge - 1, u8{2}), bytes.begin() + 1);
}

TEST(huge, selections_and_keyed_scans) {
  auto bytes = huge_bytes();
  weft::device_vector<u8> out(huge);
  EXPECT_EQ(weft::unique_copy(weft::gpu, bytes, out).size(), huge);
  EXPECT_EQ(weft::count_if(weft::gpu, out | views::enumerate, misplaced{0}), 0);
  EXPECT_EQ(weft::copy_if(weft::gpu, bytes, out, is_odd{}).size(), huge / 2);
  EXPECT_EQ(static_cast<u8>(out[huge / 2 - 1]), 3);

  const auto keys = views::iota(u64{0}, huge) | views::transform(high_word{});
  weft::exclusive_scan_by_key(weft::gpu, keys, views::repeat(u8{1}, huge), out, u8{0}, std::equal_to<>{},
                              std::plus<u8>{});
  EXPECT_EQ(weft::count_if(weft::gpu, out | views::enumerate, misplaced{0}), 0);
  const std::vector<u64> offsets{0, huge - 5, huge};
  weft::segmented_scan(weft::gpu, views::repeat(u8{1}, huge), offsets, out, std::plus<u8>{});
  EXPECT_EQ(weft::count_if(weft::gpu, out | views::enumerate, misplaced{1}), 0);
}

TEST(huge, rearrangements) {
  auto bytes = huge_bytes();
  weft::device_vector<u8> out(huge);
  const auto backwards = views::iota(u64{0}, huge) | views::transform(from_the_far_end{huge});
  weft::gather(weft::gpu, backwards, bytes, out);
  EXPECT_EQ(static_cast<u8>(out[0]), 4);
  weft::reverse(weft::gpu, out);
  EXPECT_EQ(weft::mismatch(weft::gpu, out, bytes).first, out.end());

  weft::rotate(weft::gpu, out, out.end() - 5);
  EXPECT_EQ(weft::count_if(weft::gpu, out | views::enumerate | views::drop(5), misplaced{251}), 0);
  EXPECT_EQ(weft::adjacent_find(weft::gpu, out | views::reverse, std::equal_to<>{}),
            (out | views::reverse).end());
  EXPECT_EQ(weft::find_end(weft::gpu, bytes, std::vector<u8>{2, 3}), bytes.end() - 3);

  weft::shuffle_copy(weft::gpu, bytes, out, 5);
  std::vector<u64> counts(256);
  weft::histogram(weft::gpu, out, counts, 0, 256);
  EXPECT_TRUE(same(counts, mapped(positions(256), [](u32 v) { return u64{v < 5 ? 1U : 0U} + (1U << 24U); })));
  EXPECT_GT(weft::count_if(weft::gpu, out | views::enumerate, misplaced{0}), huge / 2);
}

void number_by_kernel(u8* bytes) {
  weft::queue().parallel_for(huge, [=] WEFT_FN(weft::id<1> i) { bytes[i] += static_cast<u8>(i + 1); }).wait();
}

TEST(huge, parallel_for) {
  weft::device_vector<u8> bytes(huge);
  number_by_kernel(bytes.data());
  EXPECT_EQ(weft::count_if(weft::gpu, bytes | views::enumerate, misplaced{1}), 0);
}

TEST(huge, one_buffer_of_a_batch) {
  const auto from = weft::store(weft::gpu, views::iota(u64{0}, huge + 3) | views::transform(low_byte{}));
  weft::device_vector<u8> to(huge);
  weft::memcpy_batched(weft::gpu, std::vector{from.data() + 3}, std::vector{to.data()}, std::vector{huge});
  EXPECT_EQ(weft::count_if(weft::gpu, to | views::enumerate, misplaced{3}), 0);
}

}  // namespace test
