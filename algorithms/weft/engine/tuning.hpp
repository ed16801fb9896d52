// The tuning constants that belong to neither engine. The names in parentheses are the benchmarks that chose
// them on an H100.
#pragma once

#include <cstddef>

#include <weft/config/compiler.hpp>

namespace weft::inline WEFT_ABI::detail::tuning {

/// top_k sorts all of a smaller input, since its sample would cost more launches than it saves.
inline constexpr std::size_t top_k_sampled_size = std::size_t{1} << 14U;
/// The greatest k for which a CPU thread keeps a sorted list instead (top 50 of rows).
inline constexpr std::size_t top_k_inserted = 64;
/// The most elements that it samples, and the most of them that one thread compares (top_k).
inline constexpr std::size_t top_k_samples = std::size_t{1} << 16U;
inline constexpr std::size_t top_k_entrants = 32;

/// quantiles sorts its candidates once they are this few, and stores them once they are one in this many.
inline constexpr std::size_t quantile_sorted_size = std::size_t{1} << 17U;
inline constexpr std::size_t quantile_stored_share = 12;

/// A search's sampled index gets a stride that keeps it near this many bytes, or fewer (lower_bounds).
inline constexpr std::size_t sampled_index_bytes = std::size_t{8} << 20U;
/// The fewest needles that pay for building that index (the same).
inline constexpr std::size_t sampled_index_least_needles = std::size_t{1} << 18U;

/// From this many needles on, a search first finds one of every so many, in case they are in order
/// (lower_bounds of sorted needles).
inline constexpr std::size_t marked_needles_least = std::size_t{1} << 21U;
inline constexpr std::size_t needles_per_mark = 64;

/// A search that has to store its range first takes this many elements, and then this many times as many.
inline constexpr std::size_t search_prefix_least = std::size_t{1} << 20U;
inline constexpr std::size_t search_prefix_growth = 4;

/// The most that is allocated for the elements of take_while before their number is known.
inline constexpr std::size_t trial_room_bytes = std::size_t{8} << 20U;

/// MPI: the pinned memory that each direction of an exchange passes through, and the pivots that a sort draws
/// for each splitter in a round.
inline constexpr std::size_t exchange_pinned_bytes = std::size_t{64} << 20U;
inline constexpr std::size_t exchange_pivots = 16;

/// Batched copy: the most bytes that a buffer can have and still be copied in the first pass (64 B buffers),
/// and the bytes of a larger one that a warp copies at a time (4 KiB buffers).
inline constexpr std::size_t batch_small_bytes = 1024;
inline constexpr std::size_t batch_chunk_bytes = 4096;
inline constexpr std::size_t batch_blocks = 64;  // of the second pass, for each multiprocessor
/// The threads of a block in both passes, and the loads that each has under way in the first (64 B buffers).
inline constexpr int batch_threads = 256;
inline constexpr unsigned batch_loads_in_flight = 2;

}  // namespace weft::inline WEFT_ABI::detail::tuning
