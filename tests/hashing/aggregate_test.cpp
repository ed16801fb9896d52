// views::aggregate and views::distinct give what a std::map does.
#include <bit>
#include <cmath>

#include "keys.hpp"

namespace test {

POLICY_SUITE(aggregate);

constexpr bool is_emulated = std::string_view(weft::config::backend_name) == "emulator";
/// Rows that fill the first tables several times over, so that the host has to choose others.
constexpr std::size_t enough_to_overflow = weft::config::has_gpu && !is_emulated ? 1'500'001 : 120'001;

template <class Policy>
testing::AssertionResult sums_agree(const Policy& policy, const std::vector<u64>& keys) {
  const auto values = random_values<u64>(keys.size(), UINT64_MAX, 1);  // so that the low halves carry
  const auto k = put(keys);
  const auto v = put(values);
  return same(in_order(evaluate(policy, views::zip(k, v) | views::aggregate)), totals_by_key(keys, values));
}

TYPED_TEST(aggregate, sizes_around_warps_and_tiles) {
  for (const std::size_t n :
       {0U, 1U, 2U, 31U, 33U, 63U, 64U, 65U, 1023U, 1025U, 4095U, 4096U, 4097U, 16'385U})
    EXPECT_TRUE(sums_agree(TypeParam{}, random_values<u64>(n, n / 3 + 1))) << n;
}

TYPED_TEST(aggregate, any_number_of_keys) {
  for (const u64 keys :
       {u64{1}, u64{10}, u64{3000}, u64{enough_to_overflow / 12}, u64{enough_to_overflow / 3}, UINT64_MAX})
    EXPECT_TRUE(sums_agree(TypeParam{}, random_values<u64>(enough_to_overflow, keys))) << keys;
}

TYPED_TEST(aggregate, patterns_of_keys) {
  constexpr std::size_t n = enough_to_overflow;
  const auto made = [](auto f) { return mapped(positions(n), [&](u64 i) -> u64 { return f(i); }); };
  EXPECT_TRUE(sums_agree(TypeParam{}, made([](u64 i) { return i << 40U; })));
  EXPECT_TRUE(sums_agree(TypeParam{}, made([](u64 i) { return i / 5; })));
  EXPECT_TRUE(sums_agree(TypeParam{}, zipf_keys(n, 1e6)));
  // The start misleads the estimate, in both directions.
  EXPECT_TRUE(sums_agree(TypeParam{}, made([](u64 i) { return i < n / 2 ? i % 7 : i; })));
  EXPECT_TRUE(sums_agree(TypeParam{}, made([](u64 i) { return i < n / 2 ? i : i % 7; })));
}

TYPED_TEST(aggregate, no_key_is_reserved) {
  using table =
      weft::detail::device_table<weft::detail::aggregation<weft::detail::packed_keys<u64>, u64, std::plus<>>>;
  const std::array<u64, 4> special{0, UINT64_MAX, u64{1} << 63U, table::vacancy};
  auto keys = random_values<u64>(20'000, UINT64_MAX);
  for (std::size_t i = 0; i < keys.size(); i += 3) keys[i] = special[i % 4];
  EXPECT_TRUE(sums_agree(TypeParam{}, keys));
}

/// It has no default constructor and no identity.
struct statistics {
  u64 sum, count;
  u32 least, greatest;

  WEFT_FN statistics(u64 s, u64 c, u32 l, u32 g) : sum(s), count(c), least(l), greatest(g) {}
  WEFT_FN statistics operator+(const statistics& b) const {
    return {sum + b.sum, count + b.count, least < b.least ? least : b.least,
            greatest < b.greatest ? b.greatest : greatest};
  }
  bool operator==(const statistics& b) const {
    return sum == b.sum && count == b.count && least == b.least && greatest == b.greatest;
  }
  bool operator<(const statistics& b) const { return sum < b.sum; }
};

struct statistics_of {
  WEFT_FN statistics operator()(u32 x) const { return {x, 1, x, x}; }
};

TYPED_TEST(aggregate, a_struct_as_the_total) {
  constexpr std::size_t n = enough_to_overflow;
  const auto values = random_values<u32>(n, 1'000'000, 1);
  const auto v = put(values);
  for (const auto& keys : {random_values<u64>(n, 3), random_values<u64>(n, 3000), zipf_keys(n, 1e9),
                           in_order(random_values<u64>(n, 9000))}) {
    const auto k = put(keys);
    const auto totals =
        views::zip(k, v | views::transform(statistics_of{})) | views::aggregate(std::plus<>{});
    EXPECT_TRUE(
        same(in_order(evaluate(TypeParam{}, totals)), totals_by_key(keys, mapped(values, statistics_of{}))));
  }
}

struct with_remainder {
  WEFT_FN weft::tuple<u64, u64> operator()(u32 i) const { return {i % 5000, i}; }
};

TYPED_TEST(aggregate, runs_the_steps_before_it_once_and_feeds_those_after) {
  constexpr u32 n = 100'001;
  weft::device_vector<u32> calls(n);
  const auto kept_odd = views::iota(0U, n) | views::filter(counting_odd{calls.data()});
  const auto greatest = kept_odd | views::transform(with_remainder{}) | views::aggregate(weft::maximum<>{});
  u64 expected = 0;
  for (u64 i = n - 5000; i < n; ++i) expected += i % 2 * i;
  EXPECT_EQ(weft::reduce(TypeParam{}, greatest | views::values), expected);
  EXPECT_TRUE(same(fetch(calls), std::vector<u32>(n, 1)));
}

TYPED_TEST(aggregate, after_a_carry_and_over_its_own_input) {
  const auto keys = random_values<u64>(9001, 50);
  const auto values = random_values<u64>(keys.size(), 1000, 1);
  auto k = put(keys);
  auto v = put(values);
  const auto totals = views::zip(k, v | views::scan()) | views::aggregate;
  const std::size_t count = weft::copy(TypeParam{}, totals, views::zip(k, v)).size();
  EXPECT_TRUE(same(in_order(evaluate(TypeParam{}, views::zip(k, v) | views::take(count))),
                   totals_by_key(keys, scanned(values))));
}

TYPED_TEST(aggregate, both_zeros_are_one_key_and_so_are_all_nans) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const double infinity = std::numeric_limits<double>::infinity();
  const auto keys = put<double>(
      {0.0, -0.0, nan, -nan, std::bit_cast<double>(UINT64_MAX), infinity, -infinity, -infinity, 1.5, -0.0});
  std::map<std::string, u64> counts;
  for (const auto& [key, count] :
       evaluate(TypeParam{}, views::zip(keys, views::repeat(u64{1}, 10)) | views::aggregate))
    EXPECT_TRUE(counts.emplace(std::to_string(key), count).second) << key;
  EXPECT_EQ(counts, (std::map<std::string, u64>{
                        {"0.000000", 3}, {"nan", 3}, {"inf", 1}, {"-inf", 2}, {"1.500000", 1}}));
}

enum class colour : std::int8_t { red = -1, green, blue };

TYPED_TEST(aggregate, distinct_tuples) {
  using key = weft::tuple<colour, std::int64_t, float>;  // the second member lies in two words
  const auto keys = mapped(random_values<u32>(20'001, 9000), [](u32 x) {
    return key(static_cast<colour>(static_cast<int>(x % 3) - 1),
               std::int64_t{x / 3 % 1000} * -0x1234'5678'9ABC, static_cast<float>(x / 3000 % 3));
  });
  const std::set<key> expected(keys.begin(), keys.end());
  const auto k = put(keys);
  EXPECT_TRUE(same(in_order(evaluate(TypeParam{}, k | views::distinct)), {expected.begin(), expected.end()}));
}

TYPED_TEST(aggregate, distinct_numbers) {
  for (const u64 below : {7U, 60'000U}) {
    const auto keys = random_values<std::int16_t>(70'001, below);
    const std::set<std::int16_t> expected(keys.begin(), keys.end());
    EXPECT_TRUE(
        same(in_order(evaluate(TypeParam{}, views::distinct(keys))), {expected.begin(), expected.end()}));
  }
}

TYPED_TEST(aggregate, a_poor_hash_gives_right_results) {
  for (const auto& [hashes, below] :
       std::vector<std::pair<u64, u64>>{{1, 40}, {997, 3000}, {UINT64_MAX, UINT64_MAX}}) {
    const auto keys = random_values<u64>(9001, below);
    const auto values = random_values<u64>(keys.size(), 1000, 1);
    const auto totals =
        views::zip(keys, values) | views::aggregate(std::plus<>{}, poor_hash{hashes}, same_number{});
    EXPECT_TRUE(same(in_order(evaluate(TypeParam{}, totals)), totals_by_key(keys, values))) << hashes;
  }
}

TYPED_TEST(aggregate, deterministic_order_and_bits) {
  const auto keys = random_values<u64>(20'001, 700);
  const auto counts = random_values<u64>(keys.size(), 1000, 1);
  const auto policy = TypeParam{}.deterministic();
  EXPECT_TRUE(
      same(evaluate(policy, views::zip(keys, counts) | views::aggregate), totals_by_key(keys, counts)));

  const auto reals = mapped(counts, [](u64 x) { return 1 / (0.3 + static_cast<double>(x)); });
  const auto sums = views::zip(keys, reals) | views::aggregate;
  const auto found = evaluate(policy, sums);
  EXPECT_TRUE(same(found, evaluate(weft::seq.deterministic(), sums)));
  const auto expected = totals_by_key(keys, reals);
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    EXPECT_EQ(weft::get<0>(found[i]), weft::get<0>(expected[i]));
    EXPECT_NEAR(weft::get<1>(found[i]), weft::get<1>(expected[i]), 1e-12);
  }
}

struct has_odd_key {
  WEFT_FN bool operator()(u64 key, u64 /*value*/) const { return key % 2 != 0; }
};

TEST(aggregate_async, does_not_wait) {
  const auto keys = random_values<u64>(9001, 700);
  const auto k = put(keys);
  weft::device_vector<weft::tuple<u64, u64>> out(700);
  const weft::queue q;
  const auto odd = views::zip(k, k) | views::filter(has_odd_key{});
  const std::size_t waits = q.stats().waits;
  const auto written = weft::copy(weft::device.on(q).async(), odd | views::aggregate, out);
  EXPECT_EQ(q.stats().waits, waits);
  EXPECT_TRUE(
      same(in_order(fetch(written.get())), totals_by_key(kept(keys, is_odd{}), kept(keys, is_odd{}))));
}

TEST(aggregate_memory, host_data_goes_in_chunks_whatever_its_keys) {
  if (!weft::config::has_gpu) GTEST_SKIP() << "the CPU reads host data where it lies";
  const std::size_t usual = std::exchange(weft::detail::most_chunk_bytes(), 100'000);
  for (const auto& keys : {random_values<u64>(90'001, 5000), zipf_keys(90'001, 1e18)})
    EXPECT_TRUE(same(in_order(evaluate(weft::device, views::zip(keys, keys) | views::aggregate)),
                     totals_by_key(keys, keys)));
  weft::detail::most_chunk_bytes() = usual;
}

/// Counts what a queue's calls hold at most, and refuses more than `limit`.
struct metered_resource {
  std::size_t limit = SIZE_MAX, held = 0, most = 0;

  void* allocate(std::size_t bytes, weft::native_stream stream) {
    if (held + bytes > limit) throw weft::out_of_memory("the test's limit");
    most = std::max(most, held += bytes);
    return weft::detail::runtime::allocate_in_order(bytes, stream);
  }
  void deallocate(void* p, std::size_t bytes, weft::native_stream stream) {
    held -= bytes;
    weft::detail::runtime::deallocate_in_order(p, stream);
  }
};

TEST(aggregate_memory, follows_the_keys_and_may_run_out) {
  if (!weft::config::has_gpu) GTEST_SKIP() << "the CPU takes no scratch from a resource";
  const std::size_t n = is_emulated ? 300'000 : 30'000'000;
  const std::size_t input_bytes = 16 * n;
  const weft::queue owner;
  weft::device_vector<u64> keys(n);
  weft::device_vector<weft::tuple<u64, u64>> out(n);
  const auto most_held = [&](u64 distinct, std::size_t limit) {
    metered_resource resource{limit};
    weft::transform(weft::device, views::iota(u64{0}, u64{n}), keys, poor_hash{distinct});
    const auto policy = weft::device.on(weft::queue(owner.native(), resource));
    EXPECT_EQ(weft::copy(policy, views::zip(keys, keys) | views::aggregate, out).size(), distinct);
    return resource.most;
  };
  EXPECT_LT(most_held(100, SIZE_MAX), input_bytes / 3);
  EXPECT_LT(most_held(n, SIZE_MAX), 3 * input_bytes);
  EXPECT_THROW(most_held(n, input_bytes), weft::out_of_memory);
  EXPECT_EQ(weft::reduce(weft::device, keys), u64{n} * (n - 1) / 2);
}

}  // namespace test
