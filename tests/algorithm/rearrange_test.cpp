// The algorithms that move, replace, generate and construct elements, against std.
#include <list>
#include <span>

#include "../support/policies.hpp"

namespace test {

POLICY_SUITE(rearrange);

/// The iterator forms of weft and of std leave the same elements before the same iterator.
#define EXPECT_IN_PLACE(name, ...)                                                            \
  do {                                                                                        \
    auto x = put(host);                                                                       \
    auto expected = host;                                                                     \
    expected.erase(std::name(expected.begin(), expected.end(), __VA_ARGS__), expected.end()); \
    const auto end = weft::name(TypeParam{}, x.begin(), x.end(), __VA_ARGS__);                \
    EXPECT_TRUE(same(fetch(weft::subrange(x.begin(), end)), expected));                       \
  } while (false)

/// The range form of weft writes what std does.
#define EXPECT_WRITES(name, ...)                                                                    \
  do {                                                                                              \
    std::vector<u32> expected;                                                                      \
    std::name(host.begin(), host.end(), std::back_inserter(expected) __VA_OPT__(, ) __VA_ARGS__);   \
    const auto x = put(host);                                                                       \
    weft::device_vector<u32> out(host.size() + 1);                                                  \
    EXPECT_TRUE(same(fetch(weft::name(TypeParam{}, x, out __VA_OPT__(, ) __VA_ARGS__)), expected)); \
  } while (false)

template <class T, class Pred>
std::vector<T> partitioned(const std::vector<T>& values, Pred pred) {
  auto result = kept(values, pred);
  std::remove_copy_if(values.begin(), values.end(), std::back_inserter(result), pred);
  return result;
}

template <class Policy, class T, class Pred>
void check_partition(const std::vector<T>& host, Pred pred) {
  auto x = put(host);
  EXPECT_EQ(weft::stable_partition(Policy{}, x, pred).size(), kept(host, pred).size());
  EXPECT_TRUE(same(fetch(x), partitioned(host, pred)));
}

TYPED_TEST(rearrange, partition_at_every_edge) {
  for (const std::size_t n : edge_sizes()) check_partition<TypeParam>(random_values<u32>(n), less_than{500});
  for (const u32 limit : {0U, 10U, 1000U})
    check_partition<TypeParam>(random_values<u32>(100'003), less_than{limit});
  check_partition<TypeParam>(random_values<u32>(many_tiles), less_than{700});
}

TYPED_TEST(rearrange, partition_copy) {
  for (const std::size_t n : few_sizes) {
    const auto host = random_values<u32>(n);
    const less_than pred{300};
    const auto yes = kept(host, pred);
    const auto no = kept(host, std::not_fn(pred));
    auto x = put(host);

    std::vector<u32> exact_yes(yes.size());
    std::vector<u32> exact_no(no.size());
    const auto ends =
        weft::partition_copy(TypeParam{}, x.begin(), x.end(), exact_yes.begin(), exact_no.begin(), pred);
    EXPECT_EQ(ends, std::make_pair(exact_yes.end(), exact_no.end()));
    EXPECT_TRUE(same(exact_yes, yes));
    EXPECT_TRUE(same(exact_no, no));

    std::vector<u32> appended;
    const auto end =
        weft::partition_copy(TypeParam{}, x.begin(), x.end(), std::back_inserter(appended), x.begin(), pred)
            .second;
    EXPECT_TRUE(same(appended, yes));
    EXPECT_TRUE(same(fetch(weft::subrange(x.begin(), end)), no));
  }
}

TYPED_TEST(rearrange, a_side_that_is_too_small) {
  const auto x = put(positions(30'000));
  weft::device_vector<u32> room(30'000, 7U);
  weft::device_vector<u32> enough(30'000);
  try {
    weft::partition_copy(TypeParam{}, x, enough, room | views::take(9), less_than{100});
    ADD_FAILURE();
  } catch (const weft::capacity_error& error) {
    EXPECT_EQ(error.required(), 29'900U);
  }
  EXPECT_EQ(std::ranges::count(fetch(room), 7U), 30'000 - 9);
}

TYPED_TEST(rearrange, a_predicate_runs_once_an_element) {
  auto x = put(positions(20'001));
  weft::device_vector<u32> calls(x.size());
  weft::partition(TypeParam{}, x.begin(), x.end(), counting_odd{calls.data()});
  EXPECT_TRUE(same(fetch(calls), std::vector<u32>(x.size(), 1)));
}

TYPED_TEST(rearrange, remove_and_replace) {
  for (const std::size_t n : few_sizes) {
    const auto host = random_values<u32>(n, 5);
    EXPECT_IN_PLACE(remove, 3U);
    EXPECT_IN_PLACE(remove_if, less_than{2});
    EXPECT_WRITES(remove_copy, 3U);
    EXPECT_WRITES(remove_copy_if, less_than{2});
    EXPECT_WRITES(replace_copy, 3U, 9U);
    EXPECT_WRITES(replace_copy_if, less_than{2}, 9U);
    auto x = host;
    weft::replace(TypeParam{}, x.begin(), x.end(), 3U, 9U);
    weft::replace_if(TypeParam{}, x, less_than{2}, 8);
    EXPECT_TRUE(same(x, mapped(host, [](u32 v) { return v == 3 ? 9 : v < 2 ? 8 : v; })));
  }
}

TYPED_TEST(rearrange, reverse_rotate_and_shift) {
  for (const std::size_t n : few_sizes) {
    const auto host = random_values<u32>(n);
    EXPECT_WRITES(reverse_copy);
    for (const std::size_t place :
         std::set<std::size_t>{0, n / 3, n - n / 100, std::min<std::size_t>(n, 1), n}) {
      const auto by = static_cast<std::ptrdiff_t>(place);
      EXPECT_IN_PLACE(shift_left, by);
      auto right = put(host);
      EXPECT_TRUE(same(fetch(weft::shift_right(TypeParam{}, right, by)), {host.begin(), host.end() - by}));

      auto turned = host;
      std::rotate(turned.begin(), turned.begin() + by, turned.end());
      auto data = put(host);
      std::vector<u32> out(n);
      weft::rotate_copy(TypeParam{}, data, data.begin() + by, out);
      EXPECT_TRUE(same(out, turned));
      EXPECT_EQ(weft::rotate(TypeParam{}, data.begin(), data.begin() + by, data.end()), data.end() - by);
      EXPECT_TRUE(same(fetch(data), turned));
    }
  }
  std::vector<u32> few{1, 2, 3};
  EXPECT_EQ(weft::shift_right(TypeParam{}, few.begin(), few.end(), 9), few.end());
  EXPECT_SAYS(std::invalid_argument, "weft::shift_left", weft::shift_left(TypeParam{}, few, -1));
  EXPECT_SAYS(std::invalid_argument, "weft::rotate",
              weft::rotate(TypeParam{}, few.begin(), few.end(), few.begin() + 1));
  EXPECT_TRUE(same(few, {1, 2, 3}));
}

struct first_is_odd {
  WEFT_FN bool operator()(u32 first, u8 /*second*/) const { return first % 2 != 0; }
};

TYPED_TEST(rearrange, proxies_and_host_data) {
  auto a = put(std::vector<u32>{1, 2, 3});
  std::list<u8> b{7, 8, 9};
  weft::reverse(TypeParam{}, views::zip(a, b));
  EXPECT_TRUE(same(fetch(a), {3, 2, 1}));
  EXPECT_EQ(b, (std::list<u8>{9, 8, 7}));
  EXPECT_EQ(weft::partition(TypeParam{}, views::zip(a, b), first_is_odd{}).size(), 2U);
  EXPECT_TRUE(same(fetch(a), {3, 1, 2}));
  EXPECT_EQ(b, (std::list<u8>{9, 7, 8}));

  std::vector<u32> c{4, 5, 6, 7};
  EXPECT_EQ(weft::swap_ranges(TypeParam{}, a, c).second.end(), c.end() - 1);
  EXPECT_TRUE(same(fetch(a), {4, 5, 6}));
  EXPECT_TRUE(same(c, {3, 1, 2, 7}));
}

template <class T, class Policy>
void check_element(std::size_t n) {
  const auto host = random_values<T>(n);
  check_partition<Policy>(host, is_odd{});
  auto x = put(host);
  weft::reverse(Policy{}, x);
  EXPECT_TRUE(same(fetch(x), std::vector<T>(host.rbegin(), host.rend())));
}

TYPED_TEST(rearrange, awkward_elements) {
  check_element<blob<3>, TypeParam>(40'001);
  check_element<blob<300, 256>, TypeParam>(2100);
}

struct seven {
  WEFT_FN u32 operator()() const { return 7; }
};
struct squared {
  WEFT_FN u32 operator()(std::ptrdiff_t i) const { return static_cast<u32>(i * i); }
};

TYPED_TEST(rearrange, generated_values) {
  for (const std::size_t n : few_sizes) {
    weft::device_vector<u32> data(n);
    EXPECT_TRUE(same(fetch(weft::sequence(TypeParam{}, data)), positions(n)));
    weft::sequence(TypeParam{}, data.begin(), data.end(), 90'000, -2);
    EXPECT_TRUE(same(fetch(data), mapped(positions(n), [](u32 i) { return 90'000 - 2 * i; })));
    EXPECT_TRUE(same(fetch(weft::tabulate(TypeParam{}, data, squared{})), mapped(positions(n), squared{})));
    EXPECT_EQ(weft::generate_n(TypeParam{}, data.begin(), n, seven{}), data.end());
    EXPECT_TRUE(same(fetch(data), std::vector<u32>(n, 7)));
    const auto host = random_values<u32>(n);
    EXPECT_WRITES(move);
    EXPECT_WRITES(adjacent_difference);
  }
}

TYPED_TEST(rearrange, gather_and_scatter) {
  for (const std::size_t n : few_sizes) {
    auto indices = positions(n);
    std::shuffle(indices.begin(), indices.end(), std::mt19937_64(n));
    const auto host = random_values<u32>(n);
    const auto x = put(host);
    weft::device_vector<u32> picked(n);
    EXPECT_EQ(weft::gather(TypeParam{}, indices.begin(), indices.end(), x.begin(), picked.begin()),
              picked.end());
    EXPECT_TRUE(same(fetch(picked), mapped(indices, [&](u32 i) { return host[i]; })));
    std::vector<u32> back(n);
    weft::scatter(TypeParam{}, picked, indices, back);
    EXPECT_TRUE(same(back, host));

    const auto odd_or_one = [](u32 v) { return v % 2 != 0 ? v : 1; };
    std::fill(back.begin(), back.end(), 1);
    weft::scatter_if(TypeParam{}, picked, indices, picked, back, is_odd{});
    EXPECT_TRUE(same(back, mapped(host, odd_or_one)));
    std::fill(back.begin(), back.end(), 1);
    weft::gather_if(TypeParam{}, indices, picked, x, back, is_odd{});
    EXPECT_TRUE(same(back, mapped(fetch(picked), odd_or_one)));
  }
}

TYPED_TEST(rearrange, bad_indices) {
  const std::vector<u32> values{1, 2, 3};
  const std::vector<u32> indices{0, 3, 1};
  std::vector<u32> out(4, 9);
  const std::span three(out.data(), 3);
  EXPECT_SAYS(std::invalid_argument, "weft::scatter: an index is outside the output; its position (1)",
              weft::scatter(TypeParam{}, values, indices, three));
  EXPECT_SAYS(std::invalid_argument, "weft::gather: an index is past",
              weft::gather(TypeParam{}, indices, values, three));
  EXPECT_EQ(out[3], 9U);
  if (weft::config::has_gpu) {
    EXPECT_SAYS(std::invalid_argument, "end is unknown",
                weft::scatter(TypeParam{}, values.begin(), values.end(), indices.begin(), out.begin()));
  }
}

TYPED_TEST(rearrange, raw_storage) {
  const auto host = random_values<u32>(3001);
  weft::device_vector<adds_on_assignment> x(host.size(), weft::uninitialized);
  EXPECT_TRUE(same(fetch(weft::uninitialized_copy(TypeParam{}, host, x)),
                   mapped(host, [](u32 v) { return adds_on_assignment(v); })));
  EXPECT_EQ(weft::destroy_n(TypeParam{}, x.begin(), x.size()), x.end());
  weft::uninitialized_default_construct(TypeParam{}, x.begin(), x.end());
  EXPECT_TRUE(same(fetch(x), std::vector<adds_on_assignment>(x.size())));
  auto numbers = put(host);
  EXPECT_EQ(weft::uninitialized_value_construct_n(TypeParam{}, numbers.begin(), 3001), numbers.end());
  EXPECT_TRUE(same(fetch(numbers), std::vector<u32>(3001)));
  EXPECT_SAYS(weft::capacity_error, "weft::uninitialized_move",
              weft::uninitialized_move(TypeParam{}, host, numbers | views::take(5)));
}

TEST(rearrange, without_waiting) {
  const weft::queue q;
  const auto later = weft::device.on(q).async();
  auto x = put(positions(7));
  weft::device_vector<u32> small(3);
  weft::device_vector<u32> large(4);
  weft::device_vector<int> length(1);
  const weft::queue_stats before = q.stats();
  const auto reversed = weft::reverse(later, x);
  const auto [low, high] = weft::partition_copy(later, reversed, small, large, less_than{3});
  const auto total = weft::reduce(later, high);
  const auto front = weft::partition(later.into(length.data()), x, less_than{2});
  const auto overflow =
      weft::partition_copy(later, x, weft::discard, weft::discard | views::take(1), less_than{3});
  EXPECT_EQ((q.stats() - before).waits, 0U);
  EXPECT_TRUE(same(fetch(low.get()), {2, 1, 0}));
  EXPECT_EQ(total.get(), 6U + 5 + 4 + 3);
  EXPECT_EQ(front.get().size(), 2U);
  EXPECT_EQ(fetch(length)[0], 2);
  EXPECT_TRUE(same(fetch(x), {1, 0, 6, 5, 4, 3, 2}));
  EXPECT_SAYS(weft::capacity_error, "weft::partition_copy", overflow.first.get());
}

struct no_memory {
  static void* allocate(std::size_t /*bytes*/, weft::native_stream /*stream*/) { throw std::bad_alloc(); }
  static void deallocate(void* /*p*/, std::size_t /*bytes*/, weft::native_stream /*stream*/) {}
};

TEST(rearrange, without_scratch_nothing_changes) {
  if (!weft::config::has_gpu) GTEST_SKIP() << "scratch on the CPU comes from the heap";
  const weft::queue q;
  const auto starved = weft::device.on(weft::queue(q.native(), no_memory{}));
  const auto host = random_values<u32>(40'003);
  auto x = put(host);
  EXPECT_THROW(weft::partition(starved, x, less_than{500}), weft::out_of_memory);
  EXPECT_THROW(weft::shuffle(starved, x, 1), weft::out_of_memory);
  EXPECT_TRUE(same(fetch(x), host));
}

TEST(rearrange, empty_input_launches_nothing) {
  const weft::queue q;
  const auto policy = weft::device.on(q);
  u32* null = nullptr;
  const auto calls = [&] {
    EXPECT_EQ(weft::partition(policy, null, null, less_than{1}), null);
    EXPECT_EQ(weft::partition_copy(policy, null, null, null, null, less_than{1}).second, null);
    EXPECT_EQ(weft::rotate(policy, null, null, null), null);
    EXPECT_EQ(weft::shift_left(policy, null, null, 1), null);
    EXPECT_EQ(weft::swap_ranges(policy, null, null, null), null);
    EXPECT_EQ(weft::gather(policy, null, null, null, null), null);
    EXPECT_EQ(weft::uninitialized_fill_n(policy, null, 0, 1U), null);
    weft::scatter(policy, null, null, null, null);
    weft::shuffle(policy, null, null, 1);
  };
  EXPECT_EQ(cost_of(q, calls).launches, 0U);
}

}  // namespace test
