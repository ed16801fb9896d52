// generate, tabulate and sequence: one pass, in which the function runs once for each element, and under
// `seq` in order. A range form returns all of `out`.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/engine/moving.hpp>
#include <weft/views/iota.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class F>
struct without_position : composite {
  F f;

  template <class Site>
  WEFT_ANYWHERE owned_t<result_t<F>> operator()(Site site, std::ptrdiff_t /*position*/) {
    return detail::invoke(site, f);
  }
};

template <class F>
WEFT_ANYWHERE auto generated(std::size_t count, F f) {
  require_visible_result<F>();
  return views::transform(iota_view<std::ptrdiff_t>(0, count), without_position<F>{{}, std::move(f)});
}

template <class T>
struct progression {
  T init, step;

  WEFT_ANYWHERE T operator()(std::ptrdiff_t i) const {
    if constexpr (integer<T>) {  // computed unsigned, since a signed product might overflow
      using word = wrapping_t<T>;
      return static_cast<T>(static_cast<word>(init) + static_cast<word>(step) * static_cast<word>(i));
    } else {
      return static_cast<T>(init + step * static_cast<T>(i));
    }
  }
};

/// A sequence of numbers is worked out in the common type of its arguments and its elements, and in float
/// rather than in 16 bits.
template <class Element, class Init, class Step>
using progression_t =
    typename std::conditional_t<number<Element>,
                                std::common_type<promoted_t<Element>, promoted_t<Init>, promoted_t<Step>>,
                                std::common_type<Init, Step>>::type;

}  // namespace detail

/// Assigns `f()` to each element.
template <execution_policy Policy, source Out, callable<> F>
  requires output_of<Out, detail::owned_t<detail::result_t<F>>>
WEFT_ANYWHERE auto generate(const Policy& policy, Out&& out, F f) {
  return detail::write_range<Out>("generate", policy, detail::generated(views::all(out).extent(), f), out);
}

template <execution_policy Policy, iterator It, callable<> F>
WEFT_ANYWHERE auto generate(const Policy& policy, It first, It last, F f) {
  return detail::only_if_deferred<Policy>(
      weft::generate(policy, detail::range_between("generate", first, last), f));
}

template <execution_policy Policy, iterator It, std::integral N, callable<> F>
WEFT_ANYWHERE auto generate_n(const Policy& policy, It first, N n, F f) {
  return detail::write_iterator("generate_n", policy, detail::generated(detail::count_or_none(n), f), first);
}

/// Assigns `f(position)`, the position a std::ptrdiff_t.
template <execution_policy Policy, source Out, callable<std::ptrdiff_t> F>
  requires output_of<Out, detail::owned_t<detail::result_t<F, std::ptrdiff_t>>>
WEFT_ANYWHERE auto tabulate(const Policy& policy, Out&& out, F f) {
  const detail::iota_view<std::ptrdiff_t> positions(0, views::all(out).extent());
  return detail::write_range<Out>("tabulate", policy, views::transform(positions, f), out);
}

template <execution_policy Policy, iterator It, callable<std::ptrdiff_t> F>
WEFT_ANYWHERE auto tabulate(const Policy& policy, It first, It last, F f) {
  return detail::only_if_deferred<Policy>(
      weft::tabulate(policy, detail::range_between("tabulate", first, last), f));
}

/// Assigns `init + step * position`.
template <execution_policy Policy, source Out, class Init = detail::value_t<Out>, class Step = Init>
  requires output_of<Out, detail::progression_t<detail::value_t<Out>, Init, Step>>
WEFT_ANYWHERE auto sequence(const Policy& policy, Out&& out, Init init = Init(), Step step = Step(1)) {
  using T = detail::progression_t<detail::value_t<Out>, Init, Step>;
  const detail::iota_view<std::ptrdiff_t> positions(0, views::all(out).extent());
  if constexpr (std::integral<T> && detail::threads_policy<Policy>) {
    if (static_cast<T>(step) == 1)  // avoids a multiply, which baseline vector instructions lack
      return detail::write_range<Out>("sequence", policy,
                                      detail::iota_view<T>(static_cast<T>(init), positions.extent()), out);
  }
  const detail::progression<T> term{detail::convert<T>(init), detail::convert<T>(step)};
  return detail::write_range<Out>("sequence", policy, views::transform(positions, term), out);
}

template <execution_policy Policy, iterator It, class Init = detail::iterator_value_t<It>, class Step = Init>
WEFT_ANYWHERE auto sequence(const Policy& policy, It first, It last, Init init = Init(),
                            Step step = Step(1)) {
  return detail::only_if_deferred<Policy>(
      weft::sequence(policy, detail::range_between("sequence", first, last), init, step));
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
