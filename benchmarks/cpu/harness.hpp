// What the two tables of the CPU benchmarks share.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace bench {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

inline u64 mix(u64 x) {  // splitmix64's finaliser
  x += 0x9e3779b97f4a7c15ULL;
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
  return x ^ (x >> 31U);
}

struct below {
  u32 limit;
  bool operator()(u32 x) const { return x < limit; }
};
inline constexpr below half{1U << 31U};

struct affine {
  u32 operator()(u32 x) const { return 2 * x + 1; }
};

template <class F>
double seconds_of(const F& f) {
  const auto start = std::chrono::steady_clock::now();
  f();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline double median(std::vector<double> times) {
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

/// Whether the command line asks for the job of this name.
bool wanted(const std::string& name);

/// Ends a row with weft's speed as a multiple of the faster peer's, which is 0 if there is no peer. Outputs
/// that differ make the run fail.
void end_row(double ratio, bool same_outputs);

void print_large_table();
void print_small_table();
void print_keys_table();
void print_rows_table();

}  // namespace bench
