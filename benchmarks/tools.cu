#include <stdexcept>

#include "tools.hpp"

namespace bench {
namespace {

__global__ void checksum_kernel(const u8* data, std::size_t bytes, unsigned long long* sum) {
  u64 own = 0;
  for (std::size_t i = blockIdx.x * std::size_t{256} + threadIdx.x; i < bytes;
       i += gridDim.x * std::size_t{256}) {
    own += mix(i << 8U | data[i]);
  }
  atomicAdd(sum, own);
}

}  // namespace

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

void add_checksum(region bytes, unsigned long long* sum) {
  checksum_kernel<<<1024, 256>>>(static_cast<const u8*>(bytes.data), bytes.bytes, sum);
}

u64 checksum(region bytes) {
  static const array<unsigned long long> sum(1);
  check(cudaMemset(sum.begin(), 0, sizeof(u64)));
  add_checksum(bytes, sum.begin());
  u64 result = 0;
  check(cudaMemcpy(&result, sum.begin(), sizeof(u64), cudaMemcpyDeviceToHost));
  return result;
}

region peer_scratch() {
  static const array<u8> scratch(std::size_t{5} << 30U);
  return scratch;
}

}  // namespace bench
