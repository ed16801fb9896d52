// adjacent_difference: the first element, then `op(element, previous)` for each of the others. One pass,
// whose output may start where its input does. A range form returns the part of `out` written.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/transform.hpp>
#include <weft/pipeline/either.hpp>
#include <weft/views/adjacent_difference.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class To, class Op>
struct converting : composite {
  Op op;

  template <class Site, class X>
  WEFT_ANYWHERE typename To::type operator()(Site site, const X& now, const X& before) {
    return detail::invoke_r<typename To::type>(site, op, now, before);
  }
};

/// The first element reaches the output without passing through the type of `op`'s result.
template <class Out, class View, class Op>
WEFT_ANYWHERE auto differences_for(const View& view, const Op& op) {
  require_visible_result<Op>();
  using value = typename View::value_type;
  using result = written_t<Out, accumulator_t<Op, value, value>, value>;
  return make_differences{}(view, converting<std::type_identity<result>, Op>{{}, op});
}

template <class Op, class Value>
concept differences = callable<Op, const Value&, const Value&>;

}  // namespace detail

template <execution_policy Policy, source In, source Out, class Op = std::minus<>,
          callable<detail::reference_t<In>> Proj = std::identity>
  requires detail::differences<Op, detail::owned_t<detail::projected_t<Proj, In>>> &&
           output_of<Out, detail::owned_t<detail::projected_t<Proj, In>>>
WEFT_ANYWHERE auto adjacent_difference(const Policy& policy, In&& in, Out&& out, Op op = {}, Proj proj = {}) {
  return detail::write_range<Out>(
      "adjacent_difference", policy,
      detail::differences_for<detail::view_t<Out>>(views::transform(in, proj), op), out);
}

template <execution_policy Policy, iterator In, iterator Out,
          detail::differences<detail::iterator_value_t<In>> Op = std::minus<>>
WEFT_ANYWHERE auto adjacent_difference(const Policy& policy, In first, In last, Out out, Op op = {}) {
  const auto in = detail::view_between("adjacent_difference", first, last);
  return detail::write_iterator("adjacent_difference", policy,
                                detail::differences_for<detail::iterator_view_t<Out>>(in, op), out);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
