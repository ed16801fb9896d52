// A race times weft beside a peer, checks that the two agree, and prints a row. main.cu has the method.
#pragma once

#include <array>
#include <bit>
#include <functional>
#include <string>
#include <vector>

#include "../tools.hpp"

namespace bench::field {

using u16 = std::uint16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

enum class family { engine, sorts, rows, matrices, pipelines, cliffs };

/// Adds a file's races to those that main() runs.
struct suite {
  suite(family of, void (*races)());
};

struct race {
  std::string job;
  int elements;
  std::vector<region> outputs = {};  // both contenders write these
  contender weft, peer;
  std::string peer_name = "CUB";
  std::function<void()> prepare = {};  // for a job in place: restores the outputs before each run, untimed
  contender expected = {};             // gives the right result, untimed, where the peer does another job
};

/// Runs the race, unless the command line leaves it out.
void run(const race& r);

/// Notes that a job cannot run, since this CCCL lacks its peer.
void leave_out(const std::string& job, const std::string& missing_peer);

/// The value, which has no padding, as a contender's result.
template <class T>
u64 digest(const T& value) {
  u64 hash = 0;
  for (const u8 byte : std::bit_cast<std::array<u8, sizeof(T)>>(value)) hash = mix(hash + byte);
  return hash;
}

/// Enqueues a copy on the default stream.
inline void copy_bytes(region from, region to) {
  check(cudaMemcpyAsync(to.data, from.data, from.bytes, cudaMemcpyDeviceToDevice));
}

/// Enqueues zeroing on the default stream.
inline void clear_bytes(region r) { check(cudaMemsetAsync(r.data, 0, r.bytes)); }

/// Enqueues twenty calls and then waits once, as a framework does.
inline contender twenty_times(const std::function<void()>& enqueue) {
  return [=] {
    for (int i = 0; i < 20; ++i) enqueue();
    return finished();
  };
}

// What the seed decides. Each draw depends only on the seed and its own arguments, so a row is the same
// whichever others run.

/// Random numbers, one for each position.
struct random_stream {
  u64 salt;

  __host__ __device__ u64 operator()(u64 i) const { return mix(salt + i); }
  /// In [0, 1).
  __host__ __device__ double fraction(u64 i) const {
    return static_cast<double>((*this)(i) >> 11U) * 0x1p-53;
  }
};

random_stream stream(const std::string& name);

/// `usual` under seed 0. Otherwise it lies between `least` and `most`, and its logarithm is uniform.
double drawn(double usual, double least, double most);

/// Between half of `usual` and twice it.
inline int drawn_near(int usual) { return static_cast<int>(drawn(usual, usual / 2.0, usual * 2.0)); }

/// Between an eighth of `usual` and all of it.
inline int drawn_size(int usual) { return static_cast<int>(drawn(usual, usual / 8.0, usual)); }

/// Three sizes that programs often have, and a gigabyte.
inline std::vector<int> sizes(std::size_t element_bytes) {
  return {drawn_size(50'000), drawn_size(1'000'000), drawn_size(12'000'000),
          drawn_size(static_cast<int>(1'000'000'000 / element_bytes))};
}

/// For jobs that take long at any size.
inline std::vector<int> smaller_sizes() {
  return {drawn_size(5'000), drawn_size(50'000), drawn_size(1'000'000), drawn_size(12'000'000)};
}

}  // namespace bench::field
