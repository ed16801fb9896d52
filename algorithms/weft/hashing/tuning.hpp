// The tuning constants of the hash tables. The names in parentheses are the benchmarks that chose them.
#pragma once

#include <weft/engine/tuning.hpp>

namespace weft::inline WEFT_ABI::detail::tuning {

/// The GPU's aggregate: the threads of a block, and the bytes of records that each loads at once.
inline constexpr int aggregate_threads = 1024;
inline constexpr std::size_t aggregate_thread_bytes = 64;
/// Larger records are sorted without passing a table.
inline constexpr std::size_t aggregate_record_bytes = 256;

/// The shared memory of a block's table. The rest is the L1 cache, which the loads under way need.
inline constexpr std::size_t block_table_bytes = std::size_t{160} << 10U;
/// The most keys in that table, and the most copies of the first one's total.
inline constexpr unsigned block_table_keys = 4096;
inline constexpr unsigned block_table_copies = 512;

/// The slots that a key may try in a block's table, and in the device's.
inline constexpr unsigned block_table_probes = 8;
inline constexpr unsigned device_table_probes = 32;
/// The slots of the device's first table. No later one is larger than so many L2 caches, since sorting is then
/// quicker (aggregate, 1e7 keys).
inline constexpr std::size_t first_table_slots = std::size_t{1} << 17U;
inline constexpr std::size_t table_l2_caches = 2;

/// The records that may overflow a table before the host looks for a better one.
inline constexpr std::size_t overflow_least = std::size_t{1} << 16U;
/// Without a table, so many records are sorted at a time, or so many for each key if that is more.
inline constexpr std::size_t overflow_piece = std::size_t{1} << 24U;
inline constexpr std::size_t overflow_for_each_key = 16;

/// The CPU's aggregate: the bytes of records in a thread's table, and the buckets that it overflows into.
inline constexpr std::size_t cpu_table_bytes = std::size_t{512} << 10U;
inline constexpr std::size_t cpu_hash_buckets = 256;
/// A table that filled without halving its input is passed by for this many times its capacity.
inline constexpr std::size_t cpu_table_rest = 32;

/// An index has two slots for each key, or four while those take no more bytes than this (join, 1,000 keys).
inline constexpr std::size_t sparse_index_bytes = std::size_t{8} << 20U;

}  // namespace weft::inline WEFT_ABI::detail::tuning
