// Scans and reductions of a block's blocked items. The operator is given only adjacent operands, in order.
//
// A scan's `prefix` goes before the first item. It is a T, or a running prefix: a callable that every lane of
// the first warp calls once with the block's aggregate, and whose result in the first thread is the T to use.
#pragma once

#include <weft/block/portable.hpp>
#include <weft/thread/scan.hpp>
#include <weft/warp/collectives.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class Block, class T, class Op>
WEFT_DEVICE_INLINE block_totals<T> lowered_totals(Block b, const T& value, Op& op) {
  if constexpr (vendor_combines<Block, T>) {
    const vendor_operator<T, Op> lowered{&op};
    using operand = typename vendor_operator<T, Op>::operand;
    const group_storage<typename Block::library::template scan_storage<operand>, Block> storage(b);
    operand aggregate;
    const operand before = Block::library::exclusive_scan(*storage, lowered.wrap(value, b.thread_id()),
                                                          lowered.function(), aggregate);
    block_totals<T> totals{std::nullopt, lowered.unwrap(aggregate)};
    if (b.thread_id() != 0) totals.before.emplace(lowered.unwrap(before));
    return totals;
  } else {
    return portable_totals(b, value, op);
  }
}

struct no_prefix {};

template <class Prefix, class T>
concept running_prefix = !std::is_convertible_v<Prefix, T> && kernel_function<Prefix, T, const T&>;

template <class Prefix, class T>
concept scan_prefix = std::is_convertible_v<Prefix, T> || running_prefix<Prefix, T>;

template <class Prefix, class T>
concept optional_scan_prefix =
    std::same_as<std::remove_cvref_t<Prefix>, no_prefix> || scan_prefix<Prefix&, T>;

template <class T, class Block, class Prefix>
WEFT_DEVICE_INLINE T resolve_prefix(Block b, Prefix& prefix, const T& aggregate) {
  if constexpr (running_prefix<Prefix&, T>) {
    // The scan that precedes this has a barrier, so this write cannot race with an earlier call's reads.
    auto& broadcast = b.template shared<words<T>, no_prefix>();
    if (b.thread_id() < config::warp_size) {
      const T value = prefix(aggregate);
      if (b.thread_id() == 0) broadcast = words<T>::of(value);
    }
    b.sync();
    return broadcast.value();
  } else {
    return detail::as_total<T>(prefix);
  }
}

/// Returns this thread's exclusive total, which includes the prefix, and the aggregate, which does not.
template <class Block, class T, class Op, class Prefix>
WEFT_DEVICE_INLINE block_totals<T> scan_threads(Block b, const T& value, Op& op, Prefix& prefix) {
  auto totals = lowered_totals(b, value, op);
  if constexpr (!std::same_as<Prefix, no_prefix>) {
    const T first = resolve_prefix(b, prefix, totals.aggregate);
    totals.before.emplace(totals.before ? detail::combine(op, first, *totals.before) : first);
  }
  return totals;
}

/// The values of the first `valid` threads combined, in the first thread only.
template <class Block, class T, class Op, class Valid>
WEFT_DEVICE_INLINE T reduce_threads(Block b, const T& value, Op& op, Valid valid) {
  if constexpr (vendor_combines<Block, T>) {
    using operand = typename vendor_operator<T, Op>::operand;
    const group_storage<typename Block::library::template reduce_storage<operand>, Block> storage(b);
    return reduce_by_vendor(b, value, op, valid,
                            [&](auto... args) { return Block::library::reduce(*storage, args...); });
  } else {
    return portable_reduce(b, value, op, count_of(valid, Block::size));
  }
}

}  // namespace detail

/// Replaces each item by the total up to and including it. Returns the aggregate, the prefix left out.
template <block_group Block, class T, std::size_t N, operator_on<T> Op,
          detail::optional_scan_prefix<T> Prefix = detail::no_prefix>
WEFT_DEVICE_INLINE T block_inclusive_scan(Block b, std::array<T, N>& items, Op op, Prefix&& prefix = {}) {
  const auto totals = detail::scan_threads(b, weft::thread_reduce(items, op), op, prefix);
  weft::thread_inclusive_scan(items, op, totals.before);
  return totals.aggregate;
}

/// Replaces each item by the total before it. Returns the aggregate, the prefix left out.
template <block_group Block, class T, std::size_t N, operator_on<T> Op, class Prefix>
  requires detail::scan_prefix<Prefix&, T>
WEFT_DEVICE_INLINE T block_exclusive_scan(Block b, std::array<T, N>& items, Op op, Prefix&& prefix) {
  const auto totals = detail::scan_threads(b, weft::thread_reduce(items, op), op, prefix);
  weft::thread_exclusive_scan(items, op, totals.before);
  return totals.aggregate;
}

/// The total up to and including this thread's one value.
template <block_group Block, detail::single_value T, operator_on<T> Op,
          detail::optional_scan_prefix<T> Prefix = detail::no_prefix>
WEFT_DEVICE_INLINE T block_inclusive_scan(Block b, const T& value, Op op, Prefix&& prefix = {}) {
  std::array<T, 1> items{value};
  weft::block_inclusive_scan(b, items, op, prefix);
  return items[0];
}

/// The total before this thread's one value.
template <block_group Block, detail::single_value T, operator_on<T> Op, class Prefix>
  requires detail::scan_prefix<Prefix&, T>
WEFT_DEVICE_INLINE T block_exclusive_scan(Block b, const T& value, Op op, Prefix&& prefix) {
  return *detail::scan_threads(b, value, op, prefix).before;
}

/// The block's first `valid` items, at least one, combined. Every thread gets the result.
template <block_group Block, class T, std::size_t N, operator_on<T> Op,
          detail::valid_count Valid = detail::all_valid>
WEFT_DEVICE_INLINE T block_reduce(Block b, const std::array<T, N>& items, Op op, Valid valid = {}) {
  constexpr int each = static_cast<int>(N);
  const T total = [&] {
    if constexpr (std::same_as<Valid, detail::all_valid>) {
      return detail::reduce_threads(b, weft::thread_reduce(items, op), op, valid);
    } else {
      const int count = detail::count_of(valid, Block::size * each);
      const T mine = weft::thread_reduce(items, op, std::nullopt, count - b.thread_id() * each);
      return detail::reduce_threads(b, mine, op, detail::ceil_div(count, each));
    }
  }();
  const detail::group_storage<detail::words<T>, Block> result(b);
  if (b.thread_id() == 0) *result = detail::words<T>::of(total);
  b.sync();
  return result->value();
}

/// The same for one value a thread.
template <block_group Block, detail::single_value T, operator_on<T> Op,
          detail::valid_count Valid = detail::all_valid>
WEFT_DEVICE_INLINE T block_reduce(Block b, const T& value, Op op, Valid valid = {}) {
  return weft::block_reduce(b, std::array<T, 1>{value}, op, valid);
}

}  // namespace weft::inline WEFT_ABI
