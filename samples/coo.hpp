// A sparse matrix on the host, as entries sorted by row.
#pragma once

#include <algorithm>
#include <vector>

#include "random.hpp"

namespace sparse {

using index = std::uint32_t;

struct coo {
  index rows = 0, columns = 0;
  std::vector<index> row, column;
  std::vector<double> value;
};

/// A square matrix whose rows' lengths follow a power law: at least k entries with a chance of about
/// 1 / (k + 1), up to 65,535. The values are small integers, so that sums are exact.
inline coo power_law(index size) {
  coo matrix{size, size, {}, {}, {}};
  for (index r = 0; r < size; ++r) {
    sample::random_at length(r);
    const index entries = r == 0 ? 8 : std::min((1U << 24U) / (1 + length.below(1U << 24U)), 1U << 16U) - 1;
    for (index k = 0; k < entries; ++k) {
      sample::random_at entry(size + matrix.row.size());
      matrix.row.push_back(r);
      matrix.column.push_back(entry.below(size));
      matrix.value.push_back(1 + entry.below(4));
    }
  }
  return matrix;
}

}  // namespace sparse
