// merge, the set operations and lower_bounds.
#include <weft/weft.hpp>

#include "sort_peers.hpp"

namespace bench {
namespace {

/// Two ranges of 2^27 of these have about a third of their elements in common.
struct drawn {
  u64 seed;
  __device__ u32 operator()(std::size_t i) const { return static_cast<u32>(mix(i + seed) % large); }
};

array<u32> sorted(std::size_t size, u64 seed) {
  const array<u32> keys(size, 0, drawn{seed});
  peer::sort(keys).thrust();
  return keys;
}

void merges() {
  if (!wanted("merge") && !wanted("set_union") && !wanted("set_intersection") && !wanted("set_difference") &&
      !wanted("set_symmetric_difference")) {
    return;
  }
  const auto a = sorted(large / 2, 0);
  const auto b = sorted(large / 2, large);
  const array<u32> out(large);
  const auto row = [&](const char* name, const contender& ours, const peers& others, bool counts = true) {
    if (!wanted(name)) return;
    const double bytes = 4.0 * static_cast<double>(large + (counts ? ours() : large));
    run({.name = name,
         .bytes = bytes,
         .output = out,
         .weft = ours,
         .thrust = others.thrust,
         .cub = others.cub});
  };
  row("merge", [=] { return weft::merge(weft::gpu, a, b, out), 0; }, peer::merge(a, b, out), false);
  row(
      "set_union", [=] { return weft::set_union(weft::gpu, a, b, out).size(); },
      peer::combine(set_operation::both, a, b, out));
  row(
      "set_intersection", [=] { return weft::set_intersection(weft::gpu, a, b, out).size(); },
      peer::combine(set_operation::common, a, b, out));
  row(
      "set_difference", [=] { return weft::set_difference(weft::gpu, a, b, out).size(); },
      peer::combine(set_operation::first_only, a, b, out));
  row(
      "set_symmetric_difference", [=] { return weft::set_symmetric_difference(weft::gpu, a, b, out).size(); },
      peer::combine(set_operation::either, a, b, out));
}

void search(const std::string& name, std::size_t size, bool in_order) {
  if (!wanted(name)) return;
  const auto haystack = sorted(size, 0);
  const auto needles = in_order ? sorted(large, large) : array<u32>(large, 0, drawn{large});
  const array<u32> out(large);
  run({.name = name,
       .bytes = 4.0 * static_cast<double>(2 * large + size),
       .output = out,
       .weft = [=] { return weft::lower_bounds(weft::gpu, haystack, needles, out), u64{0}; },
       .thrust = peer::lower_bounds(haystack, needles, out).thrust});
}

const suite sorted_ranges([] {
  merges();
  search("lower_bounds, random needles", large, false);
  search("lower_bounds, sorted needles", large, true);
  search("lower_bounds, haystack of 2^16", 1 << 16, false);
});

}  // namespace
}  // namespace bench
