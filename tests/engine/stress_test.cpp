// What only a real GPU, kept busy, can show: rare orders of tiles, and races between host threads.
#include <atomic>
#include <thread>

#include "../support/policies.hpp"

namespace test {

struct plus_round {
  u32 round;
  WEFT_FN u32 operator()(u32 x) const { return x + round; }
};

struct sixteenth {
  WEFT_FN u32 operator()(u32 x) const { return x / 16; }
};

struct two {
  WEFT_FN u32 operator()(u32 /*x*/) const { return 2; }
};

/// Runs each kind of kernel whose tiles wait for each other. Every round has other values, so that a state
/// left by the last one is wrong, and is checked on the device against a formula.
u32 wrong_elements_in(u32 rounds, u32 n) {
  const weft::queue q;
  const auto later = weft::gpu.on(q).async();
  const auto x = put(positions(n));
  weft::device_vector<u32> wrong(1);
  weft::device_vector<u32> outputs(std::size_t{6} * n);
  weft::device_vector<u64> wide(n / 2 + 1);
  const auto part = [&](u32 k) { return std::span(outputs.data() + std::size_t{k} * n, n); };
  for (u32 r = 0; r < rounds; ++r) {
    const auto values = x | views::transform(plus_round{r});
    weft::scan(later, values, part(0));
    weft::copy(later, values | views::filter(is_odd{}) | views::scan(std::plus<>{}, u64{0}), wide);
    static_cast<void>(weft::reduce(later.into(wide.data() + n / 2), values, u64{0}));
    weft::reduce_by_key(later, x | views::transform(sixteenth{}), values, weft::discard, part(1));
    weft::copy(later, values | views::take(n / 2) | views::expand(two{}) | views::keys | views::scan(),
               part(2));
    weft::partition_copy(later, values, part(3), part(4), is_odd{});
    weft::set_intersection(later, x, x | views::transform(plus_round{r % 7}), part(5));

    const u32* out = outputs.data();
    const u64* sums = wide.data();
    u32* count = wrong.data();
    q.parallel_for(n, [=] WEFT_FN(weft::id<1> at) {
      const u64 i = at;
      const auto holds = [&](u32 k, u64 value) { return out[u64{k} * n + i] == static_cast<u32>(value); };
      bool right = holds(0, (i + 1) * r + i * (i + 1) / 2) && holds(2, (i + 1) * r + i * i / 4);
      if (i < n / 2) right = right && sums[i] == (i + 1) * ((r | 1U) + i);
      if (i < n / 2) right = right && holds(3, (r | 1U) + 2 * i) && holds(4, r + r % 2 + 2 * i);
      if (i == n / 2) right = right && sums[i] == u64{n} * r + u64{n} * (n - 1) / 2;
      if (i < n / 16) right = right && holds(1, 16 * u64{r} + 256 * i + 120);
      if (i < n - r % 7) right = right && holds(5, i + r % 7);
      if (!right) ++weft::atomic_ref(*count);
    });
    if (r % 64 == 63) q.wait();  // lest pending calls pile up
  }
  q.wait();
  return fetch(wrong)[0];
}

constexpr bool emulated = weft::config::backend == weft::backend::emulator;

TEST(stress, look_back_while_another_stream_competes) {
  std::atomic<bool> done = false;
  std::thread rival([&] {
    const weft::queue q;
    const auto ones = views::repeat(1U, emulated ? 1 << 15 : 1 << 22);
    weft::device_vector<u32> totals(ones.size(), q);
    u32 calls = 0;
    for (; !done; ++calls) weft::scan(weft::gpu.on(q), ones, totals);
    EXPECT_TRUE(same(fetch(totals), mapped(positions(totals.size()), plus_round{1})));
    EXPECT_GT(calls, emulated ? 0U : 1000U);
  });
  EXPECT_EQ(wrong_elements_in(emulated ? 3 : 100'000, emulated ? 40'016 : 600'016), 0U);
  done = true;
  rival.join();
}

/// Calls that take each kind of scratch, on data that no other thread has.
void mixed_calls(const weft::queue& q, u64 seed) {
  const auto now = weft::gpu.on(q);
  for (u32 round = 0; round < (emulated ? 1 : 50); ++round) {
    auto host = random_values<u32>(20'000 + 1500 * round + 77 * seed, u64{1} << 32U, seed);
    const auto totals = scanned(kept(host, is_odd{}));
    weft::device_vector<u32> x(host, q);
    weft::device_vector<u32> y(totals.size(), q);

    const auto odd = weft::copy(now.async(), x | views::filter(is_odd{}) | views::scan(), y);
    const auto largest = weft::reduce(now.async(), odd, 0U, weft::maximum{});
    if (round % 8 == seed) weft::release_scratch();
    if (round % 2 == seed % 2) {
      EXPECT_THROW(weft::copy_if(now, x, x | views::take(1), is_odd{}), weft::capacity_error);
    }
    EXPECT_EQ(largest.get(), std::ranges::max(totals));
    EXPECT_TRUE(same(fetch(y), totals));

    auto sorted = host;
    std::sort(sorted.begin(), sorted.end());
    weft::sort(now, host);
    EXPECT_TRUE(same(host, sorted));
  }
}

template <class QueueFor>
void on_eight_threads(const QueueFor& queue_for) {
  std::vector<std::thread> threads;
  threads.reserve(8);
  for (u64 t = 0; t < 8; ++t) threads.emplace_back([&, t] { mixed_calls(queue_for(), t); });
  for (auto& thread : threads) thread.join();
}

TEST(stress, eight_threads_on_their_own_queues) {
  on_eight_threads([] { return weft::queue(); });
}

TEST(stress, eight_threads_on_one_queue) {
  on_eight_threads([shared = weft::queue()] { return shared; });
}

}  // namespace test
