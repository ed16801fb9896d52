// Reduction of one value per lane. The operator is given only adjacent operands, in lane order.
#pragma once

#include <weft/warp/lanes.hpp>
#include <weft/warp/vendor_operator.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Calls `reduce(operand, function[, count])`, one of the vendor's, and unwraps its result.
template <class T, class Group, class Op, class Valid, class Reduce>
WEFT_DEVICE_INLINE T reduce_by_vendor(Group g, const T& value, Op& op, Valid valid, Reduce reduce) {
  const vendor_operator<T, Op> lowered{&op};
  return lowered.unwrap(with_count(valid, Group::size, [&](auto... count) {
    return reduce(lowered.wrap(value, g.thread_id()), lowered.function(), count...);
  }));
}

}  // namespace detail

/// The values of the first `valid` lanes, at least one, combined. Every lane gets the result.
template <warp_group Warp, class T, operator_on<T> Op, detail::valid_count Valid = detail::all_valid>
WEFT_DEVICE_INLINE T warp_reduce(Warp w, const T& value, Op op, Valid valid = {}) {
  if constexpr (detail::vendor_combines<Warp, T>) {
    const auto reduce = [](auto... args) { return Warp::collectives::reduce(args...); };
    return weft::warp_broadcast(w, detail::reduce_by_vendor(w, value, op, valid, reduce));
  } else {
    return weft::warp_broadcast(w, detail::reduce_lanes(w, value, op, detail::count_of(valid, Warp::size)));
  }
}

}  // namespace weft::inline WEFT_ABI
