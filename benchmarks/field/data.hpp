// The field's elements, callables and inputs. Inputs are made on the device, from the seed and without weft.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <type_traits>

#include "race.hpp"

namespace bench::field {

/// A user's element of several numbers.
template <class Number, int N>
struct alignas(2 * sizeof(Number)) numbers {
  Number members[N];

  numbers() = default;
  __host__ __device__ explicit numbers(int x) {
    for (int i = 0; i < N; ++i) members[i] = static_cast<Number>(x * (i + 1));
  }

  __host__ __device__ friend numbers operator+(numbers a, const numbers& b) {
    for (int i = 0; i < N; ++i) a.members[i] += b.members[i];
    return a;
  }
  __host__ __device__ friend bool operator==(const numbers& a, const numbers& b) {
    bool same = true;
    for (int i = 0; i < N; ++i) same = same && a.members[i] == b.members[i];
    return same;
  }
};
using f32x2 = numbers<float, 2>;
using f64x4 = numbers<double, 4>;

/// As `+`, which no library can tell.
template <class T>
struct opaque_plus {
  __host__ __device__ T operator()(const T& a, const T& b) const { return static_cast<T>(a + b); }
};

/// A bijection, so uniform words stay uniform.
template <u32 Rounds>
struct hash_rounds {
  __host__ __device__ u32 operator()(u32 x) const {
    for (u32 round = 0; round < Rounds; ++round) x = (x ^ (x >> 16U)) * 0x7feb352dU + round;
    return x;
  }
};
using cheap_hash = hash_rounds<1>;
using costly_hash = hash_rounds<200>;

/// Keeps this share of uniform words.
inline below keeping_share(double share) { return {static_cast<u32>(share * 0x1p32)}; }

template <class F>
struct result_below {
  F f;
  below test;
  __host__ __device__ bool operator()(u32 x) const { return test(f(x)); }
};

/// Element i is `f(i)`.
template <class T, class F>
array<T> generated(std::size_t n, F f) {
  return {n, 0, f};
}

template <class F>
__global__ void call_below(std::size_t n, F f) {
  if (const std::size_t i = blockIdx.x * std::size_t{128} + threadIdx.x; i < n) f(i);
}

/// A plain kernel as a contender, with a thread for each number below `n`.
template <class F>
contender for_each_below(std::size_t n, F f) {
  return [=] {
    call_below<<<static_cast<unsigned>(n / 128 + 1), 128>>>(n, f);
    return finished();
  };
}

/// How many of the numbers below `n` pass the test.
template <class Test>
u64 count_below(std::size_t n, Test test) {
  const array<u32> count(1);
  clear_bytes(count);
  for_each_below(n, [=, passed = count.data()] __device__(std::size_t i) {
    if (test(i)) atomicAdd(passed, 1U);
  })();
  u32 found = 0;
  check(cudaMemcpy(&found, count.data(), sizeof(found), cudaMemcpyDeviceToHost));
  return found;
}

template <class T>
T element(const array<T>& a, int position) {
  T value;
  check(cudaMemcpy(&value, a.data() + position, sizeof(T), cudaMemcpyDeviceToHost));
  return value;
}

/// Zeros, and as many of 1 as of -1. Their sums stay small and so are exact, in floats too, in any order.
template <class T>
array<T> steps(int n, double share_of_zeros = 1.0 / 3) {
  const random_stream random = stream("steps");
  return generated<T>(n, [=] __device__(std::size_t i) {
    const int sign = random(i) % 2 == 0 ? 1 : -1;
    return static_cast<T>(random.fraction(i) < share_of_zeros ? 0 : sign);
  });
}

/// A rank from 1 to n, whose chance is about inversely proportional to it.
__device__ inline u64 zipf_rank(double fraction, int n) {
  return static_cast<u64>(exp(fraction * log(static_cast<double>(n))));
}

enum class spread {
  uniform,
  sparse_bits,
  twenty_copies,
  heavy_tail,
  clustered,
  nearly_sorted,
  half_zeros,
  packed_fields,
  few_values,
  many_copies,
  unit_interval
};
inline constexpr std::array spread_names{"uniform",   "sparse bits",    "20 copies of each", "heavy tail",
                                         "clustered", "nearly sorted",  "half zeros",        "packed fields",
                                         "12 values", "100,000 values", "in [0, 1)"};

inline std::string name_of(spread s) { return spread_names[static_cast<std::size_t>(s)]; }

/// The spreads that apply to a type of key.
template <class K>
std::vector<spread> spreads_of() {
  std::vector<spread> all(spread_names.size() - (std::is_integral_v<K> ? 1 : 0));
  for (std::size_t s = 0; s < all.size(); ++s) all[s] = static_cast<spread>(s);
  return all;
}

/// An integer takes the high bits. A float is the normal distribution's quantile at them, and is
/// never zero, whose two signs sorts may order differently.
template <class K>
__device__ K key_from(u64 bits) {
  if constexpr (std::is_integral_v<K>) {
    return static_cast<K>(bits >> (64 - 8 * sizeof(K)));
  } else {
    return static_cast<K>(normcdfinv((static_cast<double>(bits >> 12U) + 0.5) * 0x1p-52));
  }
}

/// Inputs of different names are independent. Sparse bits are the AND of four words, as in CUB's benchmarks.
template <class K>
array<K> random_keys(int n, spread s = spread::uniform, const std::string& name = "keys") {
  const random_stream random = stream(name);
  const random_stream key_of_id = stream(name + " by id");
  return generated<K>(n, [=] __device__(std::size_t i) {
    u64 bits = random(4 * i);
    if (s == spread::sparse_bits) bits &= random(4 * i + 1) & random(4 * i + 2) & random(4 * i + 3);
    if (s == spread::twenty_copies) bits = key_of_id(bits % (n / 20));
    if (s == spread::heavy_tail) bits = key_of_id(zipf_rank(random.fraction(i), n));
    if (s == spread::clustered)
      bits = key_of_id(bits % 1000) + (random(4 * i + 1) >> (sizeof(K) > 4 ? 44U : 20U));
    if (s == spread::nearly_sorted && bits % 100 != 0) bits = i * (UINT64_MAX / n);
    if (s == spread::packed_fields)
      bits = bits % 5 << 60U | random(4 * i + 1) % 300 << 48U | random(4 * i + 2) % 1000 << 32U;
    if (s == spread::few_values) bits = key_of_id(bits % 12);
    if (s == spread::many_copies) bits = key_of_id(bits % 100'000);
    if (s == spread::half_zeros && bits % 2 == 0) return K{};
    return s == spread::unit_interval ? static_cast<K>(random.fraction(i)) : key_from<K>(bits);
  });
}

array<u64> sorted_keys(int n, const std::string& name);

/// The number of each element's run. Each element starts a run with the given chance.
array<u32> run_numbers(int n, double share_of_heads);

/// Rows of one width that hold about a given number of elements in all.
struct matrix {
  int rows, width, elements;
  array<int> offsets;  // one more than there are rows
};

/// Five widths, from 4 to 128,000, at a middling size and a large one.
std::vector<matrix> matrices();

inline constexpr int csv_columns = 6;

/// Lines of numbers between commas. One in each line is quoted and holds a comma, as "123,456.78" does. Every
/// line ends in a newline.
array<char> csv_text(int lines);

/// Three significant digits, for a job's name.
inline std::string rounded(double x) {
  char text[32];
  std::snprintf(text, sizeof(text), x < 100 ? "%.3g" : "%.0f", x);
  return text;
}

}  // namespace bench::field
