// A warp's loads and stores of a tile, through any random-access iterator at any alignment. Nothing at or
// past element `valid` is touched; items loaded from there hold `fill`, or no particular value without one.
// The block versions share the code in `detail`.
#pragma once

#include <numeric>

#include <weft/support/range_access.hpp>
#include <weft/warp/exchange.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

enum class direction { load, store };

template <class It, class T>
concept pointer_to = std::is_pointer_v<It> && std::same_as<std::remove_const_t<std::remove_pointer_t<It>>, T>;

/// The arrangement in which Method accesses memory, before or after any transposition.
template <transfer_method Method, int N, class Group>
WEFT_DEVICE_INLINE arrangement in_memory(Group g) {
  using enum transfer_method;
  return Method == direct || Method == vectorize    ? blocked<N>(g)
         : Method == striped || Method == transpose ? detail::striped(g)
                                                    : warp_striped<N>(g);
}

/// Rearranges each warp's items, with the warps taking turns in one warp's worth of shared memory.
template <class Block, class T, std::size_t N>
WEFT_DEVICE_INLINE void rearrange_in_turns(Block b, std::array<T, N>& items, arrangement from,
                                           arrangement to) {
  constexpr int warp_items = config::warp_size * int{N};
  const group_storage<padded_slots<T, warp_items>, Block> slice(b);
  for (int turn = 0; turn * config::warp_size < Block::size; ++turn) {
    if (turn != 0) b.sync();
    if (turn != b.warp().id()) continue;
    each_item(items, [&](int i, const T& x) { slice->set(from(i) - turn * warp_items, x); });
    b.warp().sync();
    each_item(items, [&](int i, T& x) { detail::overwrite(x, slice->get(to(i) - turn * warp_items)); });
  }
}

template <direction Direction, transfer_method Method, class Group, class It, class T, std::size_t N,
          class Valid>
WEFT_DEVICE_INLINE void portable_transfer(Group g, It at, std::array<T, N>& items, Valid valid) {
  constexpr bool loads = Direction == direction::load;
  const arrangement crossing = in_memory<Method, N>(g);
  const auto transpose = [&](arrangement from, arrangement to) {
    if constexpr (Method == transfer_method::warp_transpose_timesliced) {
      rearrange_in_turns(g, items, from, to);
    } else if constexpr (Method >= transfer_method::transpose) {
      rearrange(g, items, from, to);
    }
  };
  if constexpr (Method == transfer_method::vectorize) {
    using bits = chunk<N * sizeof(T)>;
    auto* mine = reinterpret_cast<std::conditional_t<loads, const bits, bits>*>(at + crossing.first);
    bits moved;
    if constexpr (loads) {
      moved = *mine;
      WEFT_COPY_BYTES(static_cast<void*>(&items), &moved, sizeof(bits));
    } else {
      WEFT_COPY_BYTES(&moved, static_cast<const void*>(&items), sizeof(bits));
      *mine = moved;
    }
  } else if constexpr (loads) {
    each_item(items, [&](int i, T& x) {
      if (within(crossing(i), valid)) detail::overwrite(x, static_cast<T>(*(at + crossing(i))));
    });
    transpose(crossing, blocked<N>(g));
  } else {
    transpose(blocked<N>(g), crossing);
    each_item(items, [&](int i, const T& x) {
      if (!within(crossing(i), valid)) return;
      if constexpr (pointer_to<It, T>) {
        detail::construct_at(at + crossing(i), x);
      } else {
        *(at + crossing(i)) = x;
      }
    });
  }
}

template <direction Direction, transfer_method Method, class Group, class It, class T, std::size_t N,
          class Valid>
WEFT_DEVICE_INLINE void lowered_transfer(Group g, It at, std::array<T, N>& items, Valid valid) {
  if constexpr (pointer_to<It, T> && requires { typename Group::library::template transfer<T, N, Method>; }) {
    using tool = typename Group::library::template transfer<T, N, Method>;
    const auto run = [&](typename tool::storage& storage) {
      with_count(valid, Group::size * int{N}, [&](auto... count) {
        if constexpr (Direction == direction::load) tool::load(storage, at, as_c_array(items), count...);
        if constexpr (Direction == direction::store) tool::store(storage, at, as_c_array(items), count...);
      });
    };
    if constexpr (Method >= transfer_method::transpose) {
      run(*group_storage<typename tool::storage, Group>(g));
    } else {
      typename tool::storage unused;
      run(unused);
    }
  } else {
    portable_transfer<Direction, Method>(g, at, items, valid);
  }
}

/// Wide accesses need a whole tile behind an aligned pointer, which rocPRIM does not check.
template <direction Direction, transfer_method Method, class Group, class It, class T, std::size_t N,
          class Valid>
WEFT_DEVICE_INLINE void transfer(Group g, It at, std::array<T, N>& items, Valid valid) {
  if constexpr (Method != transfer_method::vectorize) {
    lowered_transfer<Direction, Method>(g, at, items, valid);
  } else {
    if constexpr (pointer_to<It, T> && std::is_arithmetic_v<T>) {
      constexpr std::size_t widest = std::gcd(N * sizeof(T), 32);  // the vendors' vectors have up to 32 bytes
      if (within(Group::size * int{N} - 1, valid) && reinterpret_cast<std::uintptr_t>(at) % widest == 0) {
        return lowered_transfer<Direction, Method>(g, at, items, all_valid{});
      }
    }
    lowered_transfer<Direction, transfer_method::direct>(g, at, items, valid);
  }
}

template <transfer_method Method, class Group, class It, class T, std::size_t N, class Valid>
WEFT_DEVICE_INLINE void load_filled(Group g, It from, std::array<T, N>& items, Valid valid, const T& fill) {
  transfer<direction::load, Method>(g, from, items, valid);
  const arrangement held = Method == transfer_method::striped ? striped(g) : blocked<N>(g);
  each_item(items, [&](int i, T& x) {
    if (!within(held(i), valid)) detail::overwrite(x, fill);
  });
}

}  // namespace detail

template <load_method Method = load_method::direct, warp_group Warp, detail::random_access It,
          device_element T, std::size_t N, detail::valid_count Valid = detail::all_valid>
  requires(Method <= load_method::transpose)
WEFT_DEVICE_INLINE void warp_load(Warp w, It from, std::array<T, N>& items, Valid valid = {}) {
  detail::transfer<detail::direction::load, Method>(w, from, items, valid);
}

template <load_method Method = load_method::direct, warp_group Warp, detail::random_access It,
          device_element T, std::size_t N>
  requires(Method <= load_method::transpose)
WEFT_DEVICE_INLINE void warp_load(Warp w, It from, std::array<T, N>& items, std::integral auto valid,
                                  const std::type_identity_t<T>& fill) {
  detail::load_filled<Method>(w, from, items, valid, fill);
}

template <store_method Method = store_method::direct, warp_group Warp, detail::random_access It,
          device_element T, std::size_t N, detail::valid_count Valid = detail::all_valid>
  requires(Method <= store_method::transpose)
WEFT_DEVICE_INLINE void warp_store(Warp w, It to, std::array<T, N> items, Valid valid = {}) {
  detail::transfer<detail::direction::store, Method>(w, to, items, valid);
}

}  // namespace weft::inline WEFT_ABI
