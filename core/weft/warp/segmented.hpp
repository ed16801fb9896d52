// Scan and reduction within the segments of a warp. A segment starts at lane 0 and at each lane whose `head`
// is set.
#pragma once

#include <weft/warp/reduce.hpp>
#include <weft/warp/scan.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

struct segment {
  int first, end;
};

template <class Warp>
WEFT_DEVICE_INLINE segment segment_of(Warp w, bool head) {
  const lane_mask heads = weft::warp_ballot(w, head);
  const lane_mask up_to_here = (lane_mask{2} << w.thread_id()) - 1;
  const lane_mask later = heads & ~up_to_here;
  return {highest_bit((heads & up_to_here) | 1U), later == 0 ? Warp::size : highest_bit(later & (0 - later))};
}

}  // namespace detail

/// The values of this lane's segment up to and including its own, combined.
template <warp_group Warp, class T, operator_on<T> Op>
WEFT_DEVICE_INLINE T warp_segmented_scan(Warp w, const T& value, bool head, Op op) {
  return detail::scan_lanes(w, value, op, detail::segment_of(w, head).first, Warp::size);
}

/// All values of this lane's segment, combined.
template <warp_group Warp, class T, operator_on<T> Op>
WEFT_DEVICE_INLINE T warp_segmented_reduce(Warp w, const T& value, bool head, Op op) {
  const detail::segment own = detail::segment_of(w, head);
  if constexpr (detail::vendor_combines<Warp, T>) {
    const auto reduce = [head](auto operand, auto function) {
      return Warp::collectives::segmented_reduce(operand, head, function);
    };
    return weft::warp_shuffle(w, detail::reduce_by_vendor(w, value, op, detail::all_valid{}, reduce),
                              own.first);
  } else {
    return weft::warp_shuffle(w, detail::reduce_lanes(w, value, op, own.end), own.first);
  }
}

}  // namespace weft::inline WEFT_ABI
