// views::enumerate: each element with its position.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/pipeline/carry.hpp>
#include <weft/views/iota.hpp>
#include <weft/views/zip.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

struct enumerate_stage : counting_stage<enumerate_stage> {
  template <class X>
  using value_type = tuple<std::ptrdiff_t, X>;
  template <class R>
  using reference = tuple<std::ptrdiff_t, member_reference_t<R>>;

  template <class Sweep, class X, class Extend, class Next>
  static WEFT_ANYWHERE void emit(Sweep /*s*/, carry& count, X&& x, Extend /*extend*/, Next& next) {
    next(
        tuple<std::ptrdiff_t, carried_t<Sweep, X>>(static_cast<std::ptrdiff_t>(count++), std::forward<X>(x)));
  }

  /// In a dense view an element's position is its slot, so a carry is needed only after a filter.
  template <class V>
  static WEFT_ANYWHERE auto over(const V& base, const enumerate_stage& stage) {
    if constexpr (V::traits.dense) {
      return views::zip(iota_view<std::ptrdiff_t, numbering>(0, base.extent()), base);
    } else {
      return stage_base::over(base, stage);
    }
  }
};

struct make_enumerate {
  template <class V>
  WEFT_ANYWHERE auto operator()(const V& view) const {
    return enumerate_stage::over(view, {});
  }
};

}  // namespace detail

namespace views {

/// Tuples of (position, element), the position a std::ptrdiff_t. After a filter it numbers the survivors.
WEFT_CONSTANT detail::adaptor<detail::make_enumerate> enumerate{{}};

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
