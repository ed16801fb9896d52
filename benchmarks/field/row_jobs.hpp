// A job for every row, column or window of a large matrix. The peer is weft's own reduce or copy of as many
// bytes, which stands for the memory's limit. A plain kernel, with a thread for each row, checks the results.
#pragma once

#include <cuda_bf16.h>

#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {

namespace views = weft::views;
using bf16 = __nv_bfloat16;

/// A running maximum, and the sum of the exponentials of the elements less that.
struct exponentials {
  float most, sum;
};
struct merge_exponentials {
  WEFT_FN exponentials operator()(exponentials a, exponentials b) const {
    const float most = fmaxf(a.most, b.most);
    return {most, a.sum * expf(a.most - most) + b.sum * expf(b.most - most)};
  }
};

struct best_so_far {
  float value;
  int position;
};
struct better {
  WEFT_FN best_so_far operator()(best_so_far a, best_so_far b) const { return b.value > a.value ? b : a; }
};

template <class T>
class matrix_races {
 public:
  matrix_races(const std::string& type, int elements)
      : type_(type),
        steps_(steps<T>(elements)),
        logits_(random_keys<T>(elements)),
        out_(elements),
        words_(std::size_t{2} * elements) {}

  void totals(int width) const {
    const auto x = whole_rows(steps_, width);
    const auto y = whole_rows(logits_, width);
    const int rows = static_cast<int>(x.size()) / width;
    const auto sums = words_.part(0, rows);
    const auto plain_sums =
        for_each_below(rows, [=, from = x.data(), to = sums.data()] __device__(std::size_t r) {
          float total = 0;
          for (std::size_t i = r * width; i < (r + 1) * width; ++i) total += static_cast<float>(from[i]);
          to[r] = total;
        });
    reads("row sums", width, x | views::chunk(width) | views::reduce_each(0.F, std::plus{}), x, sums,
          plain_sums);
    const auto column_sums = words_.part(0, width);
    reads("column sums", width, x | views::columns(width) | views::reduce_each(0.F, std::plus{}), x,
          column_sums, [=] { return plain_column_sums(x, column_sums); });

    const auto maxima = out_.part(0, rows);
    reads("row maxima", width, y | views::chunk(width) | views::reduce_each(weft::maximum{}), y, maxima,
          for_each_below(rows, [=, from = y.data(), to = maxima.data()] __device__(std::size_t r) {
            to[r] = from[r * width + first_greatest(from + r * width, width)];
          }));
    const auto plain_argmax =
        for_each_below(rows, [=, from = y.data(), to = sums.data()] __device__(std::size_t r) {
          to[r] = static_cast<float>(first_greatest(from + r * width, width));
        });
    const auto candidate = [] WEFT_FN(std::ptrdiff_t i, T v) { return best_so_far{v, static_cast<int>(i)}; };
    const auto position = [] WEFT_FN(best_so_far best) { return static_cast<float>(best.position); };
    reads("argmax by reduce_each", width,
          y | views::chunk(width) | views::each(views::enumerate | views::transform(candidate)) |
              views::reduce_each(better{}) | views::transform(position),
          y, sums, plain_argmax);
  }

  void running_totals_and_transpose(int width) const {
    const auto x = whole_rows(steps_, width);
    const std::size_t rows = x.size() / width;
    const auto out = out_.part(0, x.size());
    copies("running totals", width, x | views::chunk(width) | views::scan_each(), out, {out},
           for_each_below(rows, [=, from = x.data(), to = out.data()] __device__(std::size_t r) {
             float total = -0.F;
             for (std::size_t i = r * width; i < (r + 1) * width; ++i)
               to[i] = total += static_cast<float>(from[i]);
           }));
    copies("transpose", width, x | views::columns(width) | views::join, out, {out},
           for_each_below(x.size(), [=, from = x.data(), to = out.data()] __device__(std::size_t i) {
             to[i % width * rows + i / width] = from[i];
           }));
  }

  void softmax(int width, int rows) const {
    const auto x = logits_.part(0, std::size_t(width) * rows);
    const auto out = out_.part(0, x.size());
    const auto is_wrong = [=, from = x.data(), found = out.data()] __device__(std::size_t r) {
      const float most = from[r * width + first_greatest(from + r * width, width)];
      const auto exponential = [&](std::size_t i) { return expf(static_cast<float>(from[i]) - most); };
      double sum = 0;
      for (std::size_t i = r * width; i < (r + 1) * width; ++i) sum += exponential(i);
      bool wrong = false;
      for (std::size_t i = r * width; i < (r + 1) * width; ++i)
        wrong = wrong || !(fabs(static_cast<float>(found[i]) * sum / exponential(i) - 1) <
                           (sizeof(T) == 2 ? 1e-2 : 1e-4));
      return wrong;
    };
    const auto softmax_by = [&](const std::string& job, const auto& steps) {
      const auto view = x | views::chunk(width) | views::each(steps) | views::join;
      copies(job, width, view, out, {},
             [&] { return weft::copy(weft::gpu, view, out), count_below(x.size() / width, is_wrong); });
    };
    const auto lift = [] WEFT_FN(T v) { return exponentials{v, 1}; };
    const auto normalise = []
        WEFT_FN(T v, exponentials all) { return T(expf(static_cast<float>(v) - all.most) / all.sum); };
    softmax_by("softmax by one total",
               views::with_total(merge_exponentials{}, lift) | views::transform(normalise));
    const auto shifted = []
        WEFT_FN(T v, T most) { return expf(static_cast<float>(v) - static_cast<float>(most)); };
    const auto share = [] WEFT_FN(float e, float sum) { return T(e * (1 / sum)); };
    softmax_by("softmax by two totals", views::with_total(weft::maximum{}) | views::transform(shifted) |
                                            views::with_total(std::plus{}) | views::transform(share));
  }

  /// The check is that each is the best of what the ones before it leave.
  void top_k(int width, int rows, int k) const {
    const auto x = logits_.part(0, std::size_t(width) * rows);
    const auto positions = words_.part(0, std::size_t(rows) * k);
    const auto values = out_.part(0, positions.size());
    const auto score = [] WEFT_FN(std::ptrdiff_t /*position*/, T v) { return v; };
    const auto best =
        x | views::chunk(width) | views::each(views::enumerate | views::top_k(k, {}, score)) | views::join;
    const auto plain = for_each_below(
        rows, [=, from = x.data(), at = positions.data(), to = values.data()] __device__(std::size_t r) {
          best_so_far last{INFINITY, -1};
          for (std::size_t i = r * k; i < (r + 1) * k; ++i) {
            best_so_far next{-INFINITY, -1};
            for (int j = 0; j < width; ++j) {
              const float v = from[r * width + j];
              if (v < last.value || (v == last.value && j > last.position)) next = better{}(next, {v, j});
            }
            last = next;
            at[i] = static_cast<float>(last.position), to[i] = last.value;
          }
        });
    run({.job = name("top " + std::to_string(k) + " with positions", width),
         .elements = static_cast<int>(x.size()),
         .outputs = {positions, values},
         .weft = [&] { return weft::copy(weft::gpu, best, views::zip(positions, values)), 0; },
         .peer = reduce_of(x.size() * sizeof(T) + positions.size() * (4 + sizeof(T))),
         .peer_name = "weft::reduce",
         .expected = plain});
  }

  void windows(int length) const {
    windows_by("window sums", length, steps_, std::plus{});
    windows_by("window maxima", length, logits_, weft::maximum{});
  }

  // nvcc needs the functions that hold a kernel's lambda to be public.

  /// The check takes a sample of the windows, since a plain loop over all the long ones would take minutes.
  template <class Op>
  void windows_by(const std::string& job, int length, const array<T>& x, Op op) const {
    const auto out = out_.part(0, out_.size() - length + 1);
    const auto view = x | views::slide(length) | views::reduce_each(op);
    const auto is_wrong = [=, from = x.data(), found = out.data(),
                           size = out.size()] __device__(std::size_t i) {
      const std::size_t first = i < 2 ? i * (size - 1) : mix(i) % size;
      float total = from[first];
      for (int j = 1; j < length; ++j) total = op(total, static_cast<float>(from[first + j]));
      return found[first] != T(total);
    };
    copies(job, length, view, out, {},
           [&] { return weft::copy(weft::gpu, view, out), count_below(1024, is_wrong); });
  }

  static u64 plain_column_sums(const array<T>& x, const array<float>& sums) {
    clear_bytes(sums);
    const std::size_t threads = (1'000'000 / sums.size() + 1) * sums.size();
    return for_each_below(threads, [=, from = x.data(), size = x.size(), to = sums.data(),
                                    width = sums.size()] __device__(std::size_t t) {
      float total = 0;
      for (std::size_t i = t; i < size; i += threads) total += static_cast<float>(from[i]);
      atomicAdd(to + t % width, total);
    })();
  }

 private:
  __device__ static int first_greatest(const T* row, int width) {
    int best = 0;
    for (int j = 1; j < width; ++j) best = row[j] > row[best] ? j : best;
    return best;
  }

  static array<T> whole_rows(const array<T>& x, int width) { return x.part(0, x.size() / width * width); }

  [[nodiscard]] std::string name(const std::string& job, int width) const {
    return job + ", " + type_ + ", width " + std::to_string(width);
  }

  [[nodiscard]] contender reduce_of(std::size_t bytes) const {
    return [x = words_.part(0, bytes / 4)] { return static_cast<void>(weft::reduce(weft::gpu, x)), 0; };
  }

  template <class View, class Out>
  void reads(const std::string& job, int width, const View& view, const array<T>& in, const array<Out>& out,
             const contender& plain) const {
    run({.job = name(job, width),
         .elements = static_cast<int>(in.size()),
         .outputs = {out},
         .weft = [&] { return weft::copy(weft::gpu, view, out), 0; },
         .peer = reduce_of(in.size() * sizeof(T) + out.size() * sizeof(Out)),
         .peer_name = "weft::reduce",
         .expected = plain});
  }

  template <class View>
  void copies(const std::string& job, int width, const View& view, const array<T>& out,
              const std::vector<region>& checked, const contender& plain) const {
    run({.job = name(job, width),
         .elements = static_cast<int>(out.size()),
         .outputs = checked,
         .weft = [&] { return weft::copy(weft::gpu, view, out), 0; },
         .peer = [&] { return weft::copy(weft::gpu, steps_.part(0, out.size()), out), 0; },
         .peer_name = "weft::copy",
         .expected = plain});
  }

  std::string type_;
  array<T> steps_, logits_, out_;
  array<float> words_;
};

template <class T>
void row_jobs(const std::string& type) {
  const int elements = 1 << 27;
  const matrix_races<T> races(type, elements);
  for (const int usual : {3, 8, 32, 33, 100, 256, 1000, 4096, 5001, 32'000, 128'000}) {
    const int width = drawn_near(usual);
    races.totals(width);
    races.running_totals_and_transpose(width);
    races.softmax(width, elements / width);
    races.top_k(width, elements / width, 1);
    races.top_k(width, elements / width, std::clamp(width / 4, 2, 50));
  }
  for (const int rows : {256, 1}) {
    races.softmax(128'000, rows);
    races.top_k(128'000, rows, 50);
  }
  for (const int usual : {2, 5, 16, 100, 1000, 2000, 20'000, 1'000'000}) races.windows(drawn_near(usual));
}

}  // namespace bench::field
