// The searching and partitioning jobs.
#include <weft/weft.hpp>

#include "standard_peers.hpp"

namespace bench {
namespace {

namespace views = weft::views;

/// The greatest value occurs once, since of several Thrust finds the first, and std the last.
struct with_one_peak {
  std::size_t peak;
  __device__ u32 operator()(std::size_t i) const { return i == peak ? ~0U : static_cast<u32>(mix(i)) >> 1U; }
};

void minmax_element() {
  if (!wanted("minmax_element")) return;
  const array<u32> in(large, 0, with_one_peak{large / 3});
  const auto ours = [=] {
    const auto found = weft::minmax_element(weft::gpu, in);
    return both(static_cast<u64>(found.first - in.begin()), static_cast<u64>(found.second - in.begin()));
  };
  const peers others = peer::minmax_element(in);
  run({.name = "minmax_element",
       .bytes = large_bytes,
       .weft = ours,
       .thrust = others.thrust,
       .cub = others.cub});
}

void find(const std::string& name, std::size_t position) {
  if (!wanted(name)) return;
  const array<u32> in(large, 0, with_one_peak{position});
  const peers others = peer::find(in, ~0U);
  run({.name = name,
       .bytes = 4.0 * static_cast<double>(position),
       .weft = [=] { return weft::find(weft::gpu, in, ~0U) - in.begin(); },
       .thrust = others.thrust,
       .cub = others.cub});
}

void partition() {
  const std::string names[] = {"partition_copy", "partition_copy, the rest backwards", "stable_partition",
                               "partition"};
  if (std::none_of(std::begin(names), std::end(names), wanted)) return;
  const array<u32> in(large, 0, random_bits<u32>{});
  const array<u32> data(large);
  const array<u32> sides(2 * large);
  const auto row = [&](int i, region output, const contender& ours, const peers& others,
                       const std::function<void()>& refill) {
    if (wanted(names[i]))
      run({.name = names[i],
           .bytes = 2 * large_bytes,
           .output = output,
           .weft = ours,
           .thrust = others.thrust,
           .cub = others.cub,
           .refill = refill});
  };
  row(0, sides,
      [=] {
        return weft::partition_copy(weft::gpu, in, sides, sides | views::drop(large), half).first.size();
      },
      peer::partition_copy(in, sides, half), {});
  row(1, data,
      [=] { return weft::partition_copy(weft::gpu, in, data, data | views::reverse, half).first.size(); },
      peer::partition_from_both_ends(in, data, half), {});
  const array<u32> spare(large);
  const auto refill = [=] { weft::copy(weft::gpu, in, data); };
  row(
      2, data, [=] { return weft::stable_partition(weft::gpu, data, half).size(); },
      peer::partition(data, spare, half, true), refill);
  row(
      3, data, [=] { return weft::partition(weft::gpu, data, half).size(); },
      peer::partition(data, spare, half, false), refill);
}

const suite standard([] {
  minmax_element();
  find("find, no match", large);
  find("find, a match after 1%", large / 100);
  partition();
});

}  // namespace
}  // namespace bench
