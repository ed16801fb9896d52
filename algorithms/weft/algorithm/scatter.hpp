// gather and scatter, with Thrust's arguments: one pass each, over as many elements as the shortest input
// has. An index outside the range that it refers to is reported as std::invalid_argument. An iterator form
// does not know where that range ends, so it checks only for negative indices, and under `gpu` refuses host
// memory.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/detail/predicates.hpp>
#include <weft/views/detail/located.hpp>
#include <weft/views/elements.hpp>
#include <weft/views/gather.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Returns the range, of unknown length, that the `count` indices of an iterator form refer to.
template <class Policy, class It>
WEFT_ANYWHERE auto indexed_from([[maybe_unused]] const char* call, It first, std::size_t count) {
  const auto view = detail::view_at(first, count == 0 ? 0 : unknown_extent);
  if constexpr (own_policy<Policy>::where == processor::gpu && !config::device_pass) {
    bool on_host = foreign<decltype(view)>;
    if constexpr (is_span<std::remove_const_t<decltype(view)>>)
      on_host = count != 0 && staging::is_host(view.data());
    if (on_host && count != 0)
      throw_invalid(
          call, "the indices refer to host memory whose end is unknown, so it cannot be staged. Pass ranges");
  }
  return view;
}

/// Given (position, (element, index, ...)), assigns `table[index] = element`, or if Gathers the reverse.
template <class Table, bool Gathers>
struct through_index : composite {
  static constexpr bool concurrent = Table::traits.concurrent;

  Table table;
  fault_reporter faults;

  template <class Site, class Located>
  WEFT_ANYWHERE void operator()(Site site, Located&& x) const {
    auto& row = weft::get<1>(x);
    const auto index = weft::get<1>(row);
    const auto i = detail::as_size(index);
    if constexpr (Gathers) {
      detail::require_at<assignment, decltype(weft::get<0>(row)), typename Table::reference>(site);
      if (i < table.extent()) return assign(weft::get<0>(row), table.at(site, i));
      is_negative(index) ? faults.report(site, fault::index_negative, 0 - i)
                         : faults.report(site, fault::index_outside_source, i);
    } else {
      detail::require_at<assignment, typename Table::reference, decltype(weft::get<0>(row))>(site);
      if (i < table.extent()) return assign(table.at(site, i), weft::get<0>(row));
      faults.report(site, fault::index_outside_output, weft::get<0>(x));
    }
  }

 private:
  template <class To, class From>
  static WEFT_ANYWHERE void assign(To&& to, const From& from) {
    if constexpr (std::is_arithmetic_v<std::remove_reference_t<To>> && std::is_arithmetic_v<From>) {
      to = static_cast<std::remove_reference_t<To>>(from);
    } else {
      detail::assign_to(std::forward<To>(to), from);
    }
  }
};

template <bool Gathers, class Engine, class Rows, class Table>
WEFT_ANYWHERE void visit_through_index(Engine& engine, const Rows& rows, const Table& table) {
  engine.visit(rows, through_index<Table, Gathers>{{}, table, engine.faults()});
}

/// The rows of (element, index, stencil) whose stencil satisfies `pred`, each with its position.
template <class Elements, class Indices, class Stencil, class Pred>
WEFT_ANYWHERE auto chosen_rows(const Elements& elements, const Indices& indices, const Stencil& stencil,
                               const Pred& pred) {
  const auto chosen = detail::projected(detail::predicate_is<true>(pred, member<2>{}), member<1>{});
  return views::filter(located_view(views::zip(elements, indices, stencil)), chosen);
}

template <class Policy, class Rows, class Out>
WEFT_ANYWHERE auto scatter_rows(const char* call, const Policy& policy, const Rows& rows, const Out& out,
                                std::size_t count) {
  detail::require_apart_from_all(call, rows, out);
  return detail::run_change(call, policy, is_surely_empty(rows), count, [&](auto& engine) {
    detail::visit_through_index<false>(engine, rows, engine.resolve(out, intent::update));
  });
}

template <class Policy, class Indices, class Stencil, class In, class Out, class Pred>
WEFT_ANYWHERE auto gather_chosen(const Policy& policy, const Indices& indices, const Stencil& stencil,
                                 const In& in, const Out& out, const Pred& pred) {
  const std::size_t count = min(indices.extent(), stencil.extent());
  require_room("gather_if", count, out.extent());
  require_writable<Out, typename In::value_type>();
  detail::require_apart("gather_if", views::zip(indices, stencil), out);
  detail::require_apart_from_all("gather_if", out.slice(0, count), in);
  return detail::run_change("gather_if", policy, count == 0, count, [&](auto& engine) {
    const auto rows =
        detail::chosen_rows(engine.resolve(out.slice(0, count), intent::update), indices, stencil, pred);
    detail::visit_through_index<true>(engine, rows, engine.indexed(in));
  });
}

template <class It>
concept index_iterator = iterator<It> && std::integral<iterator_value_t<It>>;

}  // namespace detail

/// Writes `in[index]` for each of `indices`, and returns the part of `out` written.
template <execution_policy Policy, detail::integer_source Indices, source In, output_for<In> Out>
WEFT_ANYWHERE auto gather(const Policy& policy, Indices&& indices, In&& in, Out&& out) {
  return detail::write_range<Out>("gather", policy, views::gather(in, indices), out);
}

template <execution_policy Policy, detail::index_iterator Indices, iterator In, iterator Out>
WEFT_ANYWHERE auto gather(const Policy& policy, Indices first, Indices last, In in, Out out) {
  const auto indices = detail::view_between("gather", first, last);
  return detail::write_iterator(
      "gather", policy, views::gather(detail::indexed_from<Policy>("gather", in, indices.extent()), indices),
      out);
}

/// The same, but an element of `out` whose stencil fails `pred` is left as it is, and its index is not
/// checked.
template <execution_policy Policy, detail::integer_source Indices, source Stencil, source In,
          output_for<In> Out, class Pred = std::identity, class Proj = std::identity>
  requires(detail::view_t<Indices>::traits.dense && detail::view_t<Stencil>::traits.dense) &&
          detail::predicate_of<Pred, Stencil, Proj>
WEFT_ANYWHERE auto gather_if(const Policy& policy, Indices&& indices, Stencil&& stencil, In&& in, Out&& out,
                             Pred pred = {}, Proj proj = {}) {
  const auto count = detail::gather_chosen(policy, views::all(indices), views::transform(stencil, proj),
                                           views::all(in), views::all(out), pred);
  return detail::part_from<detail::view_t<Out>>(detail::start_of<Out>(out), count);
}

template <execution_policy Policy, detail::index_iterator Indices, iterator Stencil, iterator In,
          iterator Out, detail::predicate_at<Stencil> Pred = std::identity>
WEFT_ANYWHERE auto gather_if(const Policy& policy, Indices first, Indices last, Stencil stencil, In in,
                             Out out, Pred pred = {}) {
  const auto indices = detail::view_between("gather_if", first, last);
  const std::size_t n = indices.extent();
  const auto count =
      detail::gather_chosen(policy, indices, detail::view_at(stencil, n),
                            detail::indexed_from<Policy>("gather_if", in, n), detail::view_at(out, n), pred);
  return detail::end_from<decltype(indices)>(out, count);
}

/// Assigns each element of `in` to `out[its index]`, and returns all of `out`. No index may occur twice.
template <execution_policy Policy, source In, detail::integer_source Indices, output_for<In> Out>
WEFT_ANYWHERE auto scatter(const Policy& policy, In&& in, Indices&& indices, Out&& out) {
  const auto rows = detail::located_view(views::zip(in, indices));
  const auto count = detail::scatter_rows("scatter", policy, rows, views::all(out), views::all(out).extent());
  return detail::part_from<detail::view_t<Out>>(detail::start_of<Out>(out), count);
}

template <execution_policy Policy, iterator In, detail::index_iterator Indices, iterator Out>
WEFT_ANYWHERE auto scatter(const Policy& policy, In first, In last, Indices indices, Out out) {
  const auto in = detail::view_between("scatter", first, last);
  const auto rows = detail::located_view(views::zip(in, detail::view_at(indices, in.extent())));
  const auto to = detail::indexed_from<Policy>("scatter", out, in.extent());
  return detail::only_if_deferred<Policy>(detail::scatter_rows("scatter", policy, rows, to, in.extent()));
}

/// The same for the elements whose stencil satisfies `pred`. The others' indices are not checked.
template <execution_policy Policy, source In, detail::integer_source Indices, source Stencil,
          output_for<In> Out, class Pred = std::identity, class Proj = std::identity>
  requires detail::predicate_of<Pred, Stencil, Proj>
WEFT_ANYWHERE auto scatter_if(const Policy& policy, In&& in, Indices&& indices, Stencil&& stencil, Out&& out,
                              Pred pred = {}, Proj proj = {}) {
  const auto rows =
      detail::chosen_rows(views::all(in), views::all(indices), views::transform(stencil, proj), pred);
  const auto count =
      detail::scatter_rows("scatter_if", policy, rows, views::all(out), views::all(out).extent());
  return detail::part_from<detail::view_t<Out>>(detail::start_of<Out>(out), count);
}

template <execution_policy Policy, iterator In, detail::index_iterator Indices, iterator Stencil,
          iterator Out, detail::predicate_at<Stencil> Pred = std::identity>
WEFT_ANYWHERE auto scatter_if(const Policy& policy, In first, In last, Indices indices, Stencil stencil,
                              Out out, Pred pred = {}) {
  const auto in = detail::view_between("scatter_if", first, last);
  const std::size_t n = in.extent();
  const auto rows = detail::chosen_rows(in, detail::view_at(indices, n), detail::view_at(stencil, n), pred);
  const auto to = detail::indexed_from<Policy>("scatter_if", out, n);
  return detail::only_if_deferred<Policy>(detail::scatter_rows("scatter_if", policy, rows, to, n));
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
