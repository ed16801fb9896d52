// Which lanes of a warp hold the same key.
#pragma once

#include <weft/warp/shuffle.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The `live` lanes whose keys have the same low `bits` as this one's.
template <class Warp>
WEFT_DEVICE_INLINE lane_mask peers_of(Warp w, bool live, unsigned key, int bits) {
  lane_mask peers = weft::warp_ballot(w, live);
  for (int bit = 0; bit < bits; ++bit) {
    const bool set = (key >> bit & 1U) != 0;
    const lane_mask votes = weft::warp_ballot(w, set);
    peers &= set ? votes : ~votes;
  }
  return peers;
}

WEFT_DEVICE_INLINE unsigned count_lanes(lane_mask lanes) {
  const std::uint64_t wide = lanes;
  return static_cast<unsigned>(count_bits(static_cast<std::uint32_t>(wide)) +
                               count_bits(static_cast<std::uint32_t>(wide >> 32U)));
}

template <class Warp>
WEFT_DEVICE_INLINE lane_mask lanes_below(Warp w) {
  return (lane_mask{1} << w.thread_id()) - 1;
}

}  // namespace weft::inline WEFT_ABI::detail
