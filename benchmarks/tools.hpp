// What the GPU's benchmarks share: device arrays, checksums, and the memory that CUB's calls need.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include <cuda_runtime.h>

namespace bench {

using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

void check(cudaError_t status);

__host__ __device__ inline u64 mix(u64 x) {  // splitmix64's finaliser
  x += 0x9e3779b97f4a7c15ULL;
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
  return x ^ (x >> 31U);
}

template <class T, class F>
__global__ void generate_kernel(T* data, std::size_t n, F f) {
  for (std::size_t i = blockIdx.x * std::size_t{256} + threadIdx.x; i < n; i += gridDim.x * std::size_t{256})
    data[i] = f(i);
}

/// `n` elements of device memory, `skew` elements past an aligned address.
template <class T>
class array {
 public:
  explicit array(std::size_t n, std::size_t skew = 0) : size_(n) {
    void* p = nullptr;
    check(cudaMalloc(&p, (n + skew) * sizeof(T)));
    owner_.reset(p, cudaFree);
    data_ = static_cast<T*>(p) + skew;
  }

  /// Element i is `f(i)`.
  template <class F>
  array(std::size_t n, std::size_t skew, F f) : array(n, skew) {
    generate_kernel<<<4096, 256>>>(data_, n, f);
    check(cudaDeviceSynchronize());
  }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] T* begin() const { return data_; }
  [[nodiscard]] T* end() const { return data_ + size_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] array part(std::size_t first, std::size_t count) const {
    array shared = *this;
    shared.data_ += first;
    shared.size_ = count;
    return shared;
  }

 private:
  std::shared_ptr<void> owner_;
  T* data_;
  std::size_t size_;
};

template <class T>
array<T> uploaded(const std::vector<T>& host) {
  const array<T> copy(host.size());
  check(cudaMemcpy(copy.begin(), host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
  return copy;
}

struct region {
  void* data = nullptr;
  std::size_t bytes = 0;

  region() = default;
  template <class T>
  region(const array<T>& a) : data(a.begin()), bytes(a.size() * sizeof(T)) {}
};

/// Waits for the default stream, and returns `result`.
inline u64 finished(u64 result = 0) {
  check(cudaStreamSynchronize(nullptr));
  return result;
}

/// Does the job once, to the end, and returns its scalar result or count, or 0.
using contender = std::function<u64()>;

struct below {
  u32 limit;
  __host__ __device__ bool operator()(u32 x) const { return x < limit; }
};

/// Enqueues adding to `*sum`, on the device, a hash of each byte and its position.
void add_checksum(region bytes, unsigned long long* sum);
u64 checksum(region bytes);

/// The peers' scratch, allocated beforehand.
region peer_scratch();

/// Calls a CUB algorithm with the scratch as its first two arguments.
#define WITH_SCRATCH(algorithm, ...)                            \
  do {                                                          \
    region scratch = peer_scratch();                            \
    check(algorithm(scratch.data, scratch.bytes, __VA_ARGS__)); \
  } while (false)

/// CUB writes its scalars straight to pinned memory, which is quicker than a copy back.
template <class T>
T* pinned(int index = 0) {
  static void* const memory = [] {
    void* p = nullptr;
    check(cudaMallocHost(&p, 256));
    return p;
  }();
  return reinterpret_cast<T*>(static_cast<u64*>(memory) + index);
}

template <class T>
u64 awaited(const T* scalar) {
  check(cudaStreamSynchronize(nullptr));
  return *scalar;
}

}  // namespace bench
