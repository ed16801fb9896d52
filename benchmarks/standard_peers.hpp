// The searching and partitioning jobs in Thrust and in CUB, each in the fastest spelling found, with scratch
// allocated beforehand.
#pragma once

#include "harness.hpp"

namespace bench {

/// Two positions as one result.
inline u64 both(u64 first, u64 second) { return first << 32U | second; }

namespace peer {

/// CUB has none, so it reduces (value, position) pairs.
peers minmax_element(array<u32> in);
peers find(array<u32> in, u32 value);
/// `out` takes the kept from its start, and the rest from its middle.
peers partition_copy(array<u32> in, array<u32> out, below keep);
/// `out` takes the kept from its start, and the rest from its end backwards, which is CUB's own layout.
peers partition_from_both_ends(array<u32> in, array<u32> out, below keep);
/// CUB has none in place, so it partitions into `spare` and copies back.
peers partition(array<u32> data, array<u32> spare, below keep, bool stable);

}  // namespace peer
}  // namespace bench
