// The code of docs/rows.md.
#include <cmath>

#include "../support/policies.hpp"

namespace test {

// nvcc takes no marked lambda in a test's body, which is a private member.
inline void check_rows() {
  const std::size_t width = 3;
  const auto logits = put<float>({1, -2, 3, -1000, -1000, -2000});
  weft::device_vector<float> probabilities(6);
  weft::device_vector<std::ptrdiff_t> best_positions(4);
  weft::device_vector<float> best_scores(4);

  const auto rows = logits | views::chunk(width);

  const auto exponential = [] WEFT_FN(float x, float most) { return std::exp(x - most); };
  const auto share = [] WEFT_FN(float x, float sum) { return x / sum; };
  const auto softmax = views::with_total(weft::maximum{}) | views::transform(exponential) |
                       views::with_total(std::plus{}) | views::transform(share);
  weft::copy(weft::device, rows | views::each(softmax) | views::join, probabilities);

  const auto score = [] WEFT_FN(std::ptrdiff_t /*position*/, float x) { return x; };
  const auto best = rows | views::each(views::enumerate | views::top_k(2, {}, score)) | views::join;
  weft::copy(weft::device, best, views::zip(best_positions, best_scores));

  const auto is_positive = [] WEFT_FN(float x) { return x > 0; };
  const auto gains = rows | views::each(views::filter(is_positive)) | views::reduce_each(0.F, std::plus{});

  const auto found = fetch(probabilities);
  EXPECT_NEAR(found[2], 1 / (1 + std::exp(-2.0) + std::exp(-5.0)), 1e-6);
  EXPECT_EQ(std::vector(found.begin() + 3, found.end()), (std::vector{0.5F, 0.5F, 0.F}));
  EXPECT_TRUE(same(fetch(best_positions), {2, 0, 0, 1}));
  EXPECT_TRUE(same(fetch(best_scores), {3, 1, -1000, -1000}));
  EXPECT_TRUE(same(evaluate(weft::device, gains), {4, 0}));
}

TEST(matrices_page, rows) { check_rows(); }

TEST(matrices_page, columns_and_windows) {
  const std::size_t width = 3;
  const auto matrix = put<float>({1, 2, 3, 4, 5, 6});
  const auto prices = put<float>({5, 1, 2, 4, 3});

  const auto column_sums = matrix | views::columns(width) | views::reduce_each(0.F, std::plus{});
  const auto transposed = matrix | views::columns(width) | views::join;

  const auto rolling_max = prices | views::slide(3) | views::reduce_each(weft::maximum{});

  EXPECT_TRUE(same(evaluate(weft::device, column_sums), {5, 7, 9}));
  EXPECT_TRUE(same(evaluate(weft::device, transposed), {1, 4, 2, 5, 3, 6}));
  EXPECT_TRUE(same(evaluate(weft::device, rolling_max), {5, 4, 4}));
}

}  // namespace test
