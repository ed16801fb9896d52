// How much scratch weft keeps, and that the program can always have it back. The emulator runs this with
// pools and without, on a device of 2 MB.
#include <chrono>
#include <thread>

#include "../support/graph.hpp"
#include "../support/policies.hpp"

namespace test {

namespace runtime = weft::detail::runtime;

class scratch : public testing::Test {
 protected:
  void SetUp() override {
#if defined(WEFT_BACKEND_EMULATOR)
    weft::detail::emulator::settings::get().free_waits = false;
#endif
    weft::release_scratch();
  }

  /// Fills that fraction of the device's memory as scratch, and sums it.
  template <class Policy>
  auto with_scratch(const Policy& policy, double part) const {
    return weft::reduce(policy, views::repeat(u64{1}, count_for(part)) | views::scan() | views::reverse);
  }
  [[nodiscard]] u64 count_for(double part) const {
    return static_cast<u64>(part * static_cast<double>(total)) / sizeof(u64);
  }
  [[nodiscard]] u64 expected(double part) const {
    const u64 n = count_for(part);
    return n % 2 == 0 ? n / 2 * (n + 1) : (n + 1) / 2 * n;
  }

  /// Allocates directly from the runtime, so that weft does not know of it.
  void expect_the_program_can_allocate() const {
    void* most = nullptr;
    ASSERT_NO_THROW(most = runtime::allocate(total / 100 * 97, weft::detail::memory_kind::device));
    runtime::deallocate(most, weft::detail::memory_kind::device);
  }

  const weft::queue q;
  const std::size_t total = q.get_device().global_mem_size();
  const decltype(weft::gpu.async()) later = weft::gpu.on(q).async();
};

TEST_F(scratch, idle_is_at_most_a_sixteenth_and_is_the_programs_when_it_needs_it) {
  for (const double part : {0.3, 0.05}) {
    EXPECT_EQ(with_scratch(weft::gpu, part), expected(part));
    EXPECT_LE(weft::scratch_bytes(), total / 16);
    expect_the_program_can_allocate();

    EXPECT_EQ(with_scratch(later, part).get(), expected(part));
    EXPECT_LE(weft::scratch_bytes(), total / 16);
    expect_the_program_can_allocate();

    with_scratch(later, part);
    q.wait();
    expect_the_program_can_allocate();
  }
  weft::release_scratch();
  EXPECT_EQ(weft::scratch_bytes(), 0U);
}

TEST_F(scratch, stays_in_the_pool_below_that) {
  if (!weft::detail::properties_of(0).has_pools) GTEST_SKIP();
  with_scratch(weft::gpu, 0.04);
  EXPECT_GE(weft::scratch_bytes(), count_for(0.04) * sizeof(u64));
}

TEST_F(scratch, of_earlier_calls_never_makes_one_that_fits_fail) {
  const weft::queue other;
  const auto first = with_scratch(later, 0.55);
  const auto second = with_scratch(later.on(other), 0.6);
  const weft::device_vector<u64> large(count_for(0.6), weft::uninitialized);
  EXPECT_EQ(first.get(), expected(0.55));
  EXPECT_EQ(second.get(), expected(0.6));
}

TEST_F(scratch, is_not_freed_under_a_call_that_has_yet_to_run) {
  const auto small = with_scratch(later, 0.0001);
  const auto large = with_scratch(later, 0.1);
  weft::release_scratch();
  EXPECT_EQ(small.get(), expected(0.0001));
  EXPECT_EQ(large.get(), expected(0.1));
}

TEST_F(scratch, of_many_results_is_not_kept) {
  const auto of_results = [&](std::size_t count) {
    std::vector<weft::deferred<u64>> results(count);
    for (auto& result : results) result = with_scratch(later, 0);
    results.clear();
    q.wait();
  };
  of_results(1000);
  // Few of their blocks may stay cached for later calls to search, so many of these 100 leases must allocate.
  weft::detail::block_list taken;
  auto& pool = weft::detail::per_device<weft::detail::scratch_pool>(0);
  const weft::detail::stream_scope on(weft::detail::state_of(q));
  const std::size_t before = q.stats().allocations;
  std::size_t fresh = 0;
  for (int i = 0; i < 100; ++i)
    fresh +=
        pool.lease(weft::detail::scratch_use::record, 8, on, weft::detail::call_kind::waits, taken) ? 1U : 0U;
  EXPECT_GE(fresh + q.stats().allocations - before, 30U);
  q.wait();
  pool.take_back(taken, true);
}

TEST_F(scratch, of_a_graph_comes_back_when_that_is_destroyed) {
  for (int round = 0; round < 12; ++round) {  // together they are more than the device has
    weft::deferred<u64> sum;
    const graph captured(q, [&] { sum = with_scratch(later, 0.1); });
    captured.replay();
    EXPECT_EQ(sum.get(), expected(0.1));
    EXPECT_LT(weft::scratch_bytes(), total / 2);
  }
  // A GPU's runtime tells of a graph's end from a thread of its own.
  for (int tries = 0; tries < 1000 && weft::scratch_bytes() > total / 100; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  expect_the_program_can_allocate();
}

struct add_index {
  WEFT_FN void operator()(weft::id<1> i, weft::reducer<u64>& sum) const { sum += i[0]; }
};

struct counted_resource {
  int requests = 0;
  void* returned = nullptr;  // the test frees it, once the stream has finished

  void* allocate(std::size_t bytes, weft::native_stream /*stream*/) {
    ++requests;
    return runtime::allocate(bytes, weft::detail::memory_kind::device);
  }
  void deallocate(void* p, std::size_t /*bytes*/, weft::native_stream /*stream*/) { returned = p; }
};

TEST_F(scratch, of_a_kernels_reduction_comes_from_the_queues_resource) {
  counted_resource resource;
  weft::device_vector<u64> sum(1, q);
  const auto add_on = [&](const weft::queue& on) {
    on.parallel_for(1000, weft::reduction(sum.data(), std::plus<>{}), add_index{});
  };
  add_on(weft::queue(q.native(), resource));
  EXPECT_EQ(resource.requests, 1);
  ASSERT_NE(resource.returned, nullptr);
  q.wait();
  runtime::deallocate(resource.returned, weft::detail::memory_kind::device);
  EXPECT_EQ(weft::scratch_bytes(), 0U);

  add_on(q);
  const graph captured(q, [&] { add_on(q); });
  captured.replay();
  captured.replay();
  EXPECT_EQ(fetch(sum)[0], 4 * 499'500U);
}

}  // namespace test
