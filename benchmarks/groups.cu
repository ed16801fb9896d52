// The keyed, segmented, expanding, binned and deterministic jobs.
#include <cmath>
#include <span>

#include <weft/weft.hpp>

#include "engine_peers.hpp"
#include "group_peers.hpp"

namespace bench {
namespace {

namespace views = weft::views;

struct multiples {
  u32 of;
  __device__ u32 operator()(std::size_t i) const { return static_cast<u32>(i) * of; }
};

struct random_below {
  u32 limit;
  __device__ u32 operator()(std::size_t i) const { return static_cast<u32>(mix(i) % limit); }
};

struct value_in_half {
  WEFT_FN bool operator()(u32 /*key*/, u32 value) const { return value < 1U << 31U; }
};

/// Pareto with index 1.1, from 0 to 2^22, as many as add up to `large`.
const array<u32>& power_law_sizes() {
  static const array<u32> sizes = [] {
    std::vector<u32> host;
    for (std::size_t left = large; left != 0; left -= host.back()) {
      const double uniform = static_cast<double>((mix(host.size()) >> 11U) + 1) * 0x1p-53;
      host.push_back(static_cast<u32>(
          std::min({2 * std::pow(uniform, -1 / 1.1) - 2, 0x1p22, static_cast<double>(left)})));
    }
    return uploaded(host);
  }();
  return sizes;
}

void keyed() {
  const std::string names[] = {"reduce_by_key, runs of 16", "scan by key, runs of 16", "unique, runs of 16",
                               "filter, reduce_by_key, copy"};
  if (std::none_of(std::begin(names), std::end(names), wanted)) return;
  const array<u32> keys(large, 0, in_runs_of_16{});
  const array<u32> values(large, 0, random_bits<u32>{});
  const array<u32> out(large);
  const array<u32> runs(large / 8);
  const auto pairs = views::zip(runs | views::take(large / 16), runs | views::drop(large / 16));
  const auto row = [&](int i, double bytes, region output, const contender& ours, const peers& others) {
    if (wanted(names[i]))
      run({.name = names[i],
           .bytes = bytes * large_bytes,
           .output = output,
           .weft = ours,
           .thrust = others.thrust,
           .cub = others.cub});
  };
  row(
      0, 2.125, runs,
      [=] {
        return weft::reduce_by_key(weft::gpu, keys, values, runs, runs | views::drop(large / 16))
            .first.size();
      },
      peer::reduce_by_key(keys, values, runs));
  row(
      1, 3, out, [=] { return weft::inclusive_scan_by_key(weft::gpu, keys, values, out), 0; },
      peer::scan_by_key(keys, values, out));
  row(
      2, 1.0625, runs, [=] { return weft::unique_copy(weft::gpu, keys, runs).size(); },
      peer::unique(keys, runs));
  const auto totals = views::zip(keys, values) | views::filter(value_in_half{}) | views::reduce_by_key();
  row(
      3, 2.125, runs, [=] { return weft::copy(weft::gpu, totals, pairs).size(); },
      peer::filter_reduce_by_key(keys, values, runs, half, weft::count_if(weft::gpu, values, half)));
}

/// Even segments of `length`, or with 0 those of the power law.
void segmented(const std::string& lengths, u32 length) {
  const std::string name = "segmented reduce, " + lengths;
  if (!wanted(name)) return;
  const array<u32> values(large, 0, random_bits<u32>{});
  const array<u32> out(length != 0 ? large / length : power_law_sizes().size());
  const array<u32> offsets(out.size() + 1, 0, multiples{length});
  if (length == 0) weft::counts_to_offsets(weft::gpu, power_law_sizes(), offsets);
  run({.name = name,
       .bytes = large_bytes + 8.0 * static_cast<double>(out.size()),
       .output = out,
       .weft = [=] { return weft::segmented_reduce(weft::gpu, values, offsets, out), 0; },
       .cub = peer::segmented_reduce(values, offsets, out)});
}

void histogram(const std::string& kind, u32 distinct) {
  const std::string name = "histogram of 256 bins, " + kind;
  if (!wanted(name)) return;
  const array<u32> values(large, 0, random_below{distinct});
  const array<u32> counts(256);
  run({.name = name,
       .bytes = large_bytes,
       .output = counts,
       .weft = [=] { return weft::histogram(weft::gpu, values, counts, 0U, 65536U), 0; },
       .cub = peer::histogram(values, counts, 65536)});
}

void expand() {
  if (!wanted("expand, filter, copy")) return;
  const array<u32> sizes = power_law_sizes();
  const array<u32> out(large);
  const auto kept =
      sizes | views::expand(std::identity{}) | views::transform(scramble{}) | views::filter(half);
  const auto ours = [=] { return weft::copy(weft::gpu, kept, out).size(); };
  const peers others = peer::expand(sizes, out, half, large);
  run({.name = "expand, filter, copy",
       .bytes = 4.0 * static_cast<double>(sizes.size() + ours()),
       .output = out,
       .weft = ours,
       .thrust = others.thrust,
       .cub = others.cub});
}

void deterministic() {
  if (!wanted("float reduce, deterministic") && !wanted("float scan, deterministic")) return;
  const array<float> in(large, 0, random_bits<float>{});
  const array<float> out(large);
  const peers sums = peer::float_reduce(in);
  const peers scans = peer::sum_scan(in, out);
  const auto rows = [&](const auto& policy, const std::string& suffix) {
    run({.name = "float reduce" + suffix,
         .bytes = large_bytes,
         .weft = [=] { return std::bit_cast<u32>(weft::reduce(policy, in)); },
         .thrust = sums.thrust,
         .cub = sums.cub});
    run({.name = "float scan" + suffix,
         .bytes = 2 * large_bytes,
         .output = out,
         .weft = [=] { return weft::scan(policy, in, out), 0; },
         .thrust = scans.thrust,
         .cub = scans.cub});
  };
  rows(weft::gpu, "");
  rows(weft::gpu.deterministic(), ", deterministic");
}

const suite groups([] {
  keyed();
  segmented("length 1", 1);
  segmented("length 16", 16);
  segmented("length 4,096", 4096);
  segmented("four segments", large / 4);
  segmented("power law", 0);
  histogram("uniform", 65536);
  histogram("all equal", 1);
  expand();
  deterministic();
});

}  // namespace
}  // namespace bench
