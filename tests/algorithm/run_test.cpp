// run and the sinks: each result is what the sink's own call gives.
#include "../support/runs.hpp"

namespace test {

namespace sinks = weft::sinks;

POLICY_SUITE(run);

namespace {

struct bin_and_value {
  u32 bins;
  WEFT_FN weft::tuple<u32, u32> operator()(u32 x) const { return {x % bins, x}; }
};

struct bin_and_map {
  WEFT_FN weft::tuple<u32, affine> operator()(u32 x) const { return {x % 5, affine(x)}; }
};

struct to_affine {
  WEFT_FN affine operator()(u32 x) const { return affine(x); }
};

struct doubles {
  WEFT_FN void operator()(u32& x) const { x *= 2; }
};

std::vector<u32> tens_of(const std::vector<u32>& values) {
  std::vector<u32> counts(100);
  for (const u32 x : values) ++counts[x / 10];
  return counts;
}

u64 sum_of(const std::vector<u32>& values) { return std::accumulate(values.begin(), values.end(), u64{0}); }

}  // namespace

TYPED_TEST(run, a_sum_a_histogram_and_a_filtered_copy_at_every_size) {
  auto sizes = edge_sizes(12'000);
  sizes.push_back(many_tiles);
  for (const std::size_t n : sizes) {
    const auto host = random_values<u32>(n);
    const auto x = put(host);
    weft::device_vector<u32> counts(100, 9U);
    weft::device_vector<u32> out(n);
    const auto [total, bins, low] =
        weft::run(TypeParam{}, x, sinks::reduce(u64{7}), sinks::histogram(counts, 0U, 1000U),
                  views::filter(less_than{100}) | sinks::copy(out));
    ASSERT_EQ(total, sum_of(host) + 7) << n;
    ASSERT_TRUE(same(fetch(bins), tens_of(host))) << n;
    ASSERT_TRUE(same(fetch(low), kept(host, less_than{100}))) << n;
  }
}

TYPED_TEST(run, steps_stand_before_all_the_sinks_and_before_each) {
  for (const std::size_t n : few_sizes) {
    const auto host = random_values<u32>(n);
    const auto x = put(host);
    weft::device_vector<u32> sums(n);
    weft::device_vector<u32> distinct(n);
    const auto [count, running, first_ones, composed] =
        weft::run(TypeParam{}, x | views::filter(is_odd{}), sinks::count(), views::scan() | sinks::copy(sums),
                  views::transform(times{3}) | views::unique | views::take(500) | sinks::copy(distinct),
                  sinks::fold(affine(1, 0), std::plus<>{}, to_affine{}));
    const auto odd = kept(host, is_odd{});
    auto expected = mapped(odd, times{3});
    expected.erase(std::unique(expected.begin(), expected.end()), expected.end());
    expected.resize(std::min<std::size_t>(expected.size(), 500));
    const auto maps = mapped(odd, to_affine{});
    EXPECT_EQ(count, std::ssize(odd));
    EXPECT_TRUE(same(fetch(running), scanned(odd)));
    EXPECT_TRUE(same(fetch(first_ones), expected));
    EXPECT_TRUE(composed == std::accumulate(maps.begin(), maps.end(), affine(1, 0)));
  }
}

TYPED_TEST(run, the_groups_still_open_at_the_end_reach_every_sink) {
  for (const std::size_t n : few_sizes) {
    const auto x = put(random_values<u32>(n, 2));
    const auto totals = x | views::chunk_by(std::equal_to<>{}) | views::reduce_each(0U, std::plus<>{});
    const auto expected = evaluate(TypeParam{}, totals);
    weft::device_vector<u32> out(n);
    const auto [count, sums] =
        weft::run(TypeParam{}, totals, sinks::count(), views::scan() | sinks::copy(out));
    EXPECT_EQ(count, std::ssize(expected));
    EXPECT_TRUE(same(fetch(sums), scanned(expected)));
  }
}

TYPED_TEST(run, bins_by_edges_and_by_index_keep_their_order) {
  const auto edges = put(mapped(positions(101), times{10}));
  for (const std::size_t n : few_sizes) {
    const auto host = random_values<u32>(n);
    weft::device_vector<u32> counts(100);
    weft::device_vector<u32> sums(37);
    weft::device_vector<affine> maps(5, affine(9));
    const auto x = put(host);
    weft::run(TypeParam{}, x, sinks::histogram(counts, edges),
              views::transform(bin_and_value{37}) | sinks::reduce_by_index(sums, 1U),
              views::transform(bin_and_map{}) | sinks::reduce_by_index(maps, affine(1, 0)));
    std::vector<u32> expected_sums(37, 1);
    std::vector<affine> expected_maps(5, affine(1, 0));
    for (const u32 v : host) {
      expected_sums[v % 37] += v;
      expected_maps[v % 5] = expected_maps[v % 5] + affine(v);
    }
    EXPECT_TRUE(same(fetch(counts), tens_of(host)));
    EXPECT_TRUE(same(fetch(sums), expected_sums));
    EXPECT_TRUE(same(fetch(maps), expected_maps));
  }
}

TYPED_TEST(run, the_other_sinks_get_an_element_before_for_each_changes_it) {
  const auto host = random_values<u32>(40'003);
  auto x = put(host);
  weft::device_vector<u32> out(host.size());
  const auto [none, total, copied] =
      weft::run(TypeParam{}, x, sinks::for_each(doubles{}), sinks::reduce(u64{0}), sinks::copy(out));
  static_assert(std::same_as<decltype(none), const std::monostate>);
  EXPECT_EQ(total, sum_of(host));
  EXPECT_TRUE(same(fetch(copied), host));
  EXPECT_TRUE(same(fetch(x), mapped(host, times{2})));
}

TYPED_TEST(run, a_predicate_runs_once_on_each_element) {
  const auto x = put(positions(40'003));
  weft::device_vector<u32> calls(x.size());
  weft::device_vector<u32> out(x.size());
  const auto odd = x | views::filter(counting_odd{calls.data()});
  EXPECT_EQ(std::get<0>(weft::run(TypeParam{}, odd, sinks::count(), sinks::copy(out))), 20'001);
  EXPECT_TRUE(same(fetch(calls), std::vector<u32>(x.size(), 1)));
}

TYPED_TEST(run, a_copy_may_compact_the_input_in_place) {
  const auto host = random_values<u32>(many_tiles);
  auto x = put(host);
  const auto [odd, total] =
      weft::run(TypeParam{}, x, views::filter(is_odd{}) | sinks::copy(x), sinks::reduce(u64{0}));
  EXPECT_TRUE(same(fetch(odd), kept(host, is_odd{})));
  EXPECT_EQ(total, sum_of(host));
}

TYPED_TEST(run, deterministic_totals_have_the_bits_of_a_reduce_alone) {
  for (const std::size_t n : few_sizes) {
    const auto x = put(mapped(random_values<u32>(n), [](u32 v) { return 1.F / static_cast<float>(v + 1); }));
    const auto policy = TypeParam{}.deterministic();
    const auto [count, total] = weft::run(policy, x, sinks::count(), sinks::reduce(0.F));
    EXPECT_EQ(count, static_cast<std::ptrdiff_t>(n));
    EXPECT_EQ(total, weft::reduce(weft::seq.deterministic(), fetch(x), 0.F));
  }
}

TYPED_TEST(run, overlapping_outputs_are_refused_before_anything_is_written) {
  const auto x = put(positions(100));
  weft::device_vector<u32> out(150, 5U);
  EXPECT_SAYS(std::invalid_argument, "the outputs of two sinks overlap",
              weft::run(TypeParam{}, x, sinks::copy(out | views::take(100)), sinks::count(),
                        sinks::histogram(out | views::drop(99), 0U, 100U)));
  EXPECT_SAYS(std::invalid_argument, "run", weft::run(TypeParam{}, out, sinks::histogram(out, 0U, 100U)));
  weft::device_vector<u32> counts(149);
  EXPECT_SAYS(std::invalid_argument, "overlap",
              weft::run(TypeParam{}, x, sinks::copy(out), sinks::histogram(counts, out)));
  EXPECT_TRUE(same(fetch(out), std::vector<u32>(150, 5)));
}

TYPED_TEST(run, an_error_names_its_sink) {
  const auto x = put(positions(3001));
  weft::device_vector<u32> large(3001);
  weft::device_vector<u32> few(1499);
  try {
    weft::run(TypeParam{}, x, sinks::copy(large), views::filter(is_odd{}) | sinks::copy(few));
    ADD_FAILURE() << "nothing was thrown";
  } catch (const weft::capacity_error& error) {
    EXPECT_EQ(error.required(), 1500U);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "sink 1", error.what());
  }
  EXPECT_SAYS(
      std::invalid_argument, "index",
      weft::run(TypeParam{}, x, views::transform(bin_and_value{1500}) | sinks::reduce_by_index(few, 0U)));
}

TEST(run, is_one_pass_and_defers_each_result) {
  const weft::queue q;
  for (const std::size_t n : few_sizes) {
    const auto host = random_values<u32>(n);
    const auto x = put(host);
    weft::device_vector<u32> counts(100);
    weft::device_vector<u32> out(n);
    weft::device_vector<u64> target(1, 99U);
    const auto cost = cost_of(q, [&] {
      auto [total, bins, odd] =
          weft::run(weft::device.on(q).async().into(target.data()), x, sinks::reduce(u64{3}),
                    sinks::histogram(counts, 0U, 1000U), views::filter(is_odd{}) | sinks::copy(out));
      EXPECT_EQ(total.get(), sum_of(host) + 3);
      EXPECT_TRUE(same(fetch(bins.get()), tens_of(host)));
      EXPECT_TRUE(same(fetch(odd.get()), kept(host, is_odd{})));
    });
    EXPECT_LE(cost.launches, 2U);  // the histogram's length may take one of its own
    EXPECT_EQ(fetch(target)[0], sum_of(host) + 3);
  }
}

TEST(run, a_deferred_result_reports_a_small_output) {
  const auto x = put(positions(3001));
  weft::device_vector<u32> few(10);
  auto results =
      weft::run(weft::device.async(), x, sinks::count(), views::filter(is_odd{}) | sinks::copy(few));
  EXPECT_SAYS(weft::capacity_error, "sink 1", std::get<1>(results).get());
}

TEST(run, takes_host_data_of_any_element_on_the_cpu) {
  std::vector<std::string> words;
  for (const u32 v : random_values<u32>(20'000)) words.push_back(std::to_string(v));
  std::vector<std::string> out(words.size());
  const auto is_short = [](const std::string& word) { return word.size() < 3; };
  const auto [text, short_ones] =
      weft::run(weft::par, words, sinks::fold(std::string()), views::filter(is_short) | sinks::copy(out));
  EXPECT_EQ(text, std::accumulate(words.begin(), words.end(), std::string()));
  EXPECT_TRUE(std::ranges::equal(short_ones, kept(words, is_short)));
}

}  // namespace test
