// A job for every row, column or window of a matrix of floats under par, beside a plain OpenMP loop.
#include <cmath>
#include <cstdio>
#include <functional>
#include <numeric>
#include <span>

#include <weft/weft.hpp>

#include "harness.hpp"

namespace bench {
namespace {

namespace views = weft::views;
using floats = std::vector<float>;

template <class F>
void each_row(std::size_t rows, const F& f) {
#pragma omp parallel for
  for (std::size_t r = 0; r < rows; ++r) f(r);
}

/// Sums are grouped differently by the two, so the outputs need only be close.
template <class View>
void race(const std::string& job, std::size_t width, const View& view,
          const std::function<void(float*)>& loop) {
  const std::string name = job + ", width " + std::to_string(width);
  if (!wanted(name)) return;
  floats ours(weft::count_if(weft::par, view, [](float /*x*/) { return true; }));
  floats theirs(ours.size());
  std::vector<double> weft_times;
  std::vector<double> loop_times;
  for (int round = 0; round < 5; ++round) {
    weft_times.push_back(seconds_of([&] { weft::copy(weft::par, view, ours); }));
    loop_times.push_back(seconds_of([&] { loop(theirs.data()); }));
  }
  const bool same = std::equal(ours.begin(), ours.end(), theirs.begin(),
                               [](float a, float b) { return std::abs(a - b) <= 1e-2F * std::abs(b); });
  std::printf("| %s | %.1f | %.1f |", name.c_str(), 1e3 * median(weft_times), 1e3 * median(loop_times));
  end_row(median(loop_times) / median(weft_times), same);
}

struct best_so_far {
  float value;
  std::size_t position;
};

void race_totals(std::span<const float> x, std::size_t width) {
  const std::size_t rows = x.size() / width;
  const auto row = [=](std::size_t r) { return x.subspan(r * width, width); };
  race("row sums", width, x | views::chunk(width) | views::reduce_each(0.F, std::plus{}), [=](float* out) {
    each_row(rows, [=](std::size_t r) { out[r] = std::accumulate(row(r).begin(), row(r).end(), 0.F); });
  });
  const auto candidate = [](std::ptrdiff_t i, float v) {
    return best_so_far{v, static_cast<std::size_t>(i)};
  };
  const auto better = [](best_so_far a, best_so_far b) { return b.value > a.value ? b : a; };
  const auto position = [](best_so_far best) { return static_cast<float>(best.position); };
  race("argmax", width,
       x | views::chunk(width) | views::each(views::enumerate | views::transform(candidate)) |
           views::reduce_each(better) | views::transform(position),
       [=](float* out) {
         each_row(rows, [=](std::size_t r) {
           out[r] = static_cast<float>(std::ranges::max_element(row(r)) - row(r).begin());
         });
       });
  race("column sums", width, x | views::columns(width) | views::reduce_each(0.F, std::plus{}),
       [=](float* out) {
         std::fill_n(out, width, 0.F);
#pragma omp parallel for reduction(+ : out[ : width])
         for (std::size_t r = 0; r < rows; ++r) {
           for (std::size_t c = 0; c < width; ++c) out[c] += x[r * width + c];
         }
       });
  const std::size_t k = std::clamp<std::size_t>(width / 4, 2, 50);
  race("top " + std::to_string(k), width,
       x | views::chunk(width) | views::each(views::top_k(k)) | views::join, [=](float* out) {
         each_row(rows, [=](std::size_t r) {
           std::partial_sort_copy(row(r).begin(), row(r).end(), out + r * k, out + (r + 1) * k,
                                  std::greater{});
         });
       });
}

void race_matrices(std::span<const float> x, std::size_t width) {
  const std::size_t rows = x.size() / width;
  const auto row = [=](std::size_t r) { return x.subspan(r * width, width); };
  race("running totals", width, x | views::chunk(width) | views::scan_each(), [=](float* out) {
    each_row(rows, [=](std::size_t r) { std::partial_sum(row(r).begin(), row(r).end(), out + r * width); });
  });
  race("transpose", width, x | views::columns(width) | views::join, [=](float* out) {
    each_row(rows, [=](std::size_t r) {
      for (std::size_t c = 0; c < width; ++c) out[c * rows + r] = x[r * width + c];
    });
  });
  const auto softmax = views::with_total(weft::maximum{}) |
                       views::transform([](float v, float most) { return std::exp(v - most); }) |
                       views::with_total(std::plus{}) |
                       views::transform([](float e, float sum) { return e / sum; });
  race("softmax", width, x | views::chunk(width) | views::each(softmax) | views::join, [=](float* out) {
    each_row(rows, [=](std::size_t r) {
      const float most = std::ranges::max(row(r));
      float sum = 0;
      for (std::size_t i = r * width; i < (r + 1) * width; ++i) sum += out[i] = std::exp(x[i] - most);
      for (std::size_t i = r * width; i < (r + 1) * width; ++i) out[i] /= sum;
    });
  });
  if (width > 300) return;  // the loop's work grows with the window
  race("window maxima", width, x | views::slide(width) | views::reduce_each(weft::maximum{}),
       [=](float* out) {
         each_row(x.size() - width + 1,
                  [=](std::size_t i) { out[i] = std::ranges::max(x.subspan(i, width)); });
       });
}

}  // namespace

void print_rows_table() {
  floats x(std::size_t{1} << 24U);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = static_cast<float>(mix(i) >> 40U) * 0x1p-24F;
  std::printf("\n| Job, 2^24 floats | weft, ms | OpenMP loop | Ratio |\n|---|--:|--:|--:|\n");
  for (const std::size_t width : {3U, 33U, 256U, 4096U, 128'000U}) {
    const std::span<const float> matrix(x.data(), x.size() / width * width);
    race_totals(matrix, width);
    race_matrices(matrix, width);
  }
}

}  // namespace bench
