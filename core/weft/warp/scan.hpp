// Scans of one value per lane. The operator is given only adjacent operands, in lane order.
#pragma once

#include <weft/warp/lanes.hpp>
#include <weft/warp/vendor_operator.hpp>

namespace weft::inline WEFT_ABI {

/// The values of the lanes up to and including this one, combined.
template <warp_group Warp, class T, operator_on<T> Op>
WEFT_DEVICE_INLINE T warp_inclusive_scan(Warp w, const T& value, Op op) {
  if constexpr (detail::vendor_combines<Warp, T>) {
    const detail::vendor_operator<T, Op> lowered{&op};
    return lowered.unwrap(
        Warp::collectives::inclusive_scan(lowered.wrap(value, w.thread_id()), lowered.function()));
  } else {
    return detail::scan_lanes(w, value, op, 0, Warp::size);
  }
}

/// `prefix` and the values of the lanes below this one, combined.
template <warp_group Warp, class T, operator_on<T> Op>
WEFT_DEVICE_INLINE T warp_exclusive_scan(Warp w, const T& value, Op op,
                                         const std::type_identity_t<T>& prefix) {
  const T below = weft::warp_shuffle_up(w, weft::warp_inclusive_scan(w, value, op), 1);
  return w.thread_id() == 0 ? prefix : detail::combine(op, prefix, below);
}

}  // namespace weft::inline WEFT_ABI
