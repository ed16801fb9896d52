// The portable scan and reduction of one value per lane, which need no header of the vendor's library. The
// operator is given only adjacent operands, in lane order.
//
// Both shuffle raw words, since a lane that is missing from a partial warp gives no valid T. Their rounds
// stay a loop for a T too large for registers, where unrolling them only slows the compiler.
#pragma once

#include <weft/support/invoke.hpp>
#include <weft/warp/shuffle.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Scans lanes `first` to `end`, which may differ from lane to lane. Lanes outside keep their value.
template <class Warp, class T, class Op>
WEFT_DEVICE_INLINE T scan_lanes(Warp w, T value, Op& op, int first, int end) {
  WEFT_UNROLL_BY(sizeof(T) <= 256 ? 8 : 1)
  for (int delta = 1; delta < Warp::size; delta *= 2) {
    const words<T> below = weft::warp_shuffle(w, words<T>::of(value), w.thread_id() - delta);
    if (w.thread_id() - delta >= first && w.thread_id() < end) {
      detail::overwrite(value, detail::combine(op, below.value(), value));
    }
  }
  return value;
}

/// Each lane below `end`, which may differ from lane to lane, combines the values from its own up to `end`.
template <class Warp, class T, class Op>
WEFT_DEVICE_INLINE T reduce_lanes(Warp w, T value, Op& op, int end) {
  WEFT_UNROLL_BY(sizeof(T) <= 256 ? 8 : 1)
  for (int delta = 1; delta < Warp::size; delta *= 2) {
    const words<T> above = weft::warp_shuffle(w, words<T>::of(value), w.thread_id() + delta);
    if (w.thread_id() + delta < end) detail::overwrite(value, detail::combine(op, value, above.value()));
  }
  return value;
}

}  // namespace weft::inline WEFT_ABI::detail
