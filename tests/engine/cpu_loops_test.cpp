// The loops that only `par` has, against std: at the edges of its vectors, runs and tiles.
#include <atomic>
#include <cmath>
#include <span>

#include <omp.h>

#include "../support/policies.hpp"

namespace test {

using weft::par;
namespace tuning = weft::detail::tuning;

constexpr u32 junk = 0xDEADBEEF;

std::vector<std::size_t> cpu_sizes() {
  std::vector<std::size_t> sizes{0, 1, 2, 100'003};
  for (const std::size_t edge : {std::size_t{4}, std::size_t{8}, std::size_t{32}, std::size_t{64},
                                 tuning::cpu_run_bytes / 4, tuning::cpu_run_bytes, tuning::cpu_tile_least,
                                 tuning::cpu_tile_most, tuning::cpu_builtin_serial_limit})
    sizes.insert(sizes.end(), {edge - 1, edge, edge + 1});
  return sizes;
}

/// Runs `check(size)` for each size, on one thread and on several.
void at_each_size(const std::function<void(std::size_t)>& check) {
  const int usual = omp_get_max_threads();
  for (const int threads : {1, 3}) {
    omp_set_num_threads(threads);
    for (const std::size_t n : cpu_sizes()) {
      SCOPED_TRACE(testing::Message() << n << " elements, " << threads << " threads");
      check(n);
    }
  }
  omp_set_num_threads(usual);
}

/// `write(out)` returns the end of what it wrote, which is `expected`, and it has touched nothing else.
template <class T, class Write>
testing::AssertionResult writes(std::vector<T> expected, const Write& write) {
  std::vector<T> out(expected.size() + 41, static_cast<T>(junk));
  const auto written = static_cast<std::size_t>(write(out.data() + 1) - out.data() - 1);
  if (written != expected.size())
    return testing::AssertionFailure() << "wrote " << written << " of " << expected.size();
  expected.insert(expected.begin(), static_cast<T>(junk));
  expected.resize(out.size(), static_cast<T>(junk));
  return same(out, expected);
}

template <class T>
void check_compaction(std::size_t n) {
  const auto x = random_values<T>(n, 100);
  for (const u32 limit : {0U, 3U, 50U, 100U}) {
    std::atomic<std::size_t> asked{0};
    const auto below = [limit](T v) { return v < limit; };
    const auto counted = [&](T v) { return ++asked, below(v); };
    EXPECT_TRUE(
        writes(kept(x, below), [&](T* out) { return weft::copy_if(par, x.begin(), x.end(), out, counted); }));
    EXPECT_EQ(asked, n);
  }
}

TEST(cpu_loops, compaction_of_each_width) {
  at_each_size(check_compaction<std::uint8_t>);
  at_each_size(check_compaction<u32>);
  at_each_size(check_compaction<u64>);
}

TEST(cpu_loops, selections_in_place) {
  at_each_size([](std::size_t n) {
    auto x = random_values<u32>(n, 6);
    auto expected = x;
    EXPECT_EQ(weft::stable_partition(par, x.begin(), x.end(), is_odd{}) - x.begin(),
              std::stable_partition(expected.begin(), expected.end(), is_odd{}) - expected.begin());
    x.erase(weft::unique(par, x.begin(), x.end()), x.end());
    expected.erase(std::unique(expected.begin(), expected.end()), expected.end());
    EXPECT_TRUE(same(x, expected));
  });
}

template <class T, class Op>
void check_scans(const std::vector<T>& x, T init, Op op) {
  std::vector<T> expected(x.size());
  std::inclusive_scan(x.begin(), x.end(), expected.begin(), op);
  EXPECT_TRUE(
      writes(expected, [&](T* out) { return weft::inclusive_scan(par, x.begin(), x.end(), out, op); }));
  std::exclusive_scan(x.begin(), x.end(), expected.begin(), init, op);
  EXPECT_TRUE(writes(expected, [&](T* out) {
    return weft::exclusive_scan(par, out, std::copy(x.begin(), x.end(), out), out, init, op);
  }));
#if defined(WEFT_VECTORS)  // as a processor without AVX2 would
  std::vector<T> found(x.size());
  found.resize(
      weft::detail::simd::vector_scan<4, Op, T>::template run<false>(x.data(), x.size(), init, found.data()));
  expected.resize(x.size() / 4 * 4);
  EXPECT_TRUE(same(found, expected));
#endif
}

TEST(cpu_loops, scans_by_vectors) {
  at_each_size([](std::size_t n) {
    const auto x = random_values<u32>(n, 1U << 31U);
    check_scans(x, 7U, std::plus<>{});
    check_scans(mapped(x, [](u32 v) { return v | 1U; }), 7U, std::multiplies<>{});
    check_scans(mapped(x, [](u32 v) { return static_cast<int>(v) - INT32_MAX; }), INT32_MIN / 2,
                weft::maximum{});
    const auto steps = mapped(x, [](u32 v) { return static_cast<float>(v % 3) - 1; });  // every sum is exact
    check_scans(steps, 7.0F, std::plus<>{});
    EXPECT_EQ(weft::fold(par, steps, 7.0F), std::accumulate(steps.begin(), steps.end(), 7.0F));
  });
}

TEST(cpu_loops, a_sum_of_negative_zeros_keeps_its_sign) {
  std::vector<float> x(99, -0.0F);
  weft::inclusive_scan(par, x.begin(), x.end(), x.begin());
  EXPECT_TRUE(std::ranges::all_of(x, [](float v) { return std::signbit(v); }));
}

// Summed in lanes, every other one would be lost beside the large operands.
TEST(cpu_loops, a_fold_of_floats_combines_only_neighbours) {
  std::vector<float> x(5120, 1);
  for (std::size_t i = 0; i < x.size(); i += 8) x[i] = 1e30F, x[i + 1] = -1e30F;
  EXPECT_EQ(weft::fold(par, x), 6.0F / 8 * 5120);
}

// Whole tiles are dropped, the last one among them.
TEST(cpu_loops, stages_after_a_filter) {
  at_each_size([](std::size_t n) {
    auto x = random_values<u32>(n);
    for (std::size_t i = 0; i < n; ++i) x[i] *= (n - i) / 20'000 % 2 == 0 && n > 20'000 ? 2U : 1U;
    const auto odd = x | views::filter(is_odd{});
    const auto totals = scanned(kept(x, is_odd{}));
    const auto yields = [](const auto& view, const std::vector<u32>& expected) {
      return writes(expected, [&](u32* out) {
        return out + weft::copy(par, view, std::span(out, expected.size())).size();
      });
    };
    EXPECT_TRUE(yields(odd | views::scan(), totals));
    const auto twice = odd | views::scan() | views::filter(is_odd{}) | views::scan();
    EXPECT_TRUE(yields(twice, scanned(kept(totals, is_odd{}))));
  });
}

TEST(cpu_loops, outputs_that_pass_the_caches) {
  const auto x = random_values<u32>(tuning::cpu_stream_bytes / sizeof(u32) + 37);
  const u32* const end = x.data() + x.size();
  EXPECT_TRUE(writes(x, [&](u32* out) { return weft::copy(par, x.data(), end, out); }));
  EXPECT_TRUE(writes(scanned(x), [&](u32* out) { return weft::inclusive_scan(par, x.data(), end, out); }));
  EXPECT_TRUE(
      writes(kept(x, is_odd{}), [&](u32* out) { return weft::copy_if(par, x.data(), end, out, is_odd{}); }));
  EXPECT_TRUE(same(weft::store(par, x | views::transform(times{3})), mapped(x, times{3})));
}

TEST(cpu_loops, moves_of_bytes) {
  at_each_size([](std::size_t n) {
    auto x = positions(n);
    auto expected = x;
    for (const auto by : {static_cast<std::ptrdiff_t>(n / 7), static_cast<std::ptrdiff_t>(n - n / 9)}) {
      const auto rotate = [&](u32* out) {
        return weft::rotate_copy(par, x.begin(), x.begin() + by, x.end(), out);
      };
      std::rotate(expected.begin(), expected.begin() + by, expected.end());
      EXPECT_TRUE(writes(expected, rotate));
      weft::rotate(par, x, x.begin() + by);
      EXPECT_TRUE(same(x, expected));
    }
  });
}

TEST(cpu_loops, searches_find_the_first_wherever_it_lies) {
  at_each_size([](std::size_t n) {
    const std::vector<u32> pattern{9, 9, 8};
    auto places = cpu_sizes();
    if (n >= 3) places.push_back(n - 3);
    for (const std::size_t at : places) {
      if (at + 3 > n) continue;
      auto x = random_values<u32>(n, 8);
      for (const std::size_t start : {at / 2, at, n - 3})
        std::copy_n(pattern.begin(), start == at / 2 ? 1 : 3, &x[start]);
      EXPECT_EQ(weft::find(par, x, 8U), std::ranges::find(x, 8U));
      EXPECT_EQ(weft::search(par, x, pattern), std::ranges::search(x, pattern).begin());
      EXPECT_EQ(weft::find_end(par, x, pattern), std::ranges::find_end(x, pattern).begin());
      EXPECT_EQ(weft::search_n(par, x, 2, 9U), std::search_n(x.begin(), x.end(), 2, 9U));
      EXPECT_EQ(weft::minmax_element(par, x), std::minmax_element(x.begin(), x.end()));

      auto heap = std::vector<u32>(n, 1);
      heap[at + 2] = 2;
      EXPECT_EQ(weft::is_heap_until(par, heap), std::ranges::is_heap_until(heap));

      auto sides = positions(n);
      EXPECT_TRUE(weft::is_partitioned(par, sides, less_than{static_cast<u32>(at)}));
      std::fill(sides.begin() +
                    static_cast<std::ptrdiff_t>(std::min(std::max(at + 1, tuning::cpu_tile_least), n - 1)),
                sides.end(), 0U);
      EXPECT_EQ(weft::is_partitioned(par, sides, less_than{static_cast<u32>(at)}), at == 0);
    }
  });
}

TEST(cpu_loops, an_exception_counts_only_before_the_find) {
  const auto x = positions(50'000);
  for (const u32 at : {5U, 30'000U}) {
    const auto find_throwing_at = [&](u32 bad) {
      return *weft::find_if(par, x,
                            [=](u32 v) { return v == bad ? throw std::domain_error("bad") : v == at; });
    };
    EXPECT_EQ(find_throwing_at(at + 1), at);
    EXPECT_EQ(find_throwing_at(at + 10'000), at);
    EXPECT_SAYS(std::domain_error, "bad", find_throwing_at(at - 1));
  }
}

TEST(cpu_loops, the_earliest_exception_reaches_the_caller) {
  auto x = positions(200'000);
  for (const u32 first_bad : {0U, 100'000U, 199'999U}) {
    const auto fussy = [first_bad](u32 v) {
      return v >= first_bad ? throw std::domain_error("at " + std::to_string(v) + ".") : v;
    };
    const std::string text = "at " + std::to_string(first_bad) + ".";
    const auto checked = x | views::transform(fussy);
    std::vector<u32> out(x.size());
    EXPECT_SAYS(std::domain_error, text, weft::for_each(par, x, fussy));
    EXPECT_SAYS(std::domain_error, text, weft::scan(par, checked, out));
    EXPECT_SAYS(std::domain_error, text, weft::partition_copy(par, x, out, weft::discard, fussy));
    EXPECT_SAYS(std::domain_error, text, weft::max_element(par, checked));
  }
}

TEST(cpu_loops, a_shuffle_in_batches_is_the_one_of_a_gpu) {
  at_each_size([](std::size_t n) {
    const auto x = positions(n);
    const auto one_by_one = weft::detail::make_shuffled{5}(views::all(x));
    EXPECT_TRUE(writes(std::vector<u32>(one_by_one.begin(), one_by_one.end()),
                       [&](u32* out) { return weft::shuffle_copy(par, x.begin(), x.end(), out, 5); }));
  });
  const auto vast = views::iota(u64{0}, u64{1} << 45U);
  const weft::detail::random_permutation permutation(vast.size(), 5);
  std::array<std::size_t, 99> images{};
  permutation.images_from(vast.size() - images.size(), images.size(), images.data());
  for (std::size_t i = 0; i < images.size(); ++i)
    EXPECT_EQ(images[i], permutation(weft::detail::on_host{}, vast.size() - images.size() + i, vast));
}

TEST(cpu_loops, bins_on_many_threads) {
  const int usual = omp_get_max_threads();
  omp_set_num_threads(9);
  const auto values = random_values<u32>(150'000);
  const auto running = scanned(values);
  const auto later = [](u32 /*a*/, u32 b) { return b; };
  for (const u32 bins : {7U, 200'000U}) {
    const auto bin_of = [bins](u32 total) { return total % bins; };
    std::vector<u32> sums(bins);
    std::vector<u32> lasts(bins);
    for (std::size_t i = 0; i < values.size(); ++i)
      sums[bin_of(running[i])] += lasts[bin_of(running[i])] = values[i];
    const auto indices = values | views::scan() | views::transform(bin_of);
    std::vector<u32> out(bins);
    weft::reduce_by_index(par, indices, values, out);
    EXPECT_TRUE(same(out, sums));
    weft::reduce_by_index(par, indices, values, out, 0U, later);
    EXPECT_TRUE(same(out, lasts));
  }
  omp_set_num_threads(usual);
}

}  // namespace test
