// The engine's jobs in Thrust and in CUB, each in the fastest spelling found, with scratch allocated
// beforehand.
#pragma once

#include "harness.hpp"

namespace bench {

struct axpy {
  __host__ __device__ float operator()(float x, float y) const { return 2 * x + y; }
};
struct larger {
  __host__ __device__ u32 operator()(u32 a, u32 b) const { return a < b ? b : a; }
};
inline u64 digest(u64 lines, u64 words, u64 longest) { return mix(mix(mix(lines) + words) + longest); }

namespace peer {

peers copy(array<u32> in, array<u32> out);
peers transform(array<float> x, array<float> y, array<float> out);
peers reduce(array<u32> in);
peers float_reduce(array<float> in);
template <class T>
peers sum_scan(array<T> in, array<T> out);
peers max_scan(array<u32> in, array<u32> out);
peers copy_if(array<u32> in, array<u32> out, below keep);
/// CUB is told how many elements are `kept`, which spares it a wait between its two passes.
peers filter_scan(array<u32> in, array<u32> out, below keep, std::size_t kept);
peers drawdown(array<u32> in);
peers text_stats(array<u8> text);

/// Thrust as most programs call it: with no allocator, so each call allocates and frees its scratch.
contender plain_reduce(array<u32> in);
contender plain_scan(array<u32> in, array<u32> out);
contender plain_copy_if(array<u32> in, array<u32> out, below keep);

}  // namespace peer
}  // namespace bench
