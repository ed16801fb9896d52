// Stable sorts of one type of key and one of value. weft sorts in place, and CUB from the inputs to the
// outputs.
#pragma once

#include <cub/device/device_radix_sort.cuh>

#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {

template <class K, class V>
void sort_pairs(const std::string& types) {
  for (const int n : sizes(sizeof(K) + sizeof(V))) {
    const auto values = random_keys<V>(n, spread::uniform, "values");
    const array<K> keys_out(n);
    const array<V> values_out(n);
    for (const spread s : spreads_of<K>()) {
      const auto keys = random_keys<K>(n, s);
      run({.job = "stable_sort_by_key, " + types + ", " + name_of(s),
           .elements = n,
           .outputs = {keys_out, values_out},
           .weft = [&] { return weft::stable_sort_by_key(weft::gpu, keys_out, values_out), 0; },
           .peer =
               [&] {
                 WITH_SCRATCH(cub::DeviceRadixSort::SortPairs, keys.data(), keys_out.data(), values.data(),
                              values_out.data(), n);
                 return finished();
               },
           .prepare =
               [&] {
                 copy_bytes(keys, keys_out);
                 copy_bytes(values, values_out);
               }});
    }
  }
}

}  // namespace bench::field
