// The passes over runs of keys, for one type of key and one of value.
#pragma once

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>

#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {

template <class K>
array<K> keys_in_runs(int n, double mean_length) {
  const auto runs = run_numbers(n, 1 / mean_length);
  const u32* number = runs.data();
  // Every type of key holds these exactly.
  return generated<K>(n, [=] __device__(std::size_t i) { return static_cast<K>(number[i] % 65'536); });
}

template <class K, class V>
void keyed(const std::string& types) {
  // Floats are added by each library's standard operator, and the rest by a user's.
  const std::conditional_t<std::is_floating_point_v<V>, std::plus<>, opaque_plus<V>> plus{};
  const std::conditional_t<std::is_floating_point_v<V>, ::cuda::std::plus<>, opaque_plus<V>> cub_plus{};

  for (const int n : sizes(sizeof(K) + sizeof(V))) {
    const auto values = steps<V>(n);
    const array<K> keys_out(n);
    const array<V> totals(n);
    const array<int> lengths(n);
    for (const double mean_length : {drawn(2, 1.2, 8), drawn(300, 30, 3'000)}) {
      const auto keys = keys_in_runs<K>(n, mean_length);
      const std::string input = ", " + types + ", runs of " + rounded(mean_length);

      run({.job = "reduce_by_key" + input,
           .elements = n,
           .outputs = {keys_out, totals},
           .weft =
               [&] {
                 return weft::reduce_by_key(weft::gpu, keys, values, keys_out, totals, std::equal_to{}, plus)
                     .first.size();
               },
           .peer =
               [&] {
                 WITH_SCRATCH(cub::DeviceReduce::ReduceByKey, keys.data(), keys_out.data(), values.data(),
                              totals.data(), pinned<i64>(), cub_plus, n);
                 return awaited(pinned<i64>());
               }});
      run({.job = "scan_by_key" + input,
           .elements = n,
           .outputs = {totals},
           .weft =
               [&] { return weft::scan_by_key(weft::gpu, keys, values, totals, std::equal_to{}, plus), 0; },
           .peer =
               [&] {
                 WITH_SCRATCH(cub::DeviceScan::InclusiveScanByKey, keys.data(), values.data(), totals.data(),
                              cub_plus, n);
                 return finished();
               }});
      run({.job = "run_length_encode" + input,
           .elements = n,
           .outputs = {keys_out, lengths},
           .weft = [&] { return weft::run_length_encode(weft::gpu, keys, keys_out, lengths).first.size(); },
           .peer =
               [&] {
                 WITH_SCRATCH(cub::DeviceRunLengthEncode::Encode, keys.data(), keys_out.data(),
                              lengths.data(), pinned<i64>(), n);
                 return awaited(pinned<i64>());
               }});
    }
  }
}

}  // namespace bench::field
