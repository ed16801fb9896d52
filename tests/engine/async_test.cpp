// Calls that do not wait, under every back end.
#include "../support/runs.hpp"

namespace test {

class async : public testing::Test {
 protected:
  const weft::queue q;
  const decltype(weft::device.async()) later = weft::device.on(q).async();
};

u32 sum(const std::vector<u32>& values) { return std::accumulate(values.begin(), values.end(), 0U); }

TEST_F(async, a_chain_of_calls_waits_only_when_asked) {
  for (const std::size_t n : few_sizes) {
    const auto host = random_values<u32>(n);
    const auto x = put(host);
    weft::device_vector<u32> a(n + 3);
    weft::device_vector<u32> b(n + 3);
    const weft::queue_stats before = q.stats();
    const auto odd = weft::copy_if(later, x, a, is_odd{});
    const auto running = weft::scan(later, odd, b);
    const weft::deferred<u32> total = weft::reduce(later, running | views::unique, 5U);
    const auto ahead = weft::count_if(later, views::zip(odd, x) | views::values, is_odd{});
    EXPECT_EQ((q.stats() - before).waits, 0U);
    if (n > 1) {
      EXPECT_EQ((q.stats() - before).launches, 4U);
    }

    const auto expected = kept(host, is_odd{});
    EXPECT_EQ(total.get(), 5 + sum(scanned(expected)));
    EXPECT_EQ(ahead.get(), std::count_if(host.begin(), host.begin() + std::ssize(expected), is_odd{}));
    EXPECT_TRUE(same(fetch(running.get()), scanned(expected)));
    EXPECT_EQ(odd.data(), a.data());
    EXPECT_EQ(weft::reduce(weft::device, odd.size_ptr(), odd.size_ptr() + 1), expected.size());
    EXPECT_EQ(weft::reduce(weft::device, odd | views::reverse), sum(expected));
  }
}

TEST_F(async, an_overflow_surfaces_at_get_and_in_every_call_that_depends_on_it) {
  const weft::device_vector<u32> x(30'000, 1U);
  weft::device_vector<u32> room(11, 9U);
  weft::device_vector<u32> other(10);
  const auto ten = weft::subrange(room.begin(), room.end() - 1);
  const auto fine = weft::copy(later, x | views::take(5) | views::filter(is_odd{}), other);
  const auto odd = weft::copy_if(later, x, ten, is_odd{});
  const auto all = weft::copy(later, x, ten);
  const auto second = weft::copy(later, views::zip(fine, odd) | views::keys, other);
  const auto third = weft::reduce(later, second);
  EXPECT_SAYS(weft::capacity_error, "weft::copy_if", third.get());
  EXPECT_SAYS(weft::capacity_error, "weft::copy_if", weft::reduce(weft::device, odd));
  EXPECT_SAYS(weft::capacity_error, "weft::copy:", weft::for_each(later, all, is_odd{}).get());
  try {
    odd.get();
    ADD_FAILURE();
  } catch (const weft::capacity_error& error) {
    EXPECT_EQ(error.required(), x.size());
  }
  EXPECT_EQ(fine.get().size(), 5U);
  EXPECT_EQ(fetch(room).back(), 9U);
}

TEST_F(async, an_expansion_of_any_size_needs_no_wait) {
  // The last is more tiles than the ring of tile states holds.
  const int longest = weft::config::backend == weft::backend::cuda ? 120'000'000 : 1'500'000;
  for (const auto& host : std::vector<std::vector<int>>{{}, {0, 0}, {3, 0, 5, 4}, {7, longest + 1, 9}}) {
    const auto x = put(host);
    weft::device_vector<int> out(1000);
    const auto ranks = x | views::filter(is_odd{}) | views::expand(std::identity{}) | views::values;
    const weft::queue_stats before = q.stats();
    const auto total = weft::reduce(later, ranks, u64{0});
    const auto sparse = weft::copy(later, ranks | views::stride(250'007), out);
    EXPECT_EQ((q.stats() - before).waits, 0U);

    std::vector<int> all;
    for (const int size : kept(host, is_odd{})) {
      for (int rank = 0; rank < size; ++rank) all.push_back(rank);
    }
    EXPECT_EQ(total.get(), std::accumulate(all.begin(), all.end(), u64{0}));
    std::vector<int> expected;
    for (std::size_t i = 0; i < all.size(); i += 250'007) expected.push_back(all[i]);
    EXPECT_TRUE(same(fetch(sparse.get()), expected));
    EXPECT_EQ(weft::reduce(later.deterministic(), ranks, 0.1F).get(),
              weft::reduce(weft::device.deterministic(), ranks, 0.1F));
  }
  const auto bad = put(std::vector{1, 2, -3});
  const auto count = weft::count(later, bad | views::expand(std::identity{}) | views::keys, 2);
  EXPECT_SAYS(std::invalid_argument, "weft::count: a size is negative; its position (2)", count.get());
}

TEST_F(async, grouping_algorithms_follow_one_another) {
  auto host = random_runs(20'000, 30);
  std::sort(host.begin(), host.end());
  const auto keys = put(host);
  weft::device_vector<u32> heads(50);
  weft::device_vector<u32> counts(50);
  weft::device_vector<u32> offsets(51);
  weft::device_vector<u32> sums(50);
  weft::device_vector<u32> running(host.size());
  weft::device_vector<u32> decoded(host.size());
  weft::device_vector<affine> by_index(5000, affine(1, 0));
  const weft::queue_stats before = q.stats();
  const auto edges = weft::counts_to_offsets(later, weft::histogram(later, keys, counts, 0, 50), offsets);
  const auto reduced = weft::segmented_reduce(later, keys, edges, sums);
  const auto scanned_runs = weft::segmented_scan(later, keys, edges, running);
  const auto [values, lengths] = weft::run_length_encode(later, keys, heads, counts);
  const auto again = weft::run_length_decode(later, values, lengths, decoded);
  const auto composed =
      weft::reduce_by_index(later, values, views::repeat(affine(2, 3), 50), by_index, affine(1, 0));
  EXPECT_EQ((q.stats() - before).waits, 0U);

  std::vector<u32> expected(50);
  for (const u32 key : host) expected[key] += key;
  EXPECT_TRUE(same(fetch(reduced.get()), expected));
  EXPECT_TRUE(same(fetch(scanned_runs.get()), scans(cut_by_key(host, host))));
  EXPECT_TRUE(same(fetch(again.get()), host));
  EXPECT_EQ(fetch(composed.get())[host.back()], affine(2, 3));
}

struct add_one {
  WEFT_FN void operator()(u32& x) const { ++x; }
};

TEST_F(async, iterator_forms_leave_something_to_wait_for) {
  auto x = put(positions(5));
  const auto filled = weft::fill(later, x.begin(), x.begin() + 3, 7U);
  const weft::deferred<void> visited = weft::for_each_n(later, x.begin(), 4, add_one{});
  EXPECT_EQ(filled.get().size(), 3U);
  visited.get();
  EXPECT_TRUE(same(fetch(x), {8, 8, 8, 4, 4}));
}

TEST_F(async, into_puts_the_result_in_the_users_memory) {
  auto x = put(positions(30'000));
  weft::device_vector<int> length(1, 20'001);
  weft::device_vector<u32> total(1, 9U);
  weft::copy(later.into(length.data()), x | views::take(length.data()) | views::filter(is_odd{}), x);
  const auto sum_of_odd = weft::reduce(later.into(total.data()), x | views::take(length.data()));
  EXPECT_EQ(sum_of_odd.data(), total.data());
  EXPECT_EQ(sum_of_odd.get(), 10'000U * 10'000U);
  EXPECT_EQ(fetch(length)[0], 10'000);
  EXPECT_EQ(fetch(total)[0], 10'000U * 10'000U);

  EXPECT_EQ(weft::reduce(weft::device.into(total.data()), x | views::take(0), 4U), 4U);
  weft::fill(weft::device.into(length.data()), x, 0U);
  EXPECT_EQ(fetch(total)[0], 4U);
  EXPECT_EQ(fetch(length)[0], 30'000);
  EXPECT_SAYS(std::invalid_argument, "null", later.into(static_cast<int*>(nullptr)));
  EXPECT_SAYS(std::invalid_argument, "the result of no call", weft::deferred<int>().get());
}

TEST_F(async, a_result_may_be_read_on_another_queue_and_scratch_is_not_shared_early) {
  const weft::queue other;
  const auto host = random_values<u32>(200'000);
  const auto x = put(host);
  weft::device_vector<u32> a(x.size());
  weft::device_vector<u32> b(x.size());
  std::vector<weft::deferred<u32>> totals;
  for (int round = 0; round < 3; ++round) {
    const auto first = weft::copy(later, x | views::filter(is_odd{}) | views::scan(), a);
    const auto second = weft::copy(later.on(other), x | views::scan() | views::filter(is_odd{}), b);
    totals.push_back(weft::reduce(later.on(other), first));
    totals.push_back(weft::reduce(later, second));
  }
  for (std::size_t i = 0; i < totals.size(); ++i)
    EXPECT_EQ(totals[i].get(),
              sum(i % 2 == 0 ? scanned(kept(host, is_odd{})) : kept(scanned(host), is_odd{})));
}

/// Counts what is out, over the default queue's memory.
struct counting_resource {
  std::size_t requests = 0, bytes_out = 0, limit = SIZE_MAX;

  void* allocate(std::size_t bytes, weft::native_stream stream) {
    if (bytes > limit) throw std::bad_alloc();
    ++requests;
    bytes_out += bytes;
    return weft::detail::runtime::allocate_in_order(bytes, stream);
  }
  void deallocate(void* p, std::size_t bytes, weft::native_stream stream) {
    bytes_out -= bytes;
    weft::detail::runtime::deallocate_in_order(p, stream);
  }
};

struct stream_first_resource {
  counting_resource* inner;
  void* allocate(weft::native_stream s, std::size_t bytes, std::size_t /*alignment*/) const {
    return inner->allocate(bytes, s);
  }
  void deallocate(weft::native_stream s, void* p, std::size_t bytes, std::size_t /*alignment*/) const {
    inner->deallocate(p, bytes, s);
  }
};

struct async_resource {
  counting_resource* inner;
  void* allocate_async(std::size_t bytes, std::size_t /*alignment*/, weft::native_stream s) const {
    return inner->allocate(bytes, s);
  }
  void deallocate_async(void* p, std::size_t bytes, std::size_t /*alignment*/, weft::native_stream s) const {
    inner->deallocate(p, bytes, s);
  }
};

TEST_F(async, scratch_and_results_come_from_the_users_resource) {
  const auto host = random_values<u32>(50'000);
  const auto x = put(host);
  counting_resource resource;
  for (const weft::queue& own : {weft::queue(q.native(), resource), weft::queue(q.native(), &resource),
                                 weft::queue(q.native(), stream_first_resource{&resource}),
                                 weft::queue(q.native(), async_resource{&resource})}) {
    weft::release_scratch();
    const std::size_t held = weft::scratch_bytes();
    {
      const auto stored = weft::store(weft::device.on(own), x | views::scan());
      EXPECT_EQ(resource.bytes_out, host.size() * sizeof(u32));
      EXPECT_EQ(weft::reduce(later.on(own), stored | views::scan() | views::reverse).get(),
                sum(scanned(scanned(host))));
    }
    EXPECT_EQ(resource.bytes_out, 0U);
    EXPECT_EQ(weft::scratch_bytes(), held);
    EXPECT_EQ(own.stats().allocations, std::exchange(resource.requests, 0));
  }
  resource.limit = 1000;
  EXPECT_SAYS(weft::out_of_memory, "weft::store: no room for 200000 bytes of the queue's memory resource",
              weft::store(weft::device.on(weft::queue(q.native(), resource)), x));
}

}  // namespace test
