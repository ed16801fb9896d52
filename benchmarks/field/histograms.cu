// Histograms of bytes, of words in even bins, and of floats between edges.
#include <cub/device/device_histogram.cuh>

#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {
namespace {

template <class T, class Level>
void race_even_bins(const std::string& job, const array<T>& in, int bins, Level hi) {
  const auto n = static_cast<int>(in.size());
  const array<u32> counts(bins);
  run({.job = job,
       .elements = n,
       .outputs = {counts},
       .weft = [&] { return weft::histogram(weft::gpu, in, counts, Level{0}, hi), 0; },
       .peer =
           [&] {
             WITH_SCRATCH(cub::DeviceHistogram::HistogramEven, in.data(), counts.data(), bins + 1, Level{0},
                          hi, n);
             return finished();
           }});
}

void race_edges(const std::string& job, const array<float>& in, int bins) {
  const auto n = static_cast<int>(in.size());
  // The bins are narrowest around zero, where most of the values are.
  const auto edges =
      generated<float>(bins + 1, [=] __device__(std::size_t i) { return sinhf(4.F * i / bins - 2); });
  const array<u32> counts(bins);
  run({.job = job,
       .elements = n,
       .outputs = {counts},
       .weft = [&] { return weft::histogram(weft::gpu, in, counts, edges), 0; },
       .peer =
           [&] {
             WITH_SCRATCH(cub::DeviceHistogram::HistogramRange, in.data(), counts.data(), bins + 1,
                          edges.data(), n);
             return finished();
           }});
}

void histograms() {
  for (const spread s : {spread::uniform, spread::heavy_tail}) {
    const auto job = [&](const std::string& type, int bins) {
      return "histogram, " + type + ", " + std::to_string(bins) + " bins, " + name_of(s);
    };
    for (const int n : sizes(sizeof(u8))) race_even_bins(job("u8", 256), random_keys<u8>(n, s), 256, 256);
    for (const int n : sizes(sizeof(u32))) {
      const auto words = random_keys<u32>(n, s);
      for (const int bins : {drawn_near(2'048), drawn_near(32'768)})
        race_even_bins(job("u32", bins), words, bins, 1U << 31U);
      const int bins = drawn_near(100);
      race_edges(job("float between edges", bins), random_keys<float>(n, s), bins);
    }
  }
}

const suite added(family::engine, histograms);

}  // namespace
}  // namespace bench::field
