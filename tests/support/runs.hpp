// Groups of consecutive elements, by plain loops.
#pragma once

#include "policies.hpp"

namespace test {

template <class T>
using groups = std::vector<std::vector<T>>;

/// Small numbers in runs of about `mean` equal ones. Two runs that meet may be equal too.
inline std::vector<u32> random_runs(std::size_t n, u64 mean, u64 seed = 0) {
  std::mt19937_64 random(n * 37 + mean + seed);
  std::vector<u32> keys(n);
  for (std::size_t i = 0; i < n; ++i)
    keys[i] = i == 0 || random() % mean == 0 ? static_cast<u32>(random() % 50) : keys[i - 1];
  return keys;
}

/// Runs of one element, of part of a thread's slots, of a warp's, and of several tiles.
inline constexpr std::array<u64, 4> run_means{1, 7, 700, 30'000};

/// Cuts `values` before each position i for which `breaks(i)` holds.
template <class T, class Breaks>
groups<T> cut_where(const std::vector<T>& values, Breaks breaks) {
  groups<T> result;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i == 0 || breaks(i)) result.emplace_back();
    result.back().push_back(values[i]);
  }
  return result;
}

template <class T, class Key>
groups<T> cut_by_key(const std::vector<T>& values, const std::vector<Key>& keys) {
  return cut_where(values, [&](std::size_t i) { return keys[i] != keys[i - 1]; });
}

template <class T>
groups<T> split_at(const std::vector<T>& values, const T& delimiter) {
  groups<T> result(values.empty() ? 0 : 1);
  for (const T& x : values)
    x == delimiter ? static_cast<void>(result.emplace_back()) : result.back().push_back(x);
  return result;
}

template <class T, class Offset>
groups<T> cut_at(const std::vector<T>& values, const std::vector<Offset>& offsets) {
  groups<T> result;
  for (std::size_t s = 1; s < offsets.size(); ++s) {
    result.emplace_back(values.begin() + static_cast<std::ptrdiff_t>(offsets[s - 1]),
                        values.begin() + static_cast<std::ptrdiff_t>(offsets[s]));
  }
  return result;
}

template <class T>
std::vector<T> firsts(const groups<T>& all) {
  return mapped(all, [](const std::vector<T>& g) { return g.front(); });
}

template <class T>
std::vector<std::size_t> sizes(const groups<T>& all) {
  return mapped(all, [](const std::vector<T>& g) { return g.size(); });
}

template <class T>
std::vector<T> totals(const groups<T>& all) {
  return mapped(all,
                [](const std::vector<T>& g) { return std::accumulate(g.begin() + 1, g.end(), g.front()); });
}

template <class T>
std::vector<T> totals(const groups<T>& all, const T& init) {
  return mapped(all, [&](const std::vector<T>& g) { return std::accumulate(g.begin(), g.end(), init); });
}

template <class T>
std::vector<T> joined(const groups<T>& all) {
  std::vector<T> result;
  for (const auto& g : all) std::copy(g.begin(), g.end(), std::back_inserter(result));
  return result;
}

template <class T>
std::vector<T> scans(const groups<T>& all) {
  return joined(mapped(all, [](const std::vector<T>& g) { return scanned(g); }));
}

/// Mostly 0 to 3, but now and then thousands.
inline std::vector<u32> power_law_sizes(std::size_t n, u64 seed = 0) {
  return mapped(random_values<u32>(n, 20'000, seed), [](u32 u) { return 20'000 / (u + 1) - 1; });
}

inline std::vector<u32> offsets_of(std::vector<u32> counts, u32 first = 0) {
  counts.insert(counts.begin(), first);
  return scanned(counts);
}

}  // namespace test
