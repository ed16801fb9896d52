// weft_benchmarks [TEXT...]   runs the jobs whose names contain one of the texts, or all.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <vector>

#include "harness.hpp"

namespace bench {
namespace {

std::vector<std::string> filters;
double copy_bytes_per_us = 0;
bool outputs_differ = false;
bool being_checked = false;

std::vector<void (*)()>& suites() {
  static std::vector<void (*)()> all;
  return all;
}

/// Fills L2 with clean lines of other data, so that no contender gains from, or pays for, what the last one
/// left.
void evict_cache() {
  static const array<u8> other(1 << 27, 0, random_bits<u8>{});
  static const array<unsigned long long> unused(1);
  add_checksum(other, unused.begin());
}

double time_once(const contender& c, bool cold, const std::function<void()>& refill) {
  if (refill) refill();
  if (cold) evict_cache();
  check(cudaDeviceSynchronize());
  const auto start = std::chrono::steady_clock::now();
  c();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

/// The median microseconds of each contender, 0 for an absent one. They take turns, so drift touches all
/// alike.
std::vector<double> medians(const std::vector<contender>& contenders, bool large,
                            const std::function<void()>& refill = {}) {
  const int rounds = large ? 21 : 1001;
  std::vector<std::vector<double>> times(contenders.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      if (round >= 5 && times[i][0] > 20'000 && times[i][4] > 20'000)
        continue;  // five tell enough of one so slow
      times[i].push_back(contenders[i] ? time_once(contenders[i], large, refill) : 0);
    }
  }
  std::vector<double> result;
  for (auto& t : times) {
    std::sort(t.begin(), t.end());
    result.push_back(t[t.size() / 2]);
  }
  return result;
}

/// The contender's result and a checksum of its whole output, which holds junk beforehand.
std::pair<u64, u64> outcome(const contender& c, const job& j) {
  const region output = j.output;
  if (output.bytes != 0) check(cudaMemset(output.data, 0xA5, output.bytes));
  if (j.refill) j.refill();
  being_checked = true;
  const u64 result = c();
  being_checked = false;
  return {result, checksum(output)};
}

std::string cell(double value, const char* format) {
  char text[32] = "";
  if (value > 0) std::snprintf(text, sizeof(text), format, value);
  return text;
}

__global__ void empty_kernel() {}

void print_heading() {
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0));
  const array<u32> from(large, 0, random_bits<u32>{});
  const array<u32> to(from.size());
  const std::size_t bytes = from.size() * sizeof(u32);
  const auto copy = [&]() -> u64 {
    return check(cudaMemcpyAsync(to.begin(), from.begin(), bytes, cudaMemcpyDeviceToDevice)), finished();
  };
  const auto nothing = []() -> u64 { return empty_kernel<<<1, 1>>>(), finished(); };
  copy_bytes_per_us = 2.0 * static_cast<double>(bytes) / medians({copy}, true)[0];
  std::printf("%s, CUDA %d.%d: cudaMemcpy moves %.0f GB/s; an empty kernel and its wait take %.1f us.\n\n",
              device.name, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10, copy_bytes_per_us / 1000,
              medians({nothing}, false)[0]);
  std::printf("| Job | weft | Thrust | CUB | Limit | Of limit | Ratio |\n|---|--:|--:|--:|--:|--:|--:|\n");
}

}  // namespace

bool wanted(const std::string& name) {
  return filters.empty() || std::any_of(filters.begin(), filters.end(), [&](const std::string& text) {
           return name.find(text) != std::string::npos;
         });
}

bool checking() { return being_checked; }

suite::suite(void (*jobs)()) { suites().push_back(jobs); }

double run(const job& j) {
  const auto ours = outcome(j.weft, j);
  bool same = true;
  for (const contender& peer : {j.thrust, j.cub, j.expected})
    same = same && (!peer || outcome(peer, j) == ours);
  outputs_differ = outputs_differ || !same;

  const bool large = j.bytes > 1e7;
  const auto us = medians({j.weft, j.thrust, j.cub, j.limit}, large, j.refill);
  const double faster = us[1] > 0 && us[2] > 0 ? std::min(us[1], us[2]) : us[1] + us[2];
  const double limit = j.limit ? us[3] : large ? j.bytes / copy_bytes_per_us : 0;
  const char* format = us[0] < 100 ? "%.1f" : "%.0f";
  const double ratio = faster / us[0];
  std::printf("| %s | %s | %s | %s | %s | %s | %s%s |\n", j.name.c_str(), cell(us[0], format).c_str(),
              cell(us[1], format).c_str(), cell(us[2], format).c_str(), cell(limit, format).c_str(),
              cell(100 * limit / us[0], "%.0f%%").c_str(), cell(ratio, "%.2f").c_str(),
              same ? "" : " OUTPUTS DIFFER");
  std::fflush(stdout);
  return ratio;
}

}  // namespace bench

int main(int argc, char** argv) try {
  bench::filters.assign(argv + 1, argv + argc);
  bench::print_heading();
  for (const auto jobs : bench::suites()) jobs();
  return bench::outputs_differ ? 1 : 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "weft_benchmarks: %s\n", error.what());
  return 1;
}
