// The emulator is an adversary: each test here is a kernel with a bug that it must expose.
#include "../support/messages.hpp"

void copy_on_the_cpu_back_end(int from, int to);

namespace test {

TEST(emulator, reports_a_barrier_that_some_threads_never_reach) {
  const weft::queue q;
  const auto skips_block_barrier = [](weft::block<128> b) {
    if (b.thread_id() != 5) b.sync();
  };
  EXPECT_SAYS(weft::device_error,
              "127 wait at a block barrier, 0 wait in a warp operation and 1 have returned",
              q.launch<128>(2, skips_block_barrier).wait());
  const auto skips_shuffle = [](weft::block<64> b) {
    if (b.thread_id() != 0) weft::warp_broadcast(b.warp(), 1);
  };
  EXPECT_SAYS(weft::device_error, "never reach", q.launch<64>(1, skips_shuffle).wait());
  EXPECT_EQ(weft::reduce(weft::gpu.on(q), views::iota(0, 101)), 5050);
}

TEST(emulator, a_primitive_given_bad_input_stops_the_kernel) {
  const auto bad_bin = [](weft::block<32> b) {
    weft::block_histogram(b, std::array{4}, b.shared<std::array<unsigned, 4>>());
  };
  EXPECT_SAYS(weft::device_error, "weft::block_histogram: an item is not the number of a bin",
              weft::queue().launch<32>(1, bad_bin).wait());
}

TEST(emulator, fresh_memory_holds_junk) {
  weft::device_vector<u32> seen(2, weft::uninitialized);
  u32* out = seen.data();
  weft::queue().launch<1>(1, [=](weft::block<1> b) { out[1] = b.shared<u32>(); }).wait();
  EXPECT_TRUE(same(fetch(seen), {0xFFFF'FFFF, 0xFFFF'FFFF}));
}

TEST(emulator, a_missing_barrier_gives_a_wrong_result) {
  weft::device_vector<u32> stale(1);
  u32* count = stale.data();
  const auto racy = [=](weft::block<256> b) {
    auto& slots = b.shared<std::array<int, 256>>();
    slots[static_cast<std::size_t>(b.thread_id())] = 1;
    if (slots[static_cast<std::size_t>(b.thread_id() + 255) % 256] != 1) ++*count;
  };
  weft::queue().launch<256>(8, racy).wait();
  EXPECT_GT(fetch(stale)[0], 8U);  // threads in index order would leave only one stale read a block
}

TEST(emulator, a_missing_fence_gives_a_wrong_result) {
  EXPECT_GT(stale_messages(weft::memory_order::relaxed), 0U);
}

TEST(emulator, blocks_interleave) {
  std::vector<std::size_t> trace;
  const auto traced = [&](weft::block<32> b) {
    for (int step = 0; step < 20; ++step) {
      if (b.thread_id() == 0) trace.push_back(b.id());
      b.sync();
    }
  };
  weft::queue().launch<32>(6, traced).wait();
  trace.erase(std::unique(trace.begin(), trace.end()), trace.end());
  EXPECT_GT(trace.size(), 6U);
}

TEST(emulator, work_is_not_done_before_it_is_waited_for) {
  const weft::queue q;
  bool ran = false;
  q.launch<1>(1, [&](weft::block<1>) { ran = true; });
  EXPECT_FALSE(ran);
  q.wait();
  EXPECT_TRUE(ran);
}

TEST(emulator, idle_scratch_is_given_up_when_memory_is_short) {
  auto& limit = weft::detail::emulator::settings::get().memory_bytes;
  const auto usual = std::exchange(limit, 1'000'000);
  const std::vector<u32> host(200'000, 1);
  const auto whole = host | views::gather(views::iota(0, 200'000));  // which cannot go in chunks
  EXPECT_EQ(weft::reduce(weft::gpu, whole), 200'000U);
  {
    const weft::device_vector<u32> most(200'000);
    EXPECT_SAYS(weft::out_of_memory, "weft::reduce: no room for 800000 bytes",
                weft::reduce(weft::gpu, whole));
  }
  EXPECT_EQ(weft::reduce(weft::gpu, whole), 200'000U);
  limit = usual;
}

TEST(emulator, links_with_another_back_end_and_catches_its_errors) {
  const weft::queue_stats before = weft::queue::default_queue().stats();
  copy_on_the_cpu_back_end(5, 5);
  EXPECT_EQ(weft::queue::default_queue().stats(), before);
  EXPECT_SAYS(weft::capacity_error, "needs 5", copy_on_the_cpu_back_end(5, 4));
  EXPECT_EQ(weft::reduce(weft::device, weft::device_vector<int>(5, 2)), 10);
}

}  // namespace test
