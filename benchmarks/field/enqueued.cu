// Calls that do not wait, where the cost of enqueuing counts.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {
namespace {

void enqueued() {
  const auto later = weft::gpu.async();
  const double share = drawn(0.5, 0.05, 0.95);
  const below keep = keeping_share(share);
  const array<u32> scalar(1);

  for (const int n : smaller_sizes()) {
    const auto in = random_keys<u32>(n);
    const array<u32> out(n);

    run({.job = "20 async scans",
         .elements = n,
         .outputs = {out},
         .weft = twenty_times([&] { (void)weft::scan(later, in, out); }),
         .peer =
             twenty_times([&] { WITH_SCRATCH(cub::DeviceScan::InclusiveSum, in.data(), out.data(), n); })});
    run({.job = "20 async reduces",
         .elements = n,
         .outputs = {scalar},
         .weft = twenty_times([&] { (void)weft::reduce(later.into(scalar.data()), in, 0U); }),
         .peer = twenty_times([&] { WITH_SCRATCH(cub::DeviceReduce::Sum, in.data(), scalar.data(), n); })});
    run({.job = "20 async copy_ifs, " + rounded(100 * share) + "% kept",
         .elements = n,
         .outputs = {out},
         .weft = twenty_times([&] { (void)weft::copy_if(later, in, out, keep); }),
         .peer = twenty_times(
             [&] { WITH_SCRATCH(cub::DeviceSelect::If, in.data(), out.data(), scalar.data(), n, keep); })});
  }
}

const suite added(family::engine, enqueued);

}  // namespace
}  // namespace bench::field
