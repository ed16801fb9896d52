// The rows of a matrix: every way in which a team, a block or several blocks share one.
#include "../support/steps.hpp"

namespace test {

POLICY_SUITE(rows);

/// Around the widths at which a row gets more lanes, warps and blocks, and more blocks than a cluster has.
inline constexpr std::array<std::size_t, 19> widths{
    1, 3, 4, 32, 33, 40, 41, 64, 127, 300, 640, 1281, 4096, 5001, 10'240, 10'241, 21'000, 40'001, 150'000};

/// A few tiles of rows, the last of which is shorter at every other width.
inline std::size_t size_for(std::size_t width) {
  return std::max<std::size_t>(25'000 / width, 2) * width - (width % 2) * (width / 3);
}

struct shift_of {
  WEFT_FN u32 operator()(const affine& map) const { return map.b; }
};

TYPED_TEST(rows, totals_keep_their_order_at_every_width) {
  for (const std::size_t width : widths) {
    const auto host = random_values<u32>(size_for(width));
    const auto x = put(host);
    const auto maps =
        x | views::transform(as_affine{}) | views::chunk(width) | views::reduce_each(std::plus<>{});
    weft::device_vector<u32> out((host.size() + width - 1) / width);
    EXPECT_TRUE(same(fetch(weft::copy(TypeParam{}, maps | views::transform(shift_of{}), out)),
                     mapped(totals(rows_of(mapped(host, as_affine{}), width)), shift_of{})))
        << width;
  }
}

TYPED_TEST(rows, steps_with_carries_at_every_width) {
  for (const std::size_t width : widths) {
    const auto host = random_values<u32>(size_for(width));
    auto x = put(host);
    const auto expected = rows_of(host, width);
    EXPECT_TRUE(joins_alike(TypeParam{}, x | views::chunk(width), expected, numbered_scan{})) << width;
    weft::copy(TypeParam{}, x | views::chunk(width) | views::each(two_totals::steps()) | views::join, x);
    EXPECT_TRUE(same(fetch(x), joined(after(two_totals{}, expected)))) << width;
  }
}

TYPED_TEST(rows, narrow_elements_at_any_alignment) {
  for (const std::size_t width : {3U, 8U, 64U, 257U, 1024U, 30'000U}) {
    for (const std::size_t skipped : {0U, 1U, 2U}) {
      const auto host = random_values<u16>(size_for(width) + skipped);
      const auto x = put(host);
      weft::device_vector<u16> out(host.size());
      const auto running =
          x | views::drop(skipped) | views::chunk(width) | views::scan_each(std::plus<u16>{});
      const auto found = fetch(weft::copy(TypeParam{}, running, out | views::drop(skipped / 2)));
      const std::vector<u16> rest(host.begin() + static_cast<std::ptrdiff_t>(skipped), host.end());
      EXPECT_TRUE(same(found, scans(rows_of(rest, width)))) << width << ", " << skipped;
    }
  }
}

TYPED_TEST(rows, top_k_is_stable_at_every_width_and_k) {
  for (const std::size_t width : {1U, 3U, 32U, 100U, 257U, 5001U, 40'001U}) {
    auto host = random_values<u32>(std::min(size_for(width), 40 * width - width / 2));
    if (width == 5001) std::sort(host.begin(), host.end());
    const auto x = put(host);
    for (const std::size_t k : {0U, 1U, 8U, 50U, 600U})
      EXPECT_TRUE(
          joins_alike(TypeParam{}, x | views::chunk(width), rows_of(host, width), best_with_positions{k}))
          << width << ", " << k;
  }
}

struct by_tenths {
  WEFT_FN bool operator()(u32 a, u32 b) const { return a / 10 < b / 10; }
};

/// A comparator of the user's, after a carry and before steps that drop elements.
struct sorted_differences {
  static auto steps() {
    return views::scan(std::bit_xor<>{}) | views::sort(by_tenths{}) | views::filter(is_odd{});
  }
  static std::vector<u32> loop(const std::vector<u32>& group) {
    auto x = scanned(group, std::bit_xor<>{});
    std::stable_sort(x.begin(), x.end(), by_tenths{});
    return kept(x, is_odd{});
  }
};

TYPED_TEST(rows, sort_and_the_steps_around_it) {
  for (const std::size_t width : {5U, 300U, 12'001U}) {
    const auto host = random_values<u32>(size_for(width));
    const auto x = put(host);
    const auto expected = rows_of(host, width);
    EXPECT_TRUE(joins_alike(TypeParam{}, x | views::chunk(width), expected, sorted_differences{}));
    auto best = expected;
    for (auto& row : best) {
      std::stable_sort(row.begin(), row.end(), [](u32 a, u32 b) { return by_tenths{}(b, a); });
      row.resize(std::min<std::size_t>(row.size(), 4));
    }
    const auto top = x | views::chunk(width) | views::each(views::top_k(4, by_tenths{}));
    EXPECT_TRUE(same(evaluate(TypeParam{}, top | views::reduce_each(5U, std::plus<>{})), totals(best, 5U)));
  }
}

struct counting_calls {
  u32* calls;
  WEFT_FN u32 operator()(u32 i) const { return ++calls[i]; }
};

TYPED_TEST(rows, a_transform_before_a_scan_runs_once) {
  const auto x = put(positions(30'000));
  weft::device_vector<u32> calls(x.size());
  weft::device_vector<u32> out(x.size());
  weft::copy(TypeParam{},
             x | views::chunk(300) |
                 views::each(views::transform(counting_calls{calls.data()}) | views::scan()) | views::join,
             out);
  EXPECT_TRUE(same(fetch(calls), std::vector<u32>(x.size(), 1)));
}

TYPED_TEST(rows, totals_may_replace_their_rows) {
  const auto host = random_values<u32>(90'000);
  auto x = put(host);
  const auto found = weft::copy(TypeParam{}, x | views::chunk(3) | views::reduce_each(std::plus<>{}), x);
  EXPECT_TRUE(same(fetch(found), totals(rows_of(host, 3))));
}

TEST(rows_async, a_row_that_fits_a_block_or_a_cluster_is_one_pass) {
  const auto host = random_values<u32>(60'000);
  const auto x = put(host);
  const auto view = [&](std::size_t width) {
    return x | views::chunk(width) | views::each(two_totals::steps()) | views::join;
  };
  EXPECT_TRUE(same(without_waiting(view(77), host.size()), joined(after(two_totals{}, rows_of(host, 77)))));
  EXPECT_TRUE(same(without_waiting(x | views::chunk(77) | views::reduce_each(5U, std::plus<>{}), host.size()),
                   totals(rows_of(host, 77), 5U)));
  if (!weft::config::has_gpu) return;
  const weft::queue q;
  weft::device_vector<u32> out(host.size());
  const auto launches = [&](std::size_t width) {
    return cost_of(q, [&] { weft::copy(weft::device.on(q), view(width), out); }).launches;
  };
  EXPECT_EQ(launches(5000), 1U);
  EXPECT_EQ(launches(20'000), weft::detail::properties_of(0).cluster_blocks > 1 ? 1U : 3U);
}

}  // namespace test
