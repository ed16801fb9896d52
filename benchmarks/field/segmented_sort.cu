// Sorts each row of a matrix. weft sorts in place, and CUB from the input to the output.
#include <cub/device/device_segmented_sort.cuh>

#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {
namespace {

void segmented_sort() {
  for (const matrix& m : matrices()) {
    const auto in = random_keys<float>(m.elements);
    const array<float> out(m.elements);
    run({.job = "segmented_sort, rows of " + std::to_string(m.width),
         .elements = m.elements,
         .outputs = {out},
         .weft = [&] { return weft::segmented_sort(weft::gpu, out, m.offsets), 0; },
         .peer =
             [&] {
               WITH_SCRATCH(cub::DeviceSegmentedSort::StableSortKeys, in.data(), out.data(), m.elements,
                            m.rows, m.offsets.data(), m.offsets.data() + 1);
               return finished();
             },
         .prepare = [&] { copy_bytes(in, out); }});
  }
}

const suite added(family::sorts, segmented_sort);

}  // namespace
}  // namespace bench::field
