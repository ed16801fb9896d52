// The bits of .deterministic(), which are the same under every policy, back end and number of threads.
#include <bit>
#include <cmath>

#include "../support/runs.hpp"

namespace test {

/// Of many magnitudes and both signs, so that another grouping gives other bits. Each is made exactly.
std::vector<float> wild(std::size_t n, u64 seed = 0) {
  return mapped(random_values<u32>(n, u64{1} << 32U, seed), [](u32 r) {
    return std::bit_cast<float>((r & 0x807FFFFFU) | (120 + (r >> 23U) % 16) << 23U);
  });
}

/// The tree as the manual words it. `starts` begin new groups, and elements that are not `live` are left out.
class reference {
 public:
  template <class Starts, class Live>
  reference(const std::vector<float>& values, Starts starts, Live live) : blocks_(1) {
    for (std::size_t i = 0; i < values.size(); ++i)
      blocks_[0].push_back({live(i) ? values[i] : -0.0F, starts(i)});
    while (blocks_.back().size() > 1) {
      std::vector<part> above;
      for (std::size_t i = 1; i < blocks_.back().size(); i += 2)
        above.push_back(join(blocks_.back()[i - 1], blocks_.back()[i]));
      blocks_.push_back(above);
    }
  }

  [[nodiscard]] float prefix(std::size_t count, float init = -0.0F) const {
    part total{init, false};
    for (std::size_t k = blocks_.size(); k-- > 0;) {
      if ((count >> k & 1U) != 0) total = join(total, blocks_[k][(count >> k) - 1]);
    }
    return total.sum;
  }

 private:
  struct part {
    float sum;
    bool restarts;
  };
  static part join(part a, part b) { return b.restarts ? b : part{a.sum + b.sum, a.restarts}; }

  std::vector<std::vector<part>> blocks_;
};

u64 digest(const std::vector<float>& values) {
  u64 hash = 0;
  for (const float x : values) hash = (hash ^ std::bit_cast<u32>(x)) * 0x100000001b3U;
  return hash;
}

struct positive {
  WEFT_FN bool operator()(float x) const { return x > 0; }
};
struct add {
  WEFT_FN float operator()(float a, float b) const { return a + b; }
};

constexpr auto never = [](std::size_t) { return false; };
constexpr auto always = [](std::size_t) { return true; };

template <class Policy>
void check_plain(const Policy& policy, std::size_t n) {
  const auto x = wild(n);
  const reference tree(x, never, always);
  std::vector<float> out(n);
  ASSERT_EQ(weft::reduce(policy, x, 0.3F), tree.prefix(n, 0.3F)) << n;
  weft::inclusive_scan(policy, x, out);
  ASSERT_TRUE(same(out, mapped(positions(n), [&](u32 i) { return tree.prefix(i + 1); }))) << n;
}

/// Checks every kind of total against the reference, and returns a digest of each.
template <class Policy>
std::vector<u64> digests(const Policy& policy) {
  constexpr u32 n = 300'007;  // more than 32 tiles
  const auto x = wild(n);
  const auto y = wild(n, 1);
  const auto keys = random_runs(n, 9000);
  const auto starts = [&](std::size_t i) { return i == 0 || keys[i] != keys[i - 1]; };
  const auto ends = kept(positions(n + 1), [&](u32 i) { return i == n || (i != 0 && starts(i)); });
  auto offsets = ends;
  offsets.insert(offsets.begin(), 0);
  const reference plain(x, never, always);
  const reference filtered(x, never, [&](std::size_t i) { return x[i] > 0; });
  const reference products(mapped(positions(n), [&](u32 i) { return x[i] * y[i]; }), never, always);
  const reference runs(x, starts, always);

  std::vector<u64> found;
  const auto check = [&](const std::vector<float>& values, const std::vector<float>& expected) {
    EXPECT_TRUE(same(values, expected)) << "case " << found.size();
    found.push_back(digest(values));
  };
  check({weft::reduce(policy, x, 0.3F)}, {plain.prefix(n, 0.3F)});
  check({weft::fold(policy, x | views::filter(positive{}), 0.0F, add{})}, {filtered.prefix(n, 0)});
  check(evaluate(policy, views::zip(x, y) | views::transform(std::multiplies<>{}) | views::scan(add{})),
        mapped(positions(n), [&](u32 i) { return products.prefix(i + 1); }));
  check(evaluate(policy, x | views::exclusive_scan(0.3F)),
        mapped(positions(n), [&](u32 i) { return plain.prefix(i, 0.3F); }));
  check(evaluate(policy, x | views::filter(positive{}) | views::scan()),
        mapped(kept(positions(n), [&](u32 i) { return x[i] > 0; }),
               [&](u32 i) { return filtered.prefix(i + 1); }));

  const auto running = mapped(positions(n), [&](u32 i) { return runs.prefix(i + 1); });
  const auto run_totals = mapped(ends, [&](u32 end) { return runs.prefix(end); });
  check(evaluate(policy, views::zip(keys, x) | views::scan_by_key | views::values), running);
  check(evaluate(policy, views::zip(keys, x) | views::reduce_by_key | views::values), run_totals);
  check(evaluate(policy, x | views::segments(offsets) | views::scan_each), running);
  check(evaluate(policy, x | views::segments(offsets) | views::reduce_each(0.0F, std::plus<>{})), run_totals);

  // Its positions are those of the pairs once they are sorted by index.
  auto order = positions(n);
  std::stable_sort(order.begin(), order.end(), [&](u32 a, u32 b) { return keys[a] < keys[b]; });
  const auto new_key = [&](std::size_t i) { return i == 0 || keys[order[i]] != keys[order[i - 1]]; };
  const reference sorted(mapped(order, [&](u32 i) { return x[i]; }), new_key, always);
  std::vector<float> expected(50);
  for (u32 end = 1; end <= n; ++end) expected[keys[order[end - 1]]] = sorted.prefix(end);
  std::vector<float> by_index(50);
  weft::reduce_by_index(policy, keys, x, by_index);
  check(by_index, expected);
  return found;
}

const std::vector<u64> expected_digests{14818069238944515745U, 15852639348837306041U, 12825283751294330554U,
                                        13679273950699074621U, 5197180698417257426U,  9666970384280030078U,
                                        10713089267591120703U, 9666970384280030078U,  10713089267591120703U,
                                        11602301882453325180U};

TEST(deterministic, the_expected_bits_on_the_device) {
  EXPECT_EQ(digests(weft::device.deterministic()), expected_digests);
}

TEST(deterministic, the_expected_bits_on_any_number_of_threads) {
  EXPECT_EQ(digests(weft::seq.deterministic()), expected_digests);
  for (const int threads : {1, 2, 7}) {
#if WEFT_OPENMP
    omp_set_num_threads(threads);
#endif
    EXPECT_EQ(digests(weft::par.deterministic()), expected_digests) << threads;
  }
}

TEST(deterministic, at_every_edge) {
  for (const std::size_t n : edge_sizes()) check_plain(weft::device.deterministic(), n);
  for (const std::size_t n : {8192U * 32 - 1, 8192U * 32, 8192U * 32 + 1, 8192U * 65})
    check_plain(weft::device.deterministic(), n);
  if (weft::config::backend != weft::backend::emulator)
    check_plain(weft::device.deterministic(), 8192 * 1057 + 5);
}

TEST(deterministic, any_type_keeps_its_order_at_any_alignment) {
  const auto host = random_values<affine>(40'003);
  auto x = put(host);
  const auto rest = x | views::drop(1);
  weft::scan(weft::device.deterministic(), rest, rest);
  EXPECT_TRUE(same(evaluate(weft::device, rest), scanned(std::vector(host.begin() + 1, host.end()))));
}

}  // namespace test
