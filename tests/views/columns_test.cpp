// The columns of a matrix, the rows of an mdspan, and sliding windows.
#include <span>

#include "../support/steps.hpp"

namespace test {

POLICY_SUITE(matrices);

template <class T>
groups<T> columns_of(const std::vector<T>& values, std::size_t width) {
  groups<T> result(width);
  for (std::size_t i = 0; i < values.size(); ++i) result[i % width].push_back(values[i]);
  return result;
}

template <class T>
groups<T> windows_of(const std::vector<T>& values, std::size_t length) {
  groups<T> result;
  for (std::size_t i = 0; i + length <= values.size(); ++i)
    result.emplace_back(&values[i], &values[i] + length);
  return result;
}

TYPED_TEST(matrices, columns_are_totalled_in_order_and_transposed) {
  const std::pair<std::size_t, std::size_t> shapes[]{{1, 1},    {1, 5000},  {5000, 1},  {9001, 3},
                                                     {3, 9001}, {129, 257}, {64, 640},  {700, 65},
                                                     {5, 4096}, {5, 4097},  {2, 33'000}};
  for (const auto& [height, width] : shapes) {
    const auto host = random_values<u32>(height * width);
    const auto x = put(host);
    const auto expected = columns_of(host, width);
    EXPECT_TRUE(same(evaluate(TypeParam{}, x | views::columns(width) | views::join), joined(expected)))
        << width;
    EXPECT_TRUE(same(evaluate(TypeParam{}, x | views::columns(width) | views::reduce_each(5U, std::plus<>{})),
                     totals(expected, 5U)));
    EXPECT_TRUE(same(
        evaluate(TypeParam{}, x | views::transform(as_affine{}) | views::columns(width) | views::reduce_each),
        totals(columns_of(mapped(host, as_affine{}), width))));
    EXPECT_TRUE(same(evaluate(TypeParam{}, x | views::columns(width) | views::scan_each), scans(expected)));
  }
}

TYPED_TEST(matrices, a_bad_shape_is_refused_and_an_empty_matrix_has_empty_columns) {
  const auto x = put(positions(10));
  EXPECT_SAYS(std::invalid_argument, "views::columns: the length is 0", views::columns(0));
  EXPECT_SAYS(std::invalid_argument, "views::slide: the length is 0", views::slide(x, 0));
  EXPECT_SAYS(std::invalid_argument, "no multiple of its width; its size (10)", x | views::columns(3));
  const auto odd = x | views::filter(is_odd{});
  EXPECT_SAYS(std::invalid_argument, "its size (5)",
              evaluate(TypeParam{}, odd | views::columns(2) | views::join));
  EXPECT_TRUE(same(evaluate(TypeParam{}, odd | views::columns(5) | views::join), {1, 3, 5, 7, 9}));

  const auto empty = x | views::take(0) | views::columns(2);
  EXPECT_TRUE(same(evaluate(TypeParam{}, empty | views::reduce_each(5U, std::plus<>{})), {5, 5}));
  EXPECT_TRUE(same(evaluate(TypeParam{}, empty | views::size_each), {0, 0}));
  EXPECT_SAYS(std::invalid_argument, "the groups are empty", empty | views::reduce_each(std::plus<>{}));
  weft::device_vector<u32> square(100);
  EXPECT_SAYS(std::invalid_argument, "overlaps",
              weft::copy(TypeParam{}, square | views::columns(10) | views::join, square));
}

/// What weft uses of a std::mdspan, which C++20 lacks.
struct strided_span {
  using reference = u32&;
  u32* data;
  std::array<int, 2> extents, strides;

  static constexpr std::size_t rank() { return 2; }
  static constexpr bool is_always_strided() { return true; }
  [[nodiscard]] u32* const& data_handle() const { return data; }
  [[nodiscard]] int extent(std::size_t dimension) const { return extents[dimension]; }
  [[nodiscard]] int stride(std::size_t dimension) const { return strides[dimension]; }
};

struct first_of_span {
  WEFT_FN u32 operator()(std::span<const u32> row) const { return row[0]; }
};

TYPED_TEST(matrices, an_mdspan_may_be_padded_or_column_major) {
  const auto host = random_values<u32>(40'000);
  for (const auto strides : {std::array{300, 1}, std::array{317, 1}, std::array{1, 101}}) {
    auto x = put(host);
    const strided_span m{x.data(), {100, 300}, strides};
    std::vector<u32> dense;
    for (int i = 0; i < 30'000; ++i)
      dense.push_back(*std::next(host.begin(), i / 300 * strides[0] + i % 300 * strides[1]));
    const auto sums = views::reduce_each(5U, std::plus<>{});
    const auto expected = rows_of(dense, 300);
    EXPECT_TRUE(same(evaluate(TypeParam{}, views::rows(m) | sums), totals(expected, 5U)));
    EXPECT_TRUE(same(evaluate(TypeParam{}, views::columns(m) | sums), totals(columns_of(dense, 300), 5U)));
    EXPECT_TRUE(same(evaluate(TypeParam{}, views::columns(m) | views::join), joined(columns_of(dense, 300))));
    if (strides[1] == 1) {
      EXPECT_TRUE(
          same(evaluate(TypeParam{}, views::rows(m) | views::transform(first_of_span{})), firsts(expected)));
    } else {
      EXPECT_SAYS(std::invalid_argument, "not neighbours",
                  views::rows(m) | views::transform(first_of_span{}));
    }
    const auto elements = views::rows(m) | views::join;
    weft::copy(TypeParam{}, views::rows(m) | views::each(two_totals::steps()) | views::join, elements);
    EXPECT_TRUE(same(evaluate(TypeParam{}, elements), joined(after(two_totals{}, expected))));
    EXPECT_EQ(fetch(x).back(), host.back());
  }
}

TYPED_TEST(matrices, windows_of_every_length_keep_their_order) {
  const auto host = random_values<u32>(14'000);
  const auto x = put(host);
  // Totals of affine maps can be undone, which gives those of long windows without a loop over each.
  const auto prefixes = scanned(mapped(host, as_affine{}));
  for (const std::size_t length :
       {1U, 2U, 3U, 17U, 33U, 130U, 1000U, 2561U, 6000U, 13'999U, 14'000U, 14'001U}) {
    const auto found =
        evaluate(TypeParam{}, x | views::transform(as_affine{}) | views::slide(length) | views::reduce_each);
    ASSERT_EQ(found.size(), host.size() + 1 - length);
    for (std::size_t i = 0; i < found.size(); ++i)
      ASSERT_EQ(i == 0 ? found[0] : prefixes[i - 1] + found[i], prefixes[i + length - 1])
          << length << ", " << i;
  }
}

TYPED_TEST(matrices, windows_are_groups_like_any_other) {
  for (const std::size_t n : {0U, 4U, 5U, 3001U}) {
    const auto host = random_values<u32>(n);
    const auto x = put(host);
    const auto expected = windows_of(host, 5);
    EXPECT_TRUE(same(evaluate(TypeParam{}, x | views::slide(5) | views::reduce_each(5U, std::plus<>{})),
                     totals(expected, 5U)));
    EXPECT_TRUE(same(evaluate(TypeParam{}, x | views::slide(5) | views::scan_each), scans(expected)));
    EXPECT_TRUE(same(evaluate(TypeParam{}, x | views::slide(5) | views::transform(first_of_span{})),
                     firsts(expected)));
    EXPECT_TRUE(same(evaluate(TypeParam{}, x | views::filter(is_odd{}) | views::slide(5) |
                                               views::reduce_each(5U, std::plus<>{})),
                     totals(windows_of(kept(host, is_odd{}), 5), 5U)));
  }
}

TYPED_TEST(matrices, nothing_is_subtracted_from_a_window) {
  std::vector<float> host(5000, 1);
  host[100] = 1e30F;
  const auto x = put(host);
  const auto found = evaluate(TypeParam{}, x | views::slide(10) | views::reduce_each(std::plus<>{}));
  EXPECT_EQ(std::count(found.begin(), found.end(), 10.F), 4981);
}

struct share_of_total {
  WEFT_FN float operator()(float x, float total) const { return x / total; }
};

TEST(matrices_deterministic, every_processor_gives_the_same_bits) {
  const auto host =
      mapped(random_values<u32>(60'000, 1U << 30U), [](u32 u) { return 1e9F / static_cast<float>(u + 1); });
  const auto x = put(host);
  const auto check = [&](const auto& steps) {
    EXPECT_TRUE(same(evaluate(weft::device.deterministic(), x | steps),
                     weft::store(weft::seq.deterministic(), host | steps)));
  };
  check(views::columns(30) | views::reduce_each(std::plus<>{}));
  check(views::slide(300) | views::reduce_each(std::plus<>{}));
  check(views::chunk(3000) |
        views::each(views::with_total(std::plus<>{}) | views::transform(share_of_total{})) | views::join);
}

}  // namespace test
