// The fixed order in which a deterministic scan groups its operands, computed one operand at a time.
//
// Positions form aligned blocks of 2^k, each the join of its halves. A prefix folds its largest such blocks
// from the left, after the seed: seven operands are ((seed + ((a + b) + (c + d))) + (e + f)) + g.
#pragma once

#include <weft/support/meta.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Scans one block of 2^Levels positions. If the positions are constants, the tree stays in registers.
template <class Carry, int Levels>
class prefix_tree {
 public:
  WEFT_ANYWHERE void begin(const Carry& before) {
    WEFT_UNROLL_BY(unroll)
    for (int k = 0; k <= Levels; ++k) detail::overwrite(prefixes_[k], before);
  }
  /// Sets the prefix through the last position. That may end a larger block, so it cannot be computed here.
  WEFT_ANYWHERE void end_with(const Carry& after) { detail::overwrite(after_, after); }

  /// Every position is added, in order, even if it holds nothing.
  template <class Join>
  WEFT_ANYWHERE void add(std::size_t position, Carry own, const Join& join) {
    WEFT_UNROLL_BY(unroll)
    for (int k = 0; k <= Levels; ++k) {
      if (ends_block(position, k)) return detail::overwrite(blocks_[k], std::move(own));
      detail::overwrite(own, join(blocks_[k], own));
    }
  }

  /// After add(): moves prefix() past `position`.
  template <class Join>
  WEFT_ANYWHERE void advance(std::size_t position, const Join& join) {
    WEFT_UNROLL_BY(unroll)
    for (int k = 0; k < Levels; ++k) {
      if (!ends_block(position, k)) continue;
      const Carry through = join(prefixes_[k + 1], blocks_[k]);
      WEFT_UNROLL_BY(unroll)
      for (int j = 0; j <= k; ++j) detail::overwrite(prefixes_[j], through);
      return;
    }
    detail::overwrite(prefixes_[0], after_);
  }

  [[nodiscard]] WEFT_ANYWHERE const Carry& prefix() const { return prefixes_[0]; }

  /// The total of all the positions, or an empty carry if some were not added.
  [[nodiscard]] WEFT_ANYWHERE const Carry& total() const { return blocks_[Levels]; }

 private:
  static constexpr int unroll = Levels < 8 ? 8 : 1;

  // Given that a block of 2^k ends at `position`: whether no larger one does.
  static WEFT_ANYWHERE bool ends_block(std::size_t position, int k) {
    return k == Levels || (position >> k & 1U) == 0;
  }

  Carry blocks_[Levels + 1]{};    // the latest whole block of 2^k
  Carry prefixes_[Levels + 1]{};  // the prefix up to the latest multiple of 2^k
  Carry after_{};
};

}  // namespace weft::inline WEFT_ABI::detail
