// The one-pass algorithms on one type of element.
#pragma once

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>

#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {

template <class T>
struct twice {
  WEFT_FN T operator()(const T& x) const { return static_cast<T>(x + x); }
};

template <class T>
struct is_zero {
  WEFT_FN bool operator()(const T& x) const { return x == T(0); }
};

/// The least is zero, which first comes well into the range and then comes again, so that ties count.
template <class T>
array<T> with_late_minimum(int n) {
  const random_stream random = stream("minimum");
  const auto first = static_cast<std::size_t>(n * drawn(0.6, 0.3, 0.9));
  return generated<T>(n, [=] __device__(std::size_t i) {
    return static_cast<T>(i >= first && (i - first) % 1000 == 0 ? 0 : 1 + random(i) % 200);
  });
}

template <class T>
void race_min_element(const std::string& type, int n) {
  const auto in = with_late_minimum<T>(n);
  const array<T> least(1);
  run({.job = "min_element, " + type,
       .elements = n,
       .weft = [&] { return weft::min_element(weft::gpu, in.begin(), in.end()) - in.begin(); },
       .peer =
           [&] {
             WITH_SCRATCH(cub::DeviceReduce::ArgMin, in.data(), least.data(), pinned<i64>(), n);
             return awaited(pinned<i64>());
           }});
}

template <class T>
void basics(const std::string& type) {
  const double zeros = drawn(1.0 / 3, 0.03, 0.95);
  const opaque_plus<T> plus;
  for (const int n : sizes(sizeof(T))) {
    const auto in = steps<T>(n, zeros);
    const array<T> out(n);

    run({.job = "transform, " + type,
         .elements = n,
         .outputs = {out},
         .weft = [&] { return weft::transform(weft::gpu, in, out, twice<T>{}), 0; },
         .peer =
             [&] {
               check(cub::DeviceTransform::Transform(in.data(), out.data(), n, twice<T>{}));
               return finished();
             }});
    run({.job = "reduce, " + type,
         .elements = n,
         .weft = [&] { return digest<T>(weft::reduce(weft::gpu, in, T(0), plus)); },
         .peer =
             [&] {
               WITH_SCRATCH(cub::DeviceReduce::Reduce, in.data(), pinned<T>(), n, plus, T(0));
               finished();
               return digest(*pinned<T>());
             }});
    run({.job = "scan, " + type,
         .elements = n,
         .outputs = {out},
         .weft = [&] { return weft::scan(weft::gpu, in, out, plus), 0; },
         .peer =
             [&] {
               WITH_SCRATCH(cub::DeviceScan::InclusiveScan, in.data(), out.data(), plus, n);
               return finished();
             }});
    run({.job = "copy_if, " + type + ", " + rounded(100 * zeros) + "% kept",
         .elements = n,
         .outputs = {out},
         .weft = [&] { return weft::copy_if(weft::gpu, in, out, is_zero<T>{}).size(); },
         .peer =
             [&] {
               WITH_SCRATCH(cub::DeviceSelect::If, in.data(), out.data(), pinned<i64>(), n, is_zero<T>{});
               return awaited(pinned<i64>());
             }});
    run({.job = "unique, " + type,
         .elements = n,
         .outputs = {out},
         .weft = [&] { return weft::unique_copy(weft::gpu, in, out).size(); },
         .peer =
             [&] {
               WITH_SCRATCH(cub::DeviceSelect::Unique, in.data(), out.data(), pinned<i64>(), n);
               return awaited(pinned<i64>());
             }});
    if constexpr (std::is_arithmetic_v<T>) race_min_element<T>(type, n);
  }
}

}  // namespace bench::field
