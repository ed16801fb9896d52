// The peers of aggregate and of the joins, with all their memory allocated beforehand.
#pragma once

#include "harness.hpp"

namespace bench::peer {

/// CUB's sort and reduce by key. It returns the number of keys.
contender sum_by_sorting(array<u64> keys, array<u64> values, array<u64> out_keys, array<u64> out_sums);

/// A table with linear probing and twice as many slots as keys or more, for unique keys that are not 0.
struct plain_table {
  explicit plain_table(array<u64> indexed);

  /// These enqueue their work. A probe writes each key's position, or -1.
  void build() const;
  void probe(array<u64> sought, array<std::ptrdiff_t> positions) const;

  array<u64> keys;
  array<ulonglong2> slots;
};

}  // namespace bench::peer
