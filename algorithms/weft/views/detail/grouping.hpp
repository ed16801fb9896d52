// The base of the grouping views. each_groups.hpp says what one must have.
#pragma once

#include <span>

#include <weft/views/detail/span.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A grouping may also have `headed()`, which gives (head flag, element), if that is cheaper than numbers.
struct grouping_base : groups_tag {
  static constexpr bool is_counted = false;         // the host knows its count() before any pass
  static constexpr bool has_rows = false;           // see grid_groups.hpp
  static constexpr bool may_have_no_width = false;  // either all its groups are empty or none is

  /// Throws if the groups have no width, for a total that has no init.
  static WEFT_ANYWHERE void require_members() {}
  /// The elements that a call which does not wait has room to store, if numbered() has no bound.
  static WEFT_ANYWHERE std::size_t most_stored() { return 0; }
};

template <class V>
constexpr void require_contiguous() {
  static_assert(is_span<V>,
                "weft: a group is a std::span only over contiguous storage. Follow this grouping view by "
                "reduce_each, scan_each, size_each or join, or store its source first");
}

template <class V>
using group_span = std::span<std::remove_reference_t<typename V::reference>>;

}  // namespace weft::inline WEFT_ABI::detail
