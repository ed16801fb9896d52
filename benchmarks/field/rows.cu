// Sums and running sums of each row of a matrix of floats.
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/version.cuh>
#if CUB_VERSION >= 300300
#include <cub/device/device_segmented_scan.cuh>
#endif

#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {
namespace {

std::string of_rows(const std::string& job, const matrix& m) {
  return job + ", rows of " + std::to_string(m.width);
}

void race_sums_by_width([[maybe_unused]] const matrix& m, [[maybe_unused]] const array<float>& in) {
  const std::string job = "chunk | reduce_each";
#if CUB_VERSION >= 300100
  const auto row_sums = in | weft::views::chunk(m.width) | weft::views::reduce_each(0.F, std::plus{});
  const array<float> sums(m.rows);
  run({.job = of_rows(job, m),
       .elements = m.elements,
       .outputs = {sums},
       .weft = [&] { return weft::copy(weft::gpu, row_sums, sums), 0; },
       .peer =
           [&] {
             WITH_SCRATCH(cub::DeviceSegmentedReduce::Sum, in.data(), sums.data(), m.rows, m.width);
             return finished();
           }});
#else
  leave_out(job, "cub::DeviceSegmentedReduce for segments of one size");
#endif
}

void race_sums_by_offsets(const matrix& m, const array<float>& in) {
  const array<float> sums(m.rows);
  run({.job = of_rows("segmented_reduce", m),
       .elements = m.elements,
       .outputs = {sums},
       .weft = [&] { return weft::segmented_reduce(weft::gpu, in, m.offsets, sums, 0.F, std::plus{}), 0; },
       .peer =
           [&] {
             WITH_SCRATCH(cub::DeviceSegmentedReduce::Sum, in.data(), sums.data(), m.rows, m.offsets.data(),
                          m.offsets.data() + 1);
             return finished();
           }});
}

void race_running_sums([[maybe_unused]] const matrix& m, [[maybe_unused]] const array<float>& in) {
  const std::string job = "segmented_scan";
#if CUB_VERSION >= 300300
  const array<float> out(m.elements);
  run({.job = of_rows(job, m),
       .elements = m.elements,
       .outputs = {out},
       .weft = [&] { return weft::segmented_scan(weft::gpu, in, m.offsets, out), 0; },
       .peer =
           [&] {
             WITH_SCRATCH(cub::DeviceSegmentedScan::InclusiveSegmentedSum, in.data(), out.data(),
                          m.offsets.data(), m.offsets.data() + 1, m.rows);
             return finished();
           }});
#else
  leave_out(job, "cub::DeviceSegmentedScan");
#endif
}

void row_totals() {
  for (const matrix& m : matrices()) {
    const auto in = steps<float>(m.elements);
    race_sums_by_width(m, in);
    race_sums_by_offsets(m, in);
    race_running_sums(m, in);
  }
}

const suite added(family::rows, row_totals);

}  // namespace
}  // namespace bench::field
