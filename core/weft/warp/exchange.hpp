// Rearranging the items of a warp. Item i of lane t is element t * N + i when blocked, and i * width + t when
// striped. The block exchanges share the code in `detail`.
#pragma once

#include <weft/backend/library.hpp>
#include <weft/warp/shuffle.hpp>
#include <weft/warp/storage.hpp>

namespace weft::inline WEFT_ABI {

/// Shuffles need no shared memory, but where the vendor has no better way they take N * N steps.
enum class exchange_method { shared_memory, shuffle };

namespace detail {

/// Which element of the group's tile each of this thread's items is.
struct arrangement {
  int first, step;
  WEFT_DEVICE_INLINE int operator()(int item) const { return first + item * step; }
};

template <int N, class Group>
WEFT_DEVICE_INLINE arrangement blocked(Group g) {
  return {g.thread_id() * N, 1};
}
template <class Group>
WEFT_DEVICE_INLINE arrangement striped(Group g) {
  return {g.thread_id(), Group::size};
}
/// Striped within each hardware warp, the last of which may be partial.
template <int N, class Group>
WEFT_DEVICE_INLINE arrangement warp_striped(Group g) {
  const int before = g.thread_id() / config::warp_size * config::warp_size;
  return {before * N + g.thread_id() - before, min(Group::size - before, config::warp_size)};
}

template <class Group, class T, std::size_t N, class From>
WEFT_DEVICE_INLINE void rearrange(Group g, std::array<T, N>& items, From from, arrangement to) {
  const group_storage<padded_slots<T, Group::size* int{N}>, Group> tile(g);
  each_item(items, [&](int i, const T& x) { tile->set(from(i), x); });
  g.sync();
  each_item(items, [&](int i, T& x) { detail::overwrite(x, tile->get(to(i))); });
}

template <exchange_kind Kind, class Group, class T, std::size_t N>
WEFT_DEVICE_INLINE void exchange(Group g, std::array<T, N>& items) {
  using enum exchange_kind;
  if constexpr (requires { typename Group::library::template exchange<T, N, Kind>; }) {
    run_tool<typename Group::library::template exchange<T, N, Kind>>(g, as_c_array(items));
  } else {
    const arrangement other =
        Kind == blocked_to_striped || Kind == striped_to_blocked ? striped(g) : warp_striped<N>(g);
    const bool from_blocked = Kind == blocked_to_striped || Kind == blocked_to_warp_striped;
    rearrange(g, items, from_blocked ? blocked<N>(g) : other, from_blocked ? other : blocked<N>(g));
  }
}

template <exchange_kind Kind, class Group, class T, std::size_t N, class Rank>
WEFT_DEVICE_INLINE void scatter(Group g, std::array<T, N>& items, const std::array<Rank, N>& ranks) {
  auto places = make_items<N>([&](std::size_t i) { return static_cast<int>(ranks[i]); });  // CUB changes them
  if constexpr (requires { typename Group::library::template exchange<T, N, Kind>; }) {
    run_tool<typename Group::library::template exchange<T, N, Kind>>(g, as_c_array(items),
                                                                     as_c_array(places));
  } else {
    rearrange(
        g, items, [&](int i) { return places[static_cast<std::size_t>(i)]; },
        Kind == exchange_kind::scatter_to_blocked ? blocked<N>(g) : striped(g));
  }
}

template <exchange_kind Kind, exchange_method Method, class Warp, class T, std::size_t N>
WEFT_DEVICE_INLINE void exchange_lanes(Warp w, std::array<T, N>& items) {
  if constexpr (Method == exchange_method::shared_memory) {
    exchange<Kind>(w, items);
  } else if constexpr (requires { typename Warp::library::template shuffle_exchange<T, N, Kind>; }) {
    using tool = typename Warp::library::template shuffle_exchange<T, N, Kind>;
    typename tool::storage unused;
    static_assert(sizeof(unused) == 1, "weft: lanes cannot exchange items through a thread's own storage");
    tool::run(unused, as_c_array(items));
  } else {
    constexpr bool to_striped = Kind == exchange_kind::blocked_to_striped;
    const std::array<T, N> before = items;
    each_item(items, [&](int i, T& x) {
      const int element = to_striped ? striped(w)(i) : blocked<N>(w)(i);
      const int lane = to_striped ? element / int{N} : element % Warp::size;
      const int item = to_striped ? element % int{N} : element / Warp::size;
      each_item(before, [&](int j, const T& offered) {
        const T received = weft::warp_shuffle(w, offered, lane);
        if (j == item) detail::overwrite(x, received);
      });
    });
  }
}

}  // namespace detail

template <exchange_method Method = exchange_method::shared_memory, warp_group Warp, device_element T,
          std::size_t N>
WEFT_DEVICE_INLINE void warp_blocked_to_striped(Warp w, std::array<T, N>& items) {
  detail::exchange_lanes<exchange_kind::blocked_to_striped, Method>(w, items);
}

template <exchange_method Method = exchange_method::shared_memory, warp_group Warp, device_element T,
          std::size_t N>
WEFT_DEVICE_INLINE void warp_striped_to_blocked(Warp w, std::array<T, N>& items) {
  detail::exchange_lanes<exchange_kind::striped_to_blocked, Method>(w, items);
}

/// Each item becomes the element of its rank, striped. The ranks are a permutation of the warp's tile.
template <exchange_method Method = exchange_method::shared_memory, warp_group Warp, device_element T,
          std::size_t N, std::integral Rank>
WEFT_DEVICE_INLINE void warp_scatter_to_striped(Warp w, std::array<T, N>& items,
                                                const std::array<Rank, N>& ranks) {
  if constexpr (Method == exchange_method::shared_memory) {
    detail::scatter<exchange_kind::scatter_to_striped>(w, items, ranks);
  } else {  // a shuffle can gather but not scatter, so every item is broadcast
    const std::array<T, N> before = items;
    for (int lane = 0; lane < Warp::size; ++lane) {
      detail::each_item(before, [&](int j, const T& offered) {
        const T received = weft::warp_broadcast(w, offered, lane);
        const int rank = weft::warp_broadcast(w, static_cast<int>(ranks[static_cast<std::size_t>(j)]), lane);
        detail::each_item(items, [&](int i, T& x) {
          if (rank == detail::striped(w)(i)) detail::overwrite(x, received);
        });
      });
    }
  }
}

}  // namespace weft::inline WEFT_ABI
