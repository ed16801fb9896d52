#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/copy.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/unique.h>

#include "expansion_peers.hpp"
#include "group_peers.hpp"

namespace bench::peer {
namespace {

struct value_below {
  below keep;
  template <class Pair>
  __host__ __device__ bool operator()(const Pair& pair) const {
    return keep(thrust::get<1>(pair));
  }
};

struct scrambled {
  const u32* sizes;
  __host__ __device__ u32 operator()(u32 owner, u32 rank) const { return scramble{}(sizes[owner], rank); }
};

u64 thrust_totals(const u32* keys, const u32* values, std::size_t n, const array<u32>& out) {
  const auto ends =
      thrust::reduce_by_key(policy(), keys, keys + n, values, out.begin(), out.begin() + out.size() / 2);
  return finished(ends.first - out.begin());
}

u64 cub_totals(const u32* keys, const u32* values, std::size_t n, const array<u32>& out) {
  WITH_SCRATCH(cub::DeviceReduce::ReduceByKey, keys, out.begin(), values, out.begin() + out.size() / 2,
               pinned<int>(), cuda::std::plus<>{}, static_cast<int>(n));
  return awaited(pinned<int>());
}

}  // namespace

peers reduce_by_key(array<u32> keys, array<u32> values, array<u32> out) {
  return {[=] { return thrust_totals(keys.begin(), values.begin(), keys.size(), out); },
          [=] { return cub_totals(keys.begin(), values.begin(), keys.size(), out); }};
}

peers filter_reduce_by_key(array<u32> keys, array<u32> values, array<u32> out, below keep, std::size_t kept) {
  const array<u32> kept_keys(kept);
  const array<u32> kept_values(kept);
  const auto from = thrust::make_zip_iterator(keys.begin(), values.begin());
  const auto to = thrust::make_zip_iterator(kept_keys.begin(), kept_values.begin());
  return {[=] {
            const std::size_t n =
                thrust::copy_if(policy(), from, from + keys.size(), to, value_below{keep}) - to;
            return thrust_totals(kept_keys.begin(), kept_values.begin(), n, out);
          },
          [=] {
            WITH_SCRATCH(cub::DeviceSelect::If, from, to, pinned<int>(1), count(keys), value_below{keep});
            return cub_totals(kept_keys.begin(), kept_values.begin(), kept, out);
          }};
}

peers scan_by_key(array<u32> keys, array<u32> values, array<u32> out) {
  return {[=] {
            return thrust::inclusive_scan_by_key(policy(), keys.begin(), keys.end(), values.begin(),
                                                 out.begin()),
                   finished();
          },
          [=] {
            WITH_SCRATCH(cub::DeviceScan::InclusiveSumByKey, keys.begin(), values.begin(), out.begin(),
                         count(keys));
            return finished();
          }};
}

peers unique(array<u32> keys, array<u32> out) {
  return {
      [=] {
        return finished(thrust::unique_copy(policy(), keys.begin(), keys.end(), out.begin()) - out.begin());
      },
      [=] {
        WITH_SCRATCH(cub::DeviceSelect::Unique, keys.begin(), out.begin(), pinned<int>(), count(keys));
        return awaited(pinned<int>());
      }};
}

contender segmented_reduce(array<u32> values, array<u32> offsets, array<u32> out) {
  return [=] {
    WITH_SCRATCH(cub::DeviceSegmentedReduce::Sum, values.begin(), out.begin(), count(out), offsets.begin(),
                 offsets.begin() + 1);
    return finished();
  };
}

contender histogram(array<u32> values, array<u32> counts, u32 hi) {
  return [=] {
    WITH_SCRATCH(cub::DeviceHistogram::HistogramEven, values.begin(), counts.begin(), count(counts) + 1, 0U,
                 hi, count(values));
    return finished();
  };
}

peers expand(array<u32> sizes, array<u32> out, below keep, std::size_t total) {
  const array<u32> starts(sizes.size());
  const array<u32> owners(total);
  const auto job = [=](bool searching) {
    WITH_SCRATCH(cub::DeviceScan::ExclusiveSum, sizes.begin(), starts.begin(), count(sizes));
    return select_expanded(searching, starts.begin(), count(sizes), count(owners), owners.begin(),
                           scrambled{sizes.begin()}, keep, out.begin());
  };
  return {[=] { return job(true); }, [=] { return job(false); }};
}

}  // namespace bench::peer
