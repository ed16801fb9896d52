// Reduction across a block. The operator is given only adjacent operands, in thread order.
#pragma once

#include <weft/block/portable.hpp>
#include <weft/thread/scan.hpp>
#include <weft/warp/reduce.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// The values of the first `valid` threads combined, in the first thread only.
template <class Block, class T, class Op, class Valid>
WEFT_DEVICE_INLINE T reduce_threads(Block b, const T& value, Op& op, Valid valid) {
  if constexpr (vendor_combines<Block, T>) {
    using operand = typename vendor_operator<T, Op>::operand;
    const group_storage<typename Block::collectives::template reduce_storage<operand>, Block> storage(b);
    return reduce_by_vendor(b, value, op, valid,
                            [&](auto... args) { return Block::collectives::reduce(*storage, args...); });
  } else {
    return portable_reduce(b, value, op, count_of(valid, Block::size));
  }
}

}  // namespace detail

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
