// The sorting jobs as Thrust and CUB spell them. A job in place leaves its result in its input.
#pragma once

#include "harness.hpp"

namespace bench {

struct order_row {
  u32 id, price;
  u64 customer;
};

/// As `<`, which no library can tell.
struct opaque_less {
  __host__ __device__ bool operator()(u32 a, u32 b) const { return a < b; }
};

enum class set_operation { both, common, first_only, either };

namespace peer {

template <class T>
peers sort(const array<T>& keys);
peers sort_by_key(const array<u32>& keys, const array<u32>& values);
peers sort_by_price(const array<order_row>& rows);
peers sort_opaque(const array<u32>& keys);
peers segmented_sort(const array<u32>& keys, const array<u32>& offsets, const array<u32>& spare);
peers top_k(const array<u32>& in, const array<u32>& out);
peers merge(const array<u32>& a, const array<u32>& b, const array<u32>& out);
peers combine(set_operation which, const array<u32>& a, const array<u32>& b, const array<u32>& out);
peers lower_bounds(const array<u32>& haystack, const array<u32>& needles, const array<u32>& out);

}  // namespace peer
}  // namespace bench
