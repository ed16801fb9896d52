// An output that keeps nothing.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/detail/span.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

struct discarded {
  template <class T>
  // NOLINTNEXTLINE(misc-unconventional-assign-operator): stands for a reference
  WEFT_ANYWHERE const discarded& operator=(const T& /*value*/) const {
    return *this;
  }
};

struct discard_view : leaf_view<discard_view, discarded> {
  using columns = type_list<>;
  using leaf_view::leaf_view;

  template <class Site>
  WEFT_ANYWHERE discarded at(Site /*site*/, std::size_t /*i*/) const {
    return {};
  }
  [[nodiscard]] static WEFT_ANYWHERE discard_view slice(std::size_t /*first*/, std::size_t count) {
    return discard_view{count};
  }
};

}  // namespace detail

/// An output of any size and type, also as a member of a zip. `discard.begin()` is its iterator.
WEFT_CONSTANT detail::discard_view discard{PTRDIFF_MAX};

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
