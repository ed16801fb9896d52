// Positions, byte offsets and counts past 2^32. It needs a real GPU with 16 GiB.
#include "../../samples/text_stats.hpp"
#include "../support/policies.hpp"

namespace test {

constexpr u64 huge = (u64{1} << 32U) + 5;

struct low_byte {
  WEFT_FN u8 operator()(u64 i) const { return static_cast<u8>(i); }
};

struct misplaced {
  u64 offset;
  WEFT_FN bool operator()(std::ptrdiff_t i, u8 x) const {
    return x != static_cast<u8>(static_cast<u64>(i) + offset);
  }
};

struct clear {
  WEFT_FN void operator()(u8& x) const { x = 0; }
};

TEST(huge, every_sink) {
  auto bytes = weft::store(weft::gpu, views::iota(u64{0}, huge) | views::transform(low_byte{}));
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

struct scrambled {
  u64 mask;
  WEFT_FN u32 operator()(u64 i) const {
    i = (i ^ i >> 31U) * 0x9E37'79B9'7F4A'7C15U;
    return static_cast<u32>((i ^ i >> 29U) * 0xBF58'476D'1CE4'E5B9U >> 32U & mask);
  }
};

struct square {
  WEFT_FN u64 operator()(u64 x) const { return (x + 1) * (x + 1); }
};

/// The result is sorted, and has the sum of squares that the input had.
template <class T, class Comp = std::less<>>
void expect_sorts(u64 size, u64 mask, Comp comp = {}) {
  weft::device_vector<T> x(size, weft::uninitialized);
  weft::copy(weft::gpu, views::iota(u64{0}, size) | views::transform(scrambled{mask}), x);
  const u64 before = weft::reduce(weft::gpu, x, u64{0}, std::plus<>{}, square{});
  weft::sort(weft::gpu, x, comp);
  EXPECT_TRUE(weft::is_sorted(weft::gpu, x)) << size << ' ' << mask;
  EXPECT_EQ(weft::reduce(weft::gpu, x, u64{0}, std::plus<>{}, square{}), before) << size << ' ' << mask;
}

struct opaque_less {
  WEFT_FN bool operator()(u8 a, u8 b) const { return a < b; }
};

TEST(huge, sorts) {
  expect_sorts<u8>(huge, 0xFF);
  expect_sorts<u8>(huge, 0xFF, opaque_less{});
  expect_sorts<u8>(2 * huge, 0x80, weft::radix_bits(0, 8));
  for (const u64 mask : {0xFFFF'FFFFU, 0xFFFFU, 0x8001U, 0xF0F0'F0F0U, 0x1FFFFU})
    expect_sorts<u32>(u64{1} << 29U, mask);
}

TEST(huge, one_buffer_of_a_batch) {
  const auto from = weft::store(weft::gpu, views::iota(u64{0}, huge + 3) | views::transform(low_byte{}));
  weft::device_vector<u8> to(huge);
  weft::memcpy_batched(weft::gpu, std::vector{from.data() + 3}, std::vector{to.data()}, std::vector{huge});
  EXPECT_EQ(weft::count_if(weft::gpu, to | views::enumerate, misplaced{3}), 0);
}

}  // namespace test
