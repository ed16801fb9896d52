// Sorts of one type of key. weft sorts in place, and CUB from the input to the output.
#pragma once

#include <cub/device/device_radix_sort.cuh>

#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {

template <class K>
void sort_keys(const std::string& type) {
  for (const int n : sizes(std::max(sizeof(K), sizeof(u32)))) {
    const array<K> out(n);
    for (const spread s : spreads_of<K>()) {
      const auto in = random_keys<K>(n, s);
      run({.job = "sort, " + type + ", " + name_of(s),
           .elements = n,
           .outputs = {out},
           .weft = [&] { return weft::sort(weft::gpu, out), 0; },
           .peer =
               [&] {
                 WITH_SCRATCH(cub::DeviceRadixSort::SortKeys, in.data(), out.data(), n);
                 return finished();
               },
           .prepare = [&] { copy_bytes(in, out); }});
    }
  }
}

}  // namespace bench::field
