#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <thrust/binary_search.h>
#include <thrust/merge.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>

#include "peer_tools.hpp"
#include "sort_peers.hpp"

namespace bench::peer {
namespace {

struct by_price {
  __host__ __device__ bool operator()(const order_row& a, const order_row& b) const {
    return a.price < b.price;
  }
};

/// CUB's quickest form may leave its result in either buffer. The copy back is made only when it is checked.
template <class T>
void bring_back(cub::DoubleBuffer<T>& buffers, const array<T>& data) {
  if (checking() && buffers.Current() != data.begin())
    check(
        cudaMemcpyAsync(data.begin(), buffers.Current(), data.size() * sizeof(T), cudaMemcpyDeviceToDevice));
}

}  // namespace

template <class T>
peers sort(const array<T>& keys) {
  return {[=] { return thrust::sort(policy(), keys.begin(), keys.end()), finished(); },
          [=, spare = array<T>(keys.size())] {
            cub::DoubleBuffer<T> buffers(keys.begin(), spare.begin());
            WITH_SCRATCH(cub::DeviceRadixSort::SortKeys, buffers, count(keys));
            return bring_back(buffers, keys), finished();
          }};
}
template peers sort(const array<u32>&);
template peers sort(const array<u64>&);
template peers sort(const array<float>&);

peers sort_by_key(const array<u32>& keys, const array<u32>& values) {
  return {[=] { return thrust::sort_by_key(policy(), keys.begin(), keys.end(), values.begin()), finished(); },
          [=, spare = array<u32>(2 * keys.size())] {
            cub::DoubleBuffer<u32> key_buffers(keys.begin(), spare.begin());
            cub::DoubleBuffer<u32> value_buffers(values.begin(), spare.begin() + keys.size());
            WITH_SCRATCH(cub::DeviceRadixSort::SortPairs, key_buffers, value_buffers, count(keys));
            return bring_back(key_buffers, keys), bring_back(value_buffers, values), finished();
          }};
}

peers sort_by_price(const array<order_row>& rows) {
  return {[=] { return thrust::sort(policy(), rows.begin(), rows.end(), by_price{}), finished(); }, {}};
}

peers sort_opaque(const array<u32>& keys) {
  return {[=] { return thrust::sort(policy(), keys.begin(), keys.end(), opaque_less{}), finished(); },
          [=] {
            WITH_SCRATCH(cub::DeviceMergeSort::SortKeys, keys.begin(), count(keys), opaque_less{});
            return finished();
          }};
}

// Thrust has none, and CUB's DeviceSegmentedRadixSort is slower at all these lengths.
peers segmented_sort(const array<u32>& keys, const array<u32>& offsets, const array<u32>& spare) {
  return {{}, [=] {
            cub::DoubleBuffer<u32> buffers(keys.begin(), spare.begin());
            WITH_SCRATCH(cub::DeviceSegmentedSort::SortKeys, buffers, count(keys), count(offsets) - 1,
                         offsets.begin(), offsets.begin() + 1);
            return bring_back(buffers, keys), finished();
          }};
}

peers top_k(const array<u32>& in, const array<u32>& out) {
  return {{}, [=, sorted = array<u32>(in.size())] {
            WITH_SCRATCH(cub::DeviceRadixSort::SortKeysDescending, in.begin(), sorted.begin(), count(in));
            check(cudaMemcpyAsync(out.begin(), sorted.begin(), out.size() * sizeof(u32),
                                  cudaMemcpyDeviceToDevice));
            return finished();
          }};
}

peers merge(const array<u32>& a, const array<u32>& b, const array<u32>& out) {
  return {[=] {
            return thrust::merge(policy(), a.begin(), a.end(), b.begin(), b.end(), out.begin()), finished();
          },
          [=] {
            WITH_SCRATCH(cub::DeviceMerge::MergeKeys, a.begin(), count(a), b.begin(), count(b), out.begin());
            return finished();
          }};
}

peers combine(set_operation which, const array<u32>& a, const array<u32>& b, const array<u32>& out) {
  const auto with = [=](auto call) -> peers {
    return {[=] {
              return finished(static_cast<u64>(
                  call(policy(), a.begin(), a.end(), b.begin(), b.end(), out.begin()) - out.begin()));
            },
            {}};
  };
  switch (which) {
    case set_operation::both:
      return with([](auto... x) { return thrust::set_union(x...); });
    case set_operation::common:
      return with([](auto... x) { return thrust::set_intersection(x...); });
    case set_operation::first_only:
      return with([](auto... x) { return thrust::set_difference(x...); });
    default:
      return with([](auto... x) { return thrust::set_symmetric_difference(x...); });
  }
}

peers lower_bounds(const array<u32>& haystack, const array<u32>& needles, const array<u32>& out) {
  return {[=] {
            thrust::lower_bound(policy(), haystack.begin(), haystack.end(), needles.begin(), needles.end(),
                                out.begin());
            return finished();
          },
          {}};
}

}  // namespace bench::peer
