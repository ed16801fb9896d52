// Scans and reductions lowered onto CUB. CUB needs default-constructible values, and calls the operator on
// operands that are not adjacent; warp/collectives.hpp shields users' types and operators from both.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include <weft/support/operators.hpp>

namespace weft::inline WEFT_ABI::detail::vendor {

namespace cub = CUB_NS_QUALIFIER;  // a program may have set CUB_WRAPPED_NAMESPACE

#if CUB_VERSION >= 200800
using cub_plus = ::cuda::std::plus<>;
using cub_minimum = ::cuda::minimum<>;
using cub_maximum = ::cuda::maximum<>;
#else
using cub_plus = cub::Sum;
using cub_minimum = cub::Min;
using cub_maximum = cub::Max;
#endif

/// CUB has special instructions for its own plus, minimum and maximum.
template <class T, class Op>
WEFT_DEVICE_INLINE auto native_operator(Op op) {
  if constexpr (operator_of<Op, std::plus, T>) {
    return cub_plus{};
  } else if constexpr (std::integral<T> && operator_of<Op, minimum, T>) {
    return cub_minimum{};
  } else if constexpr (std::integral<T> && operator_of<Op, maximum, T>) {
    return cub_maximum{};
  } else {
    return op;
  }
}

template <int Width>
struct warp_collectives {
  static constexpr bool combines = true;

  template <class T, class Op>
  WEFT_DEVICE_INLINE static T inclusive_scan(T value, Op op) {
    typename cub::WarpScan<T, Width>::TempStorage unused;  // empty at a power-of-two width
    cub::WarpScan<T, Width>(unused).InclusiveScan(value, value, native_operator<T>(op));
    return value;
  }

  /// The result is in the first lane. `valid` is empty or one count.
  template <class T, class Op, class... Valid>
  WEFT_DEVICE_INLINE static T reduce(T value, Op op, Valid... valid) {
    typename cub::WarpReduce<T, Width>::TempStorage unused;
    return cub::WarpReduce<T, Width>(unused).Reduce(value, native_operator<T>(op), valid...);
  }

  /// The result is in each segment's first lane.
  template <class T, class Op>
  WEFT_DEVICE_INLINE static T segmented_reduce(T value, bool head, Op op) {
    typename cub::WarpReduce<T, Width>::TempStorage unused;
    return cub::WarpReduce<T, Width>(unused).HeadSegmentedReduce(value, head, native_operator<T>(op));
  }
};

template <int Threads>
struct block_collectives {
  static constexpr bool combines = Threads % 32 == 0;

  template <class T>
  using scan = cub::BlockScan<T, Threads, cub::BLOCK_SCAN_WARP_SCANS>;
  template <class T>
  using scan_storage = typename scan<T>::TempStorage;
  template <class T>
  using reduce_storage = typename cub::BlockReduce<T, Threads>::TempStorage;

  /// The first thread's result has no meaning.
  template <class T, class Op>
  WEFT_DEVICE_INLINE static T exclusive_scan(scan_storage<T>& storage, T value, Op op, T& total) {
    scan<T>(storage).ExclusiveScan(value, value, native_operator<T>(op), total);
    return value;
  }

  /// The result is in the first thread.
  template <class T, class Op, class... Valid>
  WEFT_DEVICE_INLINE static T reduce(reduce_storage<T>& storage, T value, Op op, Valid... valid) {
    return cub::BlockReduce<T, Threads>(storage).Reduce(value, native_operator<T>(op), valid...);
  }
};

}  // namespace weft::inline WEFT_ABI::detail::vendor
