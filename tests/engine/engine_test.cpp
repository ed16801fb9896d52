// What a GPU call costs, what it refuses, and that the next call still works.
#include <map>
#include <span>
#include <thread>

#include "../support/policies.hpp"

namespace test {

struct first {
  WEFT_FN u32 operator()(u32 a, u32 /*b*/) const { return a; }
};

TEST(engine, a_pipeline_is_one_launch_and_a_repeated_call_allocates_nothing) {
  const weft::queue q;
  const auto on_q = weft::gpu.on(q);
  const auto x = put(random_values<u32>(100'000));
  weft::device_vector<u32> out(x.size());
  const auto odd = views::filter(is_odd{});
  const auto check = [&](std::size_t passes, auto call) {
    call();
    EXPECT_EQ(cost_of(q, call), (weft::queue_stats{passes, passes, 0}));
  };
  check(1, [&] { weft::copy(on_q, x | views::scan() | odd | views::scan(), out); });
  check(1, [&] { weft::store(on_q, x | odd | views::pairwise | views::transform(first{}), out); });
  check(1, [&] { return weft::reduce(on_q, views::zip(x | views::scan(), x) | views::transform(first{})); });
  check(2, [&] { return weft::reduce(on_q, views::zip(x | odd, x) | views::transform(first{})); });
}

TEST(engine, plain_gpu_uses_the_default_queue) {
  const weft::device_vector<u32> x(10, 1U);
  EXPECT_EQ(
      cost_of(weft::queue::default_queue(), [&] { EXPECT_EQ(weft::reduce(weft::gpu, x), 10U); }).launches,
      1U);
}

TEST(engine, empty_input_costs_nothing_even_with_null_pointers) {
  const weft::queue q;
  const auto on_q = weft::gpu.on(q);
  u32* null = nullptr;
  const auto cost = cost_of(q, [&] {
    EXPECT_EQ(weft::reduce(on_q, null, null, 7U), 7U);
    EXPECT_EQ(weft::count(on_q, null, null, 7U), 0);
    EXPECT_EQ(weft::copy_if(on_q, null, null, null, is_odd{}), null);
    EXPECT_EQ(weft::inclusive_scan(on_q, null, null, null), null);
    weft::for_each(on_q, null, null, is_odd{});
    weft::fill(on_q, null, null, 1U);
    EXPECT_TRUE(weft::store(on_q, weft::subrange(null, null) | views::filter(is_odd{})).empty());
  });
  EXPECT_EQ(cost, weft::queue_stats{});
}

TEST(engine, scratch_is_under_one_percent_of_the_input) {
  auto x = put(random_values<u32>(2'000'000));
  weft::release_scratch();
  EXPECT_EQ(weft::scratch_bytes(), 0U);
  weft::copy(weft::gpu, x | views::scan() | views::filter(is_odd{}) | views::scan(), x);
  EXPECT_GT(weft::scratch_bytes(), 0U);
  EXPECT_LT(weft::scratch_bytes(), x.size() * sizeof(u32) / 100);
}

TEST(engine, no_memory_left) {
  const weft::queue q;
  const auto huge = views::iota(u64{0}, u64{1} << 44U);
  EXPECT_SAYS(weft::out_of_memory, "weft::store: no room for 140737488355328 bytes of device memory",
              weft::store(weft::gpu.on(q), huge));
  EXPECT_SAYS(weft::out_of_memory, "weft::copy: no room",
              weft::copy(weft::gpu.on(q), views::zip(huge | views::filter(is_odd{})), weft::discard));
  auto kept_as_it_was = put(std::vector<u64>{1, 2, 3});
  EXPECT_THROW(weft::store(weft::gpu.on(q), huge, kept_as_it_was), std::bad_alloc);
  EXPECT_EQ(weft::reduce(weft::gpu.on(q), kept_as_it_was), 6U);
}

TEST(engine, device_memory_is_refused_on_the_cpu) {
  weft::device_vector<u32> x(10);
  std::vector<u32> host(10);
  EXPECT_SAYS(std::invalid_argument, "weft::reduce: seq and par run on the CPU",
              weft::reduce(weft::par, x.data(), x.data() + 10));
  EXPECT_SAYS(std::invalid_argument, "were given device memory",
              weft::copy(weft::seq, host, std::span(x.data(), 10)));
  const std::reverse_iterator<u32*> backwards(x.data() + 9);
  EXPECT_SAYS(std::invalid_argument, "reads device memory",
              weft::reduce(weft::gpu, backwards, backwards + 9));
}

// The first kernel is slow, so a call on any other stream would see the input unfilled.
std::ptrdiff_t count_after_slow_fill(std::size_t n) {
  const weft::queue owner;
  weft::device_vector<u32> x(n);
  u32* data = x.data();
  owner.launch<1>(1, [=] WEFT_DEVICE(weft::block<1>) {
    for (std::size_t i = 0; i < n; ++i) static_cast<volatile u32*>(data)[i] = 5;
  });
  return weft::count(weft::gpu.on(owner.native()), x, 5U);
}

TEST(engine, runs_on_the_stream_that_it_is_given) { EXPECT_EQ(count_after_slow_fill(200'000), 200'000); }

TEST(engine, host_threads_share_a_queue_and_the_pool) {
  const weft::queue shared;
  std::vector<std::thread> threads;
  for (u32 t = 0; t < 4; ++t) {
    threads.emplace_back([&shared, t] {
      const weft::queue q = t % 2 == 0 ? shared : weft::queue();
      for (u32 round = 0; round < 10; ++round) {
        const auto host = random_values<u32>(30'000 + round * 1000, 1000, t);
        EXPECT_EQ(weft::reduce(weft::gpu.on(q), host), std::accumulate(host.begin(), host.end(), 0U));
      }
    });
  }
  for (auto& thread : threads) thread.join();
}

std::vector<affine> fold_rows_inside_a_kernel(const std::vector<affine>& rows, std::size_t width) {
  auto data = put(rows);
  affine* first_row = data.data();
  const auto fold_row = [=] WEFT_FN(std::size_t row) {
    const weft::subrange cells(first_row + row * width, first_row + (row + 1) * width);
    weft::inclusive_scan(weft::seq, cells.begin(), cells.end(), cells.begin());
    const auto odd = static_cast<u32>(weft::count_if(
        weft::seq, views::iota(0U, 9U) | views::chunk(1) | views::reduce_each | views::scan(), is_odd{}));
    return weft::fold(weft::seq.deterministic(), cells | views::reverse | views::reverse, affine(1, odd));
  };
  weft::device_vector<affine> out(rows.size() / width, affine(0));
  weft::transform(weft::gpu, views::iota(std::size_t{0}, out.size()), out, fold_row);
  return fetch(out);
}

TEST(engine, seq_runs_inside_a_kernel) {
  const auto rows = random_values<affine>(700);
  std::vector<affine> expected;
  for (auto row = rows.begin(); row != rows.end(); row += 7) {
    const auto totals = scanned(std::vector<affine>(row, row + 7));
    expected.push_back(std::accumulate(totals.begin(), totals.end(), affine(1, 4)));
  }
  EXPECT_TRUE(same(fold_rows_inside_a_kernel(rows, 7), expected));
}

template <class T>
void check_edges_are_tested() {
  using namespace weft::detail;
  using span = device_span<T>;
  using scan = decltype(std::declval<span>() | views::scan(std::plus<T>{}));
  using filtered = decltype(offset_stage::over(std::declval<span>() | views::filter(is_odd{}), {}));
  for (const std::size_t slots :
       {tile_shape<scan, dense_consumer<span, T>>::items,
        tile_shape<filtered, compact_consumer<span, T>>::items,
        tile_shape<span, fold_consumer<fold_sink<T, std::plus<>>, result_cell<T>>>::items,
        tile_shape<span, segment_layout<T, std::plus<>>>::items,
        tile_shape<scan, dense_consumer<span, T>, false, true>::items}) {
    EXPECT_EQ(std::count(thread_slots.begin(), thread_slots.end(), slots), 1)
        << slots << " is missing from thread_slots";
  }
}

/// For each number of slots that a launch may give a thread, the sizes around the end of a tile of them.
template <class Shape>
std::vector<std::size_t> sizes_for_every_shape() {
  const auto& device = weft::detail::properties_of(0);
  std::map<unsigned, std::size_t> size_for;
  const std::size_t most = 8 * static_cast<std::size_t>(device.compute_units) * Shape::tile_slots;
  for (std::size_t n = 100; n < most; n += n / 16) {
    const std::size_t tile = std::size_t{Shape::items_for(n, device)} * Shape::threads;
    const std::size_t whole = std::max(n, tile) / tile * tile;
    size_for.emplace(Shape::items_for(whole, device), whole);
  }
  EXPECT_GE(size_for.size(), 4U);
  std::vector<std::size_t> sizes;
  for (const auto& [items, n] : size_for) sizes.insert(sizes.end(), {n - 1, n, n + 1});
  return sizes;
}

template <class T>
void check_every_shape() {
  using namespace weft::detail;
  using scan = decltype(std::declval<device_span<T>>() | views::scan(std::plus<T>{}));
  for (const std::size_t n : sizes_for_every_shape<tile_shape<scan, dense_consumer<device_span<T>, T>>>()) {
    const auto host = random_values<T>(n, 200);
    const auto x = put(host);
    EXPECT_TRUE(same(evaluate(weft::gpu, x | views::scan(std::plus<T>{})), scanned(host)));
    EXPECT_TRUE(same(evaluate(weft::gpu, x | views::filter(is_odd{})), kept(host, is_odd{})));
    EXPECT_EQ(weft::reduce(weft::gpu, x, u64{0}), std::accumulate(host.begin(), host.end(), u64{0}));
  }
}

TEST(engine, every_shape_that_a_launch_may_choose) {
  check_every_shape<u8>();
  check_every_shape<u32>();
  check_every_shape<u64>();
}

TEST(engine, the_suites_know_its_tile_edges) {
  check_edges_are_tested<u8>();
  check_edges_are_tested<u32>();
  check_edges_are_tested<u64>();
}

}  // namespace test
