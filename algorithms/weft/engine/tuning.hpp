// Every tuning constant. The names in parentheses or after a row are the benchmarks that chose it on an H100.
#pragma once

#include <cstddef>

#include <weft/config/compiler.hpp>

namespace weft::inline WEFT_ABI::detail::tuning {

/// The launch parameters of tile_pass, as in a CUB tuning policy. Each sink chooses one of those below.
struct tile_config {
  int threads;
  std::size_t thread_bytes;  // of shared memory; an odd number of 16-byte words, against bank conflicts
  int min_blocks;            // on a multiprocessor: caps the registers
  // How far ahead of its own input a tile asks L2 for more, all columns together. Memory then keeps streaming
  // while tiles wait on each other. Too far, and the lines are evicted before they are used.
  std::size_t prefetch_bytes;
};

inline constexpr tile_config carrying{256, 176, 5, 2'700'000};    // scan
inline constexpr tile_config compacting{256, 176, 4, 3'600'000};  // copy_if; holds its tile in registers too
inline constexpr tile_config folding{256, 176, 5, 0};             // reduce, on an H200; its tiles hardly wait
inline constexpr tile_config computing{256, 176, 4, 0};           // TPC-H Q6, whose function loads its input
inline constexpr tile_config mapping{256, 48, 1, 1'800'000};      // transform
inline constexpr tile_config segmenting{256, 144, 5, 2'700'000};  // segmented_reduce
inline constexpr tile_config binning{256, 112, 5, 0};             // histogram; its tiles wait for nothing
inline constexpr tile_config tabling{64, 176, 8, 0};              // TPC-H Q1

/// For each multiprocessor: the blocks of a kernel whose blocks loop over tiles (histogram), and the tiles in
/// one lap of the ring of tile states (expand under .async()).
inline constexpr std::size_t looping_blocks = 20;
inline constexpr std::size_t lap_tiles = 64;

/// The most slots that a thread takes of an expansion, each of which costs 8 bytes a warp (expand).
inline constexpr std::size_t load_balancing_items = 44;

/// The most slots that a thread takes in a deterministic pass, which unrolls them all (deterministic scan).
inline constexpr std::size_t tree_items = 32;

/// Segmented reduce: this many segments weigh as much as a tile of elements (segments of length 1).
inline constexpr std::size_t tile_segments = 65536;
/// The segments whose offsets a thread loads at once (the same).
inline constexpr unsigned segment_batch = 7;

/// reduce_by_index: the most bytes in a warp's own table of totals, in a lane's, and in all warps' together;
/// the fewest elements worth a table; and the most tables for each multiprocessor (TPC-H Q1).
inline constexpr std::size_t table_bytes = 16384;
inline constexpr std::size_t lane_table_bytes = 512;
inline constexpr std::size_t all_tables_bytes = std::size_t{32} << 20U;
inline constexpr std::size_t table_least_slots = 1024;
inline constexpr std::size_t tables_per_unit = 96;

/// A sort's tile: its threads, each thread's shared memory and most records, and the blocks that a
/// multiprocessor holds at once (sort u32, sort_by_key).
inline constexpr unsigned sort_threads = 512;
inline constexpr std::size_t sort_thread_bytes = 120;
inline constexpr std::size_t sort_items = 27;
inline constexpr int sort_blocks = 2;
/// The radix sort: the blocks of its counting kernel on a multiprocessor, and the waves of blocks in the
/// kernel that finishes small buckets (sort u32).
inline constexpr int count_blocks = 3;
inline constexpr std::size_t finish_waves = 8;
/// A radix sort of more tiles than this launches two radix levels before it first waits (Zipf at 2^20).
inline constexpr std::size_t one_level_tiles = 32;
/// The fewest records for each multiprocessor at which a counting sort is worth its launches (16 bits in
/// use).
inline constexpr std::size_t counting_sort_unit_records = 120'000;
/// Larger records are sorted through their indices, which then take under 5% of the records' memory.
inline constexpr std::size_t sort_record_bytes = 88;
/// A block that finishes a bucket counts its bins as crowded if a record shares one with more than this many
/// others, on average: when it ranks records, and when it swaps keys that have no values (Zipf, hashed).
inline constexpr unsigned rank_crowding = 32;
inline constexpr unsigned swap_crowding = 4;

/// The CPU's sorts (sort u32 under par): the fewest records worth a thread; the bytes that a partition moves
/// together; the bytes that it aims to leave in a bucket; and the most that one thread sorts unpartitioned.
inline constexpr std::size_t cpu_sort_share = 8192;
inline constexpr std::size_t cpu_block_bytes = 1024;
inline constexpr std::size_t cpu_bucket_bytes = std::size_t{128} << 10U;
inline constexpr std::size_t cpu_leaf_bytes = std::size_t{2} << 20U;
/// The fewest records for a radix sort, and for Highway's, which seeds itself by a system call before 1.0.5.
inline constexpr std::size_t cpu_radix_least = 48;
inline constexpr std::size_t cpu_vector_sort_least = 4096;
/// The widest digit: two of them finish a bucket of 32-bit keys (the same, without Highway).
inline constexpr int cpu_digit_bits = 12;

/// merge and the set operations: the blocks on a multiprocessor, and how many tiles ahead each asks L2 for.
inline constexpr int merge_blocks = 5;
inline constexpr std::size_t merge_prefetch_tiles = 128;

/// top_k sorts all of a smaller input, since its sample would cost more launches than it saves.
inline constexpr std::size_t top_k_sampled_size = std::size_t{1} << 16U;

/// A search's sampled index gets a stride that keeps it near this many bytes, or fewer (lower_bounds).
inline constexpr std::size_t sampled_index_bytes = std::size_t{8} << 20U;
/// The fewest needles that pay for building that index (the same).
inline constexpr std::size_t sampled_index_least_needles = std::size_t{1} << 18U;

/// A search that has to store its range first takes this many elements, and then this many times as many.
inline constexpr std::size_t search_prefix_least = std::size_t{1} << 20U;
inline constexpr std::size_t search_prefix_growth = 4;

/// The most that is allocated for the elements of take_while before their number is known.
inline constexpr std::size_t trial_room_bytes = std::size_t{8} << 20U;

/// The tiles that a look-back polls at once (copy_if, 1% kept). More only add traffic.
inline constexpr int look_back_window = 16;
/// Past the first tiles, a look-back sleeps before it polls, since its neighbours will not have published yet
/// (scan, zip, transform, reduce).
inline constexpr unsigned look_back_nanoseconds = 1000;
inline constexpr std::size_t look_back_eager_tiles = 64;
/// The 64-bit words that a polled state is padded to (scan, zip, transform, reduce; reduce_by_key).
inline constexpr unsigned look_back_state_words = 8;

/// A slot of more bytes than this skips shared memory, and a thread takes only one.
inline constexpr std::size_t max_slot_bytes = 176;

/// for_each: the elements that a thread takes once the launch is large enough to fill the device.
inline constexpr int visit_threads = 256;
inline constexpr std::size_t visit_items = 4;
inline constexpr std::size_t visit_filling_blocks = 2048;

/// Host data goes through the device in chunks of this many bytes, all columns together; a thread copies a
/// piece at a time to or from pinned memory (streamed).
inline constexpr std::size_t stream_chunk_bytes = std::size_t{16} << 20U;
inline constexpr std::size_t stream_piece_bytes = std::size_t{256} << 10U;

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

// The rest were chosen by the jobs of benchmarks/cpu/, on two cores of an EPYC.

/// Elements in a CPU tile. The most keeps 4-byte ones in L2 between sweeps; fewer than the least are not
/// worth another thread.
inline constexpr std::size_t cpu_tile_most = 16384;
inline constexpr std::size_t cpu_tile_least = 2048;
/// The most elements that stay on one thread in a pass that runs nothing of the user's (copy, reduce, scan).
inline constexpr std::size_t cpu_builtin_serial_limit = 32768;
/// The largest element that is compacted without a branch (copy_if).
inline constexpr std::size_t cpu_lightweight_bytes = 16;
/// The bytes that a CPU thread buffers at a time, which stay in L1 (transform); and the slots in a search's
/// first run (find).
inline constexpr std::size_t cpu_run_bytes = 1024;
inline constexpr std::size_t cpu_search_least = 32;
/// The numbers that are tested together for a new minimum or maximum (min_element).
inline constexpr std::size_t cpu_arg_min_run = 32;
/// The positions that are permuted together (shuffle).
inline constexpr std::size_t cpu_shuffle_run = 512;
/// The most that a rotation puts aside on the stack (rotate); and the steps of a merge that go without a
/// branch (merge).
inline constexpr std::size_t cpu_rotate_bytes = 4096;
inline constexpr std::size_t cpu_merge_run = 32;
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
