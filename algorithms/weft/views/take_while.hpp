// views::take_while and views::drop_while: the elements before the first that fails a test, and the rest.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/pipeline/carry.hpp>
#include <weft/views/detail/mark.hpp>
#include <weft/views/elements.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// A running AND over the marks of (mark, element): it clears every mark after the first false one. If
/// Leading, only the elements that keep their mark are wanted, so the pass may end there.
template <bool Leading>
struct running_and_stage : stage_base<running_and_stage<Leading>> {
  using carry = unsigned;  // 1 once a mark was false
  template <class X>
  using value_type = X;
  template <class R>
  using reference = R;
  static constexpr bool ends = Leading;

  static WEFT_ANYWHERE carry seed() { return 0; }
  static WEFT_ANYWHERE bool ignores_prefix(carry broken) { return broken != 0; }
  static WEFT_ANYWHERE bool is_over(carry broken) { return broken != 0; }
  template <class Site>
  static WEFT_ANYWHERE carry join(Site /*site*/, carry a, carry b) {
    return a | b;
  }
  template <class Site, class Marked>
  static WEFT_ANYWHERE void absorb(Site /*site*/, carry& broken, const Marked& x) {
    broken |= weft::get<0>(x) ? 0U : 1U;
  }

  template <class Sweep, class Marked, class Extend, class Next>
  static WEFT_ANYWHERE void emit(Sweep /*s*/, const carry& broken, Marked x, Extend extend, Next& next) {
    extend(x);
    weft::get<0>(x) = broken == 0;
    next(std::move(x));
  }
};

template <bool Leading>
struct split_at_failure : needs_argument {
  template <class V, class Pred>
  WEFT_ANYWHERE auto operator()(const V& view, Pred pred) const {
    static_assert(
        predicate<Pred, typename V::reference&>,
        "weft: the predicate of views::take_while or drop_while must take one element, and give a bool");
    const auto leading = running_and_stage<Leading>::over(detail::marked_by(view, std::move(pred)), {});
    return detail::second_members(views::filter(leading, mark_is<Leading>{}));
  }
};

}  // namespace detail

namespace views {

/// `take_while(pred)`: the elements before the first for which `pred` fails. A pass stops soon after that
/// one, but `pred` may run on later ones.
WEFT_CONSTANT detail::flexible_adaptor<detail::split_at_failure<true>> take_while{};

/// `drop_while(pred)`: the elements from that one on. `pred` runs once on every element, later ones too.
WEFT_CONSTANT detail::flexible_adaptor<detail::split_at_failure<false>> drop_while{};

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
