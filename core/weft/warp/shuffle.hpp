// Passing values between the lanes of a warp.
#pragma once

#include <weft/warp/warp.hpp>

namespace weft::inline WEFT_ABI {

/// The `value` of lane `source`, taken modulo the warp's width. Each lane may name another source.
template <warp_group Warp, device_element T>
WEFT_DEVICE_INLINE T warp_shuffle(Warp w, const T& value, int source) {
  auto bits = detail::words<T>::of(value);
  const int lane = w.first_lane() + static_cast<int>(static_cast<unsigned>(source) % Warp::size);
  WEFT_UNROLL_BY(16)
  for (int i = 0; i < detail::words<T>::count; ++i) {
    bits.word[i] = detail::hardware::shuffle(w.lanes(), bits.word[i], lane);
  }
  return bits.value();
}

/// The `value` of the lane `delta` below; a lane that has none keeps its own.
template <warp_group Warp, device_element T>
WEFT_DEVICE_INLINE T warp_shuffle_up(Warp w, const T& value, int delta) {
  return weft::warp_shuffle(w, value, w.thread_id() - (w.thread_id() >= delta ? delta : 0));
}

/// The `value` of the lane `delta` above; a lane that has none keeps its own.
template <warp_group Warp, device_element T>
WEFT_DEVICE_INLINE T warp_shuffle_down(Warp w, const T& value, int delta) {
  return weft::warp_shuffle(w, value, w.thread_id() + (delta < Warp::size - w.thread_id() ? delta : 0));
}

/// The `value` of the lane whose number differs from this one's in the bits of `mask`.
template <warp_group Warp, device_element T>
WEFT_DEVICE_INLINE T warp_shuffle_xor(Warp w, const T& value, int mask) {
  return weft::warp_shuffle(w, value, w.thread_id() ^ mask);
}

/// The `value` of one lane, which all lanes name.
template <warp_group Warp, device_element T>
WEFT_DEVICE_INLINE T warp_broadcast(Warp w, const T& value, int source = 0) {
  return weft::warp_shuffle(w, value, source);
}

/// Bit i is the vote of this warp's lane i.
template <warp_group Warp>
WEFT_DEVICE_INLINE lane_mask warp_ballot(Warp w, bool vote) {
  return (detail::hardware::ballot(w.lanes(), vote) & w.lanes()) >> w.first_lane();
}

}  // namespace weft::inline WEFT_ABI
