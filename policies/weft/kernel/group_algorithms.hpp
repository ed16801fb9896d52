// SYCL 2020's algorithms over one value a work-item. All members of the group make each call. They are the
// warp and block primitives in their portable versions, since a group's size is known only at launch.
//
// Each call orders the members' accesses to memory as a barrier does, which a shuffle or a ballot alone does
// not. Arguments are copied before the barrier, since another member may overwrite them once it is past.
#pragma once

#include <weft/block/portable.hpp>
#include <weft/kernel/nd_item.hpp>
#include <weft/thread/atomic_ref.hpp>

namespace weft::inline WEFT_ABI {

/// The operators whose identity SYCL knows.
template <class Op, class T>
concept has_known_identity = detail::builtin_operator<Op, T> ||
                             (std::same_as<T, bool> && (detail::operator_of<Op, std::logical_and, T> ||
                                                        detail::operator_of<Op, std::logical_or, T>));

template <class Op, class T>
  requires has_known_identity<Op, T>
WEFT_ANYWHERE T known_identity() {
  if constexpr (detail::operator_of<Op, std::plus, T> || detail::operator_of<Op, std::logical_or, T>) {
    return T{};
  } else if constexpr (detail::operator_of<Op, std::logical_and, T>) {
    return true;
  } else if constexpr (detail::has_identity<Op, T>) {
    return detail::identity_of<Op, T>();
  } else {
    return (detail::operator_of<Op, minimum, T> ? 1 : -1) * std::numeric_limits<T>::infinity();
  }
}

/// The same two as SYCL spells them.
template <class Op, class T>
inline constexpr bool has_known_identity_v = has_known_identity<Op, T>;
template <class Op, class T>
inline constexpr T known_identity_v = known_identity<Op, T>();

namespace detail {

WEFT_DEVICE_INLINE auto hardware_warp() { return sized_at_launch{}.warp(); }

/// Returns the `x` of `member`, or the caller's own if there is none, since a missing lane has no valid T.
template <class T>
WEFT_DEVICE_INLINE T from_member(sub_group g, T x, std::size_t member) {
  const std::size_t source = member < g.get_local_linear_range() ? member : g.get_local_linear_id();
  hardware_warp().sync();
  return weft::warp_shuffle(hardware_warp(), x, static_cast<int>(source));
}

template <class Group, class T, class Op>
WEFT_DEVICE_INLINE block_totals<T> group_totals(Group g, T value, Op& op) {
  if constexpr (std::same_as<Group, sub_group>) {
    hardware_warp().sync();
    const auto lanes = static_cast<int>(g.get_local_linear_range());
    const T inclusive = scan_lanes(hardware_warp(), value, op, 0, lanes);
    const T below = weft::warp_shuffle_up(hardware_warp(), inclusive, 1);
    block_totals<T> totals{std::nullopt, weft::warp_broadcast(hardware_warp(), inclusive, lanes - 1)};
    if (!g.leader()) totals.before.emplace(below);
    return totals;
  } else {
    return portable_totals(sized_at_launch{}, value, op);
  }
}

}  // namespace detail

template <sycl_group Group>
WEFT_DEVICE_INLINE void group_barrier(Group /*g*/, memory_scope scope = Group::fence_scope) {
  const bool beyond = scope > Group::fence_scope;
  if (beyond) weft::atomic_fence(memory_order::release, scope);
  if constexpr (std::same_as<Group, sub_group>) {
    detail::hardware_warp().sync();
  } else {
    detail::hardware::sync_block();
  }
  if (beyond) weft::atomic_fence(memory_order::acquire, scope);
}

template <sycl_group Group, device_element T, std::integral Linear = int>
WEFT_DEVICE_INLINE T group_broadcast(Group g, const T& x, Linear source = 0) {
  if constexpr (std::same_as<Group, sub_group>) {
    return detail::from_member(g, x, static_cast<std::size_t>(source));
  } else {
    const detail::group_storage<detail::words<T>, detail::sized_at_launch> slot({});
    if (g.get_local_linear_id() == static_cast<std::size_t>(source)) *slot = detail::words<T>::of(x);
    weft::group_barrier(g);
    return slot->value();
  }
}

template <sycl_group Group, device_element T>
WEFT_DEVICE_INLINE T group_broadcast(Group g, const T& x, typename Group::id_type source) {
  return weft::group_broadcast(g, x, detail::linear(source, g.get_local_range()));
}

/// The `x` of the member `delta` above, or below. As in SYCL, the result is unspecified where there is none.
template <device_element T>
WEFT_DEVICE_INLINE T shift_group_left(sub_group g, const T& x, std::uint32_t delta = 1) {
  return detail::from_member(g, x, g.get_local_linear_id() + delta);
}
template <device_element T>
WEFT_DEVICE_INLINE T shift_group_right(sub_group g, const T& x, std::uint32_t delta = 1) {
  return detail::from_member(g, x, g.get_local_linear_id() - delta);
}

template <device_element T>
WEFT_DEVICE_INLINE T permute_group_by_xor(sub_group g, const T& x, std::uint32_t mask) {
  return detail::from_member(g, x, g.get_local_linear_id() ^ mask);
}
template <device_element T>
WEFT_DEVICE_INLINE T select_from_group(sub_group g, const T& x, id<1> source) {
  return detail::from_member(g, x, source[0]);
}

template <sycl_group Group, class T, operator_on<T> Op>
WEFT_DEVICE_INLINE T reduce_over_group(Group g, const T& x, Op op) {
  return detail::group_totals(g, x, op).aggregate;
}
template <sycl_group Group, class V, class T, operator_on<T> Op>
WEFT_DEVICE_INLINE T reduce_over_group(Group g, const V& x, T init, Op op) {
  return detail::combine(op, init, weft::reduce_over_group(g, detail::as_total<T>(x), op));
}

template <sycl_group Group, class V, class T, operator_on<T> Op>
WEFT_DEVICE_INLINE T exclusive_scan_over_group(Group g, const V& x, T init, Op op) {
  const auto before = detail::group_totals(g, detail::as_total<T>(x), op).before;
  return before ? detail::combine(op, init, *before) : init;
}
template <sycl_group Group, class T, has_known_identity<T> Op>
WEFT_DEVICE_INLINE T exclusive_scan_over_group(Group g, const T& x, Op op) {
  return weft::exclusive_scan_over_group(g, x, known_identity<Op, T>(), op);
}

template <sycl_group Group, class T, operator_on<T> Op>
WEFT_DEVICE_INLINE T inclusive_scan_over_group(Group g, T x, Op op) {
  const auto before = detail::group_totals(g, x, op).before;
  return before ? detail::combine(op, *before, x) : x;
}
template <sycl_group Group, class V, class T, operator_on<T> Op>
WEFT_DEVICE_INLINE T inclusive_scan_over_group(Group g, const V& x, Op op, T init) {
  return detail::combine(op, init, weft::inclusive_scan_over_group(g, detail::as_total<T>(x), op));
}

template <sycl_group Group>
WEFT_DEVICE_INLINE bool any_of_group(Group g, bool x) {
  if constexpr (std::same_as<Group, sub_group>) {
    weft::group_barrier(g);
    return weft::warp_ballot(detail::hardware_warp(), x) != 0;
  } else {
    return weft::reduce_over_group(g, x, std::logical_or<>{});
  }
}
template <sycl_group Group>
WEFT_DEVICE_INLINE bool all_of_group(Group g, bool x) {
  return !weft::any_of_group(g, !x);
}
template <sycl_group Group>
WEFT_DEVICE_INLINE bool none_of_group(Group g, bool x) {
  return !weft::any_of_group(g, x);
}

template <sycl_group Group, class T, detail::kernel_function<bool, const T&> Pred>
WEFT_DEVICE_INLINE bool any_of_group(Group g, T x, Pred pred) {
  weft::group_barrier(g);
  return weft::any_of_group(g, static_cast<bool>(pred(std::as_const(x))));
}
template <sycl_group Group, class T, detail::kernel_function<bool, const T&> Pred>
WEFT_DEVICE_INLINE bool all_of_group(Group g, T x, Pred pred) {
  weft::group_barrier(g);
  return weft::all_of_group(g, static_cast<bool>(pred(std::as_const(x))));
}
template <sycl_group Group, class T, detail::kernel_function<bool, const T&> Pred>
WEFT_DEVICE_INLINE bool none_of_group(Group g, const T& x, Pred pred) {
  return !weft::any_of_group(g, x, pred);
}

}  // namespace weft::inline WEFT_ABI
