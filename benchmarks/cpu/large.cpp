// 2^26 elements on all cores: weft::par beside its peers and the memory's limit.
#include "large.hpp"

#include <cstdio>
#include <cstring>
#include <memory>
#include <thread>

#include <omp.h>

#include <weft/weft.hpp>

namespace bench {
namespace {

constexpr std::size_t size = std::size_t{1} << 26U;

const library ours{
    .copy = [](const u32* in, std::size_t n,
               u32* out) { return u64(weft::copy(weft::par, in, in + n, out) - out); },
    .transform = [](const u32* in, std::size_t n,
                    u32* out) { return u64(weft::transform(weft::par, in, in + n, out, affine{}) - out); },
    .reduce = [](const u32* in, std::size_t n,
                 u32* /*out*/) { return u64(weft::reduce(weft::par, in, in + n)); },
    .scan = [](const u32* in, std::size_t n,
               u32* out) { return u64(weft::inclusive_scan(weft::par, in, in + n, out) - out); },
    .copy_if = [](const u32* in, std::size_t n,
                  u32* out) { return u64(weft::copy_if(weft::par, in, in + n, out, half) - out); },
    .filter_scan =
        [](const u32* in, std::size_t n, u32* out) {
          const auto totals = weft::subrange(in, in + n) | weft::views::filter(half) | weft::views::scan();
          return u64(weft::copy(weft::par, totals, weft::subrange(out, out + n)).size());
        },
    .sort = [](const u32* /*in*/, std::size_t n,
               u32* out) { return weft::sort(weft::par, out, out + n), u64{n}; }};

struct job {
  const char* name;
  large_call library::* call;
  double arrays_moved;  // the fewest that must cross the memory bus
};

constexpr job jobs[]{{"copy, 2^26", &library::copy, 2},
                     {"transform, 2^26", &library::transform, 2},
                     {"reduce, 2^26", &library::reduce, 1},
                     {"scan, 2^26", &library::scan, 2},
                     {"copy_if, half kept, 2^26", &library::copy_if, 1.5},
                     {"filter, scan, copy, 2^26", &library::filter_scan, 1.5},
                     {"sort u32, 2^26", &library::sort, 2}};

u64 memcpy_on_every_thread(const u32* in, std::size_t n, u32* out) {
  const auto threads = static_cast<std::size_t>(omp_get_max_threads());
#pragma omp parallel for schedule(static)
  for (std::size_t t = 0; t < threads; ++t) {
    const std::size_t first = n * t / threads;
    std::memcpy(out + first, in + first, (n * (t + 1) / threads - first) * sizeof(u32));
  }
  return n;
}

class workload {
 public:
  workload() {
#pragma omp parallel for schedule(static)
    for (std::size_t i = 0; i < size; ++i) out_[i] = in_[i] = static_cast<u32>(mix(i));
  }

  /// The call's result, and a checksum of the whole output, which is a copy of the input or junk beforehand.
  std::pair<u64, u64> outcome(large_call call, bool in_place) {
    std::memset(out_.get(), 0xA5, size * sizeof(u32));
    if (in_place) refill();
    const u64 result = call(in_.get(), size, out_.get());
    u64 sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (std::size_t i = 0; i < size; ++i) sum += mix(i << 32U | out_[i]);
    return {result, sum};
  }

  /// The median milliseconds of each call. They take turns, so drift touches all alike.
  std::vector<double> medians(const std::vector<large_call>& calls, bool in_place) {
    std::vector<std::vector<double>> times(calls.size());
    for (int round = 0; round < 15; ++round) {
      for (std::size_t i = 0; i < calls.size(); ++i) {
        if (round >= 3 && median(times[i]) > 250) continue;  // three tell enough of one so slow
        if (in_place) refill();
        std::this_thread::sleep_for(std::chrono::milliseconds(20));  // the last one's threads stop spinning
        times[i].push_back(1e3 * seconds_of([&] { calls[i](in_.get(), size, out_.get()); }));
      }
    }
    std::vector<double> result;
    for (const auto& of_call : times) result.push_back(median(of_call));
    return result;
  }

 private:
  void refill() { memcpy_on_every_thread(in_.get(), size, out_.get()); }

  std::unique_ptr<u32[]> in_ = std::make_unique_for_overwrite<u32[]>(size);
  std::unique_ptr<u32[]> out_ = std::make_unique_for_overwrite<u32[]>(size);
};

void print_row(workload& data, const job& j) {
  const std::vector<library> peers[]{std_spellings(), thrust_spellings()};
  const bool in_place = j.call == &library::sort;
  const auto expected = data.outcome(ours.*j.call, in_place);
  bool same = true;
  std::vector<large_call> calls{ours.*j.call, memcpy_on_every_thread};
  for (const auto& spellings : peers) {
    for (const library& peer : spellings) {
      calls.push_back(peer.*j.call);
      same = same && data.outcome(calls.back(), in_place) == expected;
    }
  }

  const auto ms = data.medians(calls, in_place);
  std::printf("| %s | %.1f |", j.name, ms[0]);
  auto next = ms.begin() + 2;
  for (const auto& spellings : peers) {
    if (!spellings.empty()) std::printf(" %.1f", *std::min_element(next, next + std::ssize(spellings)));
    std::printf(" |");
    next += std::ssize(spellings);
  }
  const double limit = ms[1] * j.arrays_moved / 2;
  std::printf(" %.1f | %.0f%% |", limit, 100 * limit / ms[0]);
  end_row(ms.size() > 2 ? *std::min_element(ms.begin() + 2, ms.end()) / ms[0] : 0, same);
}

}  // namespace

void print_large_table() {
  if (std::none_of(std::begin(jobs), std::end(jobs), [](const job& j) { return wanted(j.name); })) return;
  workload data;
  std::printf("%d threads: memcpy on all of them moves %.1f GB/s. Times are in milliseconds.\n\n",
              omp_get_max_threads(),
              2e-6 * size * sizeof(u32) / data.medians({memcpy_on_every_thread}, false)[0]);
  std::printf(
      "| Job | weft | std, TBB | Thrust, OpenMP | Limit | Of limit | Ratio "
      "|\n|---|--:|--:|--:|--:|--:|--:|\n");
  for (const job& j : jobs) {
    if (wanted(j.name)) print_row(data, j);
  }
  std::printf("\n");
}

}  // namespace bench
