// The Thrust drop-in beside Thrust, on the calls of drop_in_calls.cu.
#include <algorithm>
#include <cmath>
#include <cstdio>

#include "drop_in_calls.hpp"

namespace bench {
namespace {

constexpr u32 sought = 12'345'678;

struct keys_with_sought {
  std::size_t middle;
  __device__ u32 operator()(std::size_t i) const {
    const auto key = static_cast<u32>(mix(i));
    return i == middle ? sought : key + (key == sought ? 1 : 0);
  }
};

/// Rises through the range of a u32 in uneven steps, and stays on each value for `repeats` positions on
/// average.
struct rising {
  u64 size, repeats;
  __device__ u32 operator()(std::size_t i) const {
    const u64 run = i / repeats - (i >= repeats && i % repeats < mix(i / repeats) % repeats ? 1 : 0);
    const u64 step = (u64{1} << 32U) / size * repeats;
    return static_cast<u32>(run * step + mix(run + size) % step);
  }
};

void refill(const array<u32>& to, const array<u32>& from) {
  check(cudaMemcpy(to.data(), from.data(), from.size() * sizeof(u32), cudaMemcpyDeviceToDevice));
}

const suite drop_in([] {
  // Each with the fewest elements that it must move, for each that it is given.
  const std::pair<std::string, double> calls[] = {{"transform", 3},
                                                  {"reduce", 1},
                                                  {"minmax_element", 1},
                                                  {"inclusive_scan", 2},
                                                  {"copy_if", 1.5},
                                                  {"unique", 1.25},
                                                  {"reduce_by_key", 2.5},
                                                  {"sort", 2},
                                                  {"sort_by_key", 4},
                                                  {"merge", 2},
                                                  {"lower_bound", 3},
                                                  {"find", 0.5},
                                                  {"reduce of a transform", 1},
                                                  {"inclusive_scan of a transform", 2},
                                                  {"copy_if of a zip", 3},
                                                  {"sort of a zip", 4}};
  double log_sum = 0;
  int rows = 0;
  for (const unsigned bits : {12U, 20U, 28U}) {
    const auto name_of = [&](const std::string& call) {
      return "drop-in " + call + ", 2^" + std::to_string(bits);
    };
    if (std::none_of(std::begin(calls), std::end(calls),
                     [&](const auto& call) { return wanted(name_of(call.first)); }))
      continue;
    const std::size_t n = std::size_t{1} << bits;
    const array<u32> outputs(2 * n);
    const call_data data{{n, 0, keys_with_sought{n / 2}},
                         {n, 0, random_bits<u32>{}},
                         {n, 0, rising{n, 1}},
                         {n, 0, rising{n, 4}},
                         outputs.part(0, n),
                         outputs.part(n, n),
                         sought};
    const auto ours = calls_on_weft(data);
    const auto theirs = calls_on_thrust(data);
    for (const auto& [call, moved] : calls) {
      if (!wanted(name_of(call))) continue;
      job j{.name = name_of(call),
            .bytes = moved * 4.0 * static_cast<double>(n),
            .output = outputs,
            .weft = ours.at(call),
            .thrust = theirs.at(call)};
      if (call == "unique") {
        j.refill = [&] { refill(data.out, data.runs); };
        j.refill();
        j.output = outputs.part(0, j.weft());  // what follows the part kept is unspecified
      } else if (call.starts_with("sort")) {
        j.refill = [&] { refill(data.out, data.keys), refill(data.out_values, data.sorted); };
      }
      log_sum += std::log(run(j));
      ++rows;
    }
  }
  if (rows > 1)
    std::printf("| drop-in, geometric mean of %d | | | | | | %.2f |\n", rows, std::exp(log_sum / rows));
});

}  // namespace
}  // namespace bench
