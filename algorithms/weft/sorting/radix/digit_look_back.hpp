// Decoupled look-back for the counts of all the digits at once. Tiles start so fast that a walk from tile to
// tile would fall far behind, so it has two levels: a tile adds up the earlier tiles of its own group, and looks
// back over whole groups, which their last tiles publish.
#pragma once

#include <weft/sorting/radix/ranking.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The states start as zeros, and are tagged with the pass, so they need no clearing between passes.
struct digit_look_back {
  static constexpr unsigned group_tiles = 16;
  using tile_state = std::array<std::uint16_t, radix>;   // a tag of 2 bits above each count
  using group_state = std::array<std::uint64_t, radix>;  // a tag of 8 bits below each total

  tile_state* tiles;  // from the bucket's first on
  group_state* groups;
  unsigned tile;
  unsigned pass;  // counted from 1

  /// Thread d has the tile's count of digit d.
  WEFT_DEVICE_INLINE void publish(unsigned count) const {
    if (own_thread() < radix)
      atomics::store(&tiles[tile][own_thread()], static_cast<std::uint16_t>(tile_tag() << 14U | count));
  }

  /// Returns to thread d the count of digit d in all earlier tiles. Each half of the block takes one level,
  /// and they meet in `exchange`, at a barrier.
  WEFT_DEVICE_INLINE std::size_t before(unsigned count, std::size_t* exchange) const {
    const unsigned t = own_thread();
    const bool ends_group = t < radix && tile % group_tiles == group_tiles - 1;
    const auto publish_group = [&](std::uint64_t total, unsigned is_prefix) {
      if (ends_group) hardware::store_relaxed(&groups[tile / group_tiles][t], total << 8U | pass << 1U | is_prefix);
    };
    std::size_t earlier = 0;
    if (t < radix) {
      earlier = in_group(t);
      publish_group(earlier + count, 0);
    } else {
      exchange[t - radix] = in_earlier_groups(t - radix);
    }
    hardware::sync_block();
    if (t < radix) earlier += exchange[t];
    publish_group(earlier + count, 1);
    return earlier;
  }

 private:
  static_assert(tuning::sort_threads == 2 * radix);

  // Every tile publishes in every pass, so a state is never older than the pass before.
  WEFT_DEVICE_INLINE unsigned tile_tag() const { return pass % 2 + 1; }

  WEFT_DEVICE_INLINE unsigned in_group(unsigned digit) const {
    const unsigned earlier = tile % group_tiles;
    for (;; hardware::pause()) {
      unsigned total = 0;
      unsigned stale = 0;
      WEFT_UNROLL
      for (unsigned k = 0; k + 1 < group_tiles; ++k) {
        const unsigned count = k < earlier ? atomics::load(&tiles[tile - earlier + k][digit]) ^ tile_tag() << 14U : 0;
        total += count;
        stale |= count;
      }
      if (stale >> 14U == 0) return total;
    }
  }

  WEFT_DEVICE_INLINE std::size_t in_earlier_groups(unsigned digit) const {
    constexpr unsigned window = 8;
    std::size_t total = 0;
    for (unsigned end = tile / group_tiles; end != 0; hardware::pause()) {
      std::uint64_t states[window];
      WEFT_UNROLL
      for (unsigned k = 0; k < window; ++k) states[k] = k < end ? hardware::load_relaxed(&groups[end - 1 - k][digit]) : 0;
      bool goes_on = true;
      WEFT_UNROLL
      for (const std::uint64_t state : states) {
        goes_on = goes_on && end != 0 && (state & 0xFEU) == pass << 1U;
        if (goes_on) total += state >> 8U;
        if (goes_on) end = (state & 1U) != 0 ? 0 : end - 1;
      }
    }
    return total;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
