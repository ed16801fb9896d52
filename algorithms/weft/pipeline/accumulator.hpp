// Combining any number of elements, none included, without inventing an identity.
#pragma once

#include <weft/backend/opaque.hpp>
#include <weft/pipeline/total_type.hpp>
#include <weft/support/maybe.hpp>
#include <weft/support/operators.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A site at which operands are rounded before the operator sees them. That keeps the compiler from fusing a
/// multiply into an add, so a deterministic total has the same bits on every machine.
template <class Site>
struct unfused : Site {};

template <class A>
inline constexpr bool exact = std::is_integral_v<A> || std::is_enum_v<A> || std::is_pointer_v<A>;
template <class... A>
inline constexpr bool exact<tuple<A...>> = (exact<A> && ...);  // NOLINT(misc-redundant-expression)

/// An optional that is never empty: it starts at a true identity, which saves a flag and a test an element.
template <class A, class Op>
struct from_identity {
  A value = identity_of<Op, A>();

  WEFT_ANYWHERE explicit operator bool() const { return true; }
  WEFT_ANYWHERE A& operator*() { return value; }
  WEFT_ANYWHERE const A& operator*() const { return value; }
  WEFT_ANYWHERE void emplace(A x) { value = x; }
};

template <class A, class Op>
class accumulator {
 public:
  using carry = std::conditional_t<has_identity<Op, A>, from_identity<A, Op>, maybe<A>>;
  using function_type = Op;
  static constexpr bool grouping_matters = !exact<A>;

  WEFT_ANYWHERE explicit accumulator(Op op) : op_(std::move(op)) {
    require_visible_result<Op>();
    static_assert(accumulates_in<Op, A> || !std::is_copy_constructible_v<A>,
                  "weft: the operator of a reduction or a scan must take two totals, and give a total");
  }

  [[nodiscard]] WEFT_ANYWHERE const Op& function() const { return *op_; }

  template <class Site, class X>
  WEFT_ANYWHERE void absorb(Site site, carry& total, X&& x) const {
    detail::require_at<construction<A>, X>(site);
    detail::require_at<assignment, A&, A>(site);
    const A& operand = converted(std::forward<X>(x));
    if constexpr (device_element<A>) {
      // The flag is set on both paths, so the compiler can drop the test from the next unrolled step.
      total.emplace(total ? detail::invoke_r<A>(site, *op_, std::as_const(*total), operand) : A(operand));
    } else if (!total) {
      total.emplace(operand);
    } else if constexpr (callable<Op, A, const A&>) {
      // Moving the total in lets a growing one, such as a string, be extended instead of copied.
      detail::overwrite(*total, detail::invoke_r<A>(site, *op_, std::move(*total), operand));
    } else {
      detail::overwrite(*total, detail::invoke_r<A>(site, *op_, std::as_const(*total), operand));
    }
  }

  template <class Site, class X>
  WEFT_ANYWHERE void absorb(unfused<Site> /*site*/, carry& total, X&& x) const {
    if constexpr (device_element<A>) {
      absorb(Site{}, total, detail::opaque<A>(converted(std::forward<X>(x))));
    } else {
      absorb(Site{}, total, std::forward<X>(x));
    }
  }

  template <class Site>
  WEFT_ANYWHERE carry join(Site site, carry a, const carry& b) const {
    if (b) absorb(site, a, *b);
    return a;
  }

  /// `op(total, x)`
  template <class Site, class X>
  WEFT_ANYWHERE A extended(Site site, const A& total, X&& x) const {
    const A& operand = converted(std::forward<X>(x));
    return detail::invoke_r<A>(site, *op_, total, operand);
  }

  /// `op(init, total)`, or `init` if the total is empty.
  template <class Site>
  WEFT_ANYWHERE A after(Site site, const A& init, const carry& total) const {
    return *join(site, holding(init), total);
  }

  static WEFT_ANYWHERE carry holding(A value) {
    carry result{};
    result.emplace(std::move(value));
    return result;
  }

 private:
  template <class X>
  static WEFT_ANYWHERE decltype(auto) converted(X&& x) {
    if constexpr (std::same_as<std::remove_cvref_t<X>, A>) {
      return static_cast<const A&>(x);
    } else {
      return detail::convert<A>(std::forward<X>(x));
    }
  }

  box<Op> op_;
};

}  // namespace weft::inline WEFT_ABI::detail
