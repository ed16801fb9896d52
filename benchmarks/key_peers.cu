#include <bit>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>

#include "key_peers.hpp"

namespace bench::peer {
namespace {

__global__ void insert_keys(const u64* keys, std::size_t n, ulonglong2* slots, u64 mask) {
  const std::size_t i = blockIdx.x * std::size_t{256} + threadIdx.x;
  if (i >= n) return;
  const u64 key = keys[i];
  u64 at = mix(key);
  while (atomicCAS(&slots[at & mask].x, 0, key) != 0) ++at;
  slots[at & mask].y = i;
}

__global__ void find_keys(const u64* keys, std::size_t n, const ulonglong2* slots, u64 mask,
                          std::ptrdiff_t* out) {
  const std::size_t i = blockIdx.x * std::size_t{256} + threadIdx.x;
  if (i >= n) return;
  const u64 key = keys[i];
  u64 at = mix(key);
  ulonglong2 slot = slots[at & mask];
  while (slot.x != key && slot.x != 0) slot = slots[++at & mask];
  out[i] = slot.x == key ? static_cast<std::ptrdiff_t>(slot.y) : -1;
}

unsigned blocks_for(std::size_t n) { return static_cast<unsigned>((n + 255) / 256); }

}  // namespace

contender sum_by_sorting(array<u64> keys, array<u64> values, array<u64> out_keys, array<u64> out_sums) {
  const array<u64> sorted_keys(keys.size());
  const array<u64> sorted_values(keys.size());
  const auto n = static_cast<int>(keys.size());
  return [=] {
    WITH_SCRATCH(cub::DeviceRadixSort::SortPairs, keys.begin(), sorted_keys.begin(), values.begin(),
                 sorted_values.begin(), n);
    WITH_SCRATCH(cub::DeviceReduce::ReduceByKey, sorted_keys.begin(), out_keys.begin(), sorted_values.begin(),
                 out_sums.begin(), pinned<int>(), cuda::std::plus<>{}, n);
    return awaited(pinned<int>());
  };
}

plain_table::plain_table(array<u64> indexed) : keys(indexed), slots(std::bit_ceil(2 * indexed.size())) {}

void plain_table::build() const {
  check(cudaMemsetAsync(slots.begin(), 0, slots.size() * sizeof(ulonglong2)));
  insert_keys<<<blocks_for(keys.size()), 256>>>(keys.begin(), keys.size(), slots.begin(), slots.size() - 1);
}

void plain_table::probe(array<u64> sought, array<std::ptrdiff_t> positions) const {
  find_keys<<<blocks_for(sought.size()), 256>>>(sought.begin(), sought.size(), slots.begin(),
                                                slots.size() - 1, positions.begin());
}

}  // namespace bench::peer
