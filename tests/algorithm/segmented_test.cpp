#include "../support/runs.hpp"

namespace test {

POLICY_SUITE(segmented);

/// Even lengths on each side of a thread's and a tile's slots, a power law, and more empty ones than a tile
/// takes.
std::vector<std::vector<u32>> length_patterns() {
  std::vector<std::vector<u32>> all{{}, {0}, {1}, power_law_sizes(6000), std::vector<u32>(70'000, 1)};
  for (const u32 length : {16U, 27U, 28U, 29U, 3071U, 3072U, 7167U, 7168U, 7169U, 40'000U})
    all.emplace_back(30'000 / length + 2, length);
  all.emplace_back(200'000, 0);
  for (const std::size_t at : {0U, 65'535U, 65'536U, 131'073U, 199'999U}) all.back()[at] = 5000;
  return all;
}

TYPED_TEST(segmented, any_lengths_in_order) {
  const affine init(3, 4);
  for (const auto& lengths : length_patterns()) {
    const auto host_offsets = offsets_of(lengths, static_cast<u32>(lengths.size() % 3 * 9000));
    SCOPED_TRACE(testing::Message() << lengths.size() << " segments up to " << host_offsets.back());
    const auto offsets = put(host_offsets);
    const auto host = random_values<u32>(host_offsets.back() + lengths.size() % 2 * 9000);
    const auto x = put(host);
    weft::device_vector<u32> out(std::max(lengths.size(), host.size()));
    EXPECT_TRUE(same(fetch(weft::segmented_reduce(TypeParam{}, x, offsets, out)),
                     totals(cut_at(host, host_offsets), 0U)));
    EXPECT_TRUE(
        same(fetch(weft::segmented_scan(TypeParam{}, x, offsets, out)), scans(cut_at(host, host_offsets))));

    const auto maps = random_values<affine>(host.size());
    weft::device_vector<affine> composed(lengths.size(), init);
    weft::segmented_reduce(TypeParam{}, maps.begin(), maps.end(), offsets.begin(), offsets.end(),
                           composed.begin(), init);
    EXPECT_TRUE(same(fetch(composed), totals(cut_at(maps, host_offsets), init)));
  }
}

// A thread takes values of over 8 bytes one at a time, and so its loops compile differently.
TYPED_TEST(segmented, a_scan_of_wide_values_restarts_in_the_middle_of_a_thread) {
  const auto host_offsets = offsets_of(random_values<u32>(3000, 12));
  const auto offsets = put(host_offsets);
  const auto host = random_values<blob<16, 8>>(host_offsets.back());
  const auto x = put(host);
  auto out = put(host);
  EXPECT_TRUE(
      same(fetch(weft::segmented_scan(TypeParam{}, x, offsets, out)), scans(cut_at(host, host_offsets))));
}

TYPED_TEST(segmented, bytes_add_up_in_the_type_of_the_sum_and_a_filter_may_come_first) {
  const weft::device_vector<u8> x(30'000, u8{255});
  const std::vector<std::int64_t> offsets{0, 0, 10, 30'000};
  std::vector<u64> out(3);
  weft::segmented_reduce(TypeParam{}, x, offsets, out, u64{1});
  EXPECT_EQ(out, (std::vector<u64>{1, 2551, 29'990 * 255 + 1}));
  weft::segmented_reduce(TypeParam{}, views::iota(0, 60'000) | views::filter(is_odd{}), offsets, out, 0,
                         weft::maximum{});
  EXPECT_EQ(out, (std::vector<u64>{0, 19, 59'999}));
}

TYPED_TEST(segmented, the_first_bad_offset_is_told_and_nothing_outside_is_written) {
  const weft::device_vector<int> x(50'000, 1);
  const auto check = [&](std::vector<int> host, const std::string& message) {
    const auto offsets = put(host);
    weft::device_vector<int> room(x.size() + 1, 7);
    const auto out = room | views::take(host.size() - 1);
    EXPECT_SAYS(std::invalid_argument, "weft::segmented_reduce: " + message,
                weft::segmented_reduce(TypeParam{}, x, offsets, out));
    EXPECT_EQ(fetch(room)[host.size() - 1], 7);
    EXPECT_SAYS(std::invalid_argument, message, weft::segmented_scan(TypeParam{}, x, offsets, room));
    EXPECT_SAYS(std::invalid_argument, message,
                weft::reduce(TypeParam{}, x | views::segments(offsets) | views::size_each));
    EXPECT_EQ(fetch(room).back(), 7);
  };
  check({0, 30'000, 20'000, 10, 50'000}, "an offset falls below the one before it; its position (2)");
  check({0, 5, 50'001, 60'000}, "an offset passes the end of the values; its position (2)");
  check({-1, 5}, "an offset is negative; its position (0)");
  check({0, 5, -9, 7}, "an offset is negative; its position (2)");
  auto shuffled = random_values<int>(30'000, 50'000);
  std::sort(shuffled.begin(), shuffled.begin() + 12'345);
  check(shuffled, "an offset falls below the one before it; its position (12345)");
  std::vector<int> one(1);
  const std::array three{0, 3};
  EXPECT_SAYS(std::invalid_argument, "passes the end",
              weft::segmented_reduce(TypeParam{}, x | views::take(0), three, one));
}

TYPED_TEST(segmented, counts_become_offsets_even_in_place) {
  for (const std::size_t n : few_sizes) {
    auto host = random_values<u32>(n);
    const auto expected = offsets_of(host);
    host.push_back(99);
    auto x = put(host);
    EXPECT_TRUE(same(fetch(weft::counts_to_offsets(TypeParam{}, x | views::take(n), x)), expected));
  }
  std::vector<int> counts{1, INT32_MAX - 1, 1};
  std::vector<int> narrow(4);
  std::vector<u64> wide(4);
  EXPECT_EQ(*(weft::counts_to_offsets(TypeParam{}, counts.begin(), counts.end(), wide.begin()) - 1),
            u64{1} << 31U);
  EXPECT_SAYS(std::invalid_argument, "more than an offset can hold; its position (3)",
              weft::counts_to_offsets(TypeParam{}, counts, narrow));
  counts[1] = -1;
  EXPECT_SAYS(std::invalid_argument, "a size is negative; its position (1)",
              weft::counts_to_offsets(TypeParam{}, counts, narrow));
}

}  // namespace test
