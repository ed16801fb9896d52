// views::scan and views::exclusive_scan: running totals.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/pipeline/carry.hpp>
#include <weft/views/detail/adaptor.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

enum class scan_kind { inclusive, exclusive };

template <class A, class Op, scan_kind Kind>
class scan_stage : public stage_base<scan_stage<A, Op, Kind>>, public accumulator<A, Op> {
 public:
  using typename accumulator<A, Op>::carry;
  using typename accumulator<A, Op>::function_type;
  using accumulator<A, Op>::grouping_matters;
  template <class X>
  using value_type = A;
  template <class R>
  using reference = A;

  WEFT_ANYWHERE scan_stage(Op op, carry seed) : accumulator<A, Op>(std::move(op)), seed_(std::move(seed)) {}

  [[nodiscard]] WEFT_ANYWHERE carry seed() const { return *seed_; }

  template <class Sweep, class X, class Extend, class Next>
  static WEFT_ANYWHERE void emit(Sweep /*s*/, const carry& total, X&& x, Extend extend, Next& next) {
    if constexpr (Kind == scan_kind::inclusive) {
      extend(std::forward<X>(x));
      next(A(*total));
    } else {
      A before = *total;
      extend(std::forward<X>(x));  // first: `next` may overwrite x
      next(std::move(before));
    }
  }

 private:
  box<carry> seed_;
};

/// The scan of `view` in the type A, from `init` if there is one.
template <class A, scan_kind Kind, class V, class Op, class... Init>
WEFT_ANYWHERE auto scan_in(const V& view, Op op, Init... init) {
  require_total<A, typename V::value_type, Init...>();
  using stage = scan_stage<A, Op, Kind>;
  return carry_view<V, stage>(view,
                              stage(std::move(op), {stage::holding(detail::convert<A>(std::move(init)))...}));
}

}  // namespace detail

namespace views {

/// Each element's total: the elements up to and including it, combined in order by the associative `op`.
/// Totals have the type of `op(element, element)`, but those of 16-bit floats are floats.
template <source R, class Op = std::plus<>>
  requires detail::accumulates<Op, detail::value_t<R>, detail::value_t<R>>
WEFT_ANYWHERE auto scan(R&& range, Op op = {}) {
  using A = detail::scan_total_t<Op, detail::value_t<R>>;
  return detail::scan_in<A, detail::scan_kind::inclusive>(views::all(std::forward<R>(range)), std::move(op));
}

/// The same with `init` before the first element. Totals have the type of `op(init, element)`.
template <source R, class Op, class Init>
  requires detail::accumulates<Op, Init, detail::value_t<R>>
WEFT_ANYWHERE auto scan(R&& range, Op op, Init init) {
  using A = detail::accumulator_t<Op, Init, detail::value_t<R>>;
  return detail::scan_in<A, detail::scan_kind::inclusive>(views::all(std::forward<R>(range)), std::move(op),
                                                          std::move(init));
}

template <source R, class... Init>
auto scan(R&& /*range*/, detail::any_argument /*f*/, Init... /*init*/) {
  static_assert(detail::never<R>,
                "weft: the operator of views::scan must take two totals or elements, and give a total");
}

template <class Op = std::plus<>, class... Init>
  requires(!source<Op> && sizeof...(Init) <= 1)
WEFT_ANYWHERE auto scan(Op op = {}, Init... init) {
  return detail::adaptor([op, init...](const auto& view) { return views::scan(view, op, init...); });
}

/// `init` and the elements before each one, combined in order. Totals have the type of `op(init, element)`.
template <source R, class Init, class Op = std::plus<>>
  requires detail::accumulates<Op, Init, detail::value_t<R>>
WEFT_ANYWHERE auto exclusive_scan(R&& range, Init init, Op op = {}) {
  using A = detail::accumulator_t<Op, Init, detail::value_t<R>>;
  return detail::scan_in<A, detail::scan_kind::exclusive>(views::all(std::forward<R>(range)), std::move(op),
                                                          std::move(init));
}

template <source R, class Init>
auto exclusive_scan(R&& /*range*/, Init /*init*/, detail::any_argument /*op*/) {
  static_assert(
      detail::never<R>,
      "weft: the operator of views::exclusive_scan must take two totals or elements, and give a total");
}

template <class Init, class Op = std::plus<>>
  requires(!source<Init> || callable<Op, Init, Init>)
WEFT_ANYWHERE auto exclusive_scan(Init init, Op op = {}) {
  return detail::adaptor([init, op](const auto& view) { return views::exclusive_scan(view, init, op); });
}

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
