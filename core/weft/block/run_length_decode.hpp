// Run-length decoding in a block. It never uses the vendor's library: CUB's version allows empty runs only at
// the end, and rocPRIM has none.
#pragma once

#include <weft/block/collectives.hpp>

namespace weft::inline WEFT_ABI {

/// One tile of decoded elements, blocked.
template <class T, std::size_t N>
struct decoded_tile {
  std::array<T, N> items;
  std::array<std::size_t, N> ranks;  ///< each item's position in its run
  std::size_t first;                 ///< the tile's position among all the decoded elements
  int valid;                         ///< how many of the tile's elements are real
};

/// Repeats each of the blocked `values` as often as its length says. Calls `visit(decoded_tile<T, N>)` on all
/// threads for each tile of the result in turn, and returns the result's length. `visit` may call other
/// primitives.
template <std::size_t N, block_group Block, device_element T, std::integral Length, std::size_t Runs,
          detail::kernel_function<void, const decoded_tile<T, N>&> Visit>
WEFT_DEVICE_INLINE std::size_t block_run_length_decode(Block b, const std::array<T, Runs>& values,
                                                       const std::array<Length, Runs>& lengths, Visit visit) {
  constexpr int runs = Block::size * int{Runs};
  auto starts = detail::make_items<Runs>([&](std::size_t i) {
    if (std::cmp_less(+lengths[i], 0))
      detail::hardware::stop("block_run_length_decode", "a length is negative");
    return static_cast<std::size_t>(lengths[i]);
  });
  const std::size_t total = weft::block_exclusive_scan(b, starts, std::plus<>{}, std::size_t{0});

  struct table {
    detail::padded_slots<T, runs> values;
    detail::padded_slots<std::size_t, runs> starts;
  };
  // The table has its own shared memory, since `visit` may use the caller's shared_storage.
  const detail::group_storage<table, block<Block::size>> all{block<Block::size>{}};
  detail::each_item(values,
                    [&](int i, const T& value) { all->values.set(b.thread_id() * int{Runs} + i, value); });
  detail::each_item(starts,
                    [&](int i, std::size_t start) { all->starts.set(b.thread_id() * int{Runs} + i, start); });
  b.sync();

  for (std::size_t first = 0; first < total; first += Block::size * N) {
    const std::size_t mine = first + static_cast<std::size_t>(b.thread_id()) * N;
    const auto run_of = detail::make_items<N>([&](std::size_t i) {
      int run = 0;  // the last run that starts at or before the element, so empty runs are skipped
      for (int step = 1 << detail::highest_bit(runs); step != 0; step /= 2) {
        if (run + step < runs && all->starts.get(run + step) <= mine + i) run += step;
      }
      return run;
    });
    visit(decoded_tile<T, N>{
        detail::make_items<N>([&](std::size_t i) { return all->values.get(run_of[i]); }),
        detail::make_items<N>([&](std::size_t i) { return mine + i - all->starts.get(run_of[i]); }), first,
        static_cast<int>(detail::min(total - first, Block::size * N))});
  }
  return total;
}

}  // namespace weft::inline WEFT_ABI
