// Sorts that do not wait. weft's needs a fresh copy of the keys each time, so CUB's is given one too.
#include <cub/device/device_radix_sort.cuh>

#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {
namespace {

void enqueued_sorts() {
  for (const int n : smaller_sizes()) {
    const auto in = random_keys<u32>(n);
    const array<u32> fresh(n), out(n);
    run({.job = "20 async sorts",
         .elements = n,
         .outputs = {out},
         .weft = twenty_times([&] {
           copy_bytes(in, out);
           (void)weft::sort(weft::gpu.async(), out);
         }),
         .peer = twenty_times([&] {
           copy_bytes(in, fresh);
           WITH_SCRATCH(cub::DeviceRadixSort::SortKeys, fresh.data(), out.data(), n);
         })});
  }
}

const suite added(family::sorts, enqueued_sorts);

}  // namespace
}  // namespace bench::field
