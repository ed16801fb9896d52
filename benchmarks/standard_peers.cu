#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_transform.cuh>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/partition.h>
#include <thrust/reverse.h>

#include "peer_tools.hpp"
#include "standard_peers.hpp"

namespace bench::peer {
namespace {

/// Each is a value above its position, so that ties go to the first least and the last greatest.
struct extremes {
  u64 least, greatest;
};

struct as_extremes {
  template <class Pair>
  __host__ __device__ extremes operator()(const Pair& pair) const {
    const u64 packed = u64{thrust::get<0>(pair)} << 32U | thrust::get<1>(pair);
    return {packed, packed};
  }
};

struct widen {
  __host__ __device__ extremes operator()(const extremes& a, const extremes& b) const {
    return {a.least < b.least ? a.least : b.least, a.greatest < b.greatest ? b.greatest : a.greatest};
  }
};

struct position_if_equal {
  u32 value, none;
  template <class Pair>
  __host__ __device__ u32 operator()(const Pair& pair) const {
    return thrust::get<0>(pair) == value ? thrust::get<1>(pair) : none;
  }
};

struct always {
  __host__ __device__ bool operator()(u32 /*x*/) const { return true; }
};

struct unchanged {
  __host__ __device__ u32 operator()(u32 x) const { return x; }
};

u64 cub_partition(const array<u32>& in, const array<u32>& out, below keep) {
  WITH_SCRATCH(cub::DevicePartition::If, in.begin(), out.begin(), pinned<int>(), count(in), keep);
  return awaited(pinned<int>());
}

}  // namespace

peers minmax_element(array<u32> in) {
  return {[=] {
            const auto found = thrust::minmax_element(policy(), in.begin(), in.end());
            return finished(both(found.first - in.begin(), found.second - in.begin()));
          },
          [=] {
            WITH_SCRATCH(cub::DeviceReduce::TransformReduce, thrust::make_zip_iterator(in.begin(), positions),
                         pinned<extremes>(), count(in), widen{}, as_extremes{}, extremes{~u64{0}, 0});
            finished();
            return both(static_cast<u32>(pinned<extremes>()->least),
                        static_cast<u32>(pinned<extremes>()->greatest));
          }};
}

peers find(array<u32> in, u32 value) {
  return {[=] { return finished(thrust::find(policy(), in.begin(), in.end(), value) - in.begin()); },
          [=] {
            const auto none = static_cast<u32>(in.size());
            WITH_SCRATCH(cub::DeviceReduce::TransformReduce, thrust::make_zip_iterator(in.begin(), positions),
                         pinned<u32>(), count(in), cuda::minimum<>{}, position_if_equal{value, none}, none);
            return awaited(pinned<u32>());
          }};
}

peers partition_copy(array<u32> in, array<u32> out, below keep) {
  u32* rest = out.begin() + out.size() / 2;
  return {[=] {
            return finished(
                thrust::partition_copy(policy(), in.begin(), in.end(), out.begin(), rest, keep).first -
                out.begin());
          },
          [=] {
            WITH_SCRATCH(cub::DevicePartition::If, in.begin(), out.begin(), rest,
                         thrust::make_discard_iterator(), pinned<int>(), count(in), keep, always{});
            return awaited(pinned<int>());
          }};
}

peers partition_from_both_ends(array<u32> in, array<u32> out, below keep) {
  return {[=] {
            const auto rest = thrust::make_reverse_iterator(out.end());
            return finished(
                thrust::partition_copy(policy(), in.begin(), in.end(), out.begin(), rest, keep).first -
                out.begin());
          },
          [=] { return cub_partition(in, out, keep); }};
}

peers partition(array<u32> data, array<u32> spare, below keep, bool stable) {
  return {
      [=] {
        u32* rest = stable ? thrust::stable_partition(policy(), data.begin(), data.end(), keep)
                           : thrust::partition(policy(), data.begin(), data.end(), keep);
        if (!stable && checking())
          thrust::reverse(policy(), rest, data.end());  // it leaves the rest backwards
        return finished(rest - data.begin());
      },
      [=] {
        const u64 kept = cub_partition(data, spare, keep);
        check(cudaMemcpyAsync(data.begin(), spare.begin(), kept * sizeof(u32), cudaMemcpyDeviceToDevice));
        check(cub::DeviceTransform::Transform(thrust::make_reverse_iterator(spare.end()), data.begin() + kept,
                                              static_cast<int>(data.size() - kept), unchanged{}));
        return finished(kept);
      }};
}

}  // namespace bench::peer
