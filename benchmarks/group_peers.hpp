// The keyed, segmented and expanding jobs in Thrust and in CUB, each in the fastest spelling found, with
// scratch allocated beforehand.
#pragma once

#include "harness.hpp"

namespace bench {

/// What the expanding job makes of each (size, rank).
struct scramble {
  __host__ __device__ u32 operator()(u32 size, u32 rank) const { return (size * 31 + rank) * 2654435761U; }
};

namespace peer {

/// `out` takes the keys in its first half, and their totals in its second.
peers reduce_by_key(array<u32> keys, array<u32> values, array<u32> out);
/// CUB is told how many pairs are `kept`, which spares it a wait between its two passes.
peers filter_reduce_by_key(array<u32> keys, array<u32> values, array<u32> out, below keep, std::size_t kept);
peers scan_by_key(array<u32> keys, array<u32> values, array<u32> out);
peers unique(array<u32> keys, array<u32> out);
contender segmented_reduce(array<u32> values, array<u32> offsets, array<u32> out);
contender histogram(array<u32> values, array<u32> counts, u32 hi);
/// Both are told the `total` of the sizes.
peers expand(array<u32> sizes, array<u32> out, below keep, std::size_t total);

}  // namespace peer
}  // namespace bench
