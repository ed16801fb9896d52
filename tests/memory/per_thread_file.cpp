// The file of mixed_streams_test in which each thread has a default stream of its own.
#include <thread>

#include "../support/graph.hpp"
#include "../support/policies.hpp"

namespace test {

weft::deferred<u32> total_in_per_thread_file(const weft::device_vector<u32>& x) {
  return weft::reduce(weft::gpu.async(), x);
}

TEST(per_thread_file, null_and_the_default_queue_are_the_threads_stream) {
  const weft::native_stream own = weft::detail::runtime::per_thread_stream();
  EXPECT_EQ(weft::queue::default_queue().native(), own);
  EXPECT_EQ(weft::queue(weft::native_stream{}).native(), own);
  EXPECT_EQ(queue_of(weft::device.on(weft::native_stream{})).native(), own);
}

TEST(per_thread_file, the_null_stream_is_captured_and_replayed) {
  const weft::queue q = weft::queue::default_queue();
  weft::device_vector<u32> x(50'000);  // several tiles, whose states a replay must not take for its own
  weft::deferred<u32> total;
  const graph captured(q, [&] {
    total = weft::reduce(weft::gpu.async(), x);
    EXPECT_SAYS(std::invalid_argument, "Add .async()", weft::reduce(weft::gpu, x));
  });
  for (u32 round = 1; round <= 3; ++round) {
    q.fill(x.data(), round, x.size());
    captured.replay();
    EXPECT_EQ(total.get(), round * 50'000U);
  }
}

TEST(per_thread_file, two_threads_streams_are_told_apart) {
  const weft::device_vector<u32> x(20, 1U);
  weft::device_vector<u32> y(10);
  const weft::queue shared = weft::queue::default_queue();
  const auto failed = weft::copy_if(weft::gpu.on(shared).async(), x, y, is_odd{});
  weft::deferred<u32> total;
  std::thread([&] {
    EXPECT_NO_THROW(shared.wait());
    total = weft::reduce(weft::gpu.on(shared).async(), failed);  // only an event orders it after its input
  }).join();
  EXPECT_THROW(total.get(), weft::capacity_error);
  shared.wait();
}

/// Keeps a stream busy for some milliseconds.
struct count_slowly {
  u32* count;
  WEFT_DEVICE void operator()() const {
    for (u32 i = 0; i < 100'000; ++i)
      *static_cast<volatile u32*>(count) = *static_cast<volatile u32*>(count) + 1;
  }
};

TEST(per_thread_file, a_thread_ends_before_its_stream_has_reached_an_allocation) {
  weft::device_vector<u32> x(10, 1U);
  weft::release_scratch();
  weft::deferred<u32> total;
  std::thread([&] {
    weft::queue::default_queue().single_task(count_slowly{x.data()});
    total = weft::reduce(weft::gpu.async(), x);
  }).join();
  EXPECT_EQ(total.get(), 100'010U);
}

TEST(per_thread_file, a_thread_local_vector_is_freed_while_its_stream_is_busy) {
  weft::device_vector<u32> count(1);
  std::thread([&] {
    struct busy_at_end {
      u32* count;
      weft::device_vector<u32> stored;
      // NOLINTNEXTLINE(bugprone-exception-escape): a throw would rightly end the test
      ~busy_at_end() { weft::queue::default_queue().single_task(count_slowly{count}); }
    };
    const weft::queue own = weft::queue::default_queue();
    own.wait();
    thread_local busy_at_end last{count.data(),
                                  {}};  // made before the thread's first allocation, so it ends later
    last.stored = weft::device_vector<u32>(1000, own);
  }).join();
  EXPECT_EQ(fetch(count), std::vector{100'000U});
}

}  // namespace test
