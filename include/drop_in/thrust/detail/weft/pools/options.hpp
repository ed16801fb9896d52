// mr::pool_options.
#pragma once
#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

#include <bit>
#include <cstddef>

#include <thrust/detail/weft/config.hpp>

namespace thrust::mr {

/// How a pool cuts up upstream memory. Start from a pool's get_default_options().
struct pool_options {
  /// Bounds on a chunk: one upstream allocation, cut into equal blocks.
  std::size_t min_blocks_per_chunk;
  std::size_t min_bytes_per_chunk;
  std::size_t max_blocks_per_chunk;
  std::size_t max_bytes_per_chunk;

  /// Block sizes are the powers of two from the one to the other.
  std::size_t smallest_block_size;
  std::size_t largest_block_size;

  /// Of every block. A request that is larger, or more aligned, than a block is "oversized".
  std::size_t alignment;

  /// Whether an oversized allocation is kept for reuse when it is given back.
  bool cache_oversized;
  /// A kept allocation serves a request only if it exceeds it by less than these factors.
  std::size_t cached_size_cutoff_factor;
  std::size_t cached_alignment_cutoff_factor;

  /// Whether blocks of every size can form a chunk within the bounds.
  bool validate() const {
    const bool blocks = std::has_single_bit(smallest_block_size) && std::has_single_bit(largest_block_size) &&
                        smallest_block_size <= largest_block_size;
    const bool aligned = std::popcount(alignment) <= 1 && alignment <= smallest_block_size;
    const bool bounds = max_blocks_per_chunk != 0 && min_blocks_per_chunk <= max_blocks_per_chunk &&
                        max_bytes_per_chunk != 0 && min_bytes_per_chunk <= max_bytes_per_chunk;
    return blocks && aligned && bounds && min_blocks_per_chunk <= max_bytes_per_chunk / largest_block_size &&
           max_blocks_per_chunk >= (min_bytes_per_chunk + smallest_block_size - 1) / smallest_block_size;
  }
};

}  // namespace thrust::mr
