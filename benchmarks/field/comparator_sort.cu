// A sort that cannot go by radix.
#include <cub/device/device_merge_sort.cuh>

#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {
namespace {

/// Only equal keys tie, so there is one right output.
struct less_with_bits_flipped {
  WEFT_FN bool operator()(u64 a, u64 b) const { return (a ^ 0xF0F0U) < (b ^ 0xF0F0U); }
};

void comparator_sort() {
  for (const int n : sizes(sizeof(u64))) {
    const auto in = random_keys<u64>(n);
    const array<u64> out(n);
    run({.job = "sort, u64, user's comparator",
         .elements = n,
         .outputs = {out},
         .weft = [&] { return weft::sort(weft::gpu, out, less_with_bits_flipped{}), 0; },
         .peer =
             [&] {
               WITH_SCRATCH(cub::DeviceMergeSort::SortKeys, out.data(), n, less_with_bits_flipped{});
               return finished();
             },
         .prepare = [&] { copy_bytes(in, out); }});
  }
}

const suite added(family::sorts, comparator_sort);

}  // namespace
}  // namespace bench::field
