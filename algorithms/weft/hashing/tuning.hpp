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

/// The most keys in a block's table, its slots for each, and the copies of the first one's total. All are
/// powers of two.
struct block_table_shape {
  unsigned keys, slots_each, copies;
};
inline constexpr block_table_shape pass_table{4096, 2, 512};

/// The tiles after which a block empties that table if it has refused a key.
inline constexpr unsigned block_table_tiles = 32;
/// How often a thread looks at a set of that table while others change it.
inline constexpr unsigned block_table_tries = 32;

/// The 16-byte runs of slots that a key may try in the device's table, and the slots of its first one. A
/// later one has two slots for each key and fits the L2 cache, or four if those take a quarter of it
/// (aggregate, 1e5 keys).
inline constexpr unsigned device_table_probes = 8;
inline constexpr std::size_t first_table_slots = std::size_t{1} << 17U;

/// The records that may overflow that first table before the host looks for a better one.
inline constexpr std::size_t overflow_least = std::size_t{1} << 16U;

/// Buckets are made for so many records at a time, or so many for each key if that is more.
inline constexpr std::size_t bucket_records = std::size_t{1} << 24U;
inline constexpr std::size_t bucket_records_for_each_key = 32;
/// The records of a bucket that lie together.
inline constexpr unsigned bucket_turn = 32;
/// The words that the buckets' counters are spread over.
inline constexpr std::size_t bucket_counter_words = std::size_t{1} << 17U;
/// The threads of a block that totals a bucket, and its table. A bucket is short if it has under twice as
/// many records as that table has keys, and then has too few of each key to gain by copies.
inline constexpr int bucket_threads = 512;
inline constexpr block_table_shape short_bucket_table{2048, 4, 1};
inline constexpr block_table_shape long_bucket_table{1024, 4, 256};
/// A bucket is meant for this share of the keys that the larger table holds, so that a low estimate does no
/// harm.
inline constexpr std::size_t bucket_table_share = 10;

/// The CPU's aggregate: the bytes of records in a thread's table, and the buckets that it overflows into.
inline constexpr std::size_t cpu_table_bytes = std::size_t{512} << 10U;
inline constexpr std::size_t cpu_hash_buckets = 256;
/// The most bytes by which a bucket grows.
inline constexpr std::size_t cpu_chunk_bytes = std::size_t{64} << 10U;
/// A table that filled without halving its input is passed by for this many times its capacity.
inline constexpr std::size_t cpu_table_rest = 32;

/// An index has two slots for each key, or four while those take no more bytes than this (join, 1,000 keys).
inline constexpr std::size_t sparse_index_bytes = std::size_t{8} << 20U;

}  // namespace weft::inline WEFT_ABI::detail::tuning
