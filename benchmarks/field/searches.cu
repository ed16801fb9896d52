// Merges, searches and gathers of 8-byte keys.
#include <cub/device/device_merge.cuh>
#include <cub/device/device_transform.cuh>
#include <cub/version.cuh>
#if CUB_VERSION >= 300300
#include <cub/device/device_find.cuh>
#endif

#include <weft/weft.hpp>

#include "data.hpp"

namespace bench::field {
namespace {

struct equals {
  u64 value;
  WEFT_FN bool operator()(u64 x) const { return x == value; }
};

struct element_at {
  const u64* source;
  WEFT_FN u64 operator()(u32 position) const { return source[position]; }
};

/// What the races of one size read and write.
struct searched {
  int n, half;
  array<u64> keys, left, right, out;  // `left` and `right` are sorted, and half as long as the others
};

void race_merge(const searched& s) {
  run({.job = "merge",
       .elements = 2 * s.half,
       .outputs = {s.out},
       .weft = [&] { return weft::merge(weft::gpu, s.left, s.right, s.out), 0; },
       .peer =
           [&] {
             WITH_SCRATCH(cub::DeviceMerge::MergeKeys, s.left.data(), s.half, s.right.data(), s.half,
                          s.out.data());
             return finished();
           }});
}

void race_gather(const searched& s) {
  const int n = s.n;
  const random_stream random = stream("positions");
  const auto positions =
      generated<u32>(n, [=] __device__(std::size_t i) { return static_cast<u32>(random(i) % n); });
  run({.job = "gather",
       .elements = n,
       .outputs = {s.out},
       .weft = [&] { return weft::copy(weft::gpu, s.keys | weft::views::gather(positions), s.out), 0; },
       .peer =
           [&] {
             check(cub::DeviceTransform::Transform(positions.data(), s.out.data(), n,
                                                   element_at{s.keys.data()}));
             return finished();
           }});
}

void race_find([[maybe_unused]] const searched& s) {
  const double depth = drawn(0.5, 0.05, 0.95);
  const std::string job = "find_if, a match after " + rounded(100 * depth) + "%";
#if CUB_VERSION >= 300300
  const equals match{element(s.keys, static_cast<int>(s.n * depth))};
  run({.job = job,
       .elements = s.n,
       .weft = [&] { return weft::find_if(weft::gpu, s.keys.begin(), s.keys.end(), match) - s.keys.begin(); },
       .peer =
           [&] {
             WITH_SCRATCH(cub::DeviceFind::FindIf, s.keys.data(), pinned<i64>(), match, s.n);
             return awaited(pinned<i64>());
           }});
#else
  leave_out(job, "cub::DeviceFind::FindIf");
#endif
}

void race_random_needles([[maybe_unused]] const searched& s) {
  const std::string job = "lower_bounds, random needles";
#if CUB_VERSION >= 300400
  run({.job = job,
       .elements = s.n,
       .outputs = {s.out},
       .weft = [&] { return weft::lower_bounds(weft::gpu, s.left, s.keys, s.out), 0; },
       .peer =
           [&] {
             WITH_SCRATCH(cub::DeviceFind::LowerBound, s.left.data(), s.half, s.keys.data(), s.n,
                          s.out.data(), ::cuda::std::less<>{});
             return finished();
           }});
#else
  leave_out(job, "cub::DeviceFind::LowerBound with counts");
#endif
}

void race_sorted_needles([[maybe_unused]] const searched& s) {
  const std::string job = "lower_bounds, sorted needles";
#if CUB_VERSION >= 300500
  run({.job = job,
       .elements = s.half,
       .outputs = {s.out},
       .weft = [&] { return weft::lower_bounds(weft::gpu, s.left, s.right, s.out), 0; },
       .peer =
           [&] {
             WITH_SCRATCH(cub::DeviceFind::LowerBoundSortedValues, s.left.data(), s.half, s.right.data(),
                          s.half, s.out.data(), ::cuda::std::less<>{});
             return finished();
           }});
#else
  leave_out(job, "cub::DeviceFind::LowerBoundSortedValues");
#endif
}

void searches() {
  for (const int n : sizes(sizeof(u64))) {
    const searched s{n,
                     n / 2,
                     random_keys<u64>(n),
                     sorted_keys(n / 2, "left"),
                     sorted_keys(n / 2, "right"),
                     array<u64>(n)};
    race_merge(s);
    race_gather(s);
    race_find(s);
    race_random_needles(s);
    race_sorted_needles(s);
  }
}

const suite added(family::engine, searches);

}  // namespace
}  // namespace bench::field
