// Inputs, sizes, element types and operators that the suites share.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <random>
#include <set>
#include <vector>

#include <gtest/gtest.h>

#include <weft/weft.hpp>

namespace test {

namespace views = weft::views;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

/// The slots that a GPU thread may take. engine_test checks that the engine's choices are among them.
inline constexpr std::array<std::size_t, 16> thread_slots{1,  3,  4,  8,  10, 12, 14, 16,
                                                          20, 22, 28, 32, 44, 48, 80, 176};

/// Each side of every thread, warp and tile edge up to `most`, on a GPU and on the CPU.
inline std::vector<std::size_t> edge_sizes(std::size_t most = 25'000) {
  std::set<std::size_t> sizes{0, 2047, 2048, 2049, 16383, 16384, 16385};
  for (const std::size_t slots : thread_slots) {
    for (const std::size_t threads : {1U, unsigned{weft::config::warp_size}, 128U, 256U, 512U}) {
      sizes.insert({slots * threads - 1, slots * threads, slots * threads + 1});
    }
  }
  return {sizes.begin(), sizes.upper_bound(most)};
}

/// None, part of a warp, part of a tile, and several tiles.
inline constexpr std::array<std::size_t, 5> few_sizes{0, 1, 77, 3001, 40'003};

/// More tiles than one look-back window holds.
inline constexpr std::size_t many_tiles = 800'011;

template <class T>
std::vector<T> random_values(std::size_t n, u64 below = 1000, u64 seed = 0) {
  std::mt19937_64 random(n * 31 + seed);
  std::vector<T> values;
  values.reserve(n);
  for (std::size_t i = 0; i < n; ++i) values.push_back(T(static_cast<T>(random() % below)));
  return values;
}

template <class T, class Pred>
std::vector<T> kept(std::vector<T> values, Pred pred) {
  std::vector<T> result;
  std::copy_if(values.begin(), values.end(), std::back_inserter(result), pred);
  return result;
}

template <class T, class F>
auto mapped(const std::vector<T>& values, F f) {
  std::vector<decltype(f(values[0]))> result;
  std::transform(values.begin(), values.end(), std::back_inserter(result), f);
  return result;
}

template <class T, class Op = std::plus<T>>
std::vector<T> scanned(const std::vector<T>& values, Op op = {}) {
  std::vector<T> result;
  for (const T& x : values) result.push_back(result.empty() ? x : op(result.back(), x));
  return result;
}

/// Names the first difference, where EXPECT_EQ would print the first few elements.
template <class T>
testing::AssertionResult same(const std::vector<T>& found, const std::vector<T>& expected) {
  if (found.size() != expected.size()) {
    return testing::AssertionFailure() << found.size() << " elements instead of " << expected.size();
  }
  const auto [at, wanted] = std::mismatch(found.begin(), found.end(), expected.begin());
  if (at == found.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "element " << at - found.begin() << " of " << found.size() << " is "
                                     << testing::PrintToString(*at) << " instead of "
                                     << testing::PrintToString(*wanted);
}

/// What the Error that `call` throws says.
template <class Error, class Call>
std::string message_of(Call call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

#define EXPECT_SAYS(Error, text, ...)             \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, text, \
                      test::message_of<Error>([&] { static_cast<void>(__VA_ARGS__); }))

struct is_odd {
  template <class T>
  WEFT_FN bool operator()(const T& x) const {
    return x % 2 != 0;
  }
};

struct less_than {
  u32 limit;
  WEFT_FN bool operator()(u32 x) const { return x < limit; }
};

struct times {
  u32 factor;
  WEFT_FN u32 operator()(u32 x) const { return x * factor; }
};

struct add_into {
  WEFT_FN void operator()(u32& target, u32 x) const { target += x; }
};

/// Assignment from a number adds to what was there; construction does not.
struct adds_on_assignment {
  u32 total = 100;
  adds_on_assignment() = default;
  WEFT_FN explicit adds_on_assignment(u32 x) : total(x) {}
  WEFT_FN adds_on_assignment& operator=(u32 x) {
    total += x;
    return *this;
  }
  friend bool operator==(const adds_on_assignment&, const adds_on_assignment&) = default;
};

/// The map x -> a x + b. It has no default constructor, and is no literal type.
struct affine {
  u32 a, b;
  WEFT_FN affine(u32 scale, u32 shift) : a(scale), b(shift) {}
  WEFT_FN explicit affine(u64 seed) : affine(static_cast<u32>(seed) * 2 + 1, static_cast<u32>(seed) * 7) {}

  /// One map after the other, which is not commutative.
  WEFT_FN affine operator+(const affine& then) const { return {a * then.a, b * then.a + then.b}; }
  WEFT_FN bool operator==(const affine& other) const { return a == other.a && b == other.b; }
};

/// Has no default constructor, and cannot be assigned.
template <std::size_t Bytes, std::size_t Alignment = 1>
struct alignas(Alignment) blob {
  u8 byte[Bytes];

  WEFT_FN explicit blob(u64 seed) {
    for (std::size_t i = 0; i < Bytes; ++i) byte[i] = static_cast<u8>(seed + i * 3);
  }
  blob(const blob&) = default;
  blob& operator=(const blob&) = delete;

  // Associative, but not commutative: the last byte is the right operand's.
  WEFT_FN blob operator+(const blob& other) const {
    blob sum = other;
    for (std::size_t i = 0; i + 1 < Bytes; ++i) sum.byte[i] = static_cast<u8>(byte[i] + other.byte[i]);
    return sum;
  }
  WEFT_FN int operator%(int divisor) const { return byte[0] % divisor; }
  WEFT_FN bool operator==(const blob& other) const {
    bool equal = true;
    for (std::size_t i = 0; i < Bytes; ++i) equal = equal && byte[i] == other.byte[i];
    return equal;
  }
};

struct first_byte {
  template <class Blob>
  WEFT_FN u8 operator()(const Blob& x) const {
    return x.byte[0];
  }
};

struct by_first_byte {
  template <class Blob>
  WEFT_FN bool operator()(const Blob& a, const Blob& b) const {
    return a.byte[0] < b.byte[0];
  }
};

/// The positions from `first` up to `last`.
struct interval {
  u32 first, last;
  friend bool operator==(const interval&, const interval&) = default;
};

struct as_interval {
  WEFT_FN interval operator()(u32 i) const { return {i + 1, i + 2}; }
};

/// Counts every call on two intervals that do not touch: junk, an invented identity, or the wrong order.
struct join_intervals {
  u32* misuses;
  WEFT_FN interval operator()(const interval& a, const interval& b) const {
    if (a.first == 0 || a.first >= a.last || a.last != b.first || b.first >= b.last) ++*misuses;
    return {a.first, b.last};
  }
};

}  // namespace test
