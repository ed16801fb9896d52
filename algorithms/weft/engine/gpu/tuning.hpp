// The GPU engine's tuning constants. The names in parentheses or after a row are the benchmarks that chose
// them on an H100.
#pragma once

#include <cstdint>

#include <weft/engine/tuning.hpp>

namespace weft::inline WEFT_ABI::detail::tuning {

/// The launch parameters of tile_pass, as in a CUB tuning policy.
struct tile_config {
  int threads;
  std::size_t thread_bytes;  // of shared memory; an odd number of 16-byte words, against bank conflicts
  int min_blocks;            // on a multiprocessor: caps the registers
  // How far ahead of its own input a tile asks L2 for more, for each multiprocessor. Memory then keeps
  // streaming while tiles wait on each other. Too far, and the lines are evicted before they are used.
  std::size_t prefetch_bytes;
  std::size_t busy_tiles = 3;  // that keep a multiprocessor busy
  std::size_t overhead = 4;    // what a tile costs beside its slots, in 4-byte slots of a thread
};

/// What a pass does with its elements, as far as that decides its launch parameters.
enum class workload {
  reducing,
  searching,
  mapping,
  visiting,
  compacting,
  forking,
  segmenting,
  binning,
  tabling
};

/// `carries`: its tiles wait for each other. `in_memory`: it reads a contiguous column. `probes`: it looks
/// keys up in a hash table, whose latency takes more threads to hide.
constexpr tile_config config_for(workload kind, bool carries, bool in_memory, bool probes) {
  using enum workload;
  if (probes && kind == compacting) return {256, 112, 6, 27'000};             // inner_join
  if (probes && kind == mapping && !carries) return {256, 48, 6, 13'600, 6};  // left_join
  if (kind == compacting) return {256, 176, 4, 27'000};           // copy_if, whose tile is in registers too
  if (kind == forking) return {256, 144, 4, 27'000};              // run
  if (kind == segmenting) return {256, 144, 5, 20'400};           // segmented_reduce
  if (kind == binning) return {256, 112, 5, 0};                   // histogram
  if (kind == tabling) return {64, 176, 8, 0};                    // TPC-H Q1
  if (carries || kind == visiting) return {256, 176, 5, 20'400};  // scan
  if (kind == mapping) return {256, 48, 1, 13'600, 6};            // transform
  if (!in_memory) return {256, 176, 4, 0};                        // TPC-H Q6, whose function loads its input

  return {256, 176, 5, 0};  // reduce, find
}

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
/// With no more tiles than this for each multiprocessor, each searches the offsets for its own start (rows).
inline constexpr std::size_t searching_tiles = 10;
/// The segments whose offsets a thread loads at once (the same).
inline constexpr unsigned segment_batch = 7;

/// The kernels for rows (matrices). A tile's columns take so many bytes, unless the input is too small to
/// give each multiprocessor the busy tiles; a thread then has at least the least items.
inline constexpr int row_threads = 256;
inline constexpr int row_min_blocks = 4;
inline constexpr std::size_t row_tile_bytes = 40960;
inline constexpr std::size_t row_large_tile_bytes = 55'000;
inline constexpr std::size_t row_busy_tiles = 2;
inline constexpr std::size_t row_least_items = 4;
inline constexpr std::size_t row_prefetch_bytes = 20'400;
/// What copying into padded rows costs, in accesses to shared memory (rows of 4 and 32).
inline constexpr std::size_t row_padding_accesses = 2;
/// The most bytes of a slot and words of carries, and the most tiles of a row that has carries.
inline constexpr std::size_t row_slot_bytes = 64;
inline constexpr unsigned row_carry_words = 48;
inline constexpr std::size_t row_most_parts = 256;

/// The bytes that a thread loads at once, where they pass through registers.
inline constexpr std::size_t row_batch_bytes = 64;
/// Windows of no more elements than this are each totalled by a loop (window sums).
inline constexpr unsigned short_window = 4;

/// The totals of columns (column sums): the blocks that a multiprocessor gets, which run at once where the
/// elements are narrow; and the fewest rows of a slab.
inline constexpr int column_blocks = 6;
inline constexpr std::size_t column_least_rows = 32;
/// A tile that is transposed: its bytes, and those of a row unless the matrix is thin (transpose).
inline constexpr std::size_t transpose_bytes = 32768;
inline constexpr std::size_t transpose_row_bytes = 128;

/// Bins in shared memory (histogram): the bytes that copies of a table of 4-byte elements may take, which
/// are more for narrower ones; and the rows of the cache that stands in for a table that does not fit.
inline constexpr std::size_t bin_copies_bytes = 8192;
inline constexpr std::size_t bin_cache_rows = 512;

/// reduce_by_index: the most bytes in a warp's own table of totals, in a lane's, and in all warps' together;
/// the fewest elements worth a table; and the most tables for each multiprocessor (TPC-H Q1).
inline constexpr std::size_t table_bytes = 16384;
inline constexpr std::size_t lane_table_bytes = 512;
inline constexpr std::size_t all_tables_bytes = std::size_t{32} << 20U;
inline constexpr std::size_t table_least_slots = 1024;
inline constexpr std::size_t tables_per_unit = 96;

/// The tiles that a look-back polls at once (copy_if, 1% kept). More only add traffic.
inline constexpr int look_back_window = 16;
/// Past the first tiles, a look-back sleeps before it polls, since its neighbours will not have published yet
/// (scan, zip, transform, reduce).
inline constexpr unsigned look_back_nanoseconds = 1000;
inline constexpr std::size_t look_back_eager_tiles = 64;
/// The 64-bit words that a polled state is padded to (scan, zip, transform, reduce; reduce_by_key).
inline constexpr unsigned look_back_state_words = 8;

/// The largest argument or result of a transform that a memo holds. The cycles that a warp's calls of a
/// function must take, for it to be worth sharing them out after a filter (filter | transform).
inline constexpr std::size_t memo_bytes = 64;
inline constexpr std::uint32_t costly_cycles = 500;

/// A slot of more bytes than this skips shared memory, and a thread takes only one.
inline constexpr std::size_t max_slot_bytes = 176;

/// for_each: the elements that a thread loads at once, and the blocks that fill a multiprocessor.
inline constexpr int visit_threads = 256;
inline constexpr std::size_t visit_items = 4;
inline constexpr std::size_t visit_blocks = 8;

/// Host data goes through the device in chunks of this many bytes, all columns together; a thread copies a
/// piece at a time to or from pinned memory (streamed).
inline constexpr std::size_t stream_chunk_bytes = std::size_t{16} << 20U;
inline constexpr std::size_t stream_piece_bytes = std::size_t{256} << 10U;

}  // namespace weft::inline WEFT_ABI::detail::tuning
