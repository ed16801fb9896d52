// The type that a reduction or a scan keeps its total in, and what may become such a total.
#pragma once

#include <weft/support/invoke.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Op, class Init, class Element>
using combined_t = owned_t<result_t<Op, Init, Element>>;

/// Op gives an expression that stands for a T, as those of Eigen and std::valarray do.
template <class Op, class T, class Init, class Element>
concept lazily_gives = !converts_to<Element, combined_t<Op, Init, Element>> &&
                       std::is_convertible_v<combined_t<Op, Init, Element>, T> && converts_to<Init, T> &&
                       converts_to<Element, T>;

/// The type that range forms and views accumulate in: that of `op(init, element)`, or what that stands for.
template <class Op, class Init, class Element>
using accumulator_t = std::conditional_t<
    lazily_gives<Op, Init, Init, Element>, Init,
    std::conditional_t<lazily_gives<Op, Element, Init, Element>, Element, combined_t<Op, Init, Element>>>;

/// Op combines two totals of the type A. require_total() checks the rest, so that it can say what is wrong.
template <class Op, class A>
concept accumulates_in =
    callable<Op, const A&, const A&> && std::is_constructible_v<A, result_t<Op, const A&, const A&>>;

template <class Op, class Init, class Element>
concept accumulates = accumulates_in<Op, accumulator_t<Op, Init, Element>>;

/// Op is a standard operator whose result may outgrow its operands, in whatever type they have.
template <class Op>
inline constexpr bool grows = std::same_as<Op, std::plus<>> || std::same_as<Op, std::multiplies<>>;
template <class Op>
inline constexpr bool grows<commuting<Op>> = grows<Op>;

/// The type of a running total that has no init. A 16-bit float would soon stop growing, or be infinite.
template <class Op, class Element>
using scan_total_t =
    std::conditional_t<grows<Op> && short_float<Element>, float, accumulator_t<Op, Element, Element>>;

/// The type of a reduction's total that has no init. A few million bytes would overflow an int.
template <class Op, class Element>
using reduce_total_t = std::conditional_t<grows<Op> && integer<Element> && sizeof(Element) < sizeof(int),
                                          std::int64_t, scan_total_t<Op, Element>>;

/// A sum of Element in Wide holds more than one in A, and drops no fraction.
template <class Wide, class A, class Element>
concept wider_sum = (integer<A> || !integer<Wide>) &&
                    (sizeof(Wide) > sizeof(A) ||
                     (integer<Wide> && sizeof(Wide) == sizeof(A) && sizeof(Wide) > sizeof(Element)));

/// Op is a user's generic operator that also works in Wide, which holds all the values of A.
template <class Op, class Wide, class A>
concept wider_generic =
    sizeof(Wide) > sizeof(A) && !builtin_operator<Op, A> && integer<Wide> == integer<A> &&
    (std::is_signed_v<Wide> || !std::is_signed_v<A>) && callable<Op, const Wide&, const Wide&> &&
    std::same_as<combined_t<Op, const Wide&, const Wide&>, Wide>;

template <class Op, class A, class Element, class Written>
constexpr auto total_for_output() {
  if constexpr (!number<A> || !number<Written>) {
    return std::type_identity<A>{};
  } else if constexpr (!grows<Op>) {
    return std::conditional<wider_generic<Op, Written, A>, Written, A>{};
  } else if constexpr (integer<A> && !integer<Written>) {
    return std::conditional<sizeof(A) < 8, std::int64_t, A>{};  // exact, which the output's type may not be
  } else {
    return std::conditional<wider_sum<Written, promoted_t<A>, Element>, Written, promoted_t<A>>{};
  }
}

/// The type that a range form accumulates in if it writes its totals to elements of the type Written.
template <class Written, class Op, class Element, class... Init>
using written_total_t =
    typename decltype(detail::total_for_output<
                      Op, accumulator_t<Op, std::tuple_element_t<0, std::tuple<Init..., Element>>, Element>,
                      Element, Written>())::type;

}  // namespace weft::inline WEFT_ABI::detail
