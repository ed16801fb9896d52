// Where a pass ends once a cursor has found that no later slot matters, as in take and take_while.
#pragma once

#include <weft/support/meta.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The number of tiles to which a pass over `extent` slots shrinks, if a tile has `unit` slots and those
/// below `next` have started. At least one more runs, which knows it is the last and flushes open groups.
///
/// Tree: a deterministic total's grouping depends on where the positions end. The dropped positions are
/// empty, so the total is unchanged if the pass ends with an aligned block that starts where a block of the
/// whole pass does. That at most doubles the tiles.
template <bool Tree>
WEFT_ANYWHERE std::size_t tiles_needed(std::size_t next, std::size_t extent, std::size_t unit) {
  const std::size_t whole = extent / unit;
  if (next >= whole) return ceil_div(extent, unit);
  if (!Tree) return next + 1;
  const int level = highest_bit(next ^ whole);
  const std::size_t start = next >> level << level;
  return next == start ? start + 1 : start + (std::size_t{2} << highest_bit(next - start));
}

}  // namespace weft::inline WEFT_ABI::detail
