// The keyed views and algorithms, unique, and run lengths.
#include "../support/runs.hpp"

namespace test {

POLICY_SUITE(keyed);

using pair = weft::tuple<u32, u32>;

TYPED_TEST(keyed, reduce_scan_and_unique_at_every_edge) {
  for (const std::size_t n : edge_sizes(12'000)) {
    const auto host_keys = random_runs(n, run_means.at(n % 3));
    const auto host = random_values<u32>(n);
    const auto runs = cut_by_key(host, host_keys);
    const auto keys = put(host_keys);
    const auto values = put(host);
    weft::device_vector<u32> a(n);
    weft::device_vector<u32> b(n);

    const auto [heads, sums] = weft::reduce_by_key(TypeParam{}, keys, values, a, b);
    ASSERT_TRUE(same(fetch(heads), firsts(cut_by_key(host_keys, host_keys)))) << n;
    ASSERT_TRUE(same(fetch(sums), totals(runs))) << n;
    ASSERT_TRUE(same(fetch(weft::inclusive_scan_by_key(TypeParam{}, keys, values, a)), scans(runs))) << n;
    ASSERT_TRUE(
        same(fetch(weft::unique_copy(TypeParam{}, keys, a)), firsts(cut_by_key(host_keys, host_keys))))
        << n;
  }
}

TYPED_TEST(keyed, values_keep_their_order_and_outputs_may_be_the_inputs) {
  constexpr std::size_t n = 100'003;
  const auto host = random_values<affine>(n);
  for (const u64 mean : run_means) {
    const auto host_keys = random_runs(n, mean);
    const auto runs = cut_by_key(host, host_keys);
    auto keys = put(host_keys);
    auto values = put(host);
    weft::scan_by_key(TypeParam{}, keys.begin(), keys.end(), values.begin(), values.begin());
    EXPECT_TRUE(same(fetch(values), scans(runs)));

    values = put(host);
    const affine init(3, 4);
    weft::exclusive_scan_by_key(TypeParam{}, keys, values, values, init);
    EXPECT_TRUE(same(fetch(values), joined(mapped(runs, [&](auto run) {
                       std::exclusive_scan(run.begin(), run.end(), run.begin(), init);
                       return run;
                     }))));

    values = put(host);
    const auto ends = weft::reduce_by_key(TypeParam{}, keys.begin(), keys.end(), values.begin(), keys.begin(),
                                          values.begin());
    EXPECT_TRUE(same(fetch(weft::subrange(values.begin(), ends.second)), totals(runs)));
    EXPECT_TRUE(
        same(fetch(weft::subrange(keys.begin(), ends.first)), firsts(cut_by_key(host_keys, host_keys))));

    keys = put(host_keys);
    values = put(host);
    EXPECT_TRUE(same(fetch(weft::unique_by_key(TypeParam{}, keys, values).second), firsts(runs)));
  }
}

TYPED_TEST(keyed, maps_compose_from_the_left) {
  auto maps = put<affine>({{2, 1}, {3, 0}, {1, 5}, {2, 0}, {1, 7}});
  weft::inclusive_scan_by_key(TypeParam{}, put<int>({0, 0, 0, 1, 1}), maps, maps);
  EXPECT_TRUE(same(fetch(maps), {{2, 1}, {6, 3}, {6, 8}, {2, 0}, {2, 7}}));
}

TYPED_TEST(keyed, ranges_of_one_type_are_not_taken_for_a_pair_of_iterators) {
  auto values = put<u32>({1, 2, 3, 4});
  weft::exclusive_scan_by_key(TypeParam{}, put<u32>({7, 7, 7, 8}), values, values, 10U);
  EXPECT_TRUE(same(fetch(values), {10, 11, 13, 10}));
}

TYPED_TEST(keyed, a_scan_of_ones_written_over_its_one_key) {
  constexpr u32 n = weft::config::backend == weft::backend::emulator ? 1 << 18 : 1 << 22;
  weft::device_vector<u32> keys(n, 7U);
  weft::inclusive_scan_by_key(TypeParam{}, keys, views::repeat(1U, n), keys);
  EXPECT_TRUE(same(fetch(keys), mapped(positions(n), [](u32 i) { return i + 1; })));
}

struct same_in_table {
  const u32* table;
  u32* calls;
  WEFT_FN bool operator()(u32 previous, u32 i) const {
    calls[i] += previous + 1 == i ? 1 : 100;
    return table[previous] == table[i];
  }
};

TYPED_TEST(keyed, the_predicate_sees_each_pair_of_neighbours_once_and_nothing_else) {
  for (const auto& host : {std::vector<u32>{4, 4, 9, 9, 4}, random_runs(40'003, 3)}) {
    const auto table = put(host);
    weft::device_vector<u32> calls(host.size());
    auto indices = put(positions(host.size()));
    const same_in_table pred{table.data(), calls.data()};
    const auto heads = firsts(cut_by_key(positions(host.size()), host));
    EXPECT_TRUE(same(fetch(weft::reduce_by_key(TypeParam{}, indices, indices, weft::discard, indices, pred,
                                               weft::minimum{})
                               .second),
                     heads));
    indices = put(positions(host.size()));
    EXPECT_TRUE(same(fetch(weft::unique(TypeParam{}, indices, pred)), heads));
    EXPECT_TRUE(same(fetch(calls), mapped(positions(host.size()), [](u32 i) { return i == 0 ? 0U : 2U; })));
  }
}

struct same_tens {
  WEFT_FN bool operator()(u32 a, u32 b) const { return a / 10 == b / 10; }
};

TYPED_TEST(keyed, a_run_is_named_by_its_first_key) {
  const std::vector<u32> keys{11, 12, 13, 25, 21, 30};
  const std::vector<u8> bytes{200, 200, 200, 1, 2, 3};
  std::vector<u32> heads;
  std::vector<int> sums(3);
  weft::reduce_by_key(TypeParam{}, keys, bytes, weft::discard, sums, same_tens{});
  EXPECT_EQ(sums, (std::vector{600, 3, 3}));
  weft::reduce_by_key(TypeParam{}, keys.begin(), keys.end(), bytes.begin(), std::back_inserter(heads),
                      sums.begin(), same_tens{});
  EXPECT_EQ(heads, (std::vector<u32>{11, 25, 30}));
  EXPECT_EQ(sums, (std::vector{600 % 256, 3, 3}));
}

TYPED_TEST(keyed, too_small_an_output_is_told_even_if_only_the_last_run_is_over) {
  const auto keys = put(std::vector<u32>{1, 1, 2, 3});
  weft::device_vector<u32> out(3, 9U);
  const auto two = out | views::take(2);
  EXPECT_SAYS(weft::capacity_error, "needs 3",
              weft::reduce_by_key(TypeParam{}, keys, keys, weft::discard, two));
  EXPECT_EQ(fetch(out)[2], 9U);
}

struct odd_value {
  WEFT_FN bool operator()(u32 /*key*/, u32 value) const { return value % 2 != 0; }
};
struct coarser {
  WEFT_FN pair operator()(u32 key, u32 value) const { return {key / 25, value}; }
};

TYPED_TEST(keyed, views_chain_and_each_closes_its_last_run) {
  const auto reduced = [](const std::vector<pair>& pairs) {
    const auto runs = cut_by_key(pairs, mapped(pairs, [](pair p) { return weft::get<0>(p); }));
    return mapped(runs, [](const std::vector<pair>& run) {
      u32 total = 0;
      for (const auto& [key, value] : run) total += value;
      return pair(weft::get<0>(run[0]), total);
    });
  };
  const auto odd = [](pair p) { return weft::get<1>(p) % 2 != 0; };
  for (const std::size_t n : few_sizes) {
    const auto keys = random_runs(n, 5);
    const auto values = random_values<u32>(n);
    const auto host = mapped(positions(n), [&](u32 i) { return pair(keys[i], values[i]); });
    const auto twice = reduced(mapped(kept(reduced(kept(host, odd)), odd),
                                      [](pair p) { return coarser{}(weft::get<0>(p), weft::get<1>(p)); }));
    const auto x = put(host);
    const auto once = x | views::filter(odd_value{}) | views::reduce_by_key();
    const auto chain =
        once | views::filter(odd_value{}) | views::transform(coarser{}) | views::reduce_by_key(std::plus<>{});
    EXPECT_TRUE(same(evaluate(TypeParam{}, chain), twice));
    EXPECT_EQ(weft::count_if(TypeParam{}, once, odd_value{}),
              std::ssize(kept(reduced(kept(host, odd)), odd)));
    EXPECT_TRUE(
        same(evaluate(TypeParam{}, x | views::scan_by_key | views::values), scans(cut_by_key(values, keys))));
  }
}

TYPED_TEST(keyed, run_lengths_there_and_back) {
  for (const u64 mean : run_means) {
    const auto host = random_runs(50'001, mean);
    const auto x = put(host);
    weft::device_vector<u32> values(host.size());
    weft::device_vector<std::size_t> counts(host.size());
    const auto [heads, lengths] = weft::run_length_encode(TypeParam{}, x, values, counts);
    EXPECT_TRUE(same(fetch(heads), firsts(cut_by_key(host, host))));
    EXPECT_TRUE(same(fetch(lengths), sizes(cut_by_key(host, host))));
    weft::device_vector<u32> again(host.size() + 5);
    EXPECT_TRUE(same(fetch(weft::run_length_decode(TypeParam{}, heads, lengths, again)), host));
  }
  const std::vector<char> letters{'a', 'b', 'c'};
  std::vector<int> counts{2, 0, 1};
  std::string text;
  weft::run_length_decode(TypeParam{}, letters.begin(), letters.end(), counts.begin(),
                          std::back_inserter(text));
  EXPECT_EQ(text, "aac");
  counts[1] = -1;
  EXPECT_SAYS(std::invalid_argument, "weft::run_length_decode: a size is negative; its position (1)",
              weft::run_length_decode(TypeParam{}, letters.begin(), letters.end(), counts.begin(),
                                      std::back_inserter(text)));
}

}  // namespace test
