#include "../support/policies.hpp"

namespace test {

POLICY_SUITE(copying);

TYPED_TEST(copying, copy_and_copy_if_at_every_edge) {
  for (const std::size_t n : edge_sizes()) {
    const auto host = random_values<u32>(n);
    const auto in = put(host);
    weft::device_vector<u32> out(n + 3, 7777U);
    ASSERT_TRUE(same(fetch(weft::copy_if(TypeParam{}, in, out, is_odd{})), kept(host, is_odd{})));
    ASSERT_TRUE(same(fetch(weft::copy(TypeParam{}, in, out)), host));
    ASSERT_TRUE(same(fetch(weft::subrange(out.end() - 3, out.end())), {7777U, 7777U, 7777U}));
  }
}

TYPED_TEST(copying, any_share_kept_and_in_place) {
  const auto host = random_values<u32>(many_tiles);
  for (const u32 limit : {0U, 1U, 500U, 999U, 1000U}) {
    auto data = put(host);
    EXPECT_TRUE(
        same(fetch(weft::copy_if(TypeParam{}, data, data, less_than{limit})), kept(host, less_than{limit})));
  }
}

template <class T, class Policy>
void check_every_misalignment() {
  const std::size_t n = 60'000 / sizeof(T);
  const auto host = random_values<T>(n + 16, 250);
  const auto in = put(host);
  for (std::ptrdiff_t from = 0; from * std::ptrdiff_t{sizeof(T)} < 16; ++from) {
    const std::ptrdiff_t to = (from * 7 + 3) % 16;
    const auto count = static_cast<std::ptrdiff_t>(n) - from;
    std::vector<T> expected(n + 32, T{251});
    auto out = put(expected);
    const auto last =
        weft::copy_if(Policy{}, in.begin() + from, in.begin() + from + count, out.begin() + to, is_odd{});
    const auto end =
        std::copy_if(host.begin() + from, host.begin() + from + count, expected.begin() + to, is_odd{});
    ASSERT_EQ(last - out.begin(), end - expected.begin());
    ASSERT_TRUE(same(fetch(out), expected));
    weft::copy_n(Policy{}, in.data() + from, count, out.data() + to);
    std::copy_n(host.begin() + from, count, expected.begin() + to);
    ASSERT_TRUE(same(fetch(out), expected));
  }
}

TYPED_TEST(copying, every_misalignment_leaves_the_neighbours_alone) {
  check_every_misalignment<u8, TypeParam>();
  check_every_misalignment<u16, TypeParam>();
  check_every_misalignment<u32, TypeParam>();
  check_every_misalignment<u64, TypeParam>();
}

TYPED_TEST(copying, converts_between_element_types) {
  const auto host = random_values<u8>(20'001, 256);
  const auto in = put(host);
  weft::device_vector<double> wide(host.size());
  weft::device_vector<u8> narrow(host.size());
  weft::copy(TypeParam{}, in.begin(), in.end(), wide.begin());
  EXPECT_TRUE(same(fetch(wide), std::vector<double>(host.begin(), host.end())));
  weft::copy(TypeParam{}, wide, narrow);
  EXPECT_TRUE(same(fetch(narrow), host));
}

TYPED_TEST(copying, a_small_output_is_refused_and_nothing_outside_it_is_written) {
  const auto host = random_values<u32>(30'000);
  const auto in = put(host);
  const auto odd = kept(host, is_odd{});
  for (const std::size_t room : {std::size_t{0}, std::size_t{5}, std::size_t{9000}, odd.size() - 1}) {
    weft::device_vector<u32> all(host.size(), 7777U);
    const weft::subrange out(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(room));
    try {
      weft::copy_if(TypeParam{}, in, out, is_odd{});
      ADD_FAILURE() << "no capacity_error";
    } catch (const weft::capacity_error& error) {
      EXPECT_EQ(error.required(), odd.size());
    }
    EXPECT_SAYS(weft::capacity_error, "weft::copy: the output holds", weft::copy(TypeParam{}, in, out));
    EXPECT_TRUE(
        same(fetch(weft::subrange(out.end(), all.end())), std::vector<u32>(host.size() - room, 7777U)));
  }
  weft::device_vector<u32> exact(odd.size());
  EXPECT_TRUE(same(fetch(weft::copy_if(TypeParam{}, in, exact, is_odd{})), odd));
}

TYPED_TEST(copying, a_negative_length) {
  weft::device_vector<u32> data(10, 1U);
  EXPECT_SAYS(std::invalid_argument, "weft::copy: the length is negative (-10)",
              weft::copy(TypeParam{}, data.end(), data.begin(), data.begin()));
  EXPECT_SAYS(std::invalid_argument, "negative", weft::subrange(data.end(), data.begin()));
  EXPECT_SAYS(std::invalid_argument, "negative", views::repeat(1, -1));
  EXPECT_SAYS(std::invalid_argument, "negative", views::iota(5, 3));
  EXPECT_EQ(weft::copy_n(TypeParam{}, data.begin(), -1, data.begin() + 1), data.begin() + 1);
  EXPECT_EQ(weft::fill_n(TypeParam{}, data.begin(), -1, 5U), data.begin());
}

TYPED_TEST(copying, copy_n_of_a_range_or_a_stream) {
  const auto host = random_values<u32>(30'000);
  const auto in = put(host);
  weft::device_vector<u32> out(12'000);
  EXPECT_TRUE(same(fetch(weft::copy_n(TypeParam{}, in, 100, out)), {host.begin(), host.begin() + 100}));
  const auto odd = kept(host, is_odd{});
  EXPECT_TRUE(same(fetch(weft::copy_n(TypeParam{}, in | views::filter(is_odd{}), 12'000, out)),
                   {odd.begin(), odd.begin() + 12'000}));
  EXPECT_EQ(weft::copy_n(TypeParam{}, views::iota(0U, 5U), 100, out).size(), 5U);
}

TYPED_TEST(copying, the_predicate_runs_once_on_each_element) {
  const std::size_t n = 25'001;
  const auto in = put(positions(n));
  weft::device_vector<u32> calls(n + 20'000);
  EXPECT_EQ(weft::copy_if(TypeParam{}, in, weft::discard, counting_odd{calls.data()}).size(), n / 2);
  std::vector<u32> expected(calls.size());
  std::fill_n(expected.begin(), n, 1);
  EXPECT_TRUE(same(fetch(calls), expected));
}

struct order {
  u32 id, price;
  friend bool operator==(const order&, const order&) = default;
};

TYPED_TEST(copying, copy_if_by_a_member) {
  const auto host = mapped(random_values<u32>(9001), [](u32 x) { return order{x * 3, x}; });
  const auto in = put(host);
  weft::device_vector<order> out(host.size());
  EXPECT_TRUE(same(fetch(weft::copy_if(TypeParam{}, in, out, less_than{100}, &order::price)),
                   kept(host, [](const order& o) { return o.price < 100; })));
}

TYPED_TEST(copying, fill) {
  for (const std::size_t n : few_sizes) {
    weft::device_vector<u16> data(n + 2);
    weft::fill(TypeParam{}, data.begin() + 1, data.end() - 1, 9);
    std::vector<u16> expected(n + 2, 9);
    expected.front() = expected.back() = 0;
    EXPECT_TRUE(same(fetch(data), expected));
    EXPECT_TRUE(same(fetch(weft::fill(TypeParam{}, data, 4)), std::vector<u16>(n + 2, 4)));
  }
}

TYPED_TEST(copying, store_resizes_a_container_that_it_may_read) {
  const auto host = random_values<u32>(30'000);
  auto data = put(host);
  weft::store(TypeParam{}, data | views::filter(is_odd{}), data);
  EXPECT_TRUE(same(fetch(data), kept(host, is_odd{})));
  weft::store(TypeParam{}, views::iota(0U, 50'000U), data);
  EXPECT_TRUE(same(fetch(data), positions(50'000)));

  std::vector<u32> on_host = host;
  weft::store(TypeParam{}, on_host | views::filter(is_odd{}), on_host);
  EXPECT_TRUE(same(on_host, kept(host, is_odd{})));
}

TYPED_TEST(copying, store_constructs_and_copy_assigns) {
  const auto host = random_values<u32>(5000);
  const auto in = put(host);
  weft::device_vector<adds_on_assignment> out;
  weft::store(TypeParam{}, in, out);
  EXPECT_TRUE(same(fetch(out), mapped(host, [](u32 x) { return adds_on_assignment(x); })));
  weft::copy(TypeParam{}, in, out);
  EXPECT_TRUE(same(fetch(out), mapped(host, [](u32 x) { return adds_on_assignment(2 * x); })));

  const auto odd = kept(host, is_odd{});
  std::vector<adds_on_assignment> exact(odd.size());
  weft::copy_if(TypeParam{}, in.begin(), in.end(), exact.data(), is_odd{});
  EXPECT_TRUE(same(exact, mapped(odd, [](u32 x) { return adds_on_assignment(100 + x); })));
}

}  // namespace test
