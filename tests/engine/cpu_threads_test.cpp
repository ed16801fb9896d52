// `par` among the threads of a program that has its own.
#include <atomic>
#include <thread>

#include <omp.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../support/policies.hpp"

namespace test {

using weft::par;

/// Whether a call whose tiles wait for each other gives the right result.
bool a_call_works(u64 seed) {
  const auto x = random_values<u32>(60'000, 1000, seed);
  std::vector<u32> out(x.size());
  out.resize(weft::copy(par, x | views::filter(is_odd{}) | views::scan(), out).size());
  return out == scanned(kept(x, is_odd{}));
}

TEST(cpu_threads, calls_from_an_openmp_region_and_from_a_callable) {
  const int usual = omp_get_max_active_levels();
  for (const int levels : {1, 2}) {
    omp_set_max_active_levels(levels);
    std::atomic<int> right{0};
#pragma omp parallel for num_threads(3)
    for (u64 i = 0; i < 12; ++i) right += a_call_works(i) ? 1 : 0;
    weft::for_each(par, views::iota(0U, 12'000U),
                   [&](u32 i) { right += i % 1000 == 0 && a_call_works(i) ? 1 : 0; });
    EXPECT_EQ(right, 24);
  }
  omp_set_max_active_levels(usual);
}

TEST(cpu_threads, calls_from_several_threads) {
  std::atomic<int> right{0};
  std::vector<std::jthread> callers;
  callers.reserve(4);
  for (u64 t = 0; t < 4; ++t) {
    callers.emplace_back([&right, t] {
      for (u64 i = 0; i < 10; ++i) right += a_call_works(10 * t + i) ? 1 : 0;
    });
  }
  callers.clear();
  EXPECT_EQ(right, 40);
}

TEST(cpu_threads, only_a_large_input_leaves_the_calling_thread) {
  const auto threads_in = [](std::size_t n) {
    std::atomic<int> most{0};
    weft::for_each(par, views::iota(std::size_t{0}, n),
                   [&](std::size_t /*i*/) { most = omp_get_num_threads(); });
    return most.load();
  };
  // A call that is held up may take its few elements for costly ones, so each size has several tries.
  EXPECT_EQ(std::min({threads_in(64), threads_in(64), threads_in(64)}), 1);
  EXPECT_EQ(threads_in(weft::detail::tuning::cpu_tile_least), 1);
  EXPECT_EQ(threads_in(1'000'000), omp_get_max_threads());
}

TEST(cpu_threads, a_few_costly_elements_are_shared_out) {
  const auto x = positions(64);
  std::atomic<int> most{0};
  const auto slow = [&](u32 i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    most = std::max(most.load(), omp_get_num_threads());
    return i;
  };
  const auto was_shared = [&] { return most.exchange(0) == omp_get_max_threads(); };
  const auto slowly = x | views::transform(slow);
  for (int call = 0; call < 2; ++call) {
    weft::for_each(par, x, slow);
    EXPECT_TRUE(was_shared());
    EXPECT_TRUE(same(evaluate(par, slowly), x) && was_shared());
    EXPECT_TRUE(weft::reduce(par, slowly, 0.0) == 2016 && was_shared());
    EXPECT_TRUE(
        same(evaluate(par, slowly | views::filter(is_odd{}) | views::scan()), scanned(kept(x, is_odd{}))) &&
        was_shared());
    EXPECT_TRUE(weft::any_of(par, slowly, [](u32 i) { return i == 63; }) && was_shared());
  }
}

TEST(cpu_threads, a_trial_of_cheap_elements_leaves_a_float_sum_as_it_is) {
  const auto x = random_values<u32>(100);
  const auto sum = [&] {
    return weft::reduce(par, x, 0.F, std::plus<>{}, [](u32 v) { return 1 / static_cast<float>(v + 1); });
  };
  std::vector<float> sums(4 * weft::detail::tuning::cpu_trial_period);
  std::ranges::generate(sums, sum);
  // A call that is held up is shared out, which may round otherwise.
  EXPECT_GE(std::ranges::count(sums, sums[sums.size() / 2 + 5]), std::ssize(sums) - 2);
}

/// Whether `work()` is true in a forked child. The alarm ends one that hangs.
template <class Work>
bool holds_in_a_child(const Work& work) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(work() ? 0 : 1);
  }
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

/// The first element's callable waits for the last's, so one thread alone would never finish.
bool threads_share_a_call() {
  constexpr u32 size = 100'000;
  std::atomic<bool> ended{false};
  std::atomic<int> right{0};
  weft::for_each(par, views::iota(0U, size), [&](u32 i) {
    while (i == 0 && !ended) std::this_thread::yield();
    if (i == size - 1) ended = true;
    if (i % 20'000 == 0) right += a_call_works(i) ? 1 : 0;
  });
  return right == 5;
}

// ThreadSanitizer does not let the child of a program with threads start any.
#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define CANNOT_FORK
#endif
#endif

#if !defined(CANNOT_FORK)
TEST(cpu_threads, a_forked_child_and_its_own_child_have_threads) {
  const int usual = omp_get_max_threads();
  omp_set_num_threads(3);
  ASSERT_TRUE(a_call_works(1));
  EXPECT_TRUE(holds_in_a_child(
      [] { return threads_share_a_call() && holds_in_a_child(threads_share_a_call) && a_call_works(2); }));
  EXPECT_TRUE(holds_in_a_child([] { return holds_in_a_child(threads_share_a_call); }));
  EXPECT_TRUE(a_call_works(3));
  omp_set_num_threads(usual);
}

TEST(cpu_threads, a_child_forked_after_the_programs_own_region) {
  std::jthread([] {
    std::atomic<int> members{0};
    omp_set_num_threads(3);
#pragma omp parallel
    ++members;
    EXPECT_EQ(members, 3);
    EXPECT_TRUE(holds_in_a_child(threads_share_a_call));
  }).join();
}
#endif

}  // namespace test
