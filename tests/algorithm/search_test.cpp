// The searches, and the tests of a whole range such as all_of and is_sorted, against std.
#include <forward_list>

#include "../support/runs.hpp"

namespace test {

POLICY_SUITE(search);

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define EXPECT_PLACE(name, ...)                                                   \
  EXPECT_EQ(weft::name(TypeParam{}, x.begin(), x.end(), __VA_ARGS__) - x.begin(), \
            std::name(host.begin(), host.end(), __VA_ARGS__) - host.begin())      \
      << host.size()
#define EXPECT_ANSWER(name, ...)                                      \
  EXPECT_EQ(weft::name(TypeParam{}, x.begin(), x.end(), __VA_ARGS__), \
            std::name(host.begin(), host.end(), __VA_ARGS__))         \
      << host.size()

constexpr std::less<> less{};

/// The first, the last, and a seeded one between.
std::set<std::size_t> places_in(std::size_t n) {
  if (n == 0) return {};
  return {0, n - 1, random_values<std::size_t>(1, n, n)[0]};
}

TYPED_TEST(search, find_at_every_edge) {
  for (const std::size_t n : edge_sizes()) {
    std::vector<u32> host(n, 1);
    for (const std::size_t place : {n, n - 1, n / 2}) {
      if (place < n) host[place] = 0;
      const auto x = put(host);
      EXPECT_PLACE(find, 0U);
    }
  }
}

TYPED_TEST(search, predicates) {
  for (const std::size_t n : few_sizes) {
    const auto host = random_values<u32>(n, 20'000);
    const auto x = put(host);
    for (const u32 limit : {0U, 2U, 19'999U, 20'000U}) {
      EXPECT_PLACE(find_if, less_than{limit});
      EXPECT_PLACE(find_if_not, less_than{limit});
      EXPECT_ANSWER(all_of, less_than{limit});
      EXPECT_ANSWER(any_of, less_than{limit});
      EXPECT_ANSWER(none_of, less_than{limit});
    }
  }
}

TYPED_TEST(search, stops_early_at_any_size) {
  const auto endless = views::iota(u64{0}, u64{1} << 60U);
  EXPECT_EQ(weft::find(TypeParam{}, endless, u64{100'003}) - endless.begin(), 100'003);
  EXPECT_TRUE(weft::any_of(TypeParam{}, endless | views::filter(is_odd{}), is_odd{}));
}

TYPED_TEST(search, neighbours_and_heaps) {
  for (const std::size_t n : few_sizes) {
    for (const std::size_t place : places_in(n + 1)) {
      auto host = mapped(positions(n), times{2});
      if (place < n) host[place] = place % 2 == 0 ? 0 : host[place - 1];
      auto x = put(host);
      EXPECT_PLACE(is_sorted_until, less);
      EXPECT_ANSWER(is_sorted, less);
      EXPECT_PLACE(adjacent_find, std::equal_to<>{});
      std::make_heap(host.begin(), host.end());
      if (place < n) host[place] = ~0U;
      x = put(host);
      EXPECT_PLACE(is_heap_until, less);
      EXPECT_ANSWER(is_heap, less);
    }
  }
}

TYPED_TEST(search, partitioned_ranges) {
  for (const std::size_t n : few_sizes) {
    for (const std::size_t place : places_in(n + 1)) {
      auto host = positions(n);
      auto x = put(host);
      const less_than pred{static_cast<u32>(place)};
      EXPECT_PLACE(partition_point, pred);
      EXPECT_ANSWER(is_partitioned, pred);
      if (n != 0) host.back() = 0;
      x = put(host);
      EXPECT_ANSWER(is_partitioned, pred);
    }
  }
}

TYPED_TEST(search, patterns) {
  for (const std::size_t n : few_sizes) {
    const auto host = random_values<u8>(n, 3);
    const auto x = put(host);
    for (const std::size_t length : {0U, 1U, 4U, 9U, 30U}) {
      const auto pattern = random_values<u8>(length, 3, 5);
      EXPECT_PLACE(search, pattern.begin(), pattern.end());
      EXPECT_PLACE(find_end, pattern.begin(), pattern.end());
      EXPECT_PLACE(find_first_of, pattern.begin(), pattern.end());
    }
    EXPECT_PLACE(search, host.begin(), host.end());
    EXPECT_PLACE(find_end, host.begin(), host.end());
  }
}

TYPED_TEST(search, runs_of_any_length) {
  for (const std::size_t n : few_sizes) {
    const auto host = mapped(random_runs(n, 300), [](u32 key) { return key % 2; });
    const auto x = put(host);
    for (const int count : {-1, 0, 1, 2, 77, 1500, 50'000}) EXPECT_PLACE(search_n, count, 1U);
  }
  // One run falls short by an element, and the next crosses from one piece into another.
  std::vector<u32> host(2'200'000, 1);
  host[1'047'000] = 0;
  const auto x = put(host);
  for (const int count : {1'047'000, 1'047'001, 1'153'000}) EXPECT_PLACE(search_n, count, 1U);
  host[1'048'999] = 0;
  for (std::size_t i = 0; i < 1'047'000; i += 1000) host[i] = 0;
  EXPECT_EQ(weft::search_n(TypeParam{}, host, 2000, 1U) - host.begin(), 1'049'000);
}

TYPED_TEST(search, two_ranges) {
  for (const std::size_t n : few_sizes) {
    const auto host = random_values<u32>(n);
    const auto x = put(host);
    for (const std::size_t place : places_in(n + 1)) {
      for (const std::size_t size : {n, n / 2, n + 1}) {
        auto other = host;
        if (place < n) other[place] = 500;
        other.resize(size);
        EXPECT_ANSWER(equal, other.begin(), other.end());
        EXPECT_ANSWER(lexicographical_compare, other.begin(), other.end());
        const auto [mine, theirs] = weft::mismatch(TypeParam{}, x, other);
        EXPECT_EQ(theirs, std::mismatch(host.begin(), host.end(), other.begin(), other.end()).second);
        EXPECT_EQ(mine - x.begin(), theirs - other.begin());
        if (size >= n) {
          EXPECT_ANSWER(equal, other.begin());
        }
      }
    }
  }
}

TYPED_TEST(search, least_and_greatest_with_ties) {
  auto sizes = edge_sizes();
  sizes.push_back(many_tiles);
  for (const std::size_t n : sizes) {
    const auto host = random_values<u32>(n, n / 4 + 1);
    const auto x = put(host);
    const auto [least, greatest] = weft::minmax_element(TypeParam{}, x);
    const auto expected = std::minmax_element(host.begin(), host.end());
    EXPECT_EQ(least - x.begin(), expected.first - host.begin());
    EXPECT_EQ(greatest - x.begin(), expected.second - host.begin());
    if (n % 7 != 0) continue;
    EXPECT_PLACE(min_element, less);
    EXPECT_PLACE(max_element, less);
  }
}

TYPED_TEST(search, no_identity_is_invented) {
  const weft::device_vector<float> x(5000, -std::numeric_limits<float>::infinity());
  EXPECT_EQ(weft::max_element(TypeParam{}, x), x.begin());
}

TYPED_TEST(search, projections_and_awkward_elements) {
  const auto maps = random_values<affine>(9001);
  const auto x = put(maps);
  EXPECT_EQ(weft::find(TypeParam{}, x, maps[8000].b, &affine::b) - x.begin(),
            std::find(maps.begin(), maps.end(), maps[8000]) - maps.begin());
  const auto blobs = random_values<blob<512, 4>>(700, 250);
  EXPECT_EQ(weft::min_element(TypeParam{}, blobs, by_first_byte{}),
            std::min_element(blobs.begin(), blobs.end(), by_first_byte{}));
}

TYPED_TEST(search, a_range_without_positions_gives_values) {
  for (const std::size_t n : few_sizes) {
    const auto host = random_values<u32>(n, 20'000);
    const auto x = put(host);
    const auto odd = x | views::filter(is_odd{});
    const auto all = kept(host, is_odd{});
    const auto value_at = [&](auto it) { return it == all.end() ? std::nullopt : std::optional(*it); };
    EXPECT_EQ(weft::find_if(TypeParam{}, odd, less_than{9}),
              value_at(std::find_if(all.begin(), all.end(), less_than{9})));
    EXPECT_EQ(weft::is_sorted_until(TypeParam{}, odd),
              value_at(std::is_sorted_until(all.begin(), all.end())));
    const auto both = weft::minmax_element(TypeParam{}, odd);
    EXPECT_EQ(both ? std::optional(both->second) : std::nullopt,
              value_at(std::max_element(all.begin(), all.end())));
    EXPECT_TRUE(weft::equal(TypeParam{}, odd, all));
    EXPECT_EQ(weft::mismatch(TypeParam{}, odd, host).first,
              value_at(std::mismatch(all.begin(), all.end(), host.begin()).first));
  }
}

TYPED_TEST(search, a_list) {
  const std::forward_list<u32> list{4, 1, 4, 4, 1, 9};
  EXPECT_EQ(weft::find(TypeParam{}, list, 9U), std::next(list.begin(), 5));
  EXPECT_EQ(weft::adjacent_find(TypeParam{}, list), std::next(list.begin(), 2));
  EXPECT_EQ(weft::min_element(TypeParam{}, list), std::next(list.begin()));
}

TEST(search, without_waiting) {
  const weft::queue q;
  const auto later = weft::device.on(q).async();
  const auto x = put(std::vector<u32>{8, 3, 6, 5, 9, 2});
  weft::device_vector<u32> room(6);
  weft::device_vector<int> position(1);
  const weft::queue_stats before = q.stats();
  const auto five = weft::find(later.into(position.data()), x, 5U);
  const auto both = weft::minmax_element(later, x);
  const auto odd = weft::copy_if(later, x, room, is_odd{});
  const weft::deferred<bool> all_odd = weft::all_of(later, odd, is_odd{});
  const auto large = weft::find_if_not(later, odd, less_than{4});
  const auto nothing = weft::find(later, x | views::take(0), 5U);
  EXPECT_EQ((q.stats() - before).waits, 0U);
  EXPECT_EQ(five.get(), x.begin() + 3);
  EXPECT_EQ(fetch(position)[0], 3);
  EXPECT_EQ(weft::reduce(weft::device, std::span(five.position_ptr(), 1)), 3U);
  EXPECT_EQ(both.get(), std::make_pair(x.begin() + 5, x.begin() + 4));
  EXPECT_TRUE(all_odd.get());
  EXPECT_EQ(large.get(), 5U);
  EXPECT_EQ(nothing.get(), x.begin());
}

TEST(search, empty_input_launches_nothing) {
  const weft::queue q;
  const auto policy = weft::device.on(q);
  const u32* null = nullptr;
  const auto calls = [&] {
    EXPECT_EQ(weft::find(policy, null, null, 1U), null);
    EXPECT_EQ(weft::minmax_element(policy, null, null).second, null);
    EXPECT_EQ(weft::search_n(policy, null, null, 2, 1U), null);
    EXPECT_EQ(weft::mismatch(policy, null, null, null).first, null);
    EXPECT_TRUE(weft::all_of(policy, null, null, less_than{0}));
    EXPECT_TRUE(weft::is_sorted(policy, null, null));
    EXPECT_TRUE(weft::equal(policy, null, null, null));
    EXPECT_FALSE(weft::lexicographical_compare(policy, null, null, null, null));
  };
  EXPECT_EQ(cost_of(q, calls).launches, 0U);
}

}  // namespace test
