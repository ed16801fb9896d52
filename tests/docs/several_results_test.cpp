// The manual's code for weft::run. It includes only the headers that docs/reference.md gives for its names.
#include <gtest/gtest.h>

#include <weft/algorithm/run.hpp>
#include <weft/memory/device_vector.hpp>
#include <weft/views/filter.hpp>

namespace test {

namespace sinks = weft::sinks;
namespace views = weft::views;

void several_results() {
  const weft::device_vector<float> x{0.25F, 0.5F, 0.9375F, 0.125F};
  weft::device_vector<int> counts(2);
  weft::device_vector<float> out(4);
  const auto is_hot = [] WEFT_FN(float v) { return v > 0.9F; };

  // clang-format off
  auto [total, bins, hot] = weft::run(weft::device, x,
                                      sinks::reduce(0.0),
                                      sinks::histogram(counts, 0.0, 1.0),
                                      views::filter(is_hot) | sinks::copy(out));
  // clang-format on

  EXPECT_EQ(total, 1.8125);
  EXPECT_EQ(bins.size(), 2U);
  EXPECT_EQ(counts.to_host(), (std::vector{2, 2}));
  EXPECT_EQ(hot.size(), 1U);
  EXPECT_EQ(out.to_host()[0], 0.9375F);
}

TEST(manual, several_results) { several_results(); }

}  // namespace test
