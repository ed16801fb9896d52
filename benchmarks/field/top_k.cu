// The k greatest, best first. CUB's top-k leaves them in any order, so its sort follows.
#include <cub/version.cuh>
#if CUB_VERSION >= 300200
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_topk.cuh>
#endif

#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {
namespace {

void top_k() {
#if CUB_VERSION >= 300200
  namespace execution = ::cuda::execution;
  const auto any_order = ::cuda::std::execution::env{
      execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted)};

  for (const int n : sizes(sizeof(float))) {
    const auto in = random_keys<float>(n);
    for (const int k : {drawn_near(10), drawn_near(2'000), drawn_near(40'000)}) {
      if (k >= n) continue;
      const array<float> unsorted(k), out(k);
      run({.job = "top_k, k = " + std::to_string(k),
           .elements = n,
           .outputs = {out},
           .weft = [&] { return weft::top_k(weft::gpu, in, out), 0; },
           .peer =
               [&] {
                 WITH_SCRATCH(cub::DeviceTopK::MaxKeys, in.data(), unsorted.data(), n, k, any_order);
                 WITH_SCRATCH(cub::DeviceRadixSort::SortKeysDescending, unsorted.data(), out.data(), k);
                 return finished();
               }});
    }
  }
#else
  leave_out("top_k", "cub::DeviceTopK");
#endif
}

const suite added(family::sorts, top_k);

}  // namespace
}  // namespace bench::field
