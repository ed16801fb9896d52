// The warp and block primitives, lowered onto rocPRIM to the contracts in cuda/library.hpp. Its comparison
// sorts are not stable and it has no time-sliced transfer, so those stay portable.
#pragma once

#include <rocprim/block/block_adjacent_difference.hpp>
#include <rocprim/block/block_discontinuity.hpp>
#include <rocprim/block/block_exchange.hpp>
#include <rocprim/block/block_histogram.hpp>
#include <rocprim/block/block_load.hpp>
#include <rocprim/block/block_radix_sort.hpp>
#include <rocprim/block/block_reduce.hpp>
#include <rocprim/block/block_scan.hpp>
#include <rocprim/block/block_store.hpp>
#include <rocprim/warp/warp_exchange.hpp>
#include <rocprim/warp/warp_load.hpp>
#include <rocprim/warp/warp_reduce.hpp>
#include <rocprim/warp/warp_scan.hpp>
#include <rocprim/warp/warp_store.hpp>

#include <weft/backend/common.hpp>
#include <weft/support/operators.hpp>

namespace weft::inline WEFT_ABI::detail::vendor {

// rocPRIM's four enums list the methods in weft's order.
static_assert(static_cast<int>(rocprim::block_load_method::block_load_warp_transpose) == 4 &&
              static_cast<int>(rocprim::block_store_method::block_store_warp_transpose) == 4 &&
              static_cast<int>(rocprim::warp_load_method::warp_load_transpose) == 3 &&
              static_cast<int>(rocprim::warp_store_method::warp_store_transpose) == 3);

template <class Load, class Store>
struct transfer_tool {
  union storage {
    typename Load::storage_type load;
    typename Store::storage_type store;
  };
  template <class T, class Items, class... Valid>
  WEFT_DEVICE_INLINE static void load(storage& s, const T* from, Items& items, Valid... valid) {
    Load().load(const_cast<T*>(from), items, static_cast<unsigned>(valid)...,
                s.load);  // rocPRIM vectorises only through a non-const pointer
  }
  template <class T, class Items, class... Valid>
  WEFT_DEVICE_INLINE static void store(storage& s, T* to, Items& items, Valid... valid) {
    Store().store(to, items, static_cast<unsigned>(valid)..., s.store);
  }
};

template <class Exchange, exchange_kind Kind>
struct exchange_tool {
  using storage = typename Exchange::storage_type;
  template <class Items, class... Ranks>
  WEFT_DEVICE_INLINE static void run(storage& s, Items& items, Ranks&... ranks) {
    using enum exchange_kind;
    if constexpr (Kind == blocked_to_striped) Exchange().blocked_to_striped(items, items, s);
    if constexpr (Kind == striped_to_blocked) Exchange().striped_to_blocked(items, items, s);
    if constexpr (Kind == blocked_to_warp_striped) Exchange().blocked_to_warp_striped(items, items, s);
    if constexpr (Kind == warp_striped_to_blocked) Exchange().warp_striped_to_blocked(items, items, s);
    if constexpr (Kind == scatter_to_blocked) Exchange().scatter_to_blocked(items, items, ranks..., s);
    if constexpr (Kind == scatter_to_striped) Exchange().scatter_to_striped(items, items, ranks..., s);
  }
};

/// Casts an operator's result to T, since rocPRIM assigns it to a T without a cast.
template <class T, class Op>
struct closed {
  Op op;
  WEFT_DEVICE_INLINE T operator()(const T& a, const T& b) const { return static_cast<T>(op(a, b)); }
};

template <int Width>
struct warp {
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

  template <plain T, int N, transfer_method M>
  using transfer =
      transfer_tool<rocprim::warp_load<T, N, Width, static_cast<rocprim::warp_load_method>(M)>,
                    rocprim::warp_store<T, N, Width, static_cast<rocprim::warp_store_method>(M)>>;

  template <plain T, int N, exchange_kind Kind>
  using exchange = exchange_tool<rocprim::warp_exchange<T, N, Width>, Kind>;

  /// rocPRIM's shuffle exchange ignores the logical width, so it serves whole warps only.
  template <plain T, int N, exchange_kind Kind>
    requires(Width == config::warp_size && Width % N == 0)
  struct shuffle_exchange {
    struct storage {};
    WEFT_DEVICE_INLINE static void run(storage& /*s*/, T (&items)[N]) {
      rocprim::warp_exchange<T, N, Width> tool;
      if constexpr (Kind == exchange_kind::blocked_to_striped) tool.blocked_to_striped_shuffle(items, items);
      if constexpr (Kind == exchange_kind::striped_to_blocked) tool.striped_to_blocked_shuffle(items, items);
    }
  };
};

template <int Threads>
struct block {
  static constexpr bool whole_warps = Threads % config::warp_size == 0;
  static constexpr bool combines = whole_warps;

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

  template <plain T, int N, transfer_method M>
    requires(M <= transfer_method::vectorize || (M <= transfer_method::warp_transpose && whole_warps))
  using transfer =
      transfer_tool<rocprim::block_load<T, Threads, N, static_cast<rocprim::block_load_method>(M)>,
                    rocprim::block_store<T, Threads, N, static_cast<rocprim::block_store_method>(M)>>;

  template <plain T, int N, exchange_kind Kind>
    requires whole_warps
  using exchange = exchange_tool<rocprim::block_exchange<T, Threads, N>, Kind>;

  template <std::unsigned_integral Key, int N, plain Value>
    requires whole_warps
  struct radix_sort {
    using sort = rocprim::block_radix_sort<
        Key, Threads, N, std::conditional_t<std::same_as<Value, no_values>, rocprim::empty_type, Value>>;
    using storage = typename sort::storage_type;
    template <class... Columns>
    WEFT_DEVICE_INLINE static void run(storage& s, int begin_bit, int end_bit, Columns&... columns) {
      sort().sort(columns..., s, static_cast<unsigned>(begin_bit), static_cast<unsigned>(end_bit));
    }
  };

  template <plain T, side Side>
  struct discontinuity {
    using flag = rocprim::block_discontinuity<T, Threads>;
    using storage = typename flag::storage_type;
    template <unsigned N, class Op, class... Edge>
    WEFT_DEVICE_INLINE static void run(storage& s, T (&items)[N], bool (&flags)[N], Op op, Edge... edge) {
      if constexpr (Side == side::left) flag().flag_heads(flags, edge..., items, op, s);
      if constexpr (Side == side::right) flag().flag_tails(flags, edge..., items, op, s);
    }
  };

  template <plain T, side Side>
  struct difference {
    using subtract = rocprim::block_adjacent_difference<T, Threads>;
    using storage = typename subtract::storage_type;
    template <unsigned N, class Op, class... Edge>
    WEFT_DEVICE_INLINE static void run(storage& s, T (&items)[N], T (&out)[N], Op op, Edge... edge) {
      if constexpr (Side == side::left) subtract().subtract_left(items, out, op, edge..., s);
      if constexpr (Side == side::right) subtract().subtract_right(items, out, op, edge..., s);
    }
  };

  template <std::integral T, int N, int Bins>
  struct histogram {
    using count =
        rocprim::block_histogram<T, Threads, N, Bins, rocprim::block_histogram_algorithm::using_atomic>;
    using storage = typename count::storage_type;
    WEFT_DEVICE_INLINE static void run(storage& s, T (&items)[N], unsigned* counts) {
      count().composite(items, counts, s);
    }
  };
};

}  // namespace weft::inline WEFT_ABI::detail::vendor
