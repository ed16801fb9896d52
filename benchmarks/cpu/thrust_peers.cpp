// The CUDA toolkit's Thrust, on its OpenMP system.
#include "large.hpp"

#if defined(WITH_THRUST)
#include <thrust/copy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/system/omp/execution_policy.h>
#include <thrust/transform.h>

std::vector<bench::library> bench::thrust_spellings() {
  using thrust::omp::par;
  return {{.copy = [](const u32* in, std::size_t n,
                      u32* out) { return u64(thrust::copy(par, in, in + n, out) - out); },
           .transform = [](const u32* in, std::size_t n,
                           u32* out) { return u64(thrust::transform(par, in, in + n, out, affine{}) - out); },
           .reduce = [](const u32* in, std::size_t n,
                        u32* /*out*/) { return u64(thrust::reduce(par, in, in + n)); },
           .scan = [](const u32* in, std::size_t n,
                      u32* out) { return u64(thrust::inclusive_scan(par, in, in + n, out) - out); },
           .copy_if = [](const u32* in, std::size_t n,
                         u32* out) { return u64(thrust::copy_if(par, in, in + n, out, half) - out); },
           .filter_scan =
               [](const u32* in, std::size_t n, u32* out) {
                 u32* end = thrust::copy_if(par, in, in + n, out, half);
                 return u64(thrust::inclusive_scan(par, out, end, out) - out);
               },
           .sort = [](const u32* /*in*/, std::size_t n,
                      u32* out) { return thrust::sort(par, out, out + n), u64{n}; }}};
}
#else
std::vector<bench::library> bench::thrust_spellings() { return {}; }
#endif
