// take, take_while and the searches end a pass early. Their sources here are too long for any pass to finish.
#include "../support/policies.hpp"

namespace test {

POLICY_SUITE(early_end);

using i64 = std::int64_t;

auto endless() { return views::iota(i64{0}, INT64_MAX); }
auto odd_numbers() { return endless() | views::filter(is_odd{}); }

std::vector<i64> first_odd(std::size_t count) {
  return mapped(positions(count), [](u32 i) { return 2 * i64{i} + 1; });
}

struct below {
  i64 limit;
  WEFT_FN bool operator()(i64 x) const { return x < limit; }
};

struct at_most {
  i64 limit;
  WEFT_FN i64 operator()(i64 x) const { return x < limit ? x : limit; }
};

TYPED_TEST(early_end, take_and_take_while) {
  const TypeParam p{};
  for (const std::size_t count : {0U, 1U, 77U, 2816U, 8192U, 100'003U}) {
    const auto taken = weft::store(p, odd_numbers() | views::take(count));
    EXPECT_TRUE(same(fetch(taken), first_odd(count)));
    EXPECT_EQ(taken.capacity(), count);
    const auto leading =
        weft::store(p, odd_numbers() | views::take_while(below{2 * static_cast<i64>(count)}));
    EXPECT_TRUE(same(fetch(leading), first_odd(count)));
    EXPECT_EQ(leading.capacity(), count);
    EXPECT_EQ(weft::reduce(p, odd_numbers() | views::take(count)), static_cast<i64>(count * count));
  }
}

TYPED_TEST(early_end, closes_the_last_group_once) {
  const auto sums = odd_numbers() | views::take(30'001) | views::chunk(10'000) | views::reduce_each;
  EXPECT_EQ(evaluate(TypeParam{}, sums), (std::vector<i64>{100'000'000, 300'000'000, 500'000'000, 60'001}));
}

struct odd_below {
  i64 limit;
  WEFT_FN bool operator()(i64 x) const { return x % 2 != 0 && x < limit; }
};

// A filter leaves the same positions empty as take does, and its pass goes on to the end.
TYPED_TEST(early_end, deterministic_totals_keep_their_bits) {
  const auto p = TypeParam{}.deterministic();
  const auto by_filter = [](i64 size, i64 count) {
    return weft::reduce(weft::seq.deterministic(),
                        views::iota(i64{0}, size) | views::filter(odd_below{2 * count}), 0.1F);
  };
  for (const i64 count : {9001, 70'001, 135'003}) {
    const auto source = views::iota(i64{0}, 400'003) | views::filter(is_odd{});
    EXPECT_EQ(weft::reduce(p, source | views::take(count), 0.1F), by_filter(400'003, count));
    EXPECT_EQ(weft::reduce(p, odd_numbers() | views::take(count), 0.1F), by_filter(1 << 19, count));
  }
}

TYPED_TEST(early_end, cuts_hold_only_what_is_needed) {
  const TypeParam p{};
  EXPECT_EQ(evaluate(p, endless() | views::take_while(below{3}) | views::reverse),
            (std::vector<i64>{2, 1, 0}));
  EXPECT_TRUE(same(evaluate(p, views::zip(odd_numbers(), views::iota(0, 5)) | views::keys), first_odd(5)));
}

TYPED_TEST(early_end, outgrows_the_room_that_it_tries_first) {
  const std::size_t count = weft::detail::tuning::trial_room_bytes / sizeof(i64) + 1;
  const auto found = evaluate(TypeParam{}, endless() | views::take_while(below{count}));
  EXPECT_TRUE(same(found, mapped(positions(count), [](u32 i) { return i64{i}; })));
}

TYPED_TEST(early_end, searches) {
  const TypeParam p{};
  EXPECT_EQ(weft::find_if_not(p, odd_numbers(), below{100'000}), 100'001);
  EXPECT_EQ(weft::find(p, endless() | views::scan(), 5050), 5050);
  EXPECT_FALSE(weft::all_of(p, odd_numbers() | views::scan(), below{1'000'000'000}));
  EXPECT_FALSE(weft::is_partitioned(p, endless(), is_odd{}));
  EXPECT_FALSE(weft::find(p, odd_numbers() | views::take(50'000), 100'001));
  EXPECT_FALSE(weft::equal(p, odd_numbers(), put(first_odd(9))));
}

// The find lies past the first of the starts that such a search stores.
TYPED_TEST(early_end, searches_that_store_their_range) {
  const TypeParam p{};
  constexpr i64 limit = weft::detail::tuning::search_prefix_least - 1;
  const auto levels_off = endless() | views::scan(weft::maximum<>{}) | views::transform(at_most{limit});
  EXPECT_EQ(weft::adjacent_find(p, levels_off), limit);
  EXPECT_FALSE(weft::is_heap(p, levels_off));
  const auto [one, other] = weft::mismatch(p, odd_numbers(), endless());
  EXPECT_TRUE(one == 1 && other == 0);
}

TEST(early_end, stops_the_chunks_of_host_data) {
  if constexpr (!weft::config::has_gpu) GTEST_SKIP() << "only a GPU takes host data in chunks";
  const std::size_t chunk = std::exchange(weft::detail::most_chunk_bytes(), 1U << 16U);
  const auto host = positions(3'000'000);
  const auto odd = host | views::filter(is_odd{});
  const auto launches_to_fill = [&](std::vector<u32>& out) {
    return cost_of(weft::queue::default_queue(),
                   [&] { weft::copy(weft::device, odd | views::take(out.size()), out); })
        .launches;
  };
  std::vector<u32> all(host.size() / 2);
  const std::size_t for_all = launches_to_fill(all);
  for (const u32 count : {1U, 20'000U, 100'001U}) {
    std::vector<u32> out(count);
    EXPECT_LT(launches_to_fill(out), for_all / 10);
    EXPECT_TRUE(same(out, mapped(positions(count), [](u32 i) { return 2 * i + 1; })));

    const auto exact = [&](const auto& policy) {
      return weft::reduce(policy.deterministic(), odd | views::take(count), 0.1F);
    };
    EXPECT_EQ(exact(weft::device), exact(weft::seq));
  }
  weft::detail::most_chunk_bytes() = chunk;
  std::vector<i64> few;
  EXPECT_EQ(weft::store(weft::device, odd_numbers() | views::take_while(below{6}), few), first_odd(3));
}

TEST(early_end, without_waiting) {
  const auto later = weft::device.async();
  weft::device_vector<i64> out(100);
  const auto count = put<int>({40});
  EXPECT_TRUE(
      same(fetch(weft::copy(later, odd_numbers() | views::take(count.data()), out).get()), first_odd(40)));
  EXPECT_EQ(weft::find_if_not(later, odd_numbers(), below{10}).get(), 11);
}

}  // namespace test
