// Times weft beside its peers, checks that all give the same output, and prints a row of a Markdown table.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <cuda_runtime.h>

namespace bench {

using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

/// The usual number of elements, and their bytes as u32.
inline constexpr std::size_t large = std::size_t{1} << 28U;
inline constexpr double large_bytes = 4.0 * large;

void check(cudaError_t status);

__host__ __device__ inline u64 mix(u64 x) {  // splitmix64's finaliser
  x += 0x9e3779b97f4a7c15ULL;
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
  return x ^ (x >> 31U);
}

template <class T>
struct random_bits {
  __device__ T operator()(std::size_t i) const { return static_cast<T>(mix(i)); }
};

// Steps of -1, 0 and 1 keep every partial sum exact, so that any association gives the same bits.
template <>
struct random_bits<float> {
  __device__ float operator()(std::size_t i) const { return static_cast<float>(mix(i) % 3) - 1; }
};

struct in_runs_of_16 {
  __device__ u32 operator()(std::size_t i) const { return static_cast<u32>(i / 16); }
};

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
inline constexpr below half{1U << 31U};

struct peers {
  contender thrust, cub;
};

/// What a target is a multiple of.
enum class baseline { faster_peer, thrust, aligned_weft, default_weft, tenth_of_the_size };

struct job {
  std::string name;
  double bytes;  // the fewest that must cross the memory bus
  double target;
  baseline against = baseline::faster_peer;
  region output = {};
  contender weft, thrust = {}, cub = {};
  int percent_of_limit = 0;           // a second target, if there is one
  std::function<void()> refill = {};  // for a job in place: restores its input before each run, untimed
  contender limit = {};     // moves the job's bytes, where the link and not the memory bus bounds it
  contender expected = {};  // gives the right output, untimed, where there is no peer
};

/// Whether the command line asks for jobs of this name; asked before their data is made.
bool wanted(const std::string& name);

/// Prints the job's row, and returns its ratio. A job against weft itself follows the job whose name is its
/// own up to the last comma.
double run(const job& j);

/// Whether the contender is being run for its output, and not timed.
bool checking();

/// Adds a file's jobs to those that main() runs.
struct suite {
  explicit suite(void (*jobs)());
};

/// The peers' scratch, allocated beforehand.
region peer_scratch();

/// Calls a CUB algorithm with the scratch as its first two arguments.
#define WITH_SCRATCH(algorithm, ...)                            \
  do {                                                          \
    region scratch = peer_scratch();                            \
    check(algorithm(scratch.data, scratch.bytes, __VA_ARGS__)); \
  } while (false)

}  // namespace bench
