// Counts a block's blocked items into bins, in shared or global memory. Each of the first `valid` items must
// be the index of a bin, or the kernel stops with a message. On return every thread sees the complete counts.
#pragma once

#include <weft/backend/library.hpp>
#include <weft/block/block.hpp>
#include <weft/thread/atomic_ref.hpp>

namespace weft::inline WEFT_ABI {

/// Adds to the counts.
template <block_group Block, std::integral T, std::size_t N, std::size_t Bins,
          detail::valid_count Valid = detail::all_valid>
WEFT_DEVICE_INLINE void block_histogram_add(Block b, std::array<T, N> items,
                                            std::array<unsigned, Bins>& counts, Valid valid = {}) {
  const auto each_valid = [&](auto f) {
    detail::each_item(items, [&](int i, T bin) {
      if (detail::within(b.thread_id() * int{N} + i, valid)) f(static_cast<std::size_t>(+bin));
    });
  };
  each_valid([](std::size_t bin) {
    if (bin >= Bins) detail::hardware::stop("block_histogram", "an item is not the number of a bin");
  });
  if constexpr (std::same_as<Valid, detail::all_valid> &&
                requires { typename Block::library::template histogram<T, N, Bins>; }) {
    detail::run_tool<typename Block::library::template histogram<T, N, Bins>>(b, detail::as_c_array(items),
                                                                              counts.data());
  } else {
    each_valid([&](std::size_t bin) { atomic_ref(counts[bin]).fetch_add(1); });
    b.sync();
  }
}

/// Sets the counts.
template <block_group Block, std::integral T, std::size_t N, std::size_t Bins,
          detail::valid_count Valid = detail::all_valid>
WEFT_DEVICE_INLINE void block_histogram(Block b, const std::array<T, N>& items,
                                        std::array<unsigned, Bins>& counts, Valid valid = {}) {
  b.sync();  // others may still be reading the last counts
  for (auto bin = static_cast<std::size_t>(b.thread_id()); bin < Bins; bin += Block::size) counts[bin] = 0;
  b.sync();
  weft::block_histogram_add(b, items, counts, valid);
}

}  // namespace weft::inline WEFT_ABI
