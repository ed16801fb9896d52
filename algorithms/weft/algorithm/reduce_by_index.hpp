// reduce_by_index: totals of values whose keys are unsorted, and are positions in the output.
//
// Each element of `out` becomes `init` combined with the values that have its index, in their order, and all
// of `out` is returned. An index outside `out` is reported as std::invalid_argument, with its position in the
// source.
#pragma once

#include <weft/algorithm/detail/binned/plan.hpp>
#include <weft/views/detail/located.hpp>
#include <weft/views/gather.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Maps (position, (index, value)) to (whether the index is valid, (index, value)), and reports a bad index.
struct check_index : checks_input {
  std::size_t bins;

  template <class Check, class Located>
  WEFT_ANYWHERE auto operator()(Check check, const Located& x) const {
    const auto& pair = weft::get<1>(x);
    const bool inside = is_below(get<0>(pair), bins);
    if (!inside) check.report(fault::index_outside_output, weft::get<0>(x));
    using owned_pair = tuple<owned_t<decltype(get<0>(pair))>, owned_t<decltype(get<1>(pair))>>;
    return tuple<bool, owned_pair>(inside, owned_pair(get<0>(pair), get<1>(pair)));
  }
};

template <class V>
concept indexed_pairs = keyed<V> && std::integral<owned_t<std::tuple_element_t<0, typename V::value_type>>>;

template <class A, class V, class Init, class Op>
auto totals_by_index(const V& pairs, std::size_t bins, Init init, Op op) {
  require_total<A, mapped_t<V>, Init>();
  if (bins == 0 && V::traits.dense && pairs.extent() != 0)
    throw_invalid("reduce_by_index", text_of(fault::index_outside_output), 0);
  const auto checked = detail::look_up(located_view<V>(pairs), check_index{{}, bins});
  auto inside = detail::second_members(views::filter(checked, mark_is<true>{}));
  return bins_plan<decltype(inside), A, Op>(inside, bins, detail::convert<A>(std::move(init)), std::move(op));
}

}  // namespace detail

/// This form takes (index, value) pairs, which a filter may have selected.
template <execution_policy Policy, source Pairs, source Out, class Init, class Op = std::plus<>>
  requires detail::indexed_pairs<detail::view_t<Pairs>> &&
           detail::accumulates<Op, Init, detail::mapped_t<detail::view_t<Pairs>>>
auto reduce_by_index(const Policy& policy, Pairs&& pairs, Out&& out, Init init, Op op = {}) {
  using A = detail::written_total_t<detail::value_t<Out>, Op, detail::mapped_t<detail::view_t<Pairs>>, Init>;
  return detail::write_range<Out>(
      "reduce_by_index", policy,
      detail::totals_by_index<A>(views::all(pairs), views::all(out).extent(), init, op), out);
}

/// This form takes as many indices and values as the shorter range has.
template <execution_policy Policy, detail::integer_source Indices, source Values, source Out,
          class Init = detail::value_t<Values>, class Op = std::plus<>>
  requires detail::accumulates<Op, Init, detail::value_t<Values>>
auto reduce_by_index(const Policy& policy, Indices&& indices, Values&& values, Out&& out, Init init = Init(),
                     Op op = {}) {
  return weft::reduce_by_index(policy, views::zip(indices, values), std::forward<Out>(out), std::move(init),
                               std::move(op));
}

template <execution_policy Policy, iterator Indices, iterator Values, iterator Out,
          class Init = detail::iterator_value_t<Values>, class Op = std::plus<>>
auto reduce_by_index(const Policy& policy, Indices first, Indices last, Values values, Out out_first,
                     Out out_last, Init init = Init(), Op op = {}) {
  const auto pairs = detail::pairs_between("reduce_by_index", first, last, values);
  const std::size_t bins = detail::view_between("reduce_by_index", out_first, out_last).extent();
  return detail::write_iterator("reduce_by_index", policy,
                                detail::totals_by_index<Init>(pairs, bins, init, op), out_first);
}

}  // namespace weft::inline WEFT_ABI
