// draw_tokens [ROWS [VOCABULARY]]   draws a token from each row of logits, with temperature, top-k and top-p.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <weft/weft.hpp>

#include "program.hpp"
#include "random.hpp"

namespace {

namespace views = weft::views;

constexpr float temperature = 0.8F;
constexpr int top_k = 50;
constexpr double top_p = 0.9;

struct candidate {
  int token;
  double weight;  // its own, and later that of all the candidates up to it
};

/// Writes a token for each row. `random` has a number in [0, 1) for each.
void draw(const weft::device_vector<float>& logits, std::size_t vocabulary,
          const weft::device_vector<double>& random, weft::device_vector<int>& tokens) {
  const auto logit = [] WEFT_FN(std::ptrdiff_t /*token*/, float x) { return x; };
  const auto weigh = [] WEFT_FN(weft::tuple<std::ptrdiff_t, float> x, float most) {
    return candidate{static_cast<int>(weft::get<0>(x)),
                     std::exp(double{weft::get<1>(x) - most} / temperature)};
  };
  const auto add = [] WEFT_FN(candidate a, candidate b) { return candidate{b.token, a.weight + b.weight}; };
  const auto candidates =
      logits | views::chunk(vocabulary) |
      views::each(views::enumerate | views::top_k(top_k, {}, logit) |
                  views::with_total(weft::maximum{}, logit) | views::transform(weigh) | views::scan(add)) |
      views::join;

  // The nucleus is the fewest best candidates that have top_p of the weight. One of them is drawn by weight.
  const auto choose = [] WEFT_FN(std::span<const candidate> row, double fraction) {
    std::size_t last = 0;
    while (row[last].weight < top_p * row.back().weight) ++last;
    std::size_t chosen = 0;
    while (row[chosen].weight < fraction * row[last].weight) ++chosen;
    return row[chosen].token;
  };
  const auto running = weft::store(weft::device, candidates);
  weft::transform(weft::device, running | views::chunk(running.size() / tokens.size()), random, tokens,
                  choose);
}

/// The same for one row. A random number within a rounding error of an edge may fall on either side of it.
bool may_draw(int token, std::span<const float> logits, double fraction) {
  std::vector<std::size_t> best(logits.size());
  std::iota(best.begin(), best.end(), 0);
  std::stable_sort(best.begin(), best.end(),
                   [&](std::size_t a, std::size_t b) { return logits[a] > logits[b]; });
  best.resize(std::min<std::size_t>(best.size(), top_k));
  std::vector<double> running{0};
  for (const std::size_t t : best)
    running.push_back(running.back() + std::exp(double{logits[t] - logits[best[0]]} / temperature));
  const double drawn = fraction * *std::lower_bound(running.begin(), running.end(), top_p * running.back());
  const auto rank = static_cast<std::size_t>(std::find(best.begin(), best.end(), token) - best.begin());
  return rank < best.size() && running[rank] - 1e-9 <= drawn && drawn <= running[rank + 1] + 1e-9;
}

void draw_tokens(std::span<char*> arguments) {
  const std::size_t rows = arguments.empty() ? 32 : sample::number_argument(arguments[0], "ROWS", 1, 4096);
  const std::size_t vocabulary =
      arguments.size() < 2 ? 32'000 : sample::number_argument(arguments[1], "VOCABULARY", 1, 262'144);
  weft::device_vector<float> logits(rows * vocabulary);
  weft::tabulate(weft::device, logits, [] WEFT_FN(std::ptrdiff_t i) {
    return -std::log(
               static_cast<float>(sample::random_at(static_cast<std::uint64_t>(i)).below(1U << 24U) + 1)) *
           1.5F;
  });
  weft::device_vector<double> random(rows);
  weft::tabulate(weft::device, random, [] WEFT_FN(std::ptrdiff_t r) {
    return sample::random_at(~static_cast<std::uint64_t>(r)).below(1U << 30U) * 0x1p-30;
  });

  weft::device_vector<int> tokens(rows);
  draw(logits, vocabulary, random, tokens);

  const auto drawn = tokens.to_host();
  std::cout << rows << " rows of " << vocabulary << " logits; the first tokens:";
  for (std::size_t r = 0; r < std::min<std::size_t>(rows, 8); ++r) std::cout << ' ' << drawn[r];
  std::cout << '\n';
  const auto all = logits.to_host();
  const auto fractions = random.to_host();
  bool agrees = true;
  for (std::size_t r = 0; r < rows; ++r)
    agrees = agrees && may_draw(drawn[r], std::span(all).subspan(r * vocabulary, vocabulary), fractions[r]);
  sample::require_agreement(agrees);
}

}  // namespace

int main(int argc, char** argv) {
  return sample::run("draw_tokens", "[ROWS [VOCABULARY]]", {argv, argv + argc}, 2, draw_tokens);
}
