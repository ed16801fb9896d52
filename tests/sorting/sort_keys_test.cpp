// Every kind of key and of element that a sort takes.
#include "../support/sorting.hpp"

namespace test {
namespace {

POLICY_SUITE(sort_keys);

constexpr std::size_t several_tiles = 16'001;

template <class T>
auto bits_of(const std::vector<T>& values) {
  return mapped(values, [](T x) { return std::bit_cast<u32>(x); });
}

std::vector<float> odd_floats(bool with_nans) {
  constexpr float inf = std::numeric_limits<float>::infinity();
  const float nan = with_nans ? std::numeric_limits<float>::quiet_NaN() : 1;
  const std::array special{0.0F, -0.0F, inf, -inf, 1e-45F, -1e-45F, nan, -nan};
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp): seeded on purpose
  std::normal_distribution<float> normal;
  return mapped(positions(several_tiles),
                [&](u32 i) { return i % 9 == 0 ? special[random() % 8] : normal(random); });
}

TYPED_TEST(sort_keys, floats) {
  const auto host = odd_floats(false);
  auto x = put(host);
  weft::sort(TypeParam{}, x);
  EXPECT_TRUE(same(fetch(x), in_order(host)));
  x = put(host);
  weft::stable_sort(TypeParam{}, x, std::greater<>{});
  EXPECT_TRUE(same(bits_of(fetch(x)), bits_of(in_order(host, std::greater<>{}))));  // the zeros are equal

  const auto with_nans = odd_floats(true);
  x = put(with_nans);
  weft::sort(TypeParam{}, x);
  EXPECT_TRUE(same(in_order(bits_of(fetch(x))), in_order(bits_of(with_nans))));
  x = put(with_nans);
  weft::stable_sort(TypeParam{}, x, weft::nans_last);
  const auto is_nan = [](float v) { return std::isnan(v); };
  auto expected = in_order(kept(with_nans, std::not_fn(is_nan)));
  std::ranges::copy_if(with_nans, std::back_inserter(expected), is_nan);
  EXPECT_TRUE(same(bits_of(fetch(x)), bits_of(expected)));
  EXPECT_TRUE(same(bits_of(in_order(with_nans, weft::nans_last)), bits_of(expected)));
}

TYPED_TEST(sort_keys, part_of_a_key) {
  auto x = put<u32>({0x0201, 0x0102, 0x0200, 0x0101});
  weft::stable_sort(TypeParam{}, x, weft::radix_bits(8, 16));
  EXPECT_TRUE(same(fetch(x), {0x0102, 0x0101, 0x0201, 0x0200}));
  const auto host = shaped<u32>(keys::uniform, several_tiles);
  x = put(host);
  weft::stable_sort(TypeParam{}, x, weft::radix_bits(3, 14));
  EXPECT_TRUE(same(fetch(x), in_order(host, [](u32 a, u32 b) { return (a & 0x3FF8U) < (b & 0x3FF8U); })));
}

enum class level : std::int8_t {};

TYPED_TEST(sort_keys, narrow_ones) {
  const auto host =
      mapped(shaped<std::int8_t>(keys::uniform, 30'001), [](std::int8_t v) { return level{v}; });
  auto x = put(host);
  weft::sort(TypeParam{}, x);
  EXPECT_TRUE(same(fetch(x), in_order(host)));
}

/// Sorts the keys alone, with values and in two segments, stably and not.
template <class Policy, class T, class Comp>
void expect_sorted_every_way(const std::vector<T>& host, Comp comp) {
  const auto order = ranking(host, comp);
  const auto expected = picked(host, order);
  auto x = put(host);
  weft::sort(Policy{}, x, comp);
  EXPECT_TRUE(fetch(x) == expected);

  x = put(host);
  auto values = put(positions(host.size()));
  weft::stable_sort_by_key(Policy{}, x, values, comp);
  EXPECT_TRUE(same(bits_of(fetch(x)), bits_of(expected)));
  EXPECT_TRUE(same(fetch(values), order));

  x = put(host);
  weft::segmented_sort(Policy{}, x, put<u32>({0, 5, several_tiles}), comp);
  auto in_segments = host;
  std::stable_sort(in_segments.begin(), in_segments.begin() + 5, comp);
  std::stable_sort(in_segments.begin() + 5, in_segments.end(), comp);
  EXPECT_TRUE(same(bits_of(fetch(x)), bits_of(in_segments)));
}

enum class grade : int {};

// On a GPU these share their kernels, and differ in a mask.
TYPED_TEST(sort_keys, either_direction) {
  const auto both_ways = []<class T>(const std::vector<T>& host) {
    expect_sorted_every_way<TypeParam>(host, std::less<T>{});
    expect_sorted_every_way<TypeParam>(host, std::greater<>{});
  };
  const auto numbers = shaped<int>(keys::frequent, several_tiles);
  both_ways(numbers);
  both_ways(mapped(numbers, [](int v) { return static_cast<unsigned>(v); }));
  both_ways(mapped(numbers, [](int v) { return grade{v}; }));
  both_ways(odd_floats(false));
}

TYPED_TEST(sort_keys, a_zip_of_integers_in_either_direction) {
  const auto first = shaped<std::int8_t>(keys::uniform, several_tiles);
  const auto second = shaped<std::uint16_t>(keys::few, several_tiles);
  const auto third = shaped<int>(keys::uniform, several_tiles, 1);
  const auto rows =
      mapped(positions(several_tiles), [&](u32 i) { return std::tuple(first[i], second[i], third[i]); });
  const auto expect_sorted = [&](auto comp) {
    auto a = put(first);
    auto b = put(second);
    auto c = put(third);
    weft::sort(TypeParam{}, views::zip(a, b, c), comp);
    const auto order = ranking(rows, comp);
    EXPECT_TRUE(same(fetch(a), picked(first, order)));
    EXPECT_TRUE(same(fetch(b), picked(second, order)));
    EXPECT_TRUE(same(fetch(c), picked(third, order)));
  };
  expect_sorted(std::less<>{});
  expect_sorted(std::greater<>{});
}

struct order_row {
  u32 id;
  int price;
  u64 customer;
  friend bool operator==(const order_row&, const order_row&) = default;
};

TYPED_TEST(sort_keys, a_member) {
  const auto prices = random_values<int>(several_tiles, 4000);
  auto host =
      mapped(positions(several_tiles), [&](u32 i) { return order_row{i, prices[i] - 2000, ~u64{i}}; });
  auto x = put(host);
  weft::stable_sort(TypeParam{}, x, std::ranges::less{}, &order_row::price);
  std::ranges::stable_sort(host, {}, &order_row::price);
  EXPECT_TRUE(fetch(x) == host);
  weft::stable_sort(TypeParam{}, x, std::greater<>{}, &order_row::price);
  std::ranges::stable_sort(host, std::greater<>{}, &order_row::price);
  EXPECT_TRUE(fetch(x) == host);
}

TYPED_TEST(sort_keys, a_zip_wider_than_a_word) {
  const auto first =
      mapped(random_values<int>(several_tiles, 5), [](int v) { return static_cast<short>(v - 2); });
  const auto second =
      mapped(random_values<int>(several_tiles, 41, 1), [](int v) { return v == 0 ? -0.0 : (v - 20) / 3.0; });
  const auto third = random_values<u8>(several_tiles, 256, 2);
  const auto order = in_order(positions(several_tiles), [&](u32 i, u32 j) {
    return std::tie(first[i], second[i], third[i]) > std::tie(first[j], second[j], third[j]);
  });
  auto a = put(first);
  auto b = put(second);
  auto c = put(third);
  weft::sort(TypeParam{}, views::zip(a, b, c), std::greater<>{});
  EXPECT_TRUE(same(fetch(a), picked(first, order)));
  EXPECT_TRUE(same(fetch(b), picked(second, order)));
  EXPECT_TRUE(same(fetch(c), picked(third, order)));
}

TYPED_TEST(sort_keys, large_and_awkward_elements) {
  const auto seeds = random_values<u32>(10'001, 3000);
  auto x = put(seeds);
  const auto large = mapped(positions(seeds.size()), [](u32 i) { return blob<512>(i); });
  auto values = put(large);
  weft::stable_sort_by_key(TypeParam{}, x, values);
  EXPECT_TRUE(same(fetch(x), in_order(seeds)));
  EXPECT_TRUE(fetch(values) == picked(large, ranking(seeds)));

  const auto aligned = mapped(seeds, [](u32 v) { return blob<3, 256>(v); });
  auto y = put(aligned);
  weft::sort(TypeParam{}, y, by_first_byte{});
  EXPECT_TRUE(fetch(y) == picked(aligned, ranking(aligned, by_first_byte{})));

  // Small enough to move, with no assignment and no default constructor; through a view.
  const auto small = mapped(seeds, [](u32 v) { return blob<3>(v); });
  auto z = put(small);
  weft::sort(TypeParam{}, z | views::reverse, by_first_byte{});
  const auto order = ranking(small, by_first_byte{});
  EXPECT_TRUE(fetch(z) == picked(small, {order.rbegin(), order.rend()}));
}

enum class suit { clubs, hearts };
[[maybe_unused]] bool operator<(suit a, suit b) { return static_cast<int>(a) > static_cast<int>(b); }

template <class Key, class Comp = std::less<>>
constexpr bool has_codes = weft::detail::radix_coder<Key, Comp, std::identity, false>::exists;

static_assert(has_codes<bool> && has_codes<double, std::greater<double>> &&
              has_codes<std::pair<level, float>> && has_codes<std::array<u64, 3>, std::ranges::greater>);
static_assert(!has_codes<suit> && !has_codes<float, std::less<int>> &&
              !has_codes<std::tuple<int, order_row>>);

}  // namespace
}  // namespace test
