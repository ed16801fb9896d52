// A block's stable radix sort of a tile in shared memory, from the lowest digit. It costs the same on any
// keys.
#pragma once

#include <weft/sorting/keys/codes.hpp>
#include <weft/sorting/radix/ranking.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Fills `order` with the positions of `size` records, sorted by segment and then by `code_at(position)`,
/// which has so many `bits`. The records do not move. It starts and ends with a barrier.
template <unsigned Items, class Heads, class CodeAt>
WEFT_DEVICE_INLINE void sort_positions(std::uint16_t* order, unsigned size, Heads& heads, int bits,
                                       const CodeAt& code_at, warp_counters& counters) {
  const int segment_bits = heads.number(size);
  const int code_passes = ceil_div(bits, radix_width);
  for (;;) {
    for (unsigned k = own_thread(); k < size; k += tuning::sort_threads)
      order[k] = static_cast<std::uint16_t>(k);
    const bool may_use_atomics = !has_misordered();
    hardware::sync_block();
    for (int pass = 0; pass < code_passes + ceil_div(segment_bits, radix_width); ++pass) {
      const bool of_code = pass < code_passes;
      const int shift = (of_code ? pass : pass - code_passes) * radix_width;
      stable_ranks<Items> ranks(counters, size);
      std::uint16_t held[Items]{};
      // The check below trusts the segments' order, so their passes take ballots.
      ranks.scan(ranks.count(may_use_atomics && of_code,
                             min((of_code ? bits : segment_bits) - shift, radix_width),
                             [&](unsigned i, unsigned k) {
                               held[i] = order[k];
                               return (of_code ? static_cast<unsigned>(code_at(held[i]) >> shift)
                                               : heads.number_of(held[i]) >> shift) %
                                      radix;
                             }));
      ranks.each_slot(
          [&](unsigned i, unsigned /*k*/, unsigned /*digit*/, unsigned slot) { order[slot] = held[i]; });
      hardware::sync_block();
    }
    if (!may_use_atomics) return;
    for (unsigned k = own_thread() + 1; k < size; k += tuning::sort_threads) {
      const auto before = code_at(order[k - 1]);
      const auto own = code_at(order[k]);
      if (!heads.starts_at(k) && (own == before ? order[k] < order[k - 1] : own < before))
        has_misordered() = true;
    }
    hardware::sync_block();
    if (!has_misordered()) return;
  }
}

}  // namespace weft::inline WEFT_ABI::detail
