// The order in which the kernels that select from rows compare elements.
#pragma once

#include <weft/engine/gpu/row_tile.hpp>
#include <weft/sorting/keys/ordering.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Orders the elements of a row by their keys, and then by their positions.
template <class T, class Comp, class Proj>
struct row_ranking {
  using coder = radix_coder<T, Comp, Proj, true>;
  static constexpr bool coded = coder::exists && coder::words == 1;
  using key = std::conditional_t<coded, typename coder::code, typename coder::key>;

  static constexpr std::uint32_t nowhere = UINT32_MAX;  // the position of an entry that is empty
  struct alignas(max(alignof(key), 8)) entry {
    std::uint32_t position;
    uninitialized_slot<key> held;
  };

  /// Entries are held in registers.
  static constexpr bool fits = device_element<key> && sizeof(key) <= 16;

  ordering<Comp, Proj> order;

  template <class Site>
  WEFT_ANYWHERE entry entry_of(Site site, T x, std::uint32_t position) const {
    entry e{position, {}};
    if constexpr (coded) {
      detail::construct_at(&e.held.value, coder{order}(site, x));
    } else {
      detail::construct_at(&e.held.value, detail::invoke(site, order.projection(), x));
    }
    return e;
  }
  WEFT_DEVICE_INLINE static entry empty() {
    entry e{nowhere, {}};
    if constexpr (coded) e.held.value = ~key{0};
    return e;
  }

  /// Compares the keys alone.
  template <class Site>
  WEFT_ANYWHERE bool is_less([[maybe_unused]] Site site, entry a, entry b) const {
    if constexpr (coded) {
      return a.held.value < b.held.value;
    } else {
      return detail::invoke_r<bool>(site, order.comparator(), a.held.value, b.held.value);
    }
  }

  /// Is true wherever `a` comes before `b`, and is quicker to tell.
  WEFT_DEVICE_INLINE bool may_precede(const entry& a, const entry& b) const {
    if constexpr (coded) {
      return a.held.value <= b.held.value;
    } else {
      return (*this)(a, b);
    }
  }

  WEFT_DEVICE_INLINE bool operator()(entry a, entry b) const {
    if constexpr (!coded) {
      if (a.position == nowhere || b.position == nowhere) return a.position < b.position;
      return a.position < b.position ? !is_less(on_device{}, b, a) : is_less(on_device{}, a, b);
    } else if constexpr (sizeof(key) == 4) {
      return (std::uint64_t{a.held.value} << 32U | a.position) <
             (std::uint64_t{b.held.value} << 32U | b.position);
    } else {
      return a.held.value < b.held.value || (a.held.value == b.held.value && a.position < b.position);
    }
  }
};

/// The element of a row's pipeline, which has no carries, at `column` of the row and `position` of the
/// source.
template <class Leaf, class Row>
WEFT_DEVICE_INLINE typename Row::value_type row_element(const Leaf& source, const Row& row,
                                                        std::size_t column, std::size_t position) {
  row_element_tile<Leaf> tile{source, column, position};
  uninitialized_slot<typename Row::value_type> found;
  cursor_t<Row, row_element_tile<Leaf>>(row, tile).push(
      sweep<on_device, 0, purpose::read>{}, 0U,
      [&](auto&& x) { detail::construct_at(&found.value, std::forward<decltype(x)>(x)); });
  return found.value;
}

}  // namespace weft::inline WEFT_ABI::detail
