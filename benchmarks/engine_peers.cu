#include <bit>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

#include "engine_peers.hpp"
#include "peer_tools.hpp"

namespace bench::peer {
namespace {

struct fall {
  const u32 *peak, *now;
  __host__ __device__ u32 operator()(u32 i) const { return peak[i] - now[i]; }
};

struct is_newline {
  __host__ __device__ bool operator()(u8 c) const { return c == '\n'; }
};

struct starts_word {
  const u8* text;
  __host__ __device__ static bool space(u8 c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
  __host__ __device__ u32 operator()(u32 i) const { return !space(text[i]) & (i == 0 || space(text[i - 1])); }
};

struct line_length {
  const u32* newlines;
  u32 lines, bytes;
  __host__ __device__ u32 operator()(u32 i) const {
    return (i < lines ? newlines[i] : bytes) - (i == 0 ? 0 : newlines[i - 1] + 1);
  }
};

}  // namespace

peers copy(array<u32> in, array<u32> out) {
  return {[=] { return thrust::copy(policy(), in.begin(), in.end(), out.begin()), finished(); },
          [=] {
            return check(cub::DeviceTransform::Transform(in.begin(), out.begin(), count(in),
                                                         cuda::std::identity{})),
                   finished();
          }};
}

peers transform(array<float> x, array<float> y, array<float> out) {
  const auto f = cuda::proclaim_copyable_arguments(axpy{});  // lets Thrust take its bulk-copy path
  return {
      [=] { return thrust::transform(policy(), x.begin(), x.end(), y.begin(), out.begin(), f), finished(); },
      [=] {
        return check(cub::DeviceTransform::Transform(cuda::std::tuple(x.begin(), y.begin()), out.begin(),
                                                     count(x), f)),
               finished();
      }};
}

peers float_reduce(array<float> in) {
  return {[=] { return std::bit_cast<u32>(thrust::reduce(policy(), in.begin(), in.end())); },
          [=] {
            WITH_SCRATCH(cub::DeviceReduce::Sum, in.begin(), pinned<float>(), count(in));
            return finished(), std::bit_cast<u32>(*pinned<float>());
          }};
}

peers reduce(array<u32> in) {
  return {[=] { return thrust::reduce(policy(), in.begin(), in.end()); },
          [=] {
            WITH_SCRATCH(cub::DeviceReduce::Sum, in.begin(), pinned<u32>(), count(in));
            return awaited(pinned<u32>());
          }};
}

template <class T>
peers sum_scan(array<T> in, array<T> out) {
  return {[=] { return thrust::inclusive_scan(policy(), in.begin(), in.end(), out.begin()), finished(); },
          [=] {
            WITH_SCRATCH(cub::DeviceScan::InclusiveSum, in.begin(), out.begin(), count(in));
            return finished();
          }};
}
template peers sum_scan(array<u8>, array<u8>);
template peers sum_scan(array<u32>, array<u32>);
template peers sum_scan(array<u64>, array<u64>);
template peers sum_scan(array<float>, array<float>);

peers max_scan(array<u32> in, array<u32> out) {
  return {[=] {
            return thrust::inclusive_scan(policy(), in.begin(), in.end(), out.begin(), larger{}), finished();
          },
          [=] {
            WITH_SCRATCH(cub::DeviceScan::InclusiveScan, in.begin(), out.begin(), larger{}, count(in));
            return finished();
          }};
}

peers copy_if(array<u32> in, array<u32> out, below keep) {
  return {[=] { return thrust::copy_if(policy(), in.begin(), in.end(), out.begin(), keep) - out.begin(); },
          [=] {
            WITH_SCRATCH(cub::DeviceSelect::If, in.begin(), out.begin(), pinned<int>(), count(in), keep);
            return awaited(pinned<int>());
          }};
}

peers filter_scan(array<u32> in, array<u32> out, below keep, std::size_t kept) {
  return {[=] {
            u32* end = thrust::copy_if(policy(), in.begin(), in.end(), out.begin(), keep);
            return finished(thrust::inclusive_scan(policy(), out.begin(), end, out.begin()) - out.begin());
          },
          [=] {
            WITH_SCRATCH(cub::DeviceSelect::If, in.begin(), out.begin(), pinned<int>(), count(in), keep);
            WITH_SCRATCH(cub::DeviceScan::InclusiveSum, out.begin(), out.begin(), static_cast<int>(kept));
            return awaited(pinned<int>());
          }};
}

peers drawdown(array<u32> in) {
  const array<u32> peaks(in.size());
  const fall f{peaks.begin(), in.begin()};
  const cuda::maximum<> max;
  return {[=] {
            thrust::inclusive_scan(policy(), in.begin(), in.end(), peaks.begin(), max);
            return thrust::transform_reduce(policy(), positions, positions + count(in), f, 0U, max);
          },
          [=] {
            WITH_SCRATCH(cub::DeviceScan::InclusiveScan, in.begin(), peaks.begin(), max, count(in));
            WITH_SCRATCH(cub::DeviceReduce::TransformReduce, positions, pinned<u32>(), count(in), max, f, 0U);
            return awaited(pinned<u32>());
          }};
}

// Their reductions need a commutative operator, so the longest line takes a list of the newlines.
peers text_stats(array<u8> text) {
  const array<u32> newlines(text.size());
  const auto bytes = static_cast<u32>(text.size());
  const starts_word starts{text.begin()};
  const cuda::maximum<> max;
  const cuda::std::plus<> plus;
  return {
      [=] {
        const u32 words = thrust::transform_reduce(policy(), positions, positions + bytes, starts, 0U, plus);
        const auto lines = static_cast<u32>(thrust::copy_if(policy(), positions, positions + bytes,
                                                            text.begin(), newlines.begin(), is_newline{}) -
                                            newlines.begin());
        const line_length length{newlines.begin(), lines, bytes};
        return digest(lines, words,
                      thrust::transform_reduce(policy(), positions, positions + lines + 1, length, 0U, max));
      },
      [=] {
        WITH_SCRATCH(cub::DeviceReduce::TransformReduce, positions, pinned<u32>(0), count(text), plus, starts,
                     0U);
        WITH_SCRATCH(cub::DeviceSelect::FlaggedIf, positions, text.begin(), newlines.begin(), pinned<u32>(1),
                     count(text), is_newline{});
        const auto lines = static_cast<u32>(awaited(pinned<u32>(1)));
        const line_length length{newlines.begin(), lines, bytes};
        WITH_SCRATCH(cub::DeviceReduce::TransformReduce, positions, pinned<u32>(2), lines + 1, max, length,
                     0U);
        return digest(lines, *pinned<u32>(0), awaited(pinned<u32>(2)));
      }};
}

contender plain_reduce(array<u32> in) {
  return [=] { return thrust::reduce(thrust::device, in.begin(), in.end()); };
}
contender plain_scan(array<u32> in, array<u32> out) {
  return [=] { return thrust::inclusive_scan(thrust::device, in.begin(), in.end(), out.begin()), 0; };
}
contender plain_copy_if(array<u32> in, array<u32> out, below keep) {
  return
      [=] { return thrust::copy_if(thrust::device, in.begin(), in.end(), out.begin(), keep) - out.begin(); };
}

}  // namespace bench::peer
