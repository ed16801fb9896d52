#include "../support/policies.hpp"

namespace test {

POLICY_SUITE(transforming);

TYPED_TEST(transforming, one_and_two_inputs_at_every_edge) {
  for (const std::size_t n : edge_sizes(8000)) {
    const auto a = random_values<u32>(n);
    const auto b = random_values<u32>(n, 1000, 1);
    const auto x = put(a);
    auto y = put(b);
    weft::device_vector<u32> out(n);
    ASSERT_TRUE(same(fetch(weft::transform(TypeParam{}, x, out, times{3})), mapped(a, times{3})));
    ASSERT_EQ(weft::transform(TypeParam{}, x.begin(), x.end(), y.begin(), y.begin(), std::minus<>{}),
              y.end());
    std::vector<u32> expected(n);
    std::transform(a.begin(), a.end(), b.begin(), expected.begin(), std::minus<>{});
    ASSERT_TRUE(same(fetch(y), expected));
  }
}

struct item {
  u8 tag;
  u64 weight;
};

TYPED_TEST(transforming, projections_and_inputs_of_unequal_width_and_length) {
  const auto small = random_values<u8>(9000, 256);
  const auto items = mapped(random_values<u64>(9100), [](u64 x) { return item{1, x}; });
  const auto x = put(small);
  const auto y = put(items);
  weft::device_vector<u64> out(9000);
  weft::transform(TypeParam{}, x, y, out, std::multiplies<>{}, std::identity{}, &item::weight);
  std::vector<u64> expected;
  for (std::size_t i = 0; i < small.size(); ++i) expected.push_back(small[i] * items[i].weight);
  EXPECT_TRUE(same(fetch(out), expected));
}

TYPED_TEST(transforming, the_function_runs_once_on_each_element_and_on_no_other) {
  const std::size_t n = 25'001;
  const auto in = put(positions(n));
  weft::device_vector<u32> calls(n);
  weft::device_vector<bool> out(n);
  weft::transform(TypeParam{}, in.begin(), in.end(), out.begin(), counting_odd{calls.data()});
  weft::transform(TypeParam{}, in | views::filter(less_than{20'000}), out, counting_odd{calls.data()});
  weft::for_each(TypeParam{}, in | views::filter(less_than{10'000}), counting_odd{calls.data()});
  EXPECT_TRUE(same(fetch(calls), mapped(positions(n), [](u32 i) {
                     return i < 10'000 ? 3U : i < 20'000 ? 2U : 1U;
                   })));
}

struct triple {
  WEFT_FN void operator()(u32& x) const { x *= 3; }
};

TYPED_TEST(transforming, for_each_changes_the_elements) {
  for (const std::size_t n : {std::size_t{0}, std::size_t{255}, std::size_t{257}, many_tiles}) {
    const auto host = random_values<u32>(n);
    auto data = put(host);
    weft::for_each(TypeParam{}, data, triple{});
    weft::for_each(TypeParam{}, data.begin(), data.end(), triple{});
    EXPECT_EQ(weft::for_each_n(TypeParam{}, data.begin(), n, triple{}), data.end());
    weft::for_each(TypeParam{}, data | views::filter(is_odd{}), triple{});
    EXPECT_TRUE(same(fetch(data), mapped(host, [](u32 x) { return x * (x % 2 != 0 ? 81 : 27); })));
  }
}

struct take_total {
  WEFT_FN void operator()(u32 total, u32& target) const { target = total; }
};

TYPED_TEST(transforming, for_each_changes_elements_beside_a_scan) {
  const auto host = random_values<u32>(40'003);
  const auto in = put(host);
  weft::device_vector<u32> out(host.size());
  weft::for_each(TypeParam{}, views::zip(in | views::scan(), out), take_total{});
  EXPECT_TRUE(same(fetch(out), scanned(host)));
}

template <class Policy>
std::vector<u32> with_marked_lambdas(const std::vector<u32>& host, u32 offset) {
  const auto table = put(host);
  const u32* data = table.data();
  const auto look_up = [=] WEFT_FN(u32 i) { return data[i] + offset; };
  const auto odd = [] WEFT_FN(u32 x) { return x % 2 != 0; };
  return evaluate(Policy{}, views::iota(0U, static_cast<u32>(host.size())) | views::transform(look_up) |
                                views::filter(odd));
}

TYPED_TEST(transforming, marked_lambdas_with_captures) {
  const auto host = random_values<u32>(20'000);
  EXPECT_TRUE(same(with_marked_lambdas<TypeParam>(host, 5),
                   kept(mapped(host, [](u32 x) { return x + 5; }), is_odd{})));
}

}  // namespace test
