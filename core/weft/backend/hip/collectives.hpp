// Scans and reductions lowered onto rocPRIM, to the contracts in cuda/collectives.hpp.
#pragma once

#include <rocprim/block/block_reduce.hpp>
#include <rocprim/block/block_scan.hpp>
#include <rocprim/warp/warp_reduce.hpp>
#include <rocprim/warp/warp_scan.hpp>

#include <weft/support/operators.hpp>

namespace weft::inline WEFT_ABI::detail::vendor {

/// Casts an operator's result to T, since rocPRIM assigns it to a T without a cast.
template <class T, class Op>
struct closed {
  Op op;
  WEFT_DEVICE_INLINE T operator()(const T& a, const T& b) const { return static_cast<T>(op(a, b)); }
};

template <int Width>
struct warp_collectives {
  static constexpr bool combines = true;

  template <class T, class Op>
  WEFT_DEVICE_INLINE static T inclusive_scan(T value, Op op) {
    typename rocprim::warp_scan<T, Width>::storage_type unused;  // empty at a power-of-two width
    rocprim::warp_scan<T, Width>().inclusive_scan(value, value, unused, closed<T, Op>{op});
    return value;
  }

  template <class T, class Op, class... Valid>
  WEFT_DEVICE_INLINE static T reduce(T value, Op op, Valid... valid) {
    typename rocprim::warp_reduce<T, Width>::storage_type unused;
    rocprim::warp_reduce<T, Width>().reduce(value, value, valid..., unused, closed<T, Op>{op});
    return value;
  }

  template <class T, class Op>
  WEFT_DEVICE_INLINE static T segmented_reduce(T value, bool head, Op op) {
    typename rocprim::warp_reduce<T, Width>::storage_type unused;
    rocprim::warp_reduce<T, Width>().head_segmented_reduce(value, value, head, unused, closed<T, Op>{op});
    return value;
  }
};

template <int Threads>
struct block_collectives {
  static constexpr bool combines = Threads % config::warp_size == 0;

  /// rocPRIM's exclusive scan needs an initial value, so it scans optionals and starts from an empty one.
  template <class T>
  struct maybe {
    T value;
    int present;
  };

  template <class T>
  using scan_storage = typename rocprim::block_scan<maybe<T>, Threads>::storage_type;
  template <class T>
  using reduce_storage = typename rocprim::block_reduce<T, Threads>::storage_type;

  template <class T, class Op>
  WEFT_DEVICE_INLINE static T exclusive_scan(scan_storage<T>& storage, T value, Op op, T& total) {
    const auto join = [op](const maybe<T>& a, const maybe<T>& b) {
      return a.present != 0 ? maybe<T>{static_cast<T>(op(a.value, b.value)), 1} : b;
    };
    maybe<T> before{};
    maybe<T> all{};
    rocprim::block_scan<maybe<T>, Threads>().exclusive_scan(maybe<T>{value, 1}, before, maybe<T>{}, all,
                                                            storage, join);
    total = all.value;
    return before.value;
  }

  template <class T, class Op, class... Valid>
  WEFT_DEVICE_INLINE static T reduce(reduce_storage<T>& storage, T value, Op op, Valid... valid) {
    rocprim::block_reduce<T, Threads>().reduce(value, value, static_cast<unsigned>(valid)..., storage,
                                               closed<T, Op>{op});
    return value;
  }
};

}  // namespace weft::inline WEFT_ABI::detail::vendor
