// Sorts and merges on the CPU: each way that they can take, and elements that own memory or can only be
// moved.
#include <deque>
#include <fstream>
#include <list>
#include <memory>
#include <thread>

#if defined(WEFT_HIGHWAY)
#include <hwy/highway.h>
#endif

#include "../support/sorting.hpp"

namespace test {

std::vector<std::string> texts(std::size_t n, u64 seed = 0) {
  return mapped(random_values<u32>(n, n / 2 + 1, seed),
                [](u32 v) { return std::string(30, '.') + std::to_string(v); });
}

TEST(host_sorts, text_keys_with_values_that_can_only_be_moved) {
  for (const std::size_t n : {9U, 77U, 20'001U}) {
    const auto host = texts(n);
    std::deque<std::string> names(host.begin(), host.end());
    auto owners = mapped(positions(n), [](u32 i) { return std::make_unique<u32>(i); });
    weft::stable_sort_by_key(weft::par, names, owners);
    EXPECT_TRUE(same({names.begin(), names.end()}, in_order(host)));
    EXPECT_TRUE(same(mapped(owners, [](const auto& p) { return *p; }), ranking(host)));
    weft::sort(weft::par, owners, {}, [](const auto& p) { return *p; });
    EXPECT_TRUE(same(mapped(owners, [](const auto& p) { return *p; }), positions(n)));
  }
}

TEST(host_sorts, selection_and_merges_of_text) {
  const auto a = texts(70'001);
  std::vector<std::string> best(10);
  weft::top_k(weft::par, a, best);
  const auto sorted = in_order(a);
  EXPECT_TRUE(same(best, {sorted.rbegin(), sorted.rbegin() + 10}));

  const auto b = in_order(texts(500, 1));
  const std::list<std::string> listed(b.begin(), b.end());
  std::vector<std::string> found;
  std::vector<std::string> expected;
  weft::set_symmetric_difference(weft::par, sorted.begin(), sorted.end(), listed.begin(), listed.end(),
                                 std::back_inserter(found));
  std::ranges::set_symmetric_difference(sorted, listed, std::back_inserter(expected));
  EXPECT_TRUE(same(found, expected));
}

TEST(host_sorts, bits_and_narrow_positions) {
  auto bits = mapped(random_values<u32>(20'001), is_odd{});
  const auto expected = in_order(bits);
  std::vector<u8> order(bits.size());
  EXPECT_SAYS(std::invalid_argument, "cannot hold every position", weft::argsort(weft::par, bits, order));
  weft::sort(weft::par, bits);
  EXPECT_TRUE(bits == expected);
}

TEST(host_sorts, a_comparator_may_throw) {
  auto x = random_values<u32>(50'000);
  const auto refuse = [](u32 a, u32 b) { return a == 999 ? throw std::runtime_error("999") : a < b; };
  EXPECT_SAYS(std::runtime_error, "999", weft::sort(weft::par, x, refuse));
}

namespace tuning = weft::detail::tuning;

/// Each side of the sizes at which a sort takes another way.
const std::vector<std::size_t> thresholds = [] {
  std::vector<std::size_t> sizes{100'003};
  for (const std::size_t edge : {std::size_t{17}, std::size_t{128}, tuning::cpu_radix_least,
                                 tuning::cpu_vector_sort_least, 2 * tuning::cpu_sort_share})
    sizes.insert(sizes.end(), {edge - 1, edge});
  return sizes;
}();

/// Calls `check(keys)` for each shape and size.
template <class T, class Check>
void for_all_keys(const Check& check, const std::vector<std::size_t>& sizes = thresholds) {
  for (const keys shape : every_shape) {
    for (const std::size_t n : sizes) {
      SCOPED_TRACE(testing::Message() << "shape " << static_cast<int>(shape) << ", " << n << " keys");
      check(shaped<T>(shape, n));
    }
  }
}

/// Calls `check()` without Highway and, if the program has it, with it, even where it is too slow to be
/// installed.
template <class Code, class Check>
void both_ways(const Check& check) {
  const auto installed = weft::detail::vector_sort<Code>.exchange(nullptr);
  check();
#if defined(WEFT_HIGHWAY)
  weft::detail::vector_sort<Code> = weft::detail::highway_sort<Code>;
  check();
#endif
  weft::detail::vector_sort<Code> = installed;
}

template <class T, class Comp>
void expect_sorts(const std::vector<T>& input, Comp comp) {
  const auto expected = in_order(input, comp);
  both_ways<weft::detail::code_t<T>>([&] {
    auto x = input;
    weft::sort(weft::par, x, comp);
    EXPECT_TRUE(same(x, expected));
  });
}

TEST(host_sorts, bare_keys_of_every_shape) {
  for_all_keys<u32>([](const auto& x) { expect_sorts(x, std::less<>{}); });
  for_all_keys<std::int64_t>([](const auto& x) { expect_sorts(x, std::greater<>{}); });
}

TEST(host_sorts, one_thread_partitions_what_is_too_large_for_its_cache) {
  for (const keys shape : {keys::uniform, keys::nested}) {
    auto x = shaped<u32>(shape, tuning::cpu_leaf_bytes / 4 + 1);
    auto y = x;
    const auto expected = in_order(x);
    weft::sort(weft::seq, x);
    weft::sort(weft::seq, y, by_upper_bits{});
    EXPECT_TRUE(same(x, expected));
    EXPECT_TRUE(std::ranges::is_sorted(y, by_upper_bits{}));
    EXPECT_TRUE(same(in_order(y), expected));
  }
}

#if defined(WEFT_HIGHWAY)
TEST(host_sorts, highway_sorts_the_buckets) {
  static std::atomic<std::size_t> sorted;
  static const auto highway = weft::detail::vector_sort<u32>.exchange([](u32* codes, std::size_t n) {
    sorted += n;
    std::sort(codes, codes + n);
  });
  auto x = shaped<u32>(keys::uniform, 500'000);
  weft::sort(weft::par, x);
  weft::detail::vector_sort<u32> = highway;
  EXPECT_GT(sorted, x.size() * 9 / 10);
}

TEST(host_sorts, highway_is_installed_unless_it_predates_this_zen_4) {
  std::ifstream file("/proc/cpuinfo");
  if (!file) GTEST_SKIP() << "the system does not describe its processor";
  const std::string cpu(std::istreambuf_iterator<char>(file), {});
  const auto says = [&](const char* text) { return cpu.find(text) != std::string::npos; };
  const bool zen_4 = says("AuthenticAMD") && says("cpu family\t: 25\n") && says(" avx512f ");
  const bool wanted = !zen_4 || std::tuple(HWY_MAJOR, HWY_MINOR, HWY_PATCH) >= std::tuple(1, 0, 4);
  EXPECT_EQ(weft::detail::vector_sort<u32> != nullptr, wanted);
  EXPECT_EQ(weft::detail::vector_sort<u64> != nullptr, wanted);
}
#endif

TEST(host_sorts, floats_keep_their_nans_and_zeros) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const std::array special{nan, -nan, 0.0F, -0.0F, std::numeric_limits<float>::infinity()};
  const auto input = mapped(random_values<u32>(300'000, 100'000), [&](u32 v) {
    return v % 64 < special.size() ? special[v % 64] : (static_cast<float>(v) - 50'000) / 7;
  });
  const auto bits = [](float v) { return std::bit_cast<u32>(v); };
  both_ways<u32>([&] {
    auto x = input;
    weft::sort(weft::par, x);
    EXPECT_TRUE(same(in_order(mapped(x, bits)), in_order(mapped(input, bits))));
    EXPECT_TRUE(std::ranges::is_sorted(kept(x, [](float v) { return !std::isnan(v); })));
  });
  auto x = input;
  weft::stable_sort(weft::par, x, weft::nans_last);
  EXPECT_TRUE(same(mapped(x, bits), mapped(in_order(input, weft::nans_last), bits)));
}

TEST(host_sorts, values_follow_their_keys) {
  for_all_keys<u32>([](const auto& input) {
    auto x = input;
    auto from = positions(x.size());
    weft::sort_by_key(weft::par, x, from);
    EXPECT_TRUE(same(x, in_order(input)));
    EXPECT_TRUE(same(picked(input, from), x));
    EXPECT_TRUE(same(in_order(from), positions(x.size())));

    x = input;
    from = positions(x.size());
    weft::stable_sort_by_key(weft::par, x, from);
    EXPECT_TRUE(same(from, ranking(input)));
  });
}

/// `x` has the elements of `input`, with those of a sort at the positions from `first` up to `last`.
template <class T, class Comp>
void expect_selected(const std::vector<T>& x, const std::vector<T>& input, std::size_t first,
                     std::size_t last, Comp comp) {
  const auto at = [&](std::size_t i) { return x.begin() + static_cast<std::ptrdiff_t>(i); };
  EXPECT_TRUE(std::is_sorted(at(first), at(last), comp));
  EXPECT_TRUE(std::none_of(at(0), at(first), [&](const T& v) { return comp(x[first], v); }));
  EXPECT_TRUE(std::none_of(at(last), x.end(), [&](const T& v) { return comp(v, x[last - 1]); }));
  EXPECT_TRUE(same(in_order(x), in_order(input)));
}

template <class Comp>
void expect_selects(const std::vector<u32>& input, Comp comp) {
  const std::size_t n = input.size();
  const auto sorted = in_order(input, comp);
  for (const std::size_t k : {std::size_t{1}, std::size_t{16}, std::size_t{17}, n / 10, n - 1}) {
    auto x = input;
    weft::nth_element(weft::par, x, x.begin() + static_cast<std::ptrdiff_t>(k), comp);
    expect_selected(x, input, k, k + 1, comp);
    x = input;
    weft::partial_sort(weft::par, x, x.begin() + static_cast<std::ptrdiff_t>(k), comp);
    expect_selected(x, input, 0, k, comp);
    std::vector<u32> least(k);
    weft::partial_sort_copy(weft::par, input, least, comp);
    EXPECT_TRUE(same(least, {sorted.begin(), sorted.begin() + static_cast<std::ptrdiff_t>(k)}));
  }
}

TEST(host_sorts, selection) {
  for_all_keys<u32>(
      [](const auto& x) {
        expect_selects(x, std::less<>{});
        expect_selects(x, by_upper_bits{});
      },
      {18, 1000, 30'001});
}

TEST(host_sorts, comparators) {
  for_all_keys<u32>([](const auto& input) {
    auto x = input;
    weft::sort(weft::par, x, by_upper_bits{});
    expect_selected(x, input, 0, x.size(), by_upper_bits{});
    x = input;
    weft::stable_sort(weft::par, x, by_upper_bits{});
    EXPECT_TRUE(same(x, in_order(input, by_upper_bits{})));
  });
}

TEST(host_sorts, large_selections_of_text_use_several_threads) {
  const auto input = texts(40'001);
  for (const std::size_t k : {5U, 20'000U}) {
    std::atomic<bool> helped = false;
    const auto less = [&, caller = std::this_thread::get_id()](const std::string& a, const std::string& b) {
      if (std::this_thread::get_id() != caller) helped = true;
      return a < b;
    };
    // The caller may take every part before another thread wakes.
    for (int attempt = 0; attempt < 50 && !helped; ++attempt) {
      auto x = input;
      weft::nth_element(weft::par, x, x.begin() + static_cast<std::ptrdiff_t>(k), less);
      expect_selected(x, input, k, k + 1, std::less<>{});
    }
    EXPECT_EQ(helped, weft::detail::cpu_threads() > 1);
  }
}

TEST(host_sorts, contradictory_comparators_lose_nothing) {
  for (const std::size_t n : {1000U, 100'003U}) {
    const auto input = random_values<u32>(n, n / 3);
    for (const int kind : {0, 1, 2}) {
      auto x = input;
      weft::sort(weft::par, x, contradictory{kind});
      weft::nth_element(weft::par, x, x.begin() + 500, contradictory{kind});
      weft::partial_sort(weft::par, x, x.begin() + 20, contradictory{kind});
      weft::stable_sort(weft::par, x, contradictory{kind});
      weft::inplace_merge(weft::par, x, x.begin() + 300, contradictory{kind});
      EXPECT_TRUE(same(in_order(x), in_order(input)));
    }
  }
}

// What `seq` does inside a kernel, where it has no second buffer.
TEST(host_sorts, without_memory) {
  for (const keys shape : every_shape) {
    auto x = shaped<u32>(shape, 1001);
    const auto expected = in_order(x, by_upper_bits{});
    const weft::detail::movable_records<decltype(views::all(x))> records{views::all(x)};
    const auto order = weft::detail::order_by(by_upper_bits{});
    weft::detail::in_place_steps<decltype(records), decltype(order)>{records, order}.sort({0, x.size()});
    EXPECT_TRUE(same(x, expected));
  }
}

}  // namespace test
