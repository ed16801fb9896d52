// Records a call's terms (terms.hpp) from its arguments, stages, callables and sort order. The user's
// sources, transforms and predicates are left out: they only describe a rank's own part, and may differ.
#pragma once

#include <weft/algorithm/store.hpp>
#include <weft/mpi/joint_call.hpp>
#include <weft/pipeline/callables.hpp>
#include <weft/sorting/run.hpp>
#include <weft/views/chunk.hpp>
#include <weft/views/take.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Records the call's name, the element type of its first argument, and a histogram's bounds. Every other
/// call's scalar arguments are recorded later, from its pipeline or its fold.
template <class First, class... Rest>
void note_arguments(terms& own, std::string_view call, First& /*first*/, const Rest&... rest) {
  own[term::call].add(call == "scan"          ? "inclusive_scan"
                      : call == "scan_by_key" ? "inclusive_scan_by_key"
                                              : call);
  if constexpr (source<First&>) {
    own[term::types].add_type<value_t<First&>>();
  } else {
    own[term::types].add_type<iterator_value_t<std::decay_t<First>>>();
  }
  [[maybe_unused]] const auto note_bound = [&]<class T>(const T& argument) {
    if constexpr (!source<T&> && !iterator<T> && std::is_convertible_v<T, float>)
      own[term::values].add(argument);
  };
  if (call == "histogram") (note_bound(rest), ...);
}

template <class A, class Op>
void note_operator(terms& own) {
  own[term::types].add_type<A>();
  own[term::operators].add_name<Op>();
}

template <class A, class Op, scan_kind Kind>
void note_totals(terms& own, const scan_stage<A, Op, Kind>& stage) {
  detail::note_operator<A, Op>(own);
  own[term::operators].add(static_cast<int>(Kind));
  if (const auto seed = stage.seed()) own[term::init].add(*seed);
}

template <class A, class Op, group_yield Yield, bool Delimited, class... Init>
void note_totals(terms& own, const group_stage<A, Op, Yield, Delimited, Init...>& stage) {
  detail::note_operator<A, Op>(own);
  own[term::operators].add(tuple(static_cast<int>(Yield), Delimited));
  own[term::init].add(stage.init());
}

template <class Stage>
void note_stage(terms& own, const Stage& stage) {
  if constexpr (requires { detail::note_totals(own, stage); }) {
    detail::note_totals(own, stage);
  } else {
    own[term::steps].add_name<Stage>();
  }
}

/// Records the sought value, delimiter, length or key comparison inside one of weft's own callables.
template <class F>
void note_callable(terms& own, const F& f) {
  if constexpr (instance_of<F, indicator>) {
    detail::note_callable(own, f.pred);
  } else if constexpr (instance_of<F, equals>) {
    own[term::values].add(f.value);
  } else if constexpr (std::same_as<F, numbered_multiple> || std::same_as<F, starts_later_chunk>) {
    own[term::values].add(f);
  } else if constexpr (instance_of<F, key_changes>) {
    own[term::operators].add_name<decltype(f.same)>();
  }
}
template <bool Below>
void note_callable(terms& own, const numbered_against<known_length, Below>& f) {
  own[term::values].add(tuple(f.length(), Below));
}

/// Records all the elements of a small view under the term `which`.
template <class Call, class V>
void note_elements(Call& call, term which, const V& view) {
  if constexpr (Call::on_gpu) {
    const auto room = call.template host_room<typename V::value_type>(view.extent());
    call.ranks.own[which].add_each(
        std::span(room.data(), detail::run_copy<false>(call.name, call.local, view, room)));
  } else {
    call.ranks.own[which].add_each(weft::store(call.local, view));
  }
}

/// Gives 1 if element i sorts before element i + 1, -1 if it sorts after, and 0 if they are equivalent.
template <class Order>
struct order_of_neighbours {
  Order order;

  template <class Site, class Table>
  WEFT_ANYWHERE int operator()(Site site, std::size_t i, const Table& table) const {
    typename Table::value_type a = table.at(site, i);
    typename Table::value_type b = table.at(site, i + 1);
    return int{detail::sorts_before(site, order, a, b)} - int{detail::sorts_before(site, order, b, a)};
  }
};

/// Records a sort order. A standard one is identified by its direction and its treatment of NaNs. Any other
/// is identified by how it compares the neighbours in `common`, which holds the same records on every rank.
template <class Call, class Records, class Comp, class Proj>
void note_order(Call& call, const Records& common, const ordering<Comp, Proj>& order) {
  using coder = radix_coder<typename Records::value_type, Comp, Proj, true>;
  if constexpr (coder::whole && !coder::partial && code_direction<Comp, typename coder::key> != 0) {
    call.ranks.own[term::order].add(
        tuple(code_direction<Comp, typename coder::key>, coder::ties == float_ties::nans_last));
  } else {
    const order_of_neighbours<ordering<Comp, Proj>> compare{order};
    detail::note_elements(call, term::order, detail::tabulated(max(common.extent(), 1) - 1, compare, common));
  }
}

}  // namespace weft::inline WEFT_ABI::detail
