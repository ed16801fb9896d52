// Sorts, selections and sorted ranges of more than 2^32 elements.
#include "../support/huge.hpp"

namespace test {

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

/// One key in `Rarity` is the same.
template <u32 Rarity>
struct with_frequent_key {
  WEFT_FN u32 operator()(u32 x) const { return x % Rarity != 0 ? x : 0x1234'5678; }
};

struct mostly_small {
  WEFT_FN u32 operator()(u32 x) const { return x >> x % 8; }
};

/// Tells whether `position` held `key` before the sort.
template <class Shape>
struct came_with_key {
  WEFT_FN bool operator()(u32 position, u32 key) const { return Shape{}(scrambled{~0U}(position)) == key; }
};

/// Keys and positions rise strictly as pairs, and each pair is one of the input's.
template <class Shape>
void expect_sorts_stably(u32 size) {
  auto origins = weft::store(weft::gpu, views::iota(0U, size));
  const auto input = views::iota(0U, size) | views::transform(scrambled{~0U}) | views::transform(Shape{});
  auto keys = weft::store(weft::gpu, input);
  weft::stable_sort_by_key(weft::gpu, keys, origins);
  EXPECT_TRUE(weft::all_of(weft::gpu, views::zip(keys, origins) | views::pairwise, std::less<>{}));
  EXPECT_TRUE(weft::all_of(weft::gpu, views::zip(origins, keys), came_with_key<Shape>{}));

  auto bare = weft::store(weft::gpu, input);
  weft::sort(weft::gpu, bare);
  EXPECT_TRUE(weft::equal(weft::gpu, bare, keys));
}

TEST(huge, sorts_that_take_three_levels) {
  constexpr u32 size = 650'000'001;
  expect_sorts_stably<std::identity>(size);
  expect_sorts_stably<with_frequent_key<2>>(size);
  expect_sorts_stably<with_frequent_key<1000>>(size);
  expect_sorts_stably<mostly_small>(size);
}

struct unlike {
  WEFT_FN bool operator()(u8 a, u8 b) const { return a != b; }
};

TEST(huge, values_follow_their_keys) {
  auto keys = huge_bytes();
  auto values = keys;
  weft::stable_sort_by_key(weft::gpu, keys, values, std::greater<>{});
  EXPECT_TRUE(weft::is_sorted(weft::gpu, keys, std::greater<>{}));
  EXPECT_EQ(weft::count_if(weft::gpu, views::zip(keys, values), unlike{}), 0);
  EXPECT_EQ(weft::count(weft::gpu, values, u8{0}), (1 << 24) + 1);
}

TEST(huge, segments_and_selections) {
  auto bytes = huge_bytes();
  weft::segmented_sort(weft::gpu, bytes, std::vector<u64>{0, huge - 4, huge}, std::greater<>{});
  EXPECT_EQ(weft::is_sorted_until(weft::gpu, bytes, std::greater<>{}), bytes.end() - 4);
  EXPECT_TRUE(same(fetch(weft::subrange(bytes.end() - 5, bytes.end())), {0, 4, 3, 2, 1}));

  const auto nth = bytes.end() - (1 << 24) - 1;
  weft::nth_element(weft::gpu, bytes, nth);
  EXPECT_EQ(static_cast<u8>(*nth), 254);
  EXPECT_EQ(weft::count(weft::gpu, weft::subrange(nth, bytes.end()), u8{255}), 1 << 24);

  weft::fill(weft::gpu, bytes, u8{1});
  bytes[huge - 2] = 7;
  bytes[3] = 5;
  std::vector<u8> best(3);
  weft::top_k(weft::gpu, bytes, best);
  EXPECT_TRUE(same(best, {7, 5, 1}));
}

struct doubled {
  u64 offset;
  WEFT_FN u64 operator()(u64 i) const { return 2 * i + offset; }
};

struct modulo_256 {
  WEFT_FN u64 operator()(u64 i) const { return i % 256; }
};

TEST(huge, sorted_ranges) {
  weft::release_scratch();
  const auto all = views::iota(u64{0}, huge);
  const auto even = views::iota(u64{0}, huge / 2 + 1) | views::transform(doubled{0});
  const auto odd = views::iota(u64{0}, huge / 2) | views::transform(doubled{1});
  weft::device_vector<u8> out(huge);
  const auto expect_all = [&](std::size_t written) {
    EXPECT_EQ(written, huge);
    EXPECT_EQ(weft::count_if(weft::gpu, out | views::enumerate, misplaced{0}), 0);
    weft::fill(weft::gpu, out, u8{9});
  };
  expect_all(weft::merge(weft::gpu, even, odd, out).size());
  expect_all(weft::set_union(weft::gpu, all, odd, out).size());
  EXPECT_EQ(weft::set_intersection(weft::gpu, all, views::iota(huge - 3, huge + 9), out).size(), 3U);
  EXPECT_TRUE(same(fetch(weft::subrange(out.begin(), out.begin() + 4)), {2, 3, 4, 9}));
  EXPECT_TRUE(weft::includes(weft::gpu, all, even));
  expect_all(weft::lower_bounds(weft::gpu, all, all | views::transform(modulo_256{}), out).size());
  EXPECT_THROW(weft::lower_bounds(weft::gpu, all, all, out), std::invalid_argument);

  const auto highest = views::iota(huge - (1U << 24U), huge);
  weft::device_vector<u64> positions(highest.size());
  weft::lower_bounds(weft::gpu, all, highest, positions);
  EXPECT_TRUE(weft::equal(weft::gpu, positions, highest));

  std::vector<u64> found(2);
  weft::upper_bounds(weft::gpu, all, std::vector{huge - 2, u64{7}}, found);
  EXPECT_TRUE(same(found, {huge - 1, 8}));
}

}  // namespace test
