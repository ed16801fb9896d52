// This file is compiled with debug information, which must not grow exponentially with a pipeline's steps or
// a run's sinks.
#include <filesystem>

#include "../support/policies.hpp"

namespace test {

namespace sinks = weft::sinks;

TEST(debug_info, of_a_long_pipeline_on_one_thread) {
  const auto keyed = [](u32 x) { return std::pair(x / 10, x); };
  const auto step = views::filter(is_odd{}) | views::unique | views::transform(keyed) | views::reduce_by_key |
                    views::values;
  EXPECT_EQ(weft::store(weft::seq, views::iota(0U, 30U) | step | step | views::take(2)),
            (std::vector<u32>{25, 75}));
}

TEST(debug_info, of_a_long_pipeline_whose_results_are_kept_between_sweeps) {
  const auto step = views::filter(is_odd{}) | views::transform(times{3}) | views::scan();
  auto expected = random_values<u32>(40'003);
  const auto x = put(expected);
  for (int i = 0; i < 5; ++i) expected = scanned(mapped(kept(expected, is_odd{}), times{3}));
  EXPECT_TRUE(same(evaluate(weft::device, x | step | step | step | step | step), expected));
}

TEST(debug_info, of_many_sinks) {
  const auto host = random_values<u32>(40'003);
  const auto x = put(host);
  weft::device_vector<u32> counts(1);
  weft::device_vector<u32> first(host.size());
  weft::device_vector<u32> second(host.size());
  const auto [total, bins, odd, count, sums] = weft::run(
      weft::device, x, sinks::reduce(0U), sinks::histogram(counts, 0U, 1000U),
      views::filter(is_odd{}) | sinks::copy(first), sinks::count(), views::scan() | sinks::copy(second));
  EXPECT_EQ(total, scanned(host).back());
  EXPECT_EQ(fetch(bins)[0], host.size());
  EXPECT_TRUE(same(fetch(odd), kept(host, is_odd{})));
  EXPECT_EQ(count, std::ssize(host));
  EXPECT_TRUE(same(fetch(sums), scanned(host)));
}

TEST(debug_info, leaves_the_program_small) {
  EXPECT_LT(std::filesystem::file_size("/proc/self/exe"), 100U << 20);
}

}  // namespace test
