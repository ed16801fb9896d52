// The error of an async call that no get() has thrown is thrown by its queue's next wait().
#include "../support/policies.hpp"

#if !defined(WEFT_BACKEND_CPU)
#include "../support/graph.hpp"
#endif

namespace test {

constexpr auto constant_policy = weft::device;
constexpr auto constant_later = constant_policy.async();
static_assert(decltype(weft::gpu.deterministic().async())::is_async);
[[maybe_unused]] constexpr auto constant_modified = weft::gpu.deterministic().async();

class unread_errors : public testing::Test {
 protected:
  /// Needs `n` elements of room, and has 10.
  template <class Policy>
  auto keep_under(const Policy& policy, std::size_t n) {
    return weft::copy(policy, x | views::take(n) | views::filter(is_odd{}), y);
  }
  auto keep(const weft::queue& on, std::size_t n) { return keep_under(constant_later.on(on), n); }
  auto overflow(std::size_t n = 20) { return keep(q, n); }
  template <class Range>
  auto total_of(const Range& range, const weft::queue& on) {
    return weft::reduce(constant_later.on(on), range);
  }

  const weft::queue q, other;
  const weft::device_vector<u32> x = weft::device_vector<u32>(100, 1U);
  weft::device_vector<u32> y = weft::device_vector<u32>(10);
};

TEST_F(unread_errors, are_thrown_once_and_only_by_their_own_queue) {
  overflow();
  other.wait();
  weft::queue::default_queue().wait();
  EXPECT_SAYS(weft::capacity_error, "weft::copy", q.wait());
  q.wait();
}

TEST_F(unread_errors, of_a_result_that_is_kept_are_still_thrown_by_get) {
  {
    const auto kept_over_the_wait = overflow();
    EXPECT_THROW(q.wait(), weft::capacity_error);
    EXPECT_THROW(kept_over_the_wait.get(), weft::capacity_error);
  }
  q.wait();
}

TEST_F(unread_errors, leave_out_those_that_get_has_thrown) {
  EXPECT_THROW(overflow().get(), weft::capacity_error);
  q.wait();
  overflow();
  EXPECT_THROW(overflow().get(), weft::capacity_error);  // the same message, but another call's error
  EXPECT_THROW(q.wait(), weft::capacity_error);
}

TEST_F(unread_errors, are_not_passed_on_to_the_next_call_that_gets_the_same_scratch) {
  const weft::device_vector<u32> even(20, 2U);
  for (std::size_t n = 20; n < 23; ++n) {  // a fault left behind would hide a greater one
    EXPECT_TRUE(weft::copy_if(constant_later.on(q), even, y, is_odd{}).get().empty());
    EXPECT_SAYS(weft::capacity_error, std::to_string(n), overflow(n).get());
    EXPECT_SAYS(weft::capacity_error, "30", overflow(30).get());
  }
}

TEST_F(unread_errors, start_with_the_earliest) {
  overflow(21);
  const auto second = overflow(22);
  EXPECT_SAYS(weft::capacity_error, "21", q.wait());
  q.wait();
  EXPECT_SAYS(weft::capacity_error, "22", second.get());
}

TEST_F(unread_errors, are_one_with_those_of_the_calls_that_depend_on_them) {
  EXPECT_THROW(total_of(overflow(), other).get(), weft::capacity_error);
  q.wait();
  other.wait();

  const auto cause = overflow();
  total_of(cause, q);
  EXPECT_THROW(cause.get(), weft::capacity_error);
  q.wait();

  total_of(overflow(), other);
  EXPECT_THROW(other.wait(), weft::capacity_error);
  q.wait();
}

TEST_F(unread_errors, belong_to_the_stream_however_it_was_named) {
  keep_under(constant_later.on(q.native()), 20);
  EXPECT_THROW(q.wait(), weft::capacity_error);
  keep_under(constant_later, 20);
  EXPECT_THROW(weft::queue::default_queue().wait(), weft::capacity_error);
  for (int round = 0; round < 4; ++round) {  // a new queue often gets the handle of the last
    const weft::queue fresh;
    fresh.wait();
    keep(fresh, 20);
  }
}

TEST_F(unread_errors, of_a_policy_without_a_queue_are_the_default_queues) {
  std::vector<u32> in(3);
  std::vector<u32> out(2);
  weft::copy(weft::seq.async(), in, out);
  q.wait();
  EXPECT_THROW(weft::queue::default_queue().wait(), weft::capacity_error);
  weft::queue::default_queue().wait();
}

TEST_F(unread_errors, are_not_thrown_by_a_vector_of_the_queue) {
  weft::device_vector<u32> ordered(1, 7U, q);
  overflow();
  EXPECT_EQ(static_cast<u32>(ordered[0]), 7U);
  EXPECT_THROW(q.wait(), weft::capacity_error);
}

TEST_F(unread_errors, do_not_pile_up_in_a_loop_that_never_waits) {
  const auto read_later = total_of(overflow(21), q);
  std::vector<std::weak_ptr<const void>> logged;
  for (std::size_t round = 0; round < 200; ++round) {
    const auto total = total_of(overflow(22 + round % 50), q);
    logged.emplace_back(call_of(total)->outcome);
    EXPECT_EQ(weft::reduce(constant_policy.on(q), x), 100U);  // keeps a GPU from falling behind
  }
  EXPECT_LT(std::ranges::count_if(logged, [](const auto& entry) { return !entry.expired(); }), 40);
  EXPECT_SAYS(weft::capacity_error, "21", read_later.get());
  EXPECT_SAYS(weft::capacity_error, "22", q.wait());
  q.wait();
}

struct passes_on {
  static void* allocate(std::size_t bytes, weft::native_stream s) {
    return weft::detail::runtime::allocate_in_order(bytes, s);
  }
  static void deallocate(void* p, std::size_t /*bytes*/, weft::native_stream s) {
    weft::detail::runtime::deallocate_in_order(p, s);
  }
};

TEST_F(unread_errors, outlive_a_result_that_came_from_a_resource) {
  const weft::queue own(q.native(), passes_on{});
  keep(own, 23);
  EXPECT_SAYS(weft::capacity_error, "23", own.wait());
  EXPECT_THROW(total_of(keep(own, 23), own).get(), weft::capacity_error);
  own.wait();
}

#if !defined(WEFT_BACKEND_CPU)
TEST_F(unread_errors, of_a_graph_are_thrown_after_each_replay_that_fails) {
  weft::device_vector<u32> in(20, 1U);
  weft::deferred<u32> total;
  {
    const graph captured(q,
                         [&] { total = total_of(weft::copy_if(constant_later.on(q), in, y, is_odd{}), q); });
    q.wait();
    for (int round = 0; round < 2; ++round) {
      captured.replay();
      EXPECT_SAYS(weft::capacity_error, "(20)", q.wait());
      q.wait();
      captured.replay();
      EXPECT_THROW(total.get(), weft::capacity_error);
      q.wait();
    }
    captured.replay();
    q.memset(in.data(), 0, in.size() * sizeof(u32));
    captured.replay();
    EXPECT_EQ(total.get(), 0U);
    total = {};
  }
  weft::release_scratch();
  EXPECT_SAYS(weft::capacity_error, "(20)", q.wait());
  q.wait();
}
#endif

}  // namespace test
