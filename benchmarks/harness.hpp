// Times weft beside its peers, checks that all give the same output, and prints a row of a Markdown table.
#pragma once

#include <functional>
#include <string>

#include "tools.hpp"

namespace bench {

/// The usual number of elements, and their bytes as u32.
inline constexpr std::size_t large = std::size_t{1} << 28U;
inline constexpr double large_bytes = 4.0 * large;

template <class T>
struct random_bits {
  __device__ T operator()(std::size_t i) const { return static_cast<T>(mix(i)); }
};

// Steps of -1, 0 and 1 keep every partial sum exact, so that any association gives the same bits.
template <>
struct random_bits<float> {
  __device__ float operator()(std::size_t i) const { return static_cast<float>(mix(i) % 3) - 1; }
};

struct in_runs_of_16 {
  __device__ u32 operator()(std::size_t i) const { return static_cast<u32>(i / 16); }
};

inline constexpr below half{1U << 31U};

struct peers {
  contender thrust, cub;
};

struct job {
  std::string name;
  double bytes;  // the fewest that must cross the memory bus
  region output = {};
  contender weft, thrust = {}, cub = {};
  std::function<void()> refill = {};  // for a job in place: restores its input before each run, untimed
  contender limit = {};     // moves the job's bytes, where the link and not the memory bus bounds it
  contender expected = {};  // gives the right output, untimed, where there is no peer
};

/// Whether the command line asks for jobs of this name; asked before their data is made.
bool wanted(const std::string& name);

/// Prints the job's row, and returns weft's speed as a multiple of the faster peer's, or 0 if there is no
/// peer. Outputs that differ make the run fail.
double run(const job& j);

/// Whether the contender is being run for its output, and not timed.
bool checking();

/// Adds a file's jobs to those that main() runs.
struct suite {
  explicit suite(void (*jobs)());
};

}  // namespace bench
