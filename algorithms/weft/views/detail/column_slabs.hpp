// The rows of a matrix in slabs, so that many threads can total one column.
#pragma once

#include <weft/views/detail/rows.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A slab is consecutive rows. Where the order of the operands cannot matter it is every `count`-th row, so
/// that neighbouring threads read neighbouring memory however narrow the matrix is.
struct column_slabs {
  std::size_t count, length, row_step = 1;

  /// No slab is empty, unless there are no rows.
  static column_slabs at_most(std::size_t most, std::size_t rows, bool interleaved = false) {
    const std::size_t length = max(ceil_div(rows, max(most, 1)), 1);
    const std::size_t count = max(ceil_div(rows, length), 1);
    return {count, length, interleaved ? count : 1};
  }

  [[nodiscard]] WEFT_ANYWHERE std::size_t first_row(std::size_t slab) const {
    return row_step == 1 ? slab * length : slab;
  }
  [[nodiscard]] WEFT_ANYWHERE std::size_t rows_in(std::size_t slab, std::size_t rows) const {
    return min(ceil_div(rows - first_row(slab), row_step), length);
  }
};

}  // namespace weft::inline WEFT_ABI::detail
