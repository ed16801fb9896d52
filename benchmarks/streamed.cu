// Pipelines over host data. The limit is the link: plain copies of the same bytes from and to pinned memory,
// both ways at once. Thrust copies the input to the device, works there, and copies the output back.
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>

#include <weft/weft.hpp>

#include "harness.hpp"
#include "peer_tools.hpp"

namespace bench {
namespace {

namespace views = weft::views;

constexpr std::size_t n = large;

/// The output's checksum, which is taken only of the run that is checked.
u64 summed(std::span<u32> written) {
  u64 sum = written.size();
  if (!checking()) return sum;
  for (std::size_t i = 0; i < written.size(); ++i) sum += mix(i << 32U | std::exchange(written[i], 0));
  return sum;
}

const suite streamed([] {
  if (!wanted("streamed")) return;
  const weft::queue up;
  const weft::queue down;
  const auto pinned = [&] {
    return std::shared_ptr<u32>(weft::malloc_host<u32>(n, up), [up](u32* p) { weft::free(p, up); });
  };
  const auto pinned_in = pinned();
  const auto pinned_out = pinned();
  const array<u32> first(n, 0, random_bits<u32>{});
  const array<u32> second(n);
  up.copy(first.data(), pinned_in.get(), n).wait();
  std::vector<u32> pageable_in(pinned_in.get(), pinned_in.get() + n);
  std::vector<u32> pageable_out(n);

  const auto link = [&](std::size_t returned) -> contender {
    return [=] {
      up.copy(pinned_in.get(), first.data(), n);
      down.copy(second.data(), pinned_out.get(), returned).wait();
      return up.wait(), 0;
    };
  };
  const auto jobs = [&](const std::string& from, std::span<const u32> in, std::span<u32> out) {
    const auto upload = [=] {
      check(cudaMemcpy(first.data(), in.data(), n * sizeof(u32), cudaMemcpyDefault));
    };
    const auto scan_and_download = [=](u32* begin, u32* end) {
      thrust::inclusive_scan(peer::policy(), begin, end, begin);
      const auto count = static_cast<std::size_t>(end - begin);
      check(cudaMemcpy(out.data(), begin, count * sizeof(u32), cudaMemcpyDefault));
      return summed(out.first(count));
    };
    const auto row = [&](const char* name, std::size_t returned, const contender& ours,
                         const contender& theirs) {
      run({.name = std::string("streamed ") + name + ", " + from,
           .bytes = 4.0 * n,
           .weft = ours,
           .thrust = theirs,
           .limit = link(returned)});
    };
    row(
        "reduce", 0, [=] { return weft::reduce(weft::gpu, in); },
        [=] { return upload(), thrust::reduce(peer::policy(), first.begin(), first.end()); });
    row(
        "scan", n, [=] { return summed(weft::scan(weft::gpu, in, out)); },
        [=] { return upload(), scan_and_download(first.begin(), first.end()); });
    row(
        "filter, scan, copy", n / 2,
        [=] { return summed(weft::copy(weft::gpu, in | views::filter(half) | views::scan(), out)); },
        [=] {
          upload();
          return scan_and_download(second.begin(), thrust::copy_if(peer::policy(), first.begin(), first.end(),
                                                                   second.begin(), half));
        });
  };
  jobs("pinned", {pinned_in.get(), n}, {pinned_out.get(), n});
  jobs("pageable", pageable_in, pageable_out);
});

}  // namespace
}  // namespace bench
