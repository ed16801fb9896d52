// Quantiles, beside a sum of the same floats, which reads them once.
#include <cub/device/device_radix_sort.cuh>

#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {
namespace {

void quantiles() {
  const int n = drawn_size(100'000'000);
  const array<float> sorted(n);
  for (const spread s : {spread::uniform, spread::unit_interval, spread::heavy_tail}) {
    const auto in = random_keys<float>(n, s);
    for (const std::vector<double>& fractions :
         {std::vector{0.5}, {0.01, 0.05, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99}}) {
      const array<float> out(fractions.size());
      run({.job = "quantiles, " + std::to_string(fractions.size()) + ", " + name_of(s),
           .elements = n,
           .outputs = {out},
           .weft = [&] { return weft::quantiles(weft::gpu, in, fractions, out), 0; },
           .peer = [&] { return static_cast<void>(weft::reduce(weft::gpu, in, 0.F)), 0; },
           .peer_name = "their sum",
           .expected =
               [&] {
                 WITH_SCRATCH(cub::DeviceRadixSort::SortKeys, in.data(), sorted.data(), n);
                 for (std::size_t k = 0; k < fractions.size(); ++k) {
                   const float* wanted = sorted.data() + static_cast<int>(fractions[k] * (n - 1));
                   check(cudaMemcpy(out.data() + k, wanted, sizeof(float), cudaMemcpyDeviceToDevice));
                 }
                 return finished();
               }});
    }
  }
}

const suite added(family::cliffs, quantiles);

}  // namespace
}  // namespace bench::field
