// How many digit values the first levels of a radix sort leave unused. Fewer digits make longer runs to
// write, and the levels need only enough for the last one's pieces to fit a tile.
#pragma once

#include <weft/sorting/radix/level.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Level>
struct idle_digits {
  static constexpr unsigned digits = Level::digits;
  static constexpr unsigned tile = Level::shape::size;
  static constexpr unsigned pair_percent = 47;  // of a tile: two such pieces nearly always fit one

  /// The first level's idle digits, if the sort needs two levels. It aims at two pieces to a task, or failing
  /// that at one, if the sample's `counts` are so even that no piece should overflow a tile.
  template <class Warp>
  WEFT_DEVICE_INLINE static std::uint8_t in_two_levels(Warp w, const std::uint32_t* counts, unsigned samples,
                                                       std::size_t size) {
    const auto idle = [&](unsigned percent) {
      const std::size_t needed = size / (digits * tile / 100 * percent) + 1;
      return static_cast<std::uint8_t>(digits - min(max(needed, digits / 4), digits));
    };
    if (size / digits <= tile) return 0;
    if (idle(pair_percent) != 0) return idle(pair_percent);
    constexpr unsigned coarse = 16;
    constexpr unsigned width = sample_cdf::lines / coarse;
    const unsigned lane = own_thread() % coarse;
    std::uint32_t own = 0;
    for (unsigned k = 0; k < width; ++k) own += counts[lane * width + (k + lane) % width];
    return weft::warp_ballot(w, own > samples / coarse * 23 / 20) != 0 ? 0 : idle(85);
  }

  /// A narrower range is excluded: three levels with all their digits give each code its own piece.
  WEFT_DEVICE_INLINE static bool needs_three_splits(const radix_bucket& all) {
    return all.size / digits / digits > tile && all.high - all.low >= digits * digits * digits;
  }

  /// The idle digits of each of three levels, aiming at two pieces to a task. If the first two used all
  /// digits, the third's buckets would be so short that much of each fell in its last row, which is slow.
  WEFT_DEVICE_INLINE static std::uint8_t in_three_levels(std::size_t size) {
    const std::size_t pieces = size / (tile * pair_percent / 100);
    return static_cast<std::uint8_t>(
        digits - detail::bisect(1U, digits, [&](unsigned d) { return d * d * d < pieces; }));
  }
};

}  // namespace weft::inline WEFT_ABI::detail
