// The sinks that combine all the elements, in order, into one value.
#pragma once

#include <weft/pipeline/accumulator.hpp>
#include <weft/pipeline/sink.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class A, class Op>
struct fold_sink : sink_base, accumulator<A, Op> {
  using typename accumulator<A, Op>::carry;
  using typename accumulator<A, Op>::function_type;
  using accumulator<A, Op>::grouping_matters;
  static constexpr bool builtin = builtin_operator<Op, A>;

  box<A> init;

  WEFT_ANYWHERE fold_sink(A first, Op op) : accumulator<A, Op>(std::move(op)), init(std::move(first)) {}

  [[nodiscard]] WEFT_ANYWHERE carry seed() const { return this->holding(*init); }
  template <class Site>
  static WEFT_ANYWHERE A result(Site /*site*/, carry total) {
    if (!total) __builtin_unreachable();  // it holds init at least, which GCC 13 cannot see and warns of
    return std::move(*total);
  }
};

/// Has no init, so its result is a carry, which may be empty.
template <class A, class Op>
struct carry_sink : sink_base, accumulator<A, Op> {
  using typename accumulator<A, Op>::carry;
  using typename accumulator<A, Op>::function_type;
  using accumulator<A, Op>::grouping_matters;

  static WEFT_ANYWHERE carry seed() { return {}; }
  template <class Site>
  static WEFT_ANYWHERE carry result(Site /*site*/, carry total) {
    return total;
  }
};

/// For a total that cannot be copied. It is never started from an element, so it stays on one thread.
template <class A, class Op>
struct moving_fold_sink : sink_base {
  using carry = A;
  static constexpr bool concurrent = false;

  box<A> init;
  box<Op> op;

  moving_fold_sink(A first, Op with) : init(std::move(first)), op(std::move(with)) {}

  [[nodiscard]] A seed() const { return std::move(*init); }
  template <class X>
  void absorb(on_host site, A& total, X&& x) const {
    detail::overwrite(total, detail::invoke_r<A>(site, *op, std::move(total), std::forward<X>(x)));
  }
  static A result(on_host /*site*/, A total) { return total; }
};

/// The sink that combines `init` and the elements of a View in the type A.
template <class A, class View, class Init, class Op>
WEFT_ANYWHERE auto fold_in(Init&& init, Op op) {
  constexpr bool copies = std::is_copy_constructible_v<A>;
  if constexpr (copies) require_total<A, typename View::value_type>();
  return std::conditional_t<copies, fold_sink<A, Op>, moving_fold_sink<A, Op>>(
      detail::as_total<A>(std::forward<Init>(init)), std::move(op));
}

}  // namespace weft::inline WEFT_ABI::detail
