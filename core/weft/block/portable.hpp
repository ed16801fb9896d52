// The portable scan and reduction of one value per thread, which need no header of the vendor's library. The
// operator is given only adjacent operands, in thread order.
#pragma once

#include <weft/block/block.hpp>
#include <weft/warp/lanes.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class T>
struct block_totals {
  std::optional<T> before;  // of the threads below this one
  T aggregate;
};

template <class Block, class T, class Op>
WEFT_DEVICE_INLINE block_totals<T> portable_totals(Block b, const T& value, Op& op) {
  const auto w = b.template warp<config::warp_size>();
  const int lanes = min(b.thread_count() - w.id() * config::warp_size, config::warp_size);
  const T inclusive = scan_lanes(w, value, op, 0, lanes);
  const T below = weft::warp_shuffle_up(w, inclusive, 1);

  const group_storage<std::array<words<T>, warps_in<Block>>, Block> of_warps(b);
  if (w.thread_id() == lanes - 1) (*of_warps)[static_cast<std::size_t>(w.id())] = words<T>::of(inclusive);
  b.sync();
  block_totals<T> totals{std::nullopt, (*of_warps)[0].value()};
  WEFT_UNROLL_BY(sizeof(T) <= 64 ? 32 : 1)
  for (int i = 1; i < ceil_div(b.thread_count(), config::warp_size); ++i) {
    if (i == w.id()) totals.before.emplace(totals.aggregate);
    const T next = (*of_warps)[static_cast<std::size_t>(i)].value();
    detail::overwrite(totals.aggregate, detail::combine(op, totals.aggregate, next));
  }
  if (w.thread_id() != 0) {
    totals.before.emplace(totals.before ? detail::combine(op, *totals.before, below) : below);
  }
  return totals;
}

/// The values of the first `threads` threads combined, in the first thread only.
template <class Block, class T, class Op>
WEFT_DEVICE_INLINE T portable_reduce(Block b, const T& value, Op& op, int threads) {
  const auto w = b.warp();
  T total = reduce_lanes(w, value, op, count_of(threads - w.id() * config::warp_size, config::warp_size));
  const group_storage<std::array<words<T>, warps_in<Block>>, Block> of_warps(b);
  if (w.thread_id() == 0) (*of_warps)[static_cast<std::size_t>(w.id())] = words<T>::of(total);
  b.sync();
  for (int i = 1; b.thread_id() == 0 && i * config::warp_size < threads; ++i) {
    const T next = (*of_warps)[static_cast<std::size_t>(i)].value();
    detail::overwrite(total, detail::combine(op, total, next));
  }
  return total;
}

}  // namespace weft::inline WEFT_ABI::detail
