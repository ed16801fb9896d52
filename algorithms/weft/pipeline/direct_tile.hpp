// A tile whose leaves are read straight from their views, and the masks that all tiles use.
#pragma once

#include <array>
#include <bit>

#include <weft/pipeline/chain.hpp>

namespace weft::inline WEFT_ABI::detail {

template <std::size_t Slots>
class bit_mask {
 public:
  WEFT_ANYWHERE void set(std::size_t slot) { words_[slot / 32] |= 1U << slot % 32; }
  [[nodiscard]] WEFT_ANYWHERE bool test(std::size_t slot) const {
    return (words_[slot / 32] & 1U << slot % 32) != 0;
  }
  [[nodiscard]] WEFT_ANYWHERE std::uint64_t bits() const
    requires(Slots <= 64)
  {
    return words_[0] | (Slots > 32 ? std::uint64_t{words_[words_.size() - 1]} << 32U : 0);
  }
  [[nodiscard]] WEFT_ANYWHERE unsigned count() const {
    int total = 0;
    WEFT_UNROLL
    for (std::size_t i = 0; i < words_.size(); ++i) total += count_bits(words_[i]);
    return static_cast<unsigned>(total);
  }

 private:
  std::array<std::uint32_t, ceil_div(Slots, 32)> words_{};
};

template <class V>
class direct_leaf {
 public:
  template <class Tile>
  WEFT_ANYWHERE direct_leaf(const V& view, Tile& tile) : view_(&view), first_(tile.first()) {}

  template <class Sweep, class Next>
  WEFT_ANYWHERE void push(Sweep /*s*/, std::size_t slot, Next&& next) const {
    next(view_->at(typename Sweep::site{}, first_ + slot));
  }
  template <class Sweep>
  WEFT_ANYWHERE void probe(Sweep /*s*/, std::size_t /*slot*/) const {}
  template <class Sweep>
  WEFT_ANYWHERE void begin(Sweep /*s*/) const {}
  template <int Level>
  WEFT_ANYWHERE tuple<> carriers() const {
    return {};
  }

 private:
  const V* view_;
  std::size_t first_;
};

/// MaskSlots is 0 for a tile that is swept only once. TreeLevels is 0 unless the pass is deterministic; a
/// thread then has 2^(TreeLevels - 1) slots.
template <std::size_t MaskSlots = 0, int TreeLevels = 0>
struct direct_tile {
  static constexpr int tree_levels = TreeLevels;
  template <class V>
  using leaf = direct_leaf<V>;
  using mask = bit_mask<MaskSlots>;

  std::size_t start = 0;
  [[nodiscard]] WEFT_ANYWHERE std::size_t first() const { return start; }
};

/// The tuple of V's carries of one level.
template <class V, int Level>
using carry_t =
    typename decltype(chain_at<Level, on_host>(std::declval<cursor_t<V, direct_tile<>>&>()))::carry;

}  // namespace weft::inline WEFT_ABI::detail
