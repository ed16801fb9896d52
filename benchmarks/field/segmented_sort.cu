// Sorts each row of a matrix. weft sorts in place, and CUB from the input to the output.
#include <cub/device/device_segmented_sort.cuh>
#include <cuda_bf16.h>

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

/// A batch of logits, each row of which is sorted with its positions.
template <class K>
void rank_logits(const std::string& type) {
  constexpr int rows = 256;
  const int width = drawn_near(128'000);
  const int n = rows * width;
  const auto floats = random_keys<float>(n);
  const auto in =
      generated<K>(n, [x = floats.data()] __device__(std::size_t i) { return static_cast<K>(x[i]); });
  const auto positions =
      generated<int>(n, [=] __device__(std::size_t i) { return static_cast<int>(i % width); });
  const auto offsets =
      generated<int>(rows + 1, [=] __device__(std::size_t i) { return static_cast<int>(i) * width; });
  const array<K> keys(n);
  const array<int> values(n);
  run({.job = "segmented_sort_by_key, 256 rows of " + type,
       .elements = n,
       .outputs = {keys, values},
       .weft = [&] { return weft::segmented_sort_by_key(weft::gpu, keys, values, offsets), 0; },
       .peer =
           [&] {
             WITH_SCRATCH(cub::DeviceSegmentedSort::StableSortPairs, in.data(), keys.data(), positions.data(),
                          values.data(), n, rows, offsets.data(), offsets.data() + 1);
             return finished();
           },
       .prepare = [&] { copy_bytes(in, keys), copy_bytes(positions, values); }});
}

const suite added(family::sorts, [] {
  segmented_sort();
  rank_logits<float>("float");
  rank_logits<__nv_bfloat16>("bfloat16");
});

}  // namespace
}  // namespace bench::field
