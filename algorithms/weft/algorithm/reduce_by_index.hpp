// reduce_by_index: totals of values whose keys are unsorted, and are positions in the output.
//
// Each element of `out` becomes `init` combined with the values that have its index, in their order, and all
// of `out` is returned. An index outside `out` is reported as std::invalid_argument, with its position in the
// source.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/engine/cpu/bins.hpp>
#include <weft/engine/gpu/bin_tables.hpp>
#include <weft/engine/gpu/bins.hpp>
#include <weft/sorting/run.hpp>
#include <weft/views/by_key.hpp>
#include <weft/views/detail/located.hpp>
#include <weft/views/gather.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Maps (position, (index, value)) to (index, value). It reports a bad index, and gives 0 in its place.
struct check_index : checks_input {
  std::size_t bins;

  template <class Check, class Located>
  WEFT_ANYWHERE auto operator()(Check check, const Located& x) const {
    const auto& pair = weft::get<1>(x);
    using index = owned_t<decltype(get<0>(pair))>;
    const bool inside = is_below(get<0>(pair), bins);
    if (!inside) check.report(fault::index_outside_output, weft::get<0>(x));
    return tuple<index, owned_t<decltype(get<1>(pair))>>(inside ? index(get<0>(pair)) : index(0),
                                                         get<1>(pair));
  }
};

template <class V>
auto checked_pairs(const V& pairs, std::size_t bins) {
  return detail::look_up(located_view<V>(pairs), check_index{{}, bins});
}

template <class V>
concept indexed_pairs = keyed<V> && std::integral<owned_t<std::tuple_element_t<0, typename V::value_type>>>;

template <class A, class Engine, class Out, class Init, class Op>
auto totals_sink(const Engine& engine, const char* call, const Out& out, const Init& init, const Op& op) {
  require_writable<Out, A>();
  auto to = engine.template output<A>(out, out.extent());
  return bins_sink<decltype(to), A, Op>{
      {}, to, detail::as_total<A>(init), accumulator<A, Op>(op), {}, {out.extent(), out.extent(), call}};
}

/// Puts `init` before a bin's total.
template <class A, class Op>
struct after_init : composite {
  accumulator<A, Op> sum;
  A init;

  template <class Site, class Bin>
  WEFT_ANYWHERE tuple<Bin, A> operator()(Site site, const tuple<Bin, A>& x) const {
    return {weft::get<0>(x), sum.after(site, init, sum.holding(weft::get<1>(x)))};
  }
};

struct bin_and_position {
  static constexpr bool is_trivial = true;

  template <class Located>
  WEFT_ANYWHERE auto operator()(const Located& x) const {
    return tuple(weft::get<0>(weft::get<1>(x)), static_cast<std::uint32_t>(weft::get<0>(x)));
  }
};

/// Maps (bin, position) to (bin, the value at that position).
template <class A>
struct value_at_position {
  template <class Site, class Bin, class Position, class Source>
  WEFT_ANYWHERE tuple<owned_t<Bin>, A> operator()(Site site, const tuple<Bin, Position>& x,
                                                  const Source& source) const {
    return {weft::get<0>(x), weft::get<1>(as_keyed<A>{}(source.at(site, weft::get<1>(x))))};
  }
};

/// Maps (bin, x) to (bin, the value of the pair `f(x)`).
template <class A, class F>
struct value_of_argument : composite {
  F f;

  template <class Site, class Bin, class X>
  WEFT_ANYWHERE tuple<owned_t<Bin>, A> operator()(Site site, const tuple<Bin, X>& x) {
    owned_t<X> argument = weft::get<1>(x);
    return {weft::get<0>(x), weft::get<1>(as_keyed<A>{}(detail::invoke(site, f, argument)))};
  }
};

/// The pairs are a user's function of elements that are narrower than a total, and can be indexed.
template <class Source, class A>
concept widens =
    memoisable<Source> && sliceable<Source> && device_element<typename source_of<Source>::value_type> &&
    sizeof(typename source_of<Source>::value_type) <= min(sizeof(A) / 2, 16) &&
    callable<typename Source::function_type, typename source_of<Source>::value_type&>;

/// A copy of (bin, anything) that can be sorted. A GPU sorts two arrays faster than one of pairs.
template <class Engine, class Records>
auto sortable_pairs(const Engine& engine, const Records& records) {
  using resolved = decltype(engine.resolve(records));
  if constexpr (Engine::on_gpu && Records::traits.dense && !resolved::traits.device_sized) {
    const auto column = [&]<class T>(std::type_identity<T> /*element*/) {
      return device_span<T>(engine.work().template scratch<T>(records.extent()), records.extent());
    };
    const auto copy =
        views::zip(column(std::type_identity<std::tuple_element_t<0, typename Records::value_type>>{}),
                   column(std::type_identity<mapped_t<Records>>{}));
    if constexpr (instance_of<Records, zip_view>) {  // a tile of both would leave a thread few slots
      engine.write(records.template branch<0>(), copy.template branch<0>());
      engine.write(records.template branch<1>(), copy.template branch<1>());
    } else {
      engine.write(records, copy);
    }
    return copy;
  } else {
    return detail::sortable_copy(engine, records);
  }
}

/// Sorts (bin, anything) by bin, and totals the (bin, value) pairs that `pairs_of(those)` gives.
template <class Engine, class Records, class PairsOf, class Out, class A, class Op>
written total_sorted(const Engine& engine, const Records& records, const PairsOf& pairs_of,
                     const bins_sink<Out, A, Op>& sink) {
  const auto sorted = detail::sortable_pairs(engine, records);
  detail::sort_resolved<true>(engine, sorted, detail::order_by_key(std::less<>{}));
  engine.write(repeat_view<A>(sink.init, sink.out.extent()), sink.out);
  const auto totals =
      detail::keyed_totals<A, group_yield::totals>(pairs_of(sorted), std::equal_to<>{}, sink.sum.function());
  engine.visit(views::transform(totals, after_init<A, Op>{{}, sink.sum, sink.init}),
               put_total<bins_sink<Out, A, Op>>{{}, sink});
  return sink.outcome;
}

/// A GPU does not sort wide values if their source can be indexed. It sorts what they are computed from, or
/// else their positions, at which it then reads the source again.
template <class Engine, class Source, class Pairs, class Out, class A, class Op>
written total_by_sorting(const Engine& engine, [[maybe_unused]] const Source& source, const Pairs& pairs,
                         const bins_sink<Out, A, Op>& sink) {
  if constexpr (Engine::on_gpu && widens<Source, A>) {
    const value_of_argument<A, typename Source::function_type> value_of{{}, source.function()};
    const auto with_values = [&](const auto& sorted) { return views::transform(sorted, value_of); };
    return detail::total_sorted(engine, views::zip(make_elements<0>{}(pairs), source.inner()), with_values,
                                sink);
  } else {
    if constexpr (Engine::on_gpu && sliceable<Source> && sizeof(A) > 8) {
      const auto with_values = [&](const auto& sorted) {
        return detail::look_up(sorted, value_at_position<A>{}, source);
      };
      if (source.extent() <= UINT32_MAX)
        return detail::total_sorted(engine, views::transform(located_view(pairs), bin_and_position{}),
                                    with_values, sink);
    }
    return detail::total_sorted(engine, views::transform(pairs, as_keyed<A>{}), std::identity{}, sink);
  }
}

/// Chooses how to total `pairs`, which are those of `source` with valid bins.
template <class Engine, class Source, class Pairs, class Out, class A, class Op>
written total_bins(const Engine& engine, const Source& source, const Pairs& pairs,
                   const bins_sink<Out, A, Op>& sink) {
  constexpr bool atomic = atomic_operator<A, Op>;
  if constexpr (Engine::deterministic && accumulator<A, Op>::grouping_matters) {
    return detail::total_by_sorting(engine, source, pairs, sink);
  } else if constexpr (!Engine::on_gpu || (atomic && std::integral<A> && sizeof(A) == 4)) {
    return engine.run(pairs, sink);
  } else {
    Engine::template require_element<A>();
    // A view with carries must be stored before tables can take it, so it uses atomics instead if it can.
    using resolved = decltype(engine.resolve(pairs));
    const in_tables<bins_sink<Out, A, Op>> by_tables{sink};
    if constexpr (sizeof(A) <= 128 && resolved::traits.depth == 0 &&
                  tile_shape<resolved, table_tiling>::in_shared_memory) {
      if (fits_tables<A, Op>(sink.out.extent())) return engine.run(pairs, by_tables);
    } else if constexpr (resolved::traits.depth > 0 && !atomic && sizeof(typename Pairs::value_type) <= 64 &&
                         sizeof(A) <= 128) {
      if (fits_tables<A, Op>(sink.out.extent())) return engine.run(engine.stored(pairs), by_tables);
    }
    if constexpr (atomic) {
      return engine.run(pairs, sink);
    } else {
      return detail::total_by_sorting(engine, source, pairs, sink);
    }
  }
}

/// Returns the number of bins, as run_copy would.
template <class A, class Policy, class V, class Out, class Init, class Op>
auto run_by_index(const Policy& policy, const V& pairs, const Out& out, const Init& init, const Op& op) {
  constexpr const char* call = "reduce_by_index";
  require_total<A, mapped_t<V>, Init>();
  const std::size_t bins = out.extent();
  if (bins == 0 && V::traits.dense && pairs.extent() != 0)
    throw_invalid(call, text_of(fault::index_outside_output), 0);
  detail::require_disjoint(call, pairs, out, bins);
  detail::require_distinct_branches(call, out, bins);
  return detail::run_change(call, policy, bins == 0, bins, [&](const auto& engine) {
    detail::total_bins(engine, pairs, detail::checked_pairs(pairs, bins),
                       detail::totals_sink<A>(engine, call, out, init, op));
  });
}

}  // namespace detail

/// This form takes (index, value) pairs, which a filter may have selected.
template <execution_policy Policy, source Pairs, source Out, class Init, class Op = std::plus<>>
  requires detail::indexed_pairs<detail::view_t<Pairs>> &&
           detail::accumulates<Op, Init, detail::mapped_t<detail::view_t<Pairs>>>
auto reduce_by_index(const Policy& policy, Pairs&& pairs, Out&& out, Init init, Op op = {}) {
  using A = detail::written_total_t<detail::value_t<Out>, Op, detail::mapped_t<detail::view_t<Pairs>>, Init>;
  return detail::part_from<detail::all_bins>(
      detail::start_of<Out>(out),
      detail::run_by_index<A>(policy, views::all(pairs), views::all(out), init, op));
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
  const auto out = detail::view_between("reduce_by_index", out_first, out_last);
  return detail::end_from<detail::all_bins>(out_first,
                                            detail::run_by_index<Init>(policy, pairs, out, init, op));
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
