// The CPU engine's tuning constants. The names in parentheses are the jobs of benchmarks/cpu that chose them,
// on two cores of an EPYC.
#pragma once

#include <weft/engine/tuning.hpp>

namespace weft::inline WEFT_ABI::detail::tuning {

/// Elements in a CPU tile. The most keeps 4-byte ones in L2 between sweeps; fewer than the least are not
/// worth another thread.
inline constexpr std::size_t cpu_tile_most = 16384;
inline constexpr std::size_t cpu_tile_least = 2048;
/// The most elements that stay on one thread in a pass that runs nothing of the user's (copy, reduce, scan).
inline constexpr std::size_t cpu_builtin_serial_limit = 32768;
/// One call in so many of each kind tries whether its few elements are costly. It makes so many tiles for
/// each thread, and calls the other threads once those have taken so long.
inline constexpr unsigned cpu_trial_period = 128;
inline constexpr std::size_t cpu_trial_tiles = 4;
inline constexpr int cpu_trial_microseconds = 200;
/// The largest element that is compacted without a branch (copy_if).
inline constexpr std::size_t cpu_lightweight_bytes = 16;
/// The bytes that a CPU thread buffers at a time, which stay in L1 (transform); and the slots in a search's
/// first run (find).
inline constexpr std::size_t cpu_run_bytes = 1024;
inline constexpr std::size_t cpu_search_least = 32;
/// Rows, columns and windows: the most elements of whole rows that a thread takes at once, the columns whose
/// totals it keeps together, and the side of the squares in which it transposes (rows).
inline constexpr std::size_t cpu_row_run = 131072;
inline constexpr std::size_t cpu_column_block_least = 4096;
inline constexpr std::size_t cpu_column_block_most = 32768;
inline constexpr std::size_t cpu_column_least = 256;  // narrower rows are taken several at a time
inline constexpr std::size_t cpu_transpose_side = 32;
/// The positions that are permuted together (shuffle).
inline constexpr std::size_t cpu_shuffle_run = 512;
/// The most that a rotation puts aside on the stack (rotate).
inline constexpr std::size_t cpu_rotate_bytes = 4096;
/// The most new bytes of a std::vector whose pages one thread faults in (store).
inline constexpr std::size_t cpu_touched_bytes = std::size_t{4} << 20U;
/// reduce_by_index: with this many CPU threads for each private table that the input is worth, the threads
/// divide the bins among them instead of the input.
inline constexpr std::size_t cpu_threads_per_table = 4;
/// The fewest threads that make up for storing its input first, which takes about eight times the work.
inline constexpr std::size_t cpu_threads_for_cut = 8;
/// An output of so many bytes is written past the CPU's caches (copy).
inline constexpr std::size_t cpu_stream_bytes = std::size_t{32} << 20U;
/// The polls after which a waiting CPU thread yields, and after which it sleeps (scan, with 16 threads on 2
/// cores).
inline constexpr int cpu_spins = 256;
inline constexpr int cpu_yields = 512;

}  // namespace weft::inline WEFT_ABI::detail::tuning
