// What only a GPU has: graphs, refusals of what would block, and the cost of each pipeline.
#include "../support/graph.hpp"

#include "../support/runs.hpp"

namespace test {

struct halved {
  WEFT_FN u32 operator()(u32 x) const { return x / 2; }
};

TEST(graphs, each_replay_runs_on_the_data_of_its_time) {
  const weft::queue q;
  const auto later = weft::gpu.on(q).async();
  weft::device_vector<u32> x(100'000, q);
  weft::device_vector<u32> out(60'000, q);
  weft::device_vector<u32> sums(600, q);
  const auto host_offsets = offsets_of(std::vector<u32>(600, 150));
  const auto offsets = put(host_offsets);
  weft::deferred_range<weft::device_vector<u32>::iterator> running;
  weft::deferred<u32> largest;
  const graph captured(q, [&] {
    running = weft::copy(later, x | views::filter(is_odd{}) | views::scan(), out);
    largest = weft::reduce(later, running, 0U, weft::maximum{});
    weft::segmented_reduce(later, x, offsets, sums);
    EXPECT_SAYS(std::invalid_argument, "Add .async()", weft::reduce(weft::gpu.on(q), x));
    EXPECT_SAYS(std::invalid_argument, "being captured", largest.get());
  });

  for (u64 round = 0; round < 4; ++round) {
    const auto host = round == 1 ? std::vector<u32>(x.size(), 1) : random_values<u32>(x.size(), 1000, round);
    q.copy(host.data(), x.data(), x.size());
    captured.replay();
    weft::release_scratch();
    const auto expected = scanned(kept(host, is_odd{}));
    if (round == 1) {
      EXPECT_SAYS(weft::capacity_error, "(100000)", largest.get());
    } else {
      EXPECT_EQ(largest.get(), expected.back());
      EXPECT_TRUE(same(fetch(running.get()), expected));
    }
    EXPECT_TRUE(same(fetch(sums), totals(cut_at(host, host_offsets), 0U)));
  }
}

TEST(graphs, a_loop_keeps_its_length_on_the_device) {
  const weft::queue q;
  auto host = random_values<u32>(100'000, u64{1} << 32U);
  auto x = put(host);
  weft::device_vector<std::size_t> length(1, host.size());
  const graph step(q, [&] {
    weft::copy(weft::gpu.on(q).async().into(length.data()),
               x | views::take(length.data()) | views::filter(is_odd{}) | views::transform(halved{}), x);
  });
  for (int round = 0; round < 6; ++round) {
    step.replay();
    host = mapped(kept(host, is_odd{}), halved{});
  }
  q.wait();
  EXPECT_TRUE(same(evaluate(weft::gpu, x | views::take(length.data())), host));
}

TEST(without_waiting, what_would_block_is_refused) {
  const auto later = weft::gpu.async();
  std::vector<u32> host(5, 2);
  auto x = put(host);
  int on_host = 3;
  EXPECT_SAYS(std::invalid_argument, "weft::reduce: host data would have to be staged",
              weft::reduce(later, host));
  EXPECT_SAYS(std::invalid_argument, "staged", weft::copy(later, x, host));
  EXPECT_SAYS(std::invalid_argument, "the length is in host memory",
              weft::reduce(later, x | views::take(&on_host)));
  EXPECT_SAYS(std::invalid_argument, "host memory", later.into(&on_host));
  const auto once = x | views::expand(std::identity{}) | views::keys;
  EXPECT_SAYS(std::invalid_argument, "Bound it with views::take",
              weft::reduce(later, once | views::expand(std::identity{}) | views::keys));
  EXPECT_EQ(weft::reduce(later, once | views::take(100) | views::expand(std::identity{}) | views::keys).get(),
            40U);
}

struct keyed_by_tens {
  WEFT_FN weft::tuple<u32, u32> operator()(u32 x) const { return {x / 100 % 10, x}; }
};

TEST(passes, a_chain_of_selecting_carrying_and_keyed_views_is_one_launch_into_any_sink) {
  const weft::queue q;
  const auto x = put(random_values<u32>(60'000));
  weft::device_vector<u32> out(x.size());
  const auto totals = x | views::drop_while(less_than{500}) | views::filter(is_odd{}) | views::unique |
                      views::transform(keyed_by_tens{}) | views::reduce_by_key() | views::take(50'000);
  const auto check = [&](std::size_t waits, auto call) {
    call();
    q.wait();
    EXPECT_EQ(cost_of(q, call), (weft::queue_stats{1, waits, 0}));
  };
  const auto on_q = weft::gpu.on(q);
  check(1, [&] { weft::copy(on_q, totals | views::values, out); });
  check(0, [&] { weft::copy(on_q.async(), totals | views::values, out); });
  check(1, [&] { return weft::reduce(on_q, totals | views::values); });
  check(1, [&] { weft::for_each(on_q, totals | views::values, is_odd{}); });
  check(1, [&] { weft::histogram(on_q, totals | views::keys, out, 0, 10); });
  check(1, [&] { weft::reduce_by_index(on_q, totals, out, 0U); });
}

TEST(passes, empty_input_costs_nothing) {
  const weft::queue q;
  const auto on_q = weft::gpu.on(q);
  u32* null = nullptr;
  const weft::subrange none(null, null);
  const auto cost = cost_of(q, [&] {
    EXPECT_TRUE(weft::reduce_by_key(on_q, none, none, none, none).first.empty());
    EXPECT_TRUE(weft::unique(on_q, none).empty());
    EXPECT_TRUE(weft::run_length_decode(on_q, none, none, none).empty());
    EXPECT_TRUE(weft::segmented_reduce(on_q, none, none, none).empty());
    EXPECT_TRUE(weft::segmented_scan(on_q, none, none, none).empty());
    EXPECT_TRUE(weft::histogram(on_q, none, none, 0, 1).empty());
    EXPECT_TRUE(weft::reduce_by_index(on_q, none, none, none).empty());
  });
  EXPECT_EQ(cost, weft::queue_stats{});
}

}  // namespace test
