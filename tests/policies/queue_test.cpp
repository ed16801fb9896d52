// The part of the SYCL-style layer that every back end has.
#include "../support/messages.hpp"

namespace test {

template <int D>
std::vector<u64> coordinates_in(const weft::range<D>& space) {
  const weft::queue q;
  weft::device_vector<u64> found(space.size());
  u64* out = found.data();
  q.parallel_for(space, [=] WEFT_FN(weft::item<D> it) {
     for (int d = 0; d < D; ++d) out[it.get_linear_id()] = out[it.get_linear_id()] * 1000 + it.get_id(d) + 1;
   }).wait();
  return fetch(found);
}

TEST(queue, parallel_for_visits_each_position_once_last_dimension_fastest) {
  EXPECT_TRUE(same(coordinates_in(weft::range{513}), mapped(positions(513), [](u64 i) { return i + 1; })));
  EXPECT_TRUE(same(coordinates_in(weft::range{2, 3}), {1001, 1002, 1003, 2001, 2002, 2003}));
  EXPECT_TRUE(same(coordinates_in(weft::range{7, 11, 13}), mapped(positions(1001), [](u64 i) {
                     return (i / 143 + 1) * 1'000'000 + (i / 13 % 11 + 1) * 1000 + i % 13 + 1;
                   })));
  EXPECT_TRUE(coordinates_in(weft::range{4, 0}).empty());
}

TEST(queue, ids_do_arithmetic) {
  EXPECT_EQ((weft::id{1, 2} + weft::id{3, 4}) * 2, (weft::id{8, 12}));
  weft::id<1> i = 5;
  i += 2;
  EXPECT_TRUE(i + 1 == 8 && i < 8 && 9 - i == 2);
}

// The first command is slow and the last queue is the only one waited for, so a lost dependency shows.
std::vector<int> across_three_queues(std::size_t n) {
  const weft::queue first;
  const weft::queue second;
  const weft::queue third;
  int* a = weft::malloc_device<int>(n, first);
  int* b = weft::malloc_device<int>(n, first);
  int* seen = weft::malloc_host<int>(n, first);
  first.memset(a, 0, n * sizeof(int)).wait();
  const weft::event slow = first.single_task([=] WEFT_FN {
    for (std::size_t i = 0; i < n; ++i) static_cast<volatile int*>(a)[i] = static_cast<int>(i);
  });
  const weft::event filled = second.fill(b, 7, n);
  const weft::event added =
      third.parallel_for(n, {slow, filled}, [=] WEFT_FN(weft::id<1> i) { b[i] += a[i]; });
  const weft::event copied = second.submit([&](weft::handler& h) {
    h.depends_on(added);
    h.copy(b, seen, n);
  });
  copied.wait();
  EXPECT_TRUE(slow.is_complete());
  std::vector<int> result(seen, seen + n);
  for (int* p : {a, b, seen}) weft::free(p, first);
  return result;
}

TEST(queue, events_order_commands_across_queues) {
  EXPECT_TRUE(same(across_three_queues(100'000),
                   mapped(positions(100'000), [](u32 i) { return static_cast<int>(i) + 7; })));
}

TEST(queue, shared_memory_is_reachable_from_both_sides) {
  const weft::queue q;
  auto* data = weft::malloc_shared<u32>(100, q);
  std::iota(data, data + 100, 0U);
  EXPECT_EQ(weft::reduce(weft::device.on(q), data, data + 100), 4950U);
  q.fill(data, 3U, 50).wait();
  EXPECT_EQ(std::accumulate(data, data + 100, 0U), 4950U - 1225 + 150);
  weft::free(data, q);
  EXPECT_EQ(weft::malloc_device<int>(0, q), nullptr);
  EXPECT_SAYS(weft::out_of_memory, "weft::malloc_device: no room",
              weft::malloc_device(std::size_t{1} << 50U, q));
}

TEST(queue, profiling_times_are_in_order) {
  namespace profiling = weft::info::event_profiling;
  const weft::queue q(weft::property::queue::enable_profiling{});
  weft::device_vector<int> data(100'000);
  const weft::event filled = q.fill(data.data(), 1, data.size());
  EXPECT_LE(filled.get_profiling_info<profiling::command_submit>(),
            filled.get_profiling_info<profiling::command_start>());
  EXPECT_LT(filled.get_profiling_info<profiling::command_start>(),
            filled.get_profiling_info<profiling::command_end>());
  EXPECT_SAYS(std::invalid_argument, "enable_profiling",
              weft::queue().memset(data.data(), 0, 4).get_profiling_info<profiling::command_end>());
}

TEST(queue, devices_are_listed_and_selected) {
  const auto all = weft::get_devices();
  ASSERT_FALSE(all.empty());
  EXPECT_FALSE(all[0].name().empty());
  EXPECT_EQ(weft::queue(all.back()).get_device(), all.back());
  EXPECT_EQ(weft::queue([](const weft::device_info& d) { return d.index(); }).get_device(), all.back());
  EXPECT_EQ(weft::queue(weft::default_selector_v).get_device().is_gpu(), weft::config::has_gpu);
  EXPECT_EQ(weft::gpu_selector_v(all[0]) > 0, weft::config::has_gpu);
  EXPECT_EQ(all[0].max_work_group_size(), weft::config::has_gpu ? 1024U : 0U);
  EXPECT_EQ(all[0].global_mem_size() > all[0].local_mem_size(), weft::config::has_gpu);
  EXPECT_SAYS(weft::device_error, "rules out every device",
              weft::select_device([](const weft::device_info&) { return -1; }));
  EXPECT_SAYS(std::invalid_argument, "there is no device 99", weft::device_info(99));
}

TEST(queue, a_multiprocessor_holds_the_largest_block) {
  const auto& device = weft::detail::properties_of(0);
  EXPECT_GE(static_cast<std::size_t>(device.threads_per_unit), device.max_block_threads);
  EXPECT_GE(device.shared_bytes_per_unit, device.shared_bytes);
}

std::vector<u64> two_reductions(std::size_t n) {
  const weft::queue q;
  weft::device_vector<u64> results{5, 99'999'999};
  const auto sum = weft::reduction(results.data(), std::plus<>{});
  const auto most = weft::reduction(results.data() + 1, weft::maximum<u64>{},
                                    weft::property::reduction::initialize_to_identity{});
  q.parallel_for(weft::range{n}, sum, most,
                 [] WEFT_FN(weft::id<1> i, weft::reducer<u64> & total,
                            weft::reducer<u64, weft::maximum<u64>> & largest) {
                   total += i;
                   if (i % 10 == 3) largest.combine(i);
                 })
      .wait();
  return fetch(results);
}

TEST(queue, reductions) {
  EXPECT_TRUE(same(two_reductions(0), {5, 0}));
  EXPECT_TRUE(same(two_reductions(3), {8, 0}));
  EXPECT_TRUE(same(two_reductions(400'000), {5 + u64{399'999} * 200'000, 399'993}));
}

template <class T>
std::vector<T> contend(int threads) {
  weft::device_vector<T> cells{0, 5000, 5000, 0, 0, 0, 0, 1023, 0};
  T* at = cells.data();
  const auto work = [=] WEFT_FN(weft::id<1> i) {
    using strict = weft::atomic_ref<T, weft::memory_order::acq_rel, weft::memory_scope::system>;
    const auto x = static_cast<T>(i[0]);
    ++weft::atomic_ref(at[0]);
    strict(at[1]).fetch_sub(2);
    weft::atomic_ref(at[2]).fetch_min(std::is_signed_v<T> ? x - 3 : x + 3);
    weft::atomic_ref(at[3]).fetch_max(x);
    T seen = strict(at[4]).load();
    while (!strict(at[4]).compare_exchange_weak(seen, seen + 3)) {
    }
    if (weft::atomic_ref(at[5]).exchange(1) == 0) weft::atomic_ref(at[6]) += 1;
    if constexpr (std::is_integral_v<T>) {
      weft::atomic_ref(at[7]).fetch_and(~(x % 8));
      weft::atomic_ref(at[8]).fetch_or(x % 2);
      weft::atomic_ref(at[8]).fetch_xor(x == 77 ? 8 : 6);
    }
  };
  weft::queue().parallel_for(threads, work).wait();
  return fetch(cells);
}

TEST(atomic_ref, a_release_comes_after_earlier_stores) {
  EXPECT_EQ(stale_messages(weft::memory_order::release), 0U);
}

TEST(atomic_ref, loses_no_update) {
  EXPECT_TRUE(same(contend<int>(300), {300, 4400, -3, 299, 900, 1, 1, 1016, 15}));
  EXPECT_TRUE(same(contend<std::int64_t>(300), {300, 4400, -3, 299, 900, 1, 1, 1016, 15}));
  EXPECT_TRUE(same(contend<u64>(300), {300, 4400, 3, 299, 900, 1, 1, 1016, 15}));
  EXPECT_TRUE(same(contend<float>(300), {300, 4400, -3, 299, 900, 1, 1, 1023, 0}));
  EXPECT_TRUE(same(contend<double>(300), {300, 4400, -3, 299, 900, 1, 1, 1023, 0}));
}

struct nothing {
  WEFT_FN void operator()(weft::id<2> /*at*/) const {}
};

TEST(queue, refuses_bad_commands_and_stays_usable) {
  const weft::queue q;
  EXPECT_SAYS(std::invalid_argument, "weft::queue::parallel_for: the range 3 x -1 is negative",
              q.parallel_for(weft::range{3, -1}, nothing{}));
  EXPECT_SAYS(std::invalid_argument, "the length is negative", q.memset(nullptr, 0, -1));
  int* const none = nullptr;
  constexpr u64 wraps_to_zero = u64{1} << 62U;
  EXPECT_SAYS(std::invalid_argument, "weft::copy: the elements take more than",
              q.copy(none, none, wraps_to_zero));
  EXPECT_SAYS(std::invalid_argument, "weft::fill: the elements take more than",
              q.fill(none, 0, wraps_to_zero));
  EXPECT_SAYS(std::invalid_argument, "a submit takes one command", q.submit([](weft::handler& h) {
    h.memset(nullptr, 0, 0);
    h.memset(nullptr, 0, 0);
  }));
  q.parallel_for(weft::range{2, 2}, nothing{}).wait();
  EXPECT_EQ(q.stats().launches, 1U);
}

}  // namespace test
