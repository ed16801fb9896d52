// The warp and block primitives, lowered onto CUB.
//
// CUB's scans and reductions need default-constructible values, and call the operator on operands that are
// not adjacent; warp/collectives.hpp shields users' types and operators from both.
//
// The primitives that move or sort items are tools. A tool wraps one CUB class as a `storage` type and static
// functions. Where a tool is absent, or its constraints fail, the portable version runs.
#pragma once

#include <cub/block/block_adjacent_difference.cuh>
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_exchange.cuh>
#include <cub/warp/warp_load.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cub/warp/warp_store.cuh>

#include <weft/backend/common.hpp>
#include <weft/support/operators.hpp>

namespace weft::inline WEFT_ABI::detail::vendor {

namespace cub = CUB_NS_QUALIFIER;  // a program may have set CUB_WRAPPED_NAMESPACE

/// Maps a transfer_method to CUB's enumerator. Choices lists those in the order of transfer_method.
template <class Algorithm, class... Others>
constexpr Algorithm by_method(transfer_method method, Algorithm first, Others... others) {
  return std::array{first, others...}[static_cast<std::size_t>(method)];
}

template <class Load, class Store>
struct transfer_tool {
  union storage {
    typename Load::TempStorage load;
    typename Store::TempStorage store;
  };
  template <class... A>
  WEFT_DEVICE_INLINE static void load(storage& s, A&&... arguments) {
    Load(s.load).Load(arguments...);
  }
  template <class... A>
  WEFT_DEVICE_INLINE static void store(storage& s, A&&... arguments) {
    Store(s.store).Store(arguments...);
  }
};

template <class Exchange, exchange_kind Kind>
struct exchange_tool {
  using storage = typename Exchange::TempStorage;
  template <class Items, class... Ranks>
  WEFT_DEVICE_INLINE static void run(storage& s, Items& items, Ranks&... ranks) {
    using enum exchange_kind;
    if constexpr (Kind == blocked_to_striped) Exchange(s).BlockedToStriped(items, items);
    if constexpr (Kind == striped_to_blocked) Exchange(s).StripedToBlocked(items, items);
    if constexpr (Kind == blocked_to_warp_striped) Exchange(s).BlockedToWarpStriped(items, items);
    if constexpr (Kind == warp_striped_to_blocked) Exchange(s).WarpStripedToBlocked(items, items);
    if constexpr (Kind == scatter_to_blocked) Exchange(s).ScatterToBlocked(items, items, ranks...);
    if constexpr (Kind == scatter_to_striped) Exchange(s).ScatterToStriped(items, items, ranks...);
  }
};

// CUB 2 has an unused int before the algorithm, which would take the algorithm's place without an error.
#if CUB_VERSION >= 300000
template <class T, int N, int Width>
using cub_shuffle_exchange = cub::WarpExchange<T, N, Width, cub::WARP_EXCHANGE_SHUFFLE>;
#elif CUB_VERSION >= 200300
template <class T, int N, int Width>
using cub_shuffle_exchange = cub::WarpExchange<T, N, Width, 0, cub::WARP_EXCHANGE_SHUFFLE>;
#endif

template <class Value>
using cub_value = std::conditional_t<std::same_as<Value, no_values>, cub::NullType, Value>;

template <class Sort>
struct merge_sort_tool {
  using storage = typename Sort::TempStorage;
  template <class Less, class... Columns>
  WEFT_DEVICE_INLINE static void run(storage& s, Less less, Columns&... columns) {
    Sort(s).StableSort(columns..., less);
  }
};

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
struct warp {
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

  template <plain T, int N, transfer_method M>
  using transfer =
      transfer_tool<cub::WarpLoad<T, N,
                                  by_method(M, cub::WARP_LOAD_DIRECT, cub::WARP_LOAD_STRIPED,
                                            cub::WARP_LOAD_VECTORIZE, cub::WARP_LOAD_TRANSPOSE),
                                  Width>,
                    cub::WarpStore<T, N,
                                   by_method(M, cub::WARP_STORE_DIRECT, cub::WARP_STORE_STRIPED,
                                             cub::WARP_STORE_VECTORIZE, cub::WARP_STORE_TRANSPOSE),
                                   Width>>;

  template <plain T, int N, exchange_kind Kind>
  using exchange = exchange_tool<cub::WarpExchange<T, N, Width>, Kind>;

#if CUB_VERSION >= 200300
  template <plain T, int N, exchange_kind Kind>
    requires(N == Width && std::is_arithmetic_v<T> && sizeof(T) >= 4)
  using shuffle_exchange = exchange_tool<cub_shuffle_exchange<T, N, Width>, Kind>;
#endif

  template <plain Key, int N, plain Value>
  using merge_sort = merge_sort_tool<cub::WarpMergeSort<Key, N, Width, cub_value<Value>>>;
};

template <int Threads>
struct block {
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

  template <plain T, int N, transfer_method M>
    requires(M <= transfer_method::transpose || Threads % 32 == 0)
  using transfer = transfer_tool<
      cub::BlockLoad<T, Threads, N,
                     by_method(M, cub::BLOCK_LOAD_DIRECT, cub::BLOCK_LOAD_STRIPED, cub::BLOCK_LOAD_VECTORIZE,
                               cub::BLOCK_LOAD_TRANSPOSE, cub::BLOCK_LOAD_WARP_TRANSPOSE,
                               cub::BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED)>,
      cub::BlockStore<T, Threads, N,
                      by_method(M, cub::BLOCK_STORE_DIRECT, cub::BLOCK_STORE_STRIPED,
                                cub::BLOCK_STORE_VECTORIZE, cub::BLOCK_STORE_TRANSPOSE,
                                cub::BLOCK_STORE_WARP_TRANSPOSE,
                                cub::BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED)>>;

  template <plain T, int N, exchange_kind Kind>
    requires(Threads % 32 == 0)
  using exchange = exchange_tool<cub::BlockExchange<T, Threads, N>, Kind>;

  template <plain Key, int N, plain Value>
    requires(std::has_single_bit(unsigned{Threads}))
  using merge_sort = merge_sort_tool<cub::BlockMergeSort<Key, Threads, N, cub_value<Value>>>;

  template <std::unsigned_integral Key, int N, plain Value>
    requires(Threads % 32 == 0)
  struct radix_sort {
    using sort = cub::BlockRadixSort<Key, Threads, N, cub_value<Value>>;
    using storage = typename sort::TempStorage;
    template <class... Columns>
    WEFT_DEVICE_INLINE static void run(storage& s, int begin_bit, int end_bit, Columns&... columns) {
      sort(s).Sort(columns..., begin_bit, end_bit);
    }
  };

  /// `edge` is empty, or the element beyond the tile on that side.
  template <plain T, side Side>
  struct discontinuity {
    using storage = typename cub::BlockDiscontinuity<T, Threads>::TempStorage;
    template <int N, class Op, class... Edge>
    WEFT_DEVICE_INLINE static void run(storage& s, T (&items)[N], bool (&flags)[N], Op op, Edge... edge) {
      if constexpr (Side == side::left)
        cub::BlockDiscontinuity<T, Threads>(s).FlagHeads(flags, items, op, edge...);
      if constexpr (Side == side::right)
        cub::BlockDiscontinuity<T, Threads>(s).FlagTails(flags, items, op, edge...);
    }
  };

  template <plain T, side Side>
  struct difference {
    using subtract = cub::BlockAdjacentDifference<T, Threads>;
    using storage = typename subtract::TempStorage;
    template <int N, class Op, class... Edge>
    WEFT_DEVICE_INLINE static void run(storage& s, T (&items)[N], T (&out)[N], Op op, Edge... edge) {
      if constexpr (Side == side::left) subtract(s).SubtractLeft(items, out, op, edge...);
      if constexpr (Side == side::right) subtract(s).SubtractRight(items, out, op, edge...);
    }
  };

  template <std::integral T, int N, int Bins>
  struct histogram {
    using count = cub::BlockHistogram<T, Threads, N, Bins, cub::BLOCK_HISTO_ATOMIC>;
    using storage = typename count::TempStorage;
    WEFT_DEVICE_INLINE static void run(storage& s, T (&items)[N], unsigned* counts) {
      count(s).Composite(items, counts);
    }
  };
};

}  // namespace weft::inline WEFT_ABI::detail::vendor
