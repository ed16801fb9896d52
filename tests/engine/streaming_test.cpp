// Host data that goes through the device in chunks gives what it would have given whole.
#include <list>

#include "../support/runs.hpp"

namespace test {

class streamed : public testing::Test {
 protected:
  static constexpr std::size_t chunk_bytes = 60'000;
  static constexpr std::size_t n = 150'001;

  void SetUp() override {
    weft::release_scratch();
    usual_ = std::exchange(weft::detail::most_chunk_bytes(), chunk_bytes);
  }
  void TearDown() override { weft::detail::most_chunk_bytes() = usual_; }

  /// Whether `call` made several launches.
  template <class Call>
  static testing::AssertionResult in_chunks(Call call) {
    const std::size_t launches = cost_of(weft::queue::default_queue(), call).launches;
    if (launches >= 3) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "only " << launches << " launches";
  }

  template <class View, class T>
  static testing::AssertionResult gives(const View& view, const std::vector<T>& expected) {
    std::vector<T> out(expected.size());
    std::size_t written = 0;
    auto chunked = in_chunks([&] { written = weft::copy(weft::gpu, view, out).size(); });
    out.resize(written);
    return chunked ? same(out, expected) : chunked;
  }

  const std::vector<u32> x = random_values<u32>(n);

 private:
  std::size_t usual_ = 0;
};

TEST_F(streamed, scans_and_filters_around_the_edges_of_chunks) {
  for (const std::size_t size : {11'264U * 6 - 1, 11'264U * 6, 11'264U * 6 + 1}) {
    auto values = random_values<u32>(size);
    const auto expected = scanned(kept(values, is_odd{}));
    EXPECT_TRUE(gives(values | views::scan(), scanned(values)));
    EXPECT_TRUE(gives(values | views::filter(is_odd{}) | views::scan(), expected));
    values.resize(weft::copy(weft::gpu, values | views::filter(is_odd{}) | views::scan(), values).size());
    EXPECT_TRUE(same(values, expected));
  }
}

TEST_F(streamed, several_sinks_share_each_chunk) {
  std::vector<u32> counts(10);
  std::vector<u32> out(n);
  u64 total = 0;
  EXPECT_TRUE(in_chunks([&] {
    const auto found =
        weft::run(weft::gpu, x, weft::sinks::reduce(u64{0}), weft::sinks::histogram(counts, 0U, 1000U),
                  views::filter(is_odd{}) | views::scan() | weft::sinks::copy(out));
    total = std::get<0>(found);
    out.resize(std::get<2>(found).size());
  }));
  std::vector<u32> expected(10);
  for (const u32 v : x) ++expected[v / 100];
  EXPECT_EQ(total, std::accumulate(x.begin(), x.end(), u64{0}));
  EXPECT_TRUE(same(counts, expected));
  EXPECT_TRUE(same(out, scanned(kept(x, is_odd{}))));
}

TEST_F(streamed, scratch_does_not_grow_with_the_data) {
  auto large = random_values<u32>(many_tiles);
  const auto expected = scanned(large);
  weft::scan(weft::gpu, large, large);
  EXPECT_TRUE(same(large, expected));
  EXPECT_LT(weft::scratch_bytes(), large.size());
  const auto again = cost_of(weft::queue::default_queue(), [&] { weft::scan(weft::gpu, large, large); });
  EXPECT_EQ(again.allocations, 0U);
}

TEST_F(streamed, pinned_memory_is_copied_directly) {
  const weft::queue q;
  const std::span pinned(weft::malloc_host<u32>(n, q), n);
  q.copy(x.data(), pinned.data(), n);
  q.fill(pinned.data(), 1, 10);  // not waited for
  const auto odd = weft::copy(weft::gpu.on(q), pinned | views::filter(is_odd{}) | views::scan(), pinned);
  auto expected = x;
  std::fill_n(expected.begin(), 10, 1);
  EXPECT_TRUE(same(std::vector(odd.begin(), odd.end()), scanned(kept(expected, is_odd{}))));
  EXPECT_TRUE(std::equal(odd.end(), pinned.end(), x.begin() + static_cast<std::ptrdiff_t>(odd.size())));
  weft::free(pinned.data(), q);
}

TEST_F(streamed, runs_span_chunks) {
  const auto keys = random_runs(n, 20'000);
  EXPECT_TRUE(gives(views::zip(keys, x) | views::reduce_by_key | views::values, totals(cut_by_key(x, keys))));
  const auto numbers = positions(n);
  EXPECT_TRUE(gives(views::zip(numbers, x) | views::reduce_by_key | views::values, x));
}

TEST_F(streamed, folds_keep_their_order) {
  const auto maps = mapped(x, [](u32 v) { return affine(u64{v}); });
  EXPECT_TRUE(in_chunks([&] {
    EXPECT_EQ(weft::fold(weft::gpu, maps, affine(3, 4)),
              std::accumulate(maps.begin(), maps.end(), affine(3, 4)));
  }));
  const auto peaks = scanned(x, weft::maximum{});
  const auto losses = views::zip(x | views::scan(weft::maximum{}), x) | views::transform(std::minus<u32>{});
  EXPECT_TRUE(in_chunks([&] {
    EXPECT_EQ(weft::reduce(weft::gpu, losses),
              std::inner_product(peaks.begin(), peaks.end(), x.begin(), 0U, std::plus{}, std::minus{}));
  }));
}

TEST_F(streamed, deterministic_bits_do_not_depend_on_chunks) {
  const auto floats = mapped(x, [](u32 v) { return 1.0F / static_cast<float>(v + 1); });
  std::vector<float> out(n);
  EXPECT_TRUE(in_chunks([&] { weft::scan(weft::gpu.deterministic(), floats, out); }));
  EXPECT_TRUE(same(out, weft::store(weft::seq.deterministic(), floats | views::scan())));
  EXPECT_EQ(weft::reduce(weft::gpu.deterministic(), floats), out.back());
}

TEST_F(streamed, views_that_read_by_position) {
  const auto on_device = put(x);
  const auto mixed =
      views::concat(x | views::reverse | views::drop(77), on_device, x | views::stride(3)) | views::drop(5);
  std::vector<u32> expected(x.rbegin() + 77 + 5, x.rend());
  expected.insert(expected.end(), x.begin(), x.end());
  for (std::size_t i = 0; i < n; i += 3) expected.push_back(x[i]);
  EXPECT_TRUE(gives(mixed, expected));

  const auto table = mapped(positions(1000), times{7});
  EXPECT_TRUE(gives(table | views::gather(x), mapped(x, times{7})));

  const auto odd = kept(x, is_odd{});
  std::vector<u32> backwards(odd.size() + 2, 8);
  EXPECT_TRUE(in_chunks([&] { weft::copy_if(weft::gpu, x, backwards | views::reverse, is_odd{}); }));
  expected = {8, 8};
  expected.insert(expected.end(), odd.rbegin(), odd.rend());
  EXPECT_TRUE(same(backwards, expected));
}

TEST_F(streamed, ranges_that_only_the_host_can_walk) {
  std::list<u32> list(x.begin(), x.end());
  auto sums = x;
  EXPECT_TRUE(in_chunks([&] { weft::for_each(weft::gpu, views::zip(list, x), add_into{}); }));
  EXPECT_TRUE(in_chunks([&] { weft::for_each(weft::gpu, views::zip(sums, list), add_into{}); }));
  EXPECT_TRUE(same(sums, mapped(x, times{3})));

  std::vector<u32> appended;
  EXPECT_TRUE(in_chunks(
      [&] { weft::copy_if(weft::gpu, sums.begin(), sums.end(), std::back_inserter(appended), is_odd{}); }));
  EXPECT_TRUE(same(appended, kept(sums, is_odd{})));
}

TEST_F(streamed, searches_stop_at_the_chunk_of_a_find) {
  auto values = x;
  values[40'000] = values[120'000] = 5000;
  const auto q = weft::queue::default_queue();
  const auto early =
      cost_of(q, [&] { EXPECT_EQ(weft::find(weft::gpu, values, 5000U) - values.begin(), 40'000); });
  const auto never = cost_of(q, [&] { EXPECT_EQ(weft::find(weft::gpu, values, 5001U), values.end()); });
  EXPECT_LT(2 * early.launches, never.launches);
  EXPECT_TRUE(in_chunks([&] { EXPECT_EQ(weft::max_element(weft::gpu, values) - values.begin(), 40'000); }));
}

TEST_F(streamed, bins) {
  std::vector<u32> counts(10);
  std::vector<u32> expected(10);
  for (const u32 v : scanned(x, std::bit_xor{})) expected[v / 103] += v < 1030 ? 1 : 0;
  EXPECT_TRUE(
      in_chunks([&] { weft::histogram(weft::gpu, x | views::scan(std::bit_xor{}), counts, 0, 1030); }));
  EXPECT_TRUE(same(counts, expected));

  const auto indices = random_values<u32>(n / 2, 5);
  const auto maps = mapped(x, [](u32 v) { return affine(u64{v}); });
  std::vector<affine> composed(5, affine(1, 0));
  std::vector<affine> by_loop(5, affine(3, 4));
  for (std::size_t i = 0; i < indices.size(); ++i) by_loop[indices[i]] = by_loop[indices[i]] + maps[i];
  EXPECT_TRUE(in_chunks([&] { weft::reduce_by_index(weft::gpu, indices, maps, composed, affine(3, 4)); }));
  EXPECT_TRUE(same(composed, by_loop));
}

TEST_F(streamed, errors_leave_the_queue_usable) {
  const auto odd = kept(x, is_odd{});
  std::vector<u32> room(odd.size(), 8);
  EXPECT_SAYS(weft::capacity_error, "needs " + std::to_string(odd.size()),
              weft::copy_if(weft::gpu, x, std::span(room).first(50'000), is_odd{}));
  EXPECT_EQ(room[50'000], 8U);

  auto indices = x;
  indices[100'000] = 1000;
  const std::vector<u32> table(1000);
  std::vector<u32> out(n);
  EXPECT_SAYS(std::invalid_argument, "1000", weft::copy(weft::gpu, table | views::gather(indices), out));
  EXPECT_TRUE(gives(x | views::filter(is_odd{}), odd));
}

}  // namespace test
