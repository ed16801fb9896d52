// The joins give what a std::multimap does, and fuse with the steps around them.
#include <thread>

#include "keys.hpp"

namespace test {

POLICY_SUITE(joins);

/// `n` distinct keys, of which about half are below `n`.
inline std::vector<u64> unique_keys(std::size_t n) {
  auto keys = mapped(positions(2 * n), [](u32 i) { return u64{i}; });
  std::shuffle(keys.begin(), keys.end(), std::mt19937_64(n));
  keys.resize(n);
  return keys;
}

template <class Policy, class Index>
void expect_all_joins(const Policy& policy, const Index& index, const std::vector<u64>& indexed,
                      const std::vector<u64>& keys) {
  const std::set<u64> present(indexed.begin(), indexed.end());
  EXPECT_EQ(index.size(), indexed.size());
  EXPECT_EQ(index.is_unique(), present.size() == indexed.size());
  const auto k = put(keys);
  EXPECT_TRUE(same(evaluate(policy, k | views::inner_join(index)), matches_of(keys, indexed)));
  EXPECT_TRUE(same(evaluate(policy, views::left_join(k, index)), matches_of(keys, indexed, true)));
  EXPECT_TRUE(same(evaluate(policy, k | views::semi_join(index)),
                   kept(keys, [&](u64 x) { return present.contains(x); })));
  EXPECT_TRUE(same(evaluate(policy, k | views::anti_join(index)),
                   kept(keys, [&](u64 x) { return !present.contains(x); })));
}

template <class Policy>
void expect_all_joins(const Policy& policy, const std::vector<u64>& indexed, const std::vector<u64>& keys) {
  expect_all_joins(policy, weft::hash_index(policy, indexed), indexed, keys);
}

TYPED_TEST(joins, unique_keys_at_sizes_around_warps_and_tiles) {
  for (const std::size_t n : {0U, 1U, 31U, 33U, 65U, 257U, 2815U, 2817U, 16'385U}) {
    SCOPED_TRACE(n);
    expect_all_joins(TypeParam{}, unique_keys(n), random_values<u64>(n, 2 * n + 1));
  }
  expect_all_joins(TypeParam{}, {}, {0, 1});
  expect_all_joins(TypeParam{}, {0, UINT64_MAX}, {});
  expect_all_joins(TypeParam{}, {UINT64_MAX, 0, u64{1} << 63U}, {0, 1, UINT64_MAX, u64{1} << 63U});
}

TYPED_TEST(joins, repeated_keys) {
  expect_all_joins(TypeParam{}, random_values<u64>(9001, 4000), random_values<u64>(5003, 6000, 1));
  expect_all_joins(TypeParam{}, zipf_keys(9001, 1e4), unique_keys(300));
  expect_all_joins(TypeParam{}, std::vector<u64>(30'001, 7), {6, 7, 8, 7});
}

TYPED_TEST(joins, a_poor_hash_gives_right_results) {
  const TypeParam policy;
  for (const auto& indexed : {unique_keys(100), random_values<u64>(500, 70)}) {
    const weft::hash_index index(policy, indexed, poor_hash{1}, same_number{});
    const auto keys = random_values<u64>(1001, 150);
    EXPECT_TRUE(same(evaluate(policy, keys | views::left_join(index)), matches_of(keys, indexed, true)));
  }
}

TYPED_TEST(joins, integers_match_by_value_and_floats_as_in_an_aggregate) {
  const TypeParam policy;
  const weft::hash_index narrow(policy, std::vector<u32>{5, UINT32_MAX});
  const std::vector<std::int64_t> wide{5, (std::int64_t{1} << 32U) + 5, -1, UINT32_MAX};
  EXPECT_TRUE(same(evaluate(policy, wide | views::semi_join(narrow)), {5, UINT32_MAX}));

  const float nan = std::numeric_limits<float>::quiet_NaN();
  const weft::hash_index reals(policy, std::vector<double>{1.5, -0.0, -nan});
  const std::vector<float> sought{0, nan, 2, 1.5};
  EXPECT_TRUE(same(evaluate(policy, sought | views::anti_join(reals)), {2}));
}

struct order {
  u32 number;
  u64 customer;
};

struct has_odd_number {
  u32* calls;
  WEFT_FN bool operator()(const order& o) const { return ++calls[o.number], o.number % 2 != 0; }
};

struct nation_and_number {
  WEFT_FN weft::tuple<u64, u64> operator()(const order& o, std::ptrdiff_t position) const {
    return {static_cast<u64>(position) % 25, o.number};
  }
};

class orders_by_nation : public testing::Test {
 protected:
  static constexpr u32 n = 60'001;

  template <class Orders, class Index>
  auto query(const Orders& from, const Index& index) {
    return from | views::filter(has_odd_number{calls.data()}) | views::inner_join(index, &order::customer) |
           views::transform(nation_and_number{}) | views::aggregate(std::plus<>{});
  }

  auto expected(const std::vector<u64>& customers) const {
    std::multimap<u64, u64> nation_of;
    for (std::size_t i = 0; i < customers.size(); ++i) nation_of.emplace(customers[i], i % 25);
    std::vector<u64> nations;
    std::vector<u64> numbers;
    for (const order& o : orders) {
      for (auto [at, end] = nation_of.equal_range(o.customer); at != end && o.number % 2 != 0; ++at) {
        nations.push_back(at->second);
        numbers.push_back(o.number);
      }
    }
    return totals_by_key(nations, numbers);
  }

  const std::vector<order> orders =
      mapped(positions(n), [](u32 i) { return order{i, u64{i} * 7919 % 3000}; });
  weft::device_vector<u32> calls{std::vector<u32>(n)};
};

TEST_F(orders_by_nation, reads_each_row_once) {
  for (const auto& customers : {unique_keys(2000), random_values<u64>(2000, 3000)}) {
    weft::fill(weft::device, calls, 0U);
    const weft::hash_index index(weft::device, customers);
    EXPECT_TRUE(same(in_order(evaluate(weft::device, query(orders, index))), expected(customers)));
    EXPECT_TRUE(same(fetch(calls), std::vector<u32>(n, 1)));
  }
}

TEST_F(orders_by_nation, stores_no_pairs_and_streams_host_data) {
  if (!weft::config::has_gpu) GTEST_SKIP() << "the CPU reads host data where it lies";
  const auto customers = unique_keys(2000);
  const weft::hash_index index(weft::device, customers);
  const std::size_t usual = std::exchange(weft::detail::most_chunk_bytes(), 65'536);
  std::vector<weft::tuple<u64, u64>> found(25);
  const auto cost =
      cost_of(weft::queue::default_queue(), [&] { weft::copy(weft::device, query(orders, index), found); });
  weft::detail::most_chunk_bytes() = usual;
  EXPECT_GE(cost.launches, n * sizeof(order) / 65'536);
  EXPECT_TRUE(same(in_order(found), expected(customers)));
}

TYPED_TEST(joins, between_carries_and_in_place) {
  const TypeParam policy;
  const auto keys = random_values<u64>(9001, 3);
  for (const auto& indexed : {unique_keys(5000), random_values<u64>(5000, 9000)}) {
    const weft::hash_index index(policy, indexed);
    auto k = put(keys);
    const auto sums = k | views::scan() | views::inner_join(index) | views::keys | views::scan();
    const auto expected =
        scanned(mapped(matches_of(scanned(keys), indexed), [](auto x) { return weft::get<0>(x); }));
    EXPECT_TRUE(same(fetch(weft::copy(policy, sums, k)), expected));
  }
}

TEST(hash_index, is_probed_from_many_threads_and_queues_without_waiting) {
  const auto keys = random_values<u64>(3001, 2000);
  const auto k = put(keys);
  for (const auto& indexed : {unique_keys(1000), random_values<u64>(1000, 1500)}) {
    const weft::hash_index index(weft::device, indexed);
    const auto expected = matches_of(keys, indexed);
    const auto probe = [&] {
      const weft::queue q;
      weft::device_vector<weft::tuple<u64, std::ptrdiff_t>> out(expected.size());
      const auto written = weft::copy(weft::device.on(q).async(), k | views::inner_join(index), out);
      EXPECT_EQ(q.stats().waits, 0U);
      EXPECT_TRUE(same(fetch(written.get()), expected));
    };
    const std::jthread threads[]{std::jthread(probe), std::jthread(probe), std::jthread(probe)};
  }
}

TEST(hash_index, keeps_nothing_of_its_keys_and_shares_its_memory_with_copies) {
  std::optional<weft::hash_index<u64>> first;
  {
    const auto keys = put<u64>({4, 5, 6, 7});
    first.emplace(weft::device, keys | views::filter(is_odd{}));
  }
  const auto copy = *first;
  first.reset();
  const std::vector<u64> sought{7, 6, 5};
  EXPECT_TRUE(same(evaluate(weft::device, sought | views::left_join(copy)), {{7U, 1}, {6U, -1}, {5U, 0}}));
}

TEST(hash_index, is_refused_where_its_memory_is_out_of_reach) {
  if (!weft::config::has_gpu) GTEST_SKIP() << "every policy reaches the host's memory";
  const std::vector<u64> keys{1, 2};
  const weft::hash_index on_device(weft::device, keys);
  const weft::hash_index on_host(weft::seq, keys);
  EXPECT_SAYS(std::invalid_argument, "hash_index is in device memory",
              weft::store(weft::seq, keys | views::semi_join(on_device)));
  EXPECT_SAYS(std::invalid_argument, "hash_index is in host memory",
              weft::store(weft::device, keys | views::semi_join(on_host)));
}

}  // namespace test
