// Keys of many shapes, and comparators, for the suites that sort and merge.
#pragma once

#include <cmath>

#include "policies.hpp"

namespace test {

enum class keys {
  uniform,
  narrow,  // constant high bits
  few,     // far apart
  zipf,
  hashed_zipf,
  equal,
  all_but_one_equal,
  sorted,
  nearly_sorted,
  falling,
  falling_with_ties,
  frequent,  // among uniform ones: the least, the greatest and one between
  nested,    // a cluster inside a cluster, at every scale
  sparse_bits,
  clustered,
  half_zeros,
  packed_fields,
};

inline constexpr std::array every_shape{keys::uniform,
                                        keys::narrow,
                                        keys::few,
                                        keys::zipf,
                                        keys::hashed_zipf,
                                        keys::equal,
                                        keys::all_but_one_equal,
                                        keys::sorted,
                                        keys::nearly_sorted,
                                        keys::falling,
                                        keys::falling_with_ties,
                                        keys::frequent,
                                        keys::nested,
                                        keys::sparse_bits,
                                        keys::clustered,
                                        keys::half_zeros,
                                        keys::packed_fields};

template <class T>
std::vector<T> shaped(keys shape, std::size_t n, u64 seed = 0) {
  std::mt19937_64 random(n * 31 + seed);
  const auto hashed = [](u64 x) { return (x + 1) * 0x9E37'79B9'7F4A'7C15U >> 7U; };
  const auto key = [&](std::size_t i) -> u64 {
    const auto rank = [&] {
      return static_cast<u64>(std::pow(1e9, std::generate_canonical<double, 53>(random) / 2));
    };
    switch (shape) {
      case keys::narrow:
        return 0x5500'0000 + random() % 200;
      case keys::few:
        return hashed(random() % 3);
      case keys::zipf:
        return rank();
      case keys::hashed_zipf:
        return hashed(rank() / 100);
      case keys::equal:
        return 7;
      case keys::all_but_one_equal:
        return i == n / 3 ? 9 << 20 : 7;
      case keys::sorted:
        return i * 3 / 2;
      case keys::nearly_sorted:
        return i == n - 1 - n / 7 ? 0 : i;
      case keys::falling:
        return (n - i) * 5;
      case keys::falling_with_ties:
        return (n - i) / 2 * 5;
      case keys::frequent:
        return std::array{u64{0}, ~u64{0}, hashed(1), random()}[random() % 4];
      case keys::nested:
        return random() % 50 != 0 ? random() % 3 : random() >> random() % 64;
      case keys::sparse_bits:
        return random() & random() & random() & random();  // NOLINT(misc-redundant-expression)
      case keys::clustered: {
        const u64 centre = hashed(random() % 40) << 7U;
        return centre + random() % 5000;
      }
      case keys::half_zeros:
        return i % 2 == 0 ? 0 : random();
      case keys::packed_fields:
        return random() & 0x0300'00F0'0100'3F00U;
      default:
        return random();
    }
  };
  std::vector<T> made;
  made.reserve(n);
  for (std::size_t i = 0; i < n; ++i) made.push_back(static_cast<T>(key(i)));
  return made;
}

/// Each side of the edges of a thread, a warp, half a tile and whole tiles, for so many items a thread.
inline std::vector<std::size_t> sort_edges(std::size_t items) {
  std::vector<std::size_t> sizes{0, 1, 2, 16, 17, 33};
  for (const std::size_t threads : {1U, unsigned{weft::config::warp_size}, 256U, 512U, 1024U})
    sizes.insert(sizes.end(), {items * threads - 1, items * threads, items * threads + 1});
  return sizes;
}

template <class T, class Comp = std::less<>>
std::vector<T> in_order(std::vector<T> values, Comp comp = {}) {
  std::stable_sort(values.begin(), values.end(), comp);
  return values;
}

/// The positions in the order of a stable sort.
template <class T, class Comp = std::less<>>
std::vector<u32> ranking(const std::vector<T>& values, Comp comp = {}) {
  return in_order(positions(values.size()), [&](u32 a, u32 b) { return comp(values[a], values[b]); });
}

template <class T>
std::vector<T> picked(const std::vector<T>& values, const std::vector<u32>& at) {
  return mapped(at, [&](u32 i) { return values[i]; });
}

/// Leaves ties that can be seen, and has no codes.
struct by_upper_bits {
  WEFT_FN bool operator()(u32 a, u32 b) const { return a >> 4U < b >> 4U; }
};

/// No strict weak order: by `kind`, <=, always true, or a hash of the pair.
struct contradictory {
  int kind;
  WEFT_FN bool operator()(u32 a, u32 b) const {
    return kind == 0 ? a <= b : kind == 1 || (a * 0x9E37'79B1U + b) * 0x85EB'CA6BU >> 31U != 0;
  }
};

}  // namespace test
