// The keys, totals and plain loops that the suites of the hash tables share.
#pragma once

#include <map>

#include "../support/sorting.hpp"

namespace test {

/// (key, total) in the order of the keys.
template <class Key, class A, class Op = std::plus<>>
auto totals_by_key(const std::vector<Key>& keys, const std::vector<A>& values, Op op = {}) {
  std::map<Key, A> totals;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto [at, is_new] = totals.emplace(keys[i], values[i]);
    if (!is_new) at->second = op(at->second, values[i]);
  }
  std::vector<weft::tuple<Key, A>> pairs;
  pairs.reserve(totals.size());
  for (const auto& [key, total] : totals) pairs.emplace_back(key, total);
  return pairs;
}

/// (key, position) for each match in `indexed`, and (key, -1) for a key without one if `keeps_all`.
template <class Key, class Indexed>
auto matches_of(const std::vector<Key>& keys, const std::vector<Indexed>& indexed, bool keeps_all = false) {
  std::multimap<Key, std::ptrdiff_t> positions;
  for (std::size_t i = 0; i < indexed.size(); ++i) positions.emplace(indexed[i], i);
  std::vector<weft::tuple<Key, std::ptrdiff_t>> pairs;
  for (const Key& key : keys) {
    auto [at, end] = positions.equal_range(key);
    if (at == end && keeps_all) pairs.emplace_back(key, -1);
    for (; at != end; ++at) pairs.emplace_back(key, at->second);
  }
  return pairs;
}

/// Keys below `distinct` of which a few are frequent: the chance of each is about inverse to it.
inline std::vector<u64> zipf_keys(std::size_t n, double distinct) {
  return mapped(random_values<u64>(n, 1'000'000),
                [&](u64 x) { return static_cast<u64>(std::pow(distinct, static_cast<double>(x) / 1e6)); });
}

/// A hash that tells keys apart only by their remainder.
struct poor_hash {
  u64 values;
  WEFT_FN u64 operator()(u64 key) const { return key % values; }
};

struct same_number {
  WEFT_FN bool operator()(u64 a, u64 b) const { return a == b; }
};

}  // namespace test
