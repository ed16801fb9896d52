// The recipes of docs/cookbook.md for rows, windows, particles and graphs. Each is a free function, since
// nvcc takes no marked lambda in a test's body.
#include <cmath>

#include "../support/policies.hpp"

#if !defined(WEFT_BACKEND_CPU)
#include "../support/graph.hpp"
#endif

namespace test {

void softmax_of_rows() {
  const std::size_t width = 250;
  // std::exp of these would overflow.
  const auto host = mapped(random_values<float>(20 * width), [](float x) { return 900 + x / 100; });
  const auto logits = put(host);
  weft::device_vector<float> probabilities(host.size());

  const auto exponential = [] WEFT_FN(float x, float most) { return std::exp(x - most); };
  const auto softmax = views::with_total(weft::maximum{}) | views::transform(exponential) |
                       views::with_total(std::plus{}) | views::transform(std::divides{});
  weft::copy(weft::device, logits | views::chunk(width) | views::each(softmax) | views::join, probabilities);

  const auto found = fetch(probabilities);
  for (std::size_t first = 0; first < host.size(); first += width) {
    double sum = 0;
    for (std::size_t i = first; i < first + width; ++i) sum += std::exp(host[i] - 900.0);
    for (std::size_t i = first; i < first + width; ++i)
      ASSERT_NEAR(found[i] * sum / std::exp(host[i] - 900.0), 1, 1e-4) << i;
  }
}

struct token {
  std::ptrdiff_t position;
  float before, through;  // the total probability of the likelier tokens, without and with this one
};

void top_p(float p) {
  const std::size_t width = 250;
  // Multiples of 2^-18 add up exactly, in any grouping.
  const auto host = mapped(random_values<float>(20 * width, 64), [](float x) { return x * x / 0x1p18F; });
  const auto probabilities = put(host);

  const auto start = [] WEFT_FN(std::ptrdiff_t position, float x) { return token{position, 0, x}; };
  const auto add = [] WEFT_FN(token a, token b) {
    const float earlier = a.through;
    return token{b.position, earlier + b.before, earlier + b.through};
  };
  const auto is_needed = [p] WEFT_FN(token t) { return t.before < p; };
  const auto nucleus =
      views::top_k(50, {}, &token::through) | views::scan(add) | views::take_while(is_needed);
  const auto rows = probabilities | views::enumerate | views::transform(start) | views::chunk(width);
  const auto tokens = weft::store(weft::device, rows | views::each(nucleus) | views::join);

  std::vector<std::ptrdiff_t> expected;
  for (std::size_t first = 0; first < host.size(); first += width) {
    std::vector<std::size_t> best(width);
    std::iota(best.begin(), best.end(), first);
    std::ranges::stable_sort(best, std::greater{}, [&](std::size_t i) { return host[i]; });
    float sum = 0;
    for (std::size_t rank = 0; rank < 50 && sum < p; sum += host[best[rank++]])
      expected.push_back(static_cast<std::ptrdiff_t>(best[rank]));
  }
  EXPECT_TRUE(same(mapped(fetch(tokens), [](token t) { return t.position; }), expected));
}

void rolling_windows(std::size_t n) {
  const auto host = random_values<double>(5000);
  const auto prices = put(host);
  weft::device_vector<double> means(host.size() - n + 1);
  weft::device_vector<double> highs(means.size());

  const auto share = [n] WEFT_FN(double price) { return price / static_cast<double>(n); };
  const auto shares = prices | views::transform(share);
  weft::copy(weft::device, shares | views::slide(n) | views::reduce_each(std::plus{}), means);
  weft::copy(weft::device, prices | views::slide(n) | views::reduce_each(weft::maximum{}), highs);

  std::vector<double> expected_means;
  std::vector<double> expected_highs;
  for (std::size_t i = 0; i + n <= host.size(); ++i) {
    const auto window = std::span(host).subspan(i, n);
    expected_means.push_back(std::accumulate(window.begin(), window.end(), 0.0) / static_cast<double>(n));
    expected_highs.push_back(std::ranges::max(window));
  }
  EXPECT_TRUE(same(fetch(means), expected_means));
  EXPECT_TRUE(same(fetch(highs), expected_highs));
}

struct particle {
  float x, y, mass;
};

bool operator==(const particle& a, const particle& b) { return a.x == b.x && a.y == b.y && a.mass == b.mass; }

void particles_into_cells() {
  // Some lie outside the unit square.
  const auto host = mapped(random_values<u32>(4000, 1U << 24U), [](u32 r) {
    const auto coordinate = [](u32 bits) { return static_cast<float>(bits % 256) / 240 - 0.03F; };
    return particle{coordinate(r), coordinate(r >> 8U), static_cast<float>(r >> 16U)};
  });
  auto particles = put(host);

  constexpr int side = 40;
  const auto cell_of = [] WEFT_FN(const particle& p) {
    const auto along = [](float v) {
      return static_cast<int>(std::fmin(std::fmax(v * side, 0.F), side - 1.F));
    };
    return along(p.y) * side + along(p.x);
  };
  weft::device_vector<int> starts(side * side + 1);
  weft::stable_sort(weft::device, particles, {}, cell_of);
  weft::lower_bounds(weft::device, particles, views::iota(0, side * side + 1), starts, {}, cell_of);
  const auto masses = particles | views::transform(&particle::mass) | views::segments(starts) |
                      views::reduce_each(0.F, std::plus{});

  std::vector<std::vector<particle>> cells(starts.size() - 1);
  for (const particle& p : host) cells[static_cast<std::size_t>(cell_of(p))].push_back(p);
  std::vector<particle> expected;
  std::vector<int> expected_starts{0};
  std::vector<float> expected_masses;
  for (const auto& cell : cells) {
    expected.insert(expected.end(), cell.begin(), cell.end());
    expected_starts.push_back(static_cast<int>(expected.size()));
    expected_masses.push_back(0);
    for (const particle& p : cell) expected_masses.back() += p.mass;
  }
  EXPECT_TRUE(same(fetch(particles), expected));
  EXPECT_TRUE(same(fetch(starts), expected_starts));
  EXPECT_TRUE(same(evaluate(weft::device, masses), expected_masses));
}

TEST(cookbook, softmax) { softmax_of_rows(); }
TEST(cookbook, top_p) {
  top_p(0.25F);
  top_p(0.9F);  // which 50 tokens do not reach
}
TEST(cookbook, rolling_windows) { rolling_windows(32); }  // a power of two, so that the means are exact
TEST(cookbook, particles_into_cells) { particles_into_cells(); }

#if !defined(WEFT_BACKEND_CPU)
void graph_without_waits() {
  auto host = random_values<int>(5000, 1U << 14U);
  auto energies = put(host);

  const weft::queue q;
  weft::device_vector<std::size_t> alive(1, energies.size(), q);
  weft::deferred<long> total;
  const auto decay = [] WEFT_FN(int energy) { return energy / 2; };
  const auto is_alive = [] WEFT_FN(int energy) { return energy > 0; };
  const auto step = [&] {
    const auto later = weft::gpu.on(q).async();
    const auto next =
        energies | views::take(alive.data()) | views::transform(decay) | views::filter(is_alive);
    const auto survivors = weft::copy(later.into(alive.data()), next, energies);
    total = weft::reduce(later, survivors, 0L);
  };

#if defined(WEFT_BACKEND_CUDA)
  cudaGraph_t captured{};
  cudaGraphExec_t steps{};
  cudaStreamBeginCapture(q.native(), cudaStreamCaptureModeGlobal);
  step();
  cudaStreamEndCapture(q.native(), &captured);
  cudaGraphInstantiateWithFlags(&steps, captured, 0);
  for (int i = 0; i < 12; ++i) cudaGraphLaunch(steps, q.native());
  const long left = total.get();  // the only wait
  cudaGraphExecDestroy(steps);
  cudaGraphDestroy(captured);

  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
#else
  const graph steps(q, step);
  for (int i = 0; i < 12; ++i) steps.replay();
  const long left = total.get();
#endif

  host = kept(mapped(host, [](int energy) { return energy >> 12; }), [](int energy) { return energy > 0; });
  EXPECT_TRUE(same(evaluate(weft::gpu, energies | views::take(alive.data())), host));
  EXPECT_EQ(left, std::accumulate(host.begin(), host.end(), 0L));
}

TEST(cookbook, graph_without_waits) { graph_without_waits(); }
#endif

}  // namespace test
