// The tuning constants of the sorts and merges. The names in parentheses are the benchmarks that chose them.
#pragma once

#include <cstddef>

#include <weft/config/compiler.hpp>

namespace weft::inline WEFT_ABI::detail::tuning {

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
/// One level from the top digit is enough for this many tiles, even of uneven keys (sort double).
inline constexpr std::size_t one_level_tiles = 32;
/// The most levels beyond those that even keys need (Zipf, hashed).
inline constexpr unsigned spare_levels = 3;
/// The fewest records for each multiprocessor at which two levels are worth their launches (sort u64); and at
/// which a counting sort is, and so are levels for 32-bit keys (16 bits in use; sort by size).
inline constexpr std::size_t two_level_unit_records = 12'000;
inline constexpr std::size_t large_sort_unit_records = 120'000;
/// The most copies that a key has in a stable sort from the top digit (heavy tail).
inline constexpr std::size_t stable_key_copies = 128;
/// The sort from the lowest digit: a thread's most records and their shared memory, and the shortest tile
/// (stable pairs).
inline constexpr std::size_t onesweep_items = 24;
inline constexpr std::size_t onesweep_thread_bytes = 196;
inline constexpr std::size_t onesweep_least_tile = 2048;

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
/// A merge sort with at most this many tiles for each multiprocessor gives each cut a warp (comparator sort).
inline constexpr std::size_t warp_cut_tiles = 8;
/// The steps of a CPU merge that go without a branch (merge).
inline constexpr std::size_t cpu_merge_run = 32;
/// A search for a cut among more positions than this starts from a guess.
inline constexpr std::size_t merge_guess_least = 256;

/// The first k of each row (top 50 with positions). A team's buffer grows until its row would fill it only so
/// many times. Rows are cut into parts until each multiprocessor has the busy warps, or a part has the least
/// elements.
inline constexpr int select_threads = 128;
inline constexpr int select_min_blocks = 6;
inline constexpr std::size_t select_rooms = 48;
inline constexpr std::size_t select_busy_warps = 16;
inline constexpr std::size_t select_least_part = 2048;
/// top_k of a whole range takes it for one row, up to so many elements for each multiprocessor (top_k).
inline constexpr std::size_t select_unit_elements = 12'000;

}  // namespace weft::inline WEFT_ABI::detail::tuning
