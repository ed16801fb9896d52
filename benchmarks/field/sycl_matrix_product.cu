// A textbook tiled matrix product, ported from SYCL, beside the same kernel in CUDA.
#include <weft/sycl.hpp>

#include "data.hpp"

namespace bench::field {
namespace {

namespace sycl = weft::sycl;

template <int Side>
__global__ void product_in_cuda(const float* a, const float* b, float* c, std::size_t n) {
  __shared__ float left[Side][Side], right[Side][Side];
  const std::size_t i = threadIdx.y, j = threadIdx.x;
  const std::size_t row = blockIdx.y * Side + i, column = blockIdx.x * Side + j;
  float sum = 0;
  for (std::size_t first = 0; first < n; first += Side) {
    left[i][j] = a[row * n + first + j];
    right[i][j] = b[(first + i) * n + column];
    __syncthreads();
    for (int k = 0; k < Side; ++k) sum += left[i][k] * right[k][j];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

template <int Side>
sycl::event product_in_sycl(const sycl::queue& q, const float* a, const float* b, float* c, std::size_t n) {
  return q.submit([&](sycl::handler& h) {
    const sycl::local_accessor<float, 2> left({Side, Side}, h), right({Side, Side}, h);
    h.parallel_for(sycl::nd_range<2>({n, n}, {Side, Side}), [=] WEFT_DEVICE(sycl::nd_item<2> it) {
      const std::size_t i = it.get_local_id(0), j = it.get_local_id(1);
      const std::size_t row = it.get_global_id(0), column = it.get_global_id(1);
      float sum = 0;
      for (std::size_t first = 0; first < n; first += Side) {
        left[i][j] = a[row * n + first + j];
        right[i][j] = b[(first + i) * n + column];
        it.barrier(sycl::access::fence_space::local_space);
        for (int k = 0; k < Side; ++k) sum += left[i][k] * right[k][j];
        it.barrier(sycl::access::fence_space::local_space);
      }
      c[row * n + column] = sum;
    });
  });
}

template <int Side>
void race_products(int n) {
  const auto a = steps<float>(n * n);
  const array<float> c(a.size());
  const auto q = sycl::queue::default_queue();
  run({.job = "matrix product, tiles of " + std::to_string(Side),
       .elements = n * n,
       .outputs = {c},
       .weft = [&] { return product_in_sycl<Side>(q, a.data(), a.data(), c.data(), n).wait(), 0; },
       .peer =
           [&] {
             product_in_cuda<Side>
                 <<<dim3(n / Side, n / Side), dim3(Side, Side)>>>(a.data(), a.data(), c.data(), n);
             return finished();
           },
       .peer_name = "CUDA"});
}

void matrix_products() {
  const int n = drawn_near(2048) / 32 * 32;
  race_products<16>(n);
  race_products<32>(n);
}

const suite added(family::cliffs, matrix_products);

}  // namespace
}  // namespace bench::field
