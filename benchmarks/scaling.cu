// Each family at the usual size and at ten times that. Thrust says what the output should be.
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <weft/weft.hpp>

#include "sort_peers.hpp"

namespace bench {
namespace {

namespace views = weft::views;

void at_size(std::size_t times) {
  const std::size_t n = times * large;
  const array<u32> in(n, 0, random_bits<u32>{});
  const array<u32> keys(n, 0, in_runs_of_16{});
  const array<u32> out(n);
  const auto on = thrust::device;
  const auto written = [&](const u32* end) { return static_cast<u64>(end - out.begin()); };

  const auto row = [&](const std::string& name, double bytes_each, const contender& ours,
                       const contender& expected, const std::function<void()>& refill = {}) {
    weft::release_scratch();
    run({.name = "scaling: " + name + (times == 1 ? "" : ", ten times"),
         .bytes = bytes_each * static_cast<double>(n),
         .output = out,
         .weft = ours,
         .refill = refill,
         .expected = expected});
  };
  row(
      "copy", 8, [&] { return weft::copy(weft::gpu, in, out).size(); },
      [&] { return written(thrust::copy(on, in.begin(), in.end(), out.begin())); });
  row(
      "reduce", 4, [&] { return weft::reduce(weft::gpu, in); },
      [&] { return thrust::reduce(on, in.begin(), in.end()); });
  row(
      "scan", 8, [&] { return weft::scan(weft::gpu, in, out).size(); },
      [&] { return written(thrust::inclusive_scan(on, in.begin(), in.end(), out.begin())); });
  row(
      "copy_if", 6, [&] { return weft::copy_if(weft::gpu, in, out, half).size(); },
      [&] { return written(thrust::copy_if(on, in.begin(), in.end(), out.begin(), half)); });

  // Thrust's keyed calls count in 32 bits, so it takes the usual size at a time.
  const auto run_totals = [&] {
    for (std::size_t i = 0; i < n; i += large) {
      thrust::reduce_by_key(on, keys.begin() + i, keys.begin() + i + large, in.begin() + i,
                            thrust::make_discard_iterator(), out.begin() + i / 16);
    }
    return n / 16;
  };
  row(
      "reduce_by_key", 8.25,
      [&] { return weft::reduce_by_key(weft::gpu, keys, in, weft::discard, out).second.size(); }, run_totals);
  const auto offsets = views::iota(std::size_t{0}, n + 1) | views::stride(16);
  row(
      "segmented reduce", 4.25, [&] { return weft::segmented_reduce(weft::gpu, in, offsets, out).size(); },
      run_totals);

  const auto front = keys.part(0, n / 2);
  row(
      "merge", 8, [&] { return weft::merge(weft::gpu, front, front, out).size(); },
      [&] {
        return written(
            thrust::merge(on, front.begin(), front.end(), front.begin(), front.end(), out.begin()));
      });

  const auto refill = [&] { check(cudaMemcpy(out.begin(), in.begin(), 4 * n, cudaMemcpyDeviceToDevice)); };
  const auto sorted = [&] { return thrust::sort(on, out.begin(), out.end()), n; };
  row(
      "stable_partition", 8, [&] { return weft::stable_partition(weft::gpu, out, half).size(); },
      [&] { return written(thrust::stable_partition(on, out.begin(), out.end(), half)); }, refill);
  row("sort", 8, [&] { return weft::sort(weft::gpu, out).size(); }, sorted, refill);
  row(
      "sort by a comparator", 8, [&] { return weft::sort(weft::gpu, out, opaque_less{}).size(); }, sorted,
      refill);
  weft::release_scratch();
}

const suite scaling([] {
  if (!wanted("scaling")) return;
  at_size(1);
  at_size(10);
});

}  // namespace
}  // namespace bench
