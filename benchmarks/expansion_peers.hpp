// Expand, transform and filter in Thrust's usual spelling, and in CUB's.
#pragma once

#include <cub/device/device_for.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/iterator/transform_iterator.h>

#include "peer_tools.hpp"

namespace bench::peer {

template <class F>
struct by_search {
  const u32* starts;
  int count;
  F f;
  __host__ __device__ u32 operator()(u32 i) const {
    const auto owner =
        static_cast<u32>(thrust::upper_bound(thrust::seq, starts, starts + count, i) - starts - 1);
    return f(owner, i - starts[owner]);
  }
};

template <class F>
struct by_owner {
  const u32 *starts, *owners;
  F f;
  __host__ __device__ u32 operator()(u32 i) const { return f(owners[i], i - starts[owners[i]]); }
};

struct mark_owner {
  const u32* starts;
  int count, total;
  u32* owners;
  __device__ void operator()(int i) const {
    if (starts[i] != (i + 1 < count ? starts[i + 1] : total)) owners[starts[i]] = i;
  }
};

/// Writes the `f(owner, rank)` that are kept, and returns their number. Each position finds its owner by
/// `searching` the starts inside Thrust's copy_if, or else by a scatter and a running maximum before CUB's
/// select.
template <class F, class Keep>
u64 select_expanded(bool searching, const u32* starts, int count, int total, u32* owners, F f, Keep keep,
                    u32* out) {
  if (total == 0) return 0;
  if (searching) {
    const auto first = thrust::make_transform_iterator(positions, by_search<F>{starts, count, f});
    return finished(thrust::copy_if(policy(), first, first + total, out, keep) - out);
  }
  check(cudaMemsetAsync(owners, 0, total * sizeof(u32)));
  check(cub::DeviceFor::Bulk(count, mark_owner{starts, count, total, owners}));
  WITH_SCRATCH(cub::DeviceScan::InclusiveScan, owners, owners, cuda::maximum<>{}, total);
  WITH_SCRATCH(cub::DeviceSelect::If,
               thrust::make_transform_iterator(positions, by_owner<F>{starts, owners, f}), out, pinned<int>(),
               total, keep);
  return awaited(pinned<int>());
}

}  // namespace bench::peer
