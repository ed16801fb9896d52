// The lists by which a radix sort's kernels give work to later ones. They stay on the device, so the host
// need not know what the data is like. A bucket is a range that holds the right records, not yet in order.
#pragma once

#include <weft/sorting/tile.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The lengths of two lists: of buckets that many blocks share, a row each, and of tasks for one block.
struct list_lengths {
  std::uint64_t buckets_and_rows;  // upper and lower half: one atomic add keeps both in the same order
  std::uint64_t tasks;

  [[nodiscard]] WEFT_ANYWHERE std::uint32_t buckets() const {
    return static_cast<std::uint32_t>(buckets_and_rows >> 32U);
  }
  [[nodiscard]] WEFT_ANYWHERE std::uint32_t rows() const {
    return static_cast<std::uint32_t>(buckets_and_rows);
  }
};

template <class Bucket, class Task>
struct work_lists {
  list_lengths* lengths;
  Bucket* buckets;
  Task* tasks;

  WEFT_DEVICE_INLINE void add_bucket(Bucket bucket, std::size_t rows) const {
    const list_lengths before{
        detail::global_fetch_add(lengths->buckets_and_rows, std::uint64_t{1} << 32U | rows), 0};
    bucket.first_row = before.rows();
    buckets[before.buckets()] = bucket;
  }
  WEFT_DEVICE_INLINE Task* reserve(unsigned n) const { return tasks + global_fetch_add(lengths->tasks, n); }
};

struct onesweep_bucket {
  std::size_t first, size;
  bool in_spare = false;
  bool copy_only = false;  // it needs no sorting, and only has to leave the spare buffer
  std::uint32_t first_row = 0;
};

/// What is left to the sort from the lowest digit. A row is one tile of a bucket.
struct onesweep_lists : work_lists<onesweep_bucket, onesweep_bucket> {
  unsigned tile;
  std::size_t shared_least;  // a shorter bucket is a task

  WEFT_DEVICE_INLINE void add_shared(const onesweep_bucket& bucket) const {
    add_bucket(bucket, ceil_div(bucket.size, tile));
  }
  WEFT_DEVICE_INLINE void add(const onesweep_bucket& bucket) const {
    bucket.size >= shared_least ? add_shared(bucket) : void(*reserve(1) = bucket);
  }
};

}  // namespace weft::inline WEFT_ABI::detail
