// Passes whose callable costs more than its element's bytes do.
#pragma once

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>
#include <thrust/iterator/transform_iterator.h>

#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {

/// Eight reads at random, each of which waits for the one before.
struct table_walk {
  static constexpr u32 size = 1U << 22U;
  const u32* table;

  WEFT_FN u32 operator()(u32 x) const {
    for (u32 step = 0; step < 8; ++step) x = table[x % size] + step;
    return x;
  }
};

template <class F>
F make_callable() {
  if constexpr (std::is_same_v<F, table_walk>) {
    static const auto table = random_keys<u32>(table_walk::size, spread::uniform, "table");
    return {table.data()};
  } else {
    return {};
  }
}

template <class F>
void callables(const std::string& name) {
  namespace views = weft::views;
  const F f = make_callable<F>();
  const double share = drawn(0.5, 0.05, 0.95);
  const result_below<F> keep{f, keeping_share(share)};

  for (const int n : smaller_sizes()) {
    const auto in = random_keys<u32>(n);
    const auto results = thrust::make_transform_iterator(in.data(), f);
    const array<u32> out(n);

    run({.job = "transform, " + name,
         .elements = n,
         .outputs = {out},
         .weft = [&] { return weft::transform(weft::gpu, in, out, f), 0; },
         .peer =
             [&] {
               check(cub::DeviceTransform::Transform(in.data(), out.data(), n, f));
               return finished();
             }});
    run({.job = "transform_reduce, " + name,
         .elements = n,
         .weft = [&] { return weft::transform_reduce(weft::gpu, in, 0U, std::plus{}, f); },
         .peer =
             [&] {
               WITH_SCRATCH(cub::DeviceReduce::Sum, results, pinned<u32>(), n);
               return awaited(pinned<u32>());
             }});
    run({.job = "scan of a transform, " + name,
         .elements = n,
         .outputs = {out},
         .weft = [&] { return weft::copy(weft::gpu, in | views::transform(f) | views::scan(), out), 0; },
         .peer =
             [&] {
               WITH_SCRATCH(cub::DeviceScan::InclusiveSum, results, out.data(), n);
               return finished();
             }});
    run({.job = "copy_if, " + name + ", " + rounded(100 * share) + "% kept",
         .elements = n,
         .outputs = {out},
         .weft = [&] { return weft::copy_if(weft::gpu, in, out, keep).size(); },
         .peer =
             [&] {
               WITH_SCRATCH(cub::DeviceSelect::If, in.data(), out.data(), pinned<i64>(), n, keep);
               return awaited(pinned<i64>());
             }});
  }
}

}  // namespace bench::field
