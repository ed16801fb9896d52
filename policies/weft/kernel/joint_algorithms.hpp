// SYCL 2020's algorithms in which a group works through a range together. All its members pass the same
// arguments. Operands keep their order, and a scan's output may be its input. Each call starts and ends with
// a barrier, so it reads what any member wrote before it, and every member then reads what it wrote.
#pragma once

#include <weft/kernel/group_algorithms.hpp>
#include <weft/support/range_access.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Extends an operator to optionals, since some members of a group may hold no element.
template <class T, class Op>
struct when_present {
  Op* op;
  WEFT_DEVICE_INLINE std::optional<T> operator()(const std::optional<T>& a, const std::optional<T>& b) const {
    if (!a || !b) return a ? a : b;
    return detail::combine(*op, *a, *b);
  }
};

/// Scans from the prefix `running`, calls `visit(i, exclusive prefix, element)`, and returns the total.
template <class T, class Group, class It, class Op, class Visit>
WEFT_DEVICE_INLINE std::optional<T> run_jointly(Group g, It first, It last, std::optional<T> running, Op& op,
                                                Visit visit) {
  when_present<T, Op> join{&op};
  weft::group_barrier(g);
  const std::ptrdiff_t count = last - first;
  for (std::ptrdiff_t start = 0; start < count;
       start += static_cast<std::ptrdiff_t>(g.get_local_linear_range())) {
    const std::ptrdiff_t i = start + static_cast<std::ptrdiff_t>(g.get_local_linear_id());
    std::optional<T> own;
    if (i < count) own.emplace(detail::as_total<T>(first[i]));
    const auto totals = group_totals(g, own, join);
    if (own) visit(i, totals.before ? join(running, *totals.before) : running, *own);
    detail::overwrite(running, join(running, totals.aggregate));
  }
  weft::group_barrier(g);
  return running;
}

template <class T, class Group, class In, class Out, class Op>
WEFT_DEVICE_INLINE Out joint_inclusive(Group g, In first, In last, Out out, Op& op,
                                       const std::optional<T>& init) {
  run_jointly(g, first, last, init, op, [&](std::ptrdiff_t i, const std::optional<T>& before, const T& own) {
    out[i] = before ? detail::combine(op, *before, own) : own;
  });
  return out + (last - first);
}

}  // namespace detail

template <sycl_group Group, detail::random_access It,
          detail::kernel_function<bool, detail::reference_of<It>> Pred>
WEFT_DEVICE_INLINE bool joint_any_of(Group g, It first, It last, Pred pred) {
  weft::group_barrier(g);
  bool found = false;
  for (auto i = static_cast<std::ptrdiff_t>(g.get_local_linear_id()); i < last - first && !found;
       i += static_cast<std::ptrdiff_t>(g.get_local_linear_range())) {
    found = static_cast<bool>(pred(first[i]));
  }
  return weft::any_of_group(g, found);
}
template <sycl_group Group, detail::random_access It,
          detail::kernel_function<bool, detail::reference_of<It>> Pred>
WEFT_DEVICE_INLINE bool joint_all_of(Group g, It first, It last, Pred pred) {
  return !weft::joint_any_of(g, first, last, [&](detail::reference_of<It> x) -> bool { return !pred(x); });
}
template <sycl_group Group, detail::random_access It,
          detail::kernel_function<bool, detail::reference_of<It>> Pred>
WEFT_DEVICE_INLINE bool joint_none_of(Group g, It first, It last, Pred pred) {
  return !weft::joint_any_of(g, first, last, pred);
}

template <sycl_group Group, detail::random_access It, class T, operator_on<T> Op>
WEFT_DEVICE_INLINE T joint_reduce(Group g, It first, It last, const T& init, Op op) {
  return *detail::run_jointly<T>(g, first, last, init, op, [](auto&&...) {});
}
/// An empty range gives the operator's identity; if it has no known one, the range must not be empty.
template <sycl_group Group, detail::random_access It, operator_on<std::iter_value_t<It>> Op>
WEFT_DEVICE_INLINE std::iter_value_t<It> joint_reduce(Group g, It first, It last, Op op) {
  using T = std::iter_value_t<It>;
  const auto total = detail::run_jointly<T>(g, first, last, std::nullopt, op, [](auto&&...) {});
  if (!total) {
    if constexpr (has_known_identity<Op, T>) return known_identity<Op, T>();
    detail::hardware::stop("joint_reduce", "the range is empty, and there is no init");
  }
  return *total;
}

template <sycl_group Group, detail::random_access In, detail::random_access Out, class T, operator_on<T> Op>
WEFT_DEVICE_INLINE Out joint_exclusive_scan(Group g, In first, In last, Out out, const T& init, Op op) {
  detail::run_jointly<T>(
      g, first, last, init, op,
      [&](std::ptrdiff_t i, const std::optional<T>& before, const T&) { out[i] = *before; });
  return out + (last - first);
}
template <sycl_group Group, detail::random_access In, detail::random_access Out,
          has_known_identity<std::iter_value_t<Out>> Op>
WEFT_DEVICE_INLINE Out joint_exclusive_scan(Group g, In first, In last, Out out, Op op) {
  return weft::joint_exclusive_scan(g, first, last, out, known_identity<Op, std::iter_value_t<Out>>(), op);
}

template <sycl_group Group, detail::random_access In, detail::random_access Out, class T, operator_on<T> Op>
WEFT_DEVICE_INLINE Out joint_inclusive_scan(Group g, In first, In last, Out out, Op op, const T& init) {
  return detail::joint_inclusive<T>(g, first, last, out, op, init);
}
template <sycl_group Group, detail::random_access In, detail::random_access Out,
          operator_on<std::iter_value_t<Out>> Op>
WEFT_DEVICE_INLINE Out joint_inclusive_scan(Group g, In first, In last, Out out, Op op) {
  return detail::joint_inclusive<std::iter_value_t<Out>>(g, first, last, out, op, {});
}

}  // namespace weft::inline WEFT_ABI
