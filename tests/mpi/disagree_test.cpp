// Ranks that disagree all throw, and ranks that differ only in what is their own do not.
#include <cmath>
#include <string>

#include "ranks.hpp"

namespace test {

// The terms are compared on the host, so all but one test keep to the policy that is quickest to compile.
auto on_the_host() { return weft::seq.across(MPI_COMM_WORLD); }

/// `call(odd)` throws on every rank if `odd` holds on the last alone, and on none if it holds on all or none.
template <class Call>
void expect_refused(const char* words, const Call& call) {
  call(true);
  if (ranks() > 1) {
    EXPECT_SAYS(std::invalid_argument, words, call(is_last_rank()));
    EXPECT_SAYS(std::invalid_argument, "ranks 0 and " + std::to_string(ranks() - 1), call(is_last_rank()));
  }
  call(false);
}

struct padded {
  char tag;
  double sum;

  padded operator+(const padded& other) const { return {tag, sum + other.sum}; }
};

/// Not a literal type, so its bytes cannot be inspected at compile time.
class built {
 public:
  explicit built(int value) : value_(value) {}
  built operator+(const built& other) const { return built(value_ + other.value_); }

 private:
  int value_;
};

struct two_keys {
  u32 rising, falling;
};

TEST(disagreement, calls_modifiers_and_types) {
  auto x = positions(50);
  std::vector<u32> out(50, 7);
  const std::vector<float> floats(50);
  expect_refused("different calls", [&](bool odd) {
    odd ? void(weft::sort(on_the_host(), x)) : void(weft::reduce(on_the_host(), x));
  });
  expect_refused("different calls", [&](bool odd) {
    odd ? weft::inclusive_scan(on_the_host(), x, out) : weft::exclusive_scan(on_the_host(), x, out, 0U);
  });
  expect_refused("deterministic", [&](bool odd) {
    return odd ? weft::reduce(on_the_host().deterministic(), x) : weft::reduce(on_the_host(), x);
  });
  expect_refused("different types", [&](bool odd) {
    return odd ? weft::reduce(on_the_host(), floats, 0.0) : weft::reduce(on_the_host(), x, 0.0);
  });
  expect_refused("different types", [&](bool odd) {
    odd ? void(weft::reduce(on_the_host(), x, 0.0)) : void(weft::reduce(on_the_host(), x, 0U));
  });
  expect_refused("different", [&](bool odd) {
    odd ? weft::copy(on_the_host(), x | views::enumerate | views::values, out)
        : weft::copy(on_the_host(), x, out);
  });
}

TEST(disagreement, inits_and_operators) {
  const auto x = positions(50);
  std::vector<u32> out(50);
  expect_refused("different inits", [&](bool odd) { return weft::reduce(on_the_host(), x, odd ? 1U : 0U); });
  expect_refused("different inits",
                 [&](bool odd) { weft::exclusive_scan(on_the_host(), x, out, odd ? 1U : 0U); });
  expect_refused("different inits",
                 [&](bool odd) { weft::exclusive_scan_by_key(on_the_host(), x, x, out, odd ? 1U : 0U); });
  const std::vector<padded> sums(3);
  expect_refused("different inits",
                 [&](bool odd) { return weft::reduce(on_the_host(), sums, padded{'a', odd ? 1.0 : 2.0}); });
  const std::vector<built> objects(3, built(1));
  expect_refused("different inits",
                 [&](bool odd) { return weft::reduce(on_the_host(), objects, built(odd ? 1 : 2)); });
  expect_refused("different operators", [&](bool odd) {
    odd ? weft::scan(on_the_host(), x, out, weft::maximum{}) : weft::scan(on_the_host(), x, out);
  });
  expect_refused("different operators", [&](bool odd) {
    return weft::reduce(on_the_host(), x, 0U, [odd](u32 a, u32 b) { return odd ? std::max(a, b) : a + b; });
  });
}

TEST(disagreement, sought_values_and_lengths_leave_the_output_alone) {
  const auto x = positions(50);
  std::vector<u32> out(50);
  const char* words = "different bounds, edges, sought values or lengths";
  expect_refused(words, [&](bool odd) { return weft::count(on_the_host(), x, odd ? 1U : 2U); });
  const std::vector<std::string> names{"a", "b"};
  expect_refused(words,
                 [&](bool odd) { return weft::count(on_the_host(), names, std::string(odd ? "a" : "b")); });
  const auto check = [&](auto steps) {
    expect_refused(words, [&](bool odd) { weft::copy(on_the_host(), x | steps(odd ? 2U : 3U), out); });
  };
  check([](u32 n) { return views::scan() | views::take(n); });
  check([](u32 n) { return views::filter(is_odd{}) | views::drop(n); });
  check([](u32 n) { return views::chunk(n) | views::reduce_each(); });
  check([](u32 n) { return views::split(n) | views::reduce_each(0U); });
  const auto before = out;
  message_of<std::invalid_argument>(
      [&] { weft::copy(on_the_host(), x | views::scan() | views::take(3 + rank()), out); });
  EXPECT_EQ(ranks() > 1, out == before);
}

struct by_flag {
  bool falls;
  WEFT_FN bool operator()(u32 a, u32 b) const { return falls ? b < a : a < b; }
};

TEST(disagreement, bounds_edges_and_orders_on_the_device) {
  const auto x = put(random_values<u32>(100, 1000, rank()));
  std::vector<u32> out(2);
  expect_refused("different bounds",
                 [&](bool odd) { weft::histogram(everywhere(), x, out, 0, odd ? 10 : 20); });
  expect_refused("different bounds, edges", [&](bool odd) {
    weft::histogram(everywhere(), x, out, weft::device_vector<u32>{0, odd ? 5U : 6U, 9});
  });
  expect_refused("different orders", [&](bool odd) {
    auto keys = x;
    weft::sort(everywhere(), keys, by_flag{odd});
  });
}

TEST(disagreement, orders) {
  auto x = mapped(positions(100), [](u32 i) { return static_cast<u32>(i * ranks() + rank()); });
  std::vector<u32> top(1);
  expect_refused("different orders", [&](bool odd) {
    odd ? weft::sort(on_the_host(), x, std::greater<>{}) : weft::sort(on_the_host(), x);
  });
  expect_refused("different orders", [&](bool odd) { weft::top_k(on_the_host(), x, top, by_flag{odd}); });
  auto records = mapped(x, [](u32 key) { return two_keys{key, ~key}; });
  expect_refused("different orders", [&](bool odd) {
    weft::sort(on_the_host(), records, {}, odd ? &two_keys::rising : &two_keys::falling);
  });
}

TEST(disagreement, is_not_found_in_what_is_each_ranks_own) {
  const std::vector<padded> sums(3, padded{'b', 1});
  padded init{};
  std::memset(&init, static_cast<int>(rank()), sizeof init);
  init.tag = 'a';
  init.sum = 0;
  EXPECT_EQ(weft::reduce(on_the_host(), sums, init).sum, 3.0 * static_cast<double>(ranks()));

  const std::vector<double> ones(3, 1.0);
  EXPECT_TRUE(std::isnan(weft::reduce(on_the_host(), ones, is_last_rank() ? -std::nan("1") : std::nan("2"))));
  EXPECT_EQ(weft::count(on_the_host(), ones, is_last_rank() ? -0.0 : 0.0), 0);

  const std::vector<u32> table(1 + rank(), 1);
  const auto add = [one = &table.back()](u32 a, u32 b) { return a + b * *one; };
  const auto shifted = table | views::transform([by = static_cast<u32>(rank())](u32 v) { return v + by; });
  const u32 total = is_last_rank() ? weft::reduce(weft::par.across(MPI_COMM_WORLD), shifted, 0U, add)
                                   : weft::reduce(on_the_host(), shifted.begin(), shifted.end(), 0U, add);
  EXPECT_EQ(total, ranks() * (ranks() + 1) * (2 * ranks() + 1) / 6);

  auto x = random_values<u32>(100, 1000, rank());
  is_last_rank() ? weft::sort(on_the_host(), x, by_flag{false})
                 : weft::sort(on_the_host(), x, [&table](u32 a, u32 b) { return a * table[0] < b; });
  EXPECT_TRUE(std::ranges::is_sorted(from_all(x)));
}

}  // namespace test
