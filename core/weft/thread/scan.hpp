// Scans and the reduction of the items that one thread holds.
//
// `prefix` goes before the first item: a T, a std::optional of one, or std::nullopt. Items from `valid` on
// are left alone. Each function returns the total of the prefix and the valid items, and needs at least one.
#pragma once

#include <weft/support/invoke.hpp>
#include <weft/support/valid_count.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class T>
using prefix_of = std::optional<std::type_identity_t<T>>;

/// Calls `visit(i, before, after)` with the running total on each side of every valid item.
template <class T, std::size_t N, class Op, class Valid, class Visit>
WEFT_DEVICE_INLINE T run_through(const std::array<T, N>& items, Op& op, const std::optional<T>& prefix,
                                 Valid valid, Visit visit) {
  static_assert(N > 0, "weft: a thread holds at least one item");
  T total = prefix ? *prefix : items[0];
  WEFT_UNROLL
  for (std::size_t i = 0; i < N; ++i) {
    if (!within(static_cast<int>(i), valid) || (i == 0 && !prefix)) continue;
    const T after = detail::combine(op, total, items[i]);
    visit(i, total, after);
    detail::overwrite(total, after);
  }
  return total;
}

}  // namespace detail

template <class T, std::size_t N, operator_on<T> Op, detail::valid_count Valid = detail::all_valid>
WEFT_DEVICE_INLINE T thread_reduce(const std::array<T, N>& items, Op op,
                                   const detail::prefix_of<T>& prefix = {}, Valid valid = {}) {
  return detail::run_through(items, op, prefix, valid, [](std::size_t, const T&, const T&) {});
}

/// Replaces each item by the total up to and including it.
template <class T, std::size_t N, operator_on<T> Op, detail::valid_count Valid = detail::all_valid>
WEFT_DEVICE_INLINE T thread_inclusive_scan(std::array<T, N>& items, Op op,
                                           const detail::prefix_of<T>& prefix = {}, Valid valid = {}) {
  return detail::run_through(items, op, prefix, valid, [&](std::size_t i, const T&, const T& after) {
    detail::overwrite(items[i], after);
  });
}

/// Replaces each item by the total before it. Without a prefix the first item has none, and stays as it is.
template <class T, std::size_t N, operator_on<T> Op, detail::valid_count Valid = detail::all_valid>
WEFT_DEVICE_INLINE T thread_exclusive_scan(std::array<T, N>& items, Op op,
                                           const detail::prefix_of<T>& prefix = {}, Valid valid = {}) {
  return detail::run_through(items, op, prefix, valid, [&](std::size_t i, const T& before, const T&) {
    detail::overwrite(items[i], before);
  });
}

}  // namespace weft::inline WEFT_ABI
