// Batched copies of 1 GiB in several shapes, with the pointers and sizes in arrays on the device.
#include <vector>

#include <cub/device/device_copy.cuh>
#include <cub/device/device_memcpy.cuh>

#include <weft/weft.hpp>

#include "harness.hpp"

namespace bench {
namespace {

constexpr std::size_t total_bytes = std::size_t{1} << 30U;

struct shape {
  std::string name;
  u32 (*bytes_of)(u64 buffer);
  std::size_t skew;  // of the sources, in elements; the destinations' is three times that
};

// Pareto with exponent 1 from 16 bytes to 64 MiB: each doubling of the size holds as many bytes as the last.
u32 heavy_tailed(u64 buffer) { return static_cast<u32>((u64{16} << 22U) / (mix(buffer) % (1U << 22U) + 1)); }

/// With T = u8 it is memcpy_batched, and otherwise copy_batched.
template <class T>
void batched(const std::string& call, const shape& s) {
  const std::string name = call + ", " + s.name;
  if (!wanted(name)) return;
  const array<T> in(total_bytes / sizeof(T), s.skew, random_bits<T>{});
  const array<T> out(in.size(), 3 * s.skew);
  std::vector<const T*> host_from;
  std::vector<T*> host_to;
  std::vector<u32> host_sizes;
  for (std::size_t at = 0; at < in.size(); at += host_sizes.back()) {
    host_from.push_back(in.begin() + at);
    host_to.push_back(out.begin() + at);
    host_sizes.push_back(
        static_cast<u32>(std::min(s.bytes_of(host_sizes.size()) / sizeof(T), in.size() - at)));
  }
  const auto from = uploaded(host_from);
  const auto to = uploaded(host_to);
  const auto sizes = uploaded(host_sizes);
  const auto count = static_cast<u32>(sizes.size());

  const contender ours = [=] {
    if constexpr (sizeof(T) == 1) {
      weft::memcpy_batched(weft::gpu, from, to, sizes);
    } else {
      weft::copy_batched(weft::gpu, from, to, sizes);
    }
    return 0;
  };
  const contender theirs = [=] {
    if constexpr (sizeof(T) == 1) {
      WITH_SCRATCH(cub::DeviceMemcpy::Batched, from.begin(), to.begin(), sizes.begin(), count);
    } else {
      WITH_SCRATCH(cub::DeviceCopy::Batched, from.begin(), to.begin(), sizes.begin(), count);
    }
    return finished();
  };
  run({.name = name, .bytes = 2.0 * total_bytes + 20.0 * count, .output = out, .weft = ours, .cub = theirs});
}

const suite batches([] {
  const std::vector<shape> shapes{{"64 B buffers", [](u64) { return 64U; }, 0},
                                  {"4 KiB buffers", [](u64) { return 4096U; }, 0},
                                  {"four buffers", [](u64) { return 1U << 28U; }, 0},
                                  {"heavy-tailed mix", heavy_tailed, 0},
                                  {"64 B buffers, skewed", [](u64) { return 64U; }, 1},
                                  {"4 KiB buffers, skewed", [](u64) { return 4096U; }, 1},
                                  {"four buffers, skewed", [](u64) { return 1U << 28U; }, 1}};
  for (const shape& s : shapes) batched<u8>("memcpy_batched", s);
  for (const shape& s : shapes) batched<u32>("copy_batched", s);
});

}  // namespace
}  // namespace bench
