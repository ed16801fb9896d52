// Head flags, tail flags and adjacent differences of a block's blocked items. `edge`, if given, is the
// element just beyond that end of the tile.
#pragma once

#include <weft/backend/library.hpp>
#include <weft/block/block.hpp>
#include <weft/support/invoke.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// `with(item, neighbour)` for each item, or `alone(item)` for the one at the tile's end if there is no edge.
template <side Side, class Block, class T, std::size_t N, class With, class Alone, class... Edge>
WEFT_DEVICE_INLINE auto beside_neighbours(Block b, const std::array<T, N>& items, With with, Alone alone,
                                          const Edge&... edge) {
  constexpr bool left = Side == side::left;
  const group_storage<padded_slots<T, Block::size>, Block> ends(b);
  ends->set(b.thread_id(), items[left ? N - 1 : 0]);
  b.sync();
  return make_items<N>([&](std::size_t i) {
    if (i != (left ? 0 : N - 1)) return with(items[i], items[(left ? i + N - 1 : i + 1) % N]);
    if (b.thread_id() != (left ? 0 : Block::size - 1))
      return with(items[i], ends->get(b.thread_id() + (left ? -1 : 1)));
    if constexpr (sizeof...(Edge) == 0) {
      return alone(items[i]);
    } else {
      return with(items[i], edge...);
    }
  });
}

template <side Side, class Block, class T, std::size_t N, class Differ, class... Edge>
WEFT_DEVICE_INLINE std::array<bool, N> flag(Block b, std::array<T, N> items, Differ& differ,
                                            const Edge&... edge) {
  // This wrapper has exactly two parameters, since the vendors pass an index to a callable that takes three.
  const auto in_order = [&](const T& earlier, const T& later) -> bool { return differ(earlier, later); };
  if constexpr (requires { typename Block::library::template discontinuity<T, Side>; }) {
    std::array<bool, N> flags;
    run_tool<typename Block::library::template discontinuity<T, Side>>(b, as_c_array(items),
                                                                       as_c_array(flags), in_order, edge...);
    return flags;
  } else {
    return beside_neighbours<Side>(
        b, items,
        [&](const T& own, const T& other) {
          return Side == side::left ? in_order(other, own) : in_order(own, other);
        },
        [](const T&) { return true; }, edge...);
  }
}

template <side Side, class Block, class T, std::size_t N, class Op, class... Edge>
WEFT_DEVICE_INLINE void subtract(Block b, std::array<T, N>& items, Op& op, const Edge&... edge) {
  const auto with = [&](const T& own, const T& other) { return detail::combine(op, own, other); };
  if constexpr (requires { typename Block::library::template difference<T, Side>; }) {
    std::array<T, N> before = items;
    run_tool<typename Block::library::template difference<T, Side>>(b, as_c_array(before), as_c_array(items),
                                                                    with, edge...);
  } else {
    detail::overwrite(items,
                      beside_neighbours<Side>(b, items, with, [](const T& own) { return own; }, edge...));
  }
}

template <class T, class... Edge>
concept optional_edge = sizeof...(Edge) <= 1 && (std::is_convertible_v<Edge, T> && ...);

}  // namespace detail

/// Whether `differ(the element before, item)`. Without an edge, the tile's first item is a head.
template <block_group Block, device_element T, std::size_t N,
          detail::kernel_function<bool, const T&, const T&> Differ = std::not_equal_to<>, class... Edge>
  requires detail::optional_edge<T, Edge...>
WEFT_DEVICE_INLINE std::array<bool, N> block_flag_heads(Block b, const std::array<T, N>& items,
                                                        Differ differ = {}, Edge... edge) {
  return detail::flag<detail::side::left>(b, items, differ, static_cast<T>(edge)...);
}

/// Whether `differ(item, the element after)`. Without an edge, the tile's last item is a tail.
template <block_group Block, device_element T, std::size_t N,
          detail::kernel_function<bool, const T&, const T&> Differ = std::not_equal_to<>, class... Edge>
  requires detail::optional_edge<T, Edge...>
WEFT_DEVICE_INLINE std::array<bool, N> block_flag_tails(Block b, const std::array<T, N>& items,
                                                        Differ differ = {}, Edge... edge) {
  return detail::flag<detail::side::right>(b, items, differ, static_cast<T>(edge)...);
}

/// Replaces each item by `op(item, the element before)`. Without an edge, the tile's first item stays.
template <block_group Block, class T, std::size_t N, operator_on<T> Op = std::minus<>, class... Edge>
  requires detail::optional_edge<T, Edge...>
WEFT_DEVICE_INLINE void block_adjacent_difference(Block b, std::array<T, N>& items, Op op = {},
                                                  Edge... edge) {
  detail::subtract<detail::side::left>(b, items, op, static_cast<T>(edge)...);
}

/// Replaces each item by `op(item, the element after)`. Without an edge, the tile's last item stays.
template <block_group Block, class T, std::size_t N, operator_on<T> Op = std::minus<>, class... Edge>
  requires detail::optional_edge<T, Edge...>
WEFT_DEVICE_INLINE void block_adjacent_difference_right(Block b, std::array<T, N>& items, Op op = {},
                                                        Edge... edge) {
  detail::subtract<detail::side::right>(b, items, op, static_cast<T>(edge)...);
}

}  // namespace weft::inline WEFT_ABI
