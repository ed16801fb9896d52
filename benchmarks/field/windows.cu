// The maximum of each window of 16 floats, beside a plain kernel.
#include "fused.hpp"

namespace bench::field {
namespace {

constexpr int window = 16;
constexpr int block_threads = 256;
constexpr int block_windows = 4 * block_threads;

struct greatest {
  template <class... Rest>
  WEFT_FN float operator()(float first, Rest... rest) const {
    ((first = fmaxf(first, rest)), ...);
    return first;
  }
};

/// A block copies its tile to shared memory, and each thread then takes four neighbouring windows.
__global__ void window_maxima(const float* in, int n, float* out) {
  alignas(16) __shared__ float tile[block_windows + window];
  const int thread = static_cast<int>(threadIdx.x);
  const int tile_start = static_cast<int>(blockIdx.x) * block_windows;
  const auto load = [&](int i) { tile[i] = in[min(tile_start + i, n - 1)]; };
  for (int k = 0; k < 4; ++k) load(k * block_threads + thread);
  if (thread < window) load(block_windows + thread);
  __syncthreads();

  float maxima[4];
  for (int w = 0; w < 4; ++w) {
    maxima[w] = tile[4 * thread + w];
    for (int i = 1; i < window; ++i) maxima[w] = fmaxf(maxima[w], tile[4 * thread + w + i]);
  }

  const int first = tile_start + 4 * thread;
  const int windows_left = n - window + 1 - first;
  if (windows_left >= 4) {
    *reinterpret_cast<float4*>(out + first) = {maxima[0], maxima[1], maxima[2], maxima[3]};
  } else {
    for (int w = 0; w < 4; ++w)
      if (w < windows_left) out[first + w] = maxima[w];
  }
}

void windows() {
  const int n = drawn_size(100'000'000);
  const auto in = random_keys<float>(n);
  const array<float> out(n - window + 1);
  run({.job = "adjacent<16> | transform, maximum",
       .elements = n,
       .outputs = {out},
       .weft =
           [&] {
             return weft::copy(weft::gpu, in | views::adjacent<window> | views::transform(greatest{}), out),
                    0;
           },
       .peer =
           [&] {
             window_maxima<<<(n + block_windows - 1) / block_windows, block_threads>>>(in.data(), n,
                                                                                       out.data());
             return finished();
           },
       .peer_name = "a plain kernel"});
}

const suite added(family::pipelines, windows);

}  // namespace
}  // namespace bench::field
