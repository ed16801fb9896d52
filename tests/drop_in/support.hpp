// What the drop-in's suites share. They include nothing of weft's but <thrust/...>, as a program for Thrust
// would.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <vector>

#include <gtest/gtest.h>
#include <thrust/device_vector.h>

namespace test {

using ints = std::vector<int>;
using on_device = thrust::device_vector<int>;

/// Around a warp and a tile, and several tiles. The engine's own suites try every edge.
inline constexpr std::array<std::size_t, 8> sizes{0, 1, 31, 33, 4095, 4096, 4097, 20'011};

inline ints random_ints(std::size_t n, unsigned below = 100, unsigned seed = 0) {
  std::mt19937 random(static_cast<unsigned>(n) * 31 + seed);
  ints values(n);
  for (int& x : values) x = static_cast<int>(random() % below);
  return values;
}

inline ints sorted_ints(std::size_t n, unsigned seed = 0) {
  ints values = random_ints(n, static_cast<unsigned>(n / 2 + 1), seed);
  std::sort(values.begin(), values.end());
  return values;
}

template <class It>
auto fetched(It first, It last) {
  std::vector<thrust::iterator_value_t<It>> values(static_cast<std::size_t>(last - first));
  thrust::copy(first, last, values.begin());
  return values;
}
template <class Vector>
auto fetched(const Vector& v) {
  return fetched(v.begin(), v.end());
}

struct is_odd {
  __host__ __device__ bool operator()(int x) const { return x % 2 != 0; }
};

}  // namespace test
