// Scans and reductions of one value per lane. The operator is given only adjacent operands, in lane order,
// whether the vendor's library runs them or weft's own code. The block versions share the code in `detail`.
#pragma once

#include <weft/backend/library.hpp>
#include <weft/warp/lanes.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// The vendors also call the operator on operands that are not adjacent, and drop those results. So each
/// value is tagged with the threads that it covers, and the user's operator sees only adjacent ranges.
template <class T, class Op>
struct vendor_operator {
  struct operand {
    words<T> bits;
    std::uint32_t threads;  // low half: first thread + 1; high half: last thread + 2. So it is never 0
  };

  Op* op;

  WEFT_DEVICE_INLINE static operand wrap(const T& value, int thread) {
    return {words<T>::of(value), static_cast<std::uint32_t>((thread + 2) << 16 | (thread + 1))};
  }
  WEFT_DEVICE_INLINE static T unwrap(const operand& x) { return x.bits.value(); }
  WEFT_DEVICE_INLINE auto function() const { return *this; }

  WEFT_DEVICE_INLINE operand operator()(const operand& a, const operand& b) const {
    if (a.threads >> 16U != (b.threads & 0xFFFFU)) return b;
    return {words<T>::of(detail::combine(*op, unwrap(a), unwrap(b))),
            (b.threads & 0xFFFF0000U) | (a.threads & 0xFFFFU)};
  }
};

/// A standard operator on a built-in number needs no guard.
template <class T, class Op>
  requires builtin_operator<Op, T>
struct vendor_operator<T, Op> {
  using operand = T;

  Op* op;

  WEFT_DEVICE_INLINE static T wrap(T value, int /*thread*/) { return value; }
  WEFT_DEVICE_INLINE static T unwrap(T x) { return x; }
  WEFT_DEVICE_INLINE Op function() const { return *op; }
};

/// The vendor's library has scans and reductions of T for this group. The vendors unroll their code for every
/// word of a value, so larger values take the portable versions.
template <class Group, class T>
concept vendor_combines = sizeof(T) <= 64 && requires { requires Group::library::combines; };

/// Calls `reduce(operand, function[, count])`, one of the vendor's, and unwraps its result.
template <class T, class Group, class Op, class Valid, class Reduce>
WEFT_DEVICE_INLINE T reduce_by_vendor(Group g, const T& value, Op& op, Valid valid, Reduce reduce) {
  const vendor_operator<T, Op> lowered{&op};
  return lowered.unwrap(with_count(valid, Group::size, [&](auto... count) {
    return reduce(lowered.wrap(value, g.thread_id()), lowered.function(), count...);
  }));
}

/// A segment starts at lane 0 and at each lane whose `head` is set.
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

/// The values of the lanes up to and including this one, combined.
template <warp_group Warp, class T, operator_on<T> Op>
WEFT_DEVICE_INLINE T warp_inclusive_scan(Warp w, const T& value, Op op) {
  if constexpr (detail::vendor_combines<Warp, T>) {
    const detail::vendor_operator<T, Op> lowered{&op};
    return lowered.unwrap(
        Warp::library::inclusive_scan(lowered.wrap(value, w.thread_id()), lowered.function()));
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

/// The values of the first `valid` lanes, at least one, combined. Every lane gets the result.
template <warp_group Warp, class T, operator_on<T> Op, detail::valid_count Valid = detail::all_valid>
WEFT_DEVICE_INLINE T warp_reduce(Warp w, const T& value, Op op, Valid valid = {}) {
  if constexpr (detail::vendor_combines<Warp, T>) {
    const auto reduce = [](auto... args) { return Warp::library::reduce(args...); };
    return weft::warp_broadcast(w, detail::reduce_by_vendor(w, value, op, valid, reduce));
  } else {
    return weft::warp_broadcast(w, detail::reduce_lanes(w, value, op, detail::count_of(valid, Warp::size)));
  }
}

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
      return Warp::library::segmented_reduce(operand, head, function);
    };
    return weft::warp_shuffle(w, detail::reduce_by_vendor(w, value, op, detail::all_valid{}, reduce),
                              own.first);
  } else {
    return weft::warp_shuffle(w, detail::reduce_lanes(w, value, op, own.end), own.first);
  }
}

}  // namespace weft::inline WEFT_ABI
