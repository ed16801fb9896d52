// One kernel, a load, a scan and a store of each tile, written with weft's primitives and with CUB's.
#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

#include <weft/weft.hpp>

#include "harness.hpp"

namespace bench {
namespace {

constexpr int threads = 256;
constexpr int items_each = 8;
constexpr std::size_t tile = threads * items_each;

__global__ __launch_bounds__(threads) void in_cub(const u32* in, u32* out) {
  using load = cub::BlockLoad<u32, threads, items_each, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using scan = cub::BlockScan<u32, threads, cub::BLOCK_SCAN_WARP_SCANS>;
  using store = cub::BlockStore<u32, threads, items_each, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  __shared__ load::TempStorage for_load;  // separate, so that no barrier is needed between the steps
  __shared__ scan::TempStorage for_scan;
  __shared__ store::TempStorage for_store;
  u32 items[items_each];
  load(for_load).Load(in + blockIdx.x * tile, items);
  scan(for_scan).InclusiveSum(items, items);
  store(for_store).Store(out + blockIdx.x * tile, items);
}

struct in_weft {
  const u32* in;
  u32* out;

  WEFT_DEVICE void operator()(weft::block<threads> b) const {
    std::array<u32, items_each> items;
    weft::block_load<weft::load_method::warp_transpose>(b, in + b.id() * tile, items);
    weft::block_inclusive_scan(b, items, std::plus<>{});
    weft::block_store<weft::store_method::warp_transpose>(b, out + b.id() * tile, items);
  }
};

const suite kernels([] {
  const std::string name = "a kernel: block load, scan, store";
  if (!wanted(name)) return;
  const array<u32> in(large, 0, random_bits<u32>{});
  const array<u32> out(in.size());
  const auto tiles = static_cast<unsigned>(in.size() / tile);
  const weft::queue q = weft::queue::default_queue();
  run({.name = name,
       .bytes = 8.0 * static_cast<double>(in.size()),
       .output = out,
       .weft = [=] { return q.launch<threads>(tiles, in_weft{in.begin(), out.begin()}).wait(), 0; },
       .cub = [=] { return in_cub<<<tiles, threads>>>(in.begin(), out.begin()), finished(); }});
});

}  // namespace
}  // namespace bench
