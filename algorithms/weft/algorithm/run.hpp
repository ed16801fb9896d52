// run and the sinks: several results from one pass over a range.
#pragma once

#include <weft/config/begin.hpp>

#include <variant>

#include <weft/algorithm/detail/run_several.hpp>
#include <weft/algorithm/histogram.hpp>
#include <weft/algorithm/reduce.hpp>
#include <weft/algorithm/reduce_by_index.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Arguments: nothing, or init and an operator.
template <class... Argument>
struct fold_request : request_base {
  std::tuple<Argument...> arguments;

  template <class Engine, class V>
  auto attach(const Engine& /*engine*/, const char* /*call*/, const V& view) const {
    const auto sink = std::apply([](const auto&... a) { return detail::fold_for<V>(a...); }, arguments);
    using sink_type = std::remove_const_t<decltype(sink)>;
    // A GPU's blocks may take tile after tile for another sink's sake.
    if constexpr (Engine::on_gpu || (Engine::deterministic && sink_type::grouping_matters)) {
      return attached(total_stage<sink_type>::over(view, {{}, sink}), total_sink<sink_type>{{}, sink});
    } else {
      return attached(view, sink);
    }
  }
};

struct to_one {
  static constexpr bool is_trivial = true;

  template <class X>
  WEFT_ANYWHERE std::ptrdiff_t operator()(const X& /*x*/) const {
    return 1;
  }
};

struct deferred_visit : deferred<void> {
  std::monostate get() const { return deferred<void>::get(), std::monostate{}; }  // NOLINT(*-use-nodiscard)
};

template <class F>
struct for_each_request : request_base {
  static constexpr bool visits = true;

  F f;

  template <class Engine, class V>
  auto attach(const Engine& /*engine*/, const char* /*call*/, const V& view) const {
    return attached(view, for_each_sink(f, true));
  }
  static std::monostate finished(no_result /*none*/) { return {}; }
  static deferred_visit finished(const deferred<void>& call) { return {call}; }
};

/// The base of a request whose result is a part of its output. Range is the type of the user's argument.
template <class Range, class Yields = all_bins>
struct output_request : request_base {
  decltype(detail::start_of<Range>(std::declval<Range&>())) first;
  view_t<Range> out;

  explicit output_request(Range& range) : first(detail::start_of<Range>(range)), out(views::all(range)) {}

  template <class Count>
  auto finished(const Count& count) const {
    return detail::part_from<Yields>(first, count);
  }
};

template <class Range>
struct copy_request : output_request<Range, tap_view<int, int>> {
  static constexpr bool in_step = true;

  template <class Engine, class V>
  auto attach(const Engine& /*engine*/, const char* call, const V& view) const {
    require_writable<view_t<Range>, typename V::value_type>();
    return attached(view, copy_sink<typename V::value_type, view_t<Range>>(call, this->out));
  }
};

/// Bounds: lo and hi, or a view of the edges.
template <class Range, class... Bounds>
struct histogram_request : output_request<Range> {
  std::tuple<Bounds...> bounds;

  [[nodiscard]] const auto& edges() const
    requires(sizeof...(Bounds) == 1)
  {
    return std::get<0>(bounds);
  }
  template <class V>
  auto binning(const char* call) const {
    if constexpr (sizeof...(Bounds) == 2) {
      return detail::evenly<typename V::value_type>(call, std::get<0>(bounds), std::get<1>(bounds),
                                                    this->out.extent());
    } else {
      detail::require_disjoint(call, edges(), this->out, unknown_extent);
      return edge_binning<Bounds...>{edges()};
    }
  }
  template <class Engine, class V>
  auto attach(const Engine& engine, const char* call, const V& view) const {
    const auto bins = binning<V>(call);
    return attached(bins.numbered(engine, view),
                    detail::counts_sink(engine, call, this->out, bins, most_elements(view)));
  }
};

/// Without bins there is no harmless one to put a bad index in.
struct has_bins {
  bool any;

  template <class X>
  WEFT_ANYWHERE bool operator()(const X& /*x*/) const {
    return any;
  }
};

template <class Range, class Init, class Op>
struct by_index_request : output_request<Range> {
  Init init;
  Op op;

  /// Totals that need their order kept cannot be found within the pass. Their pairs are stored for later.
  template <class Engine, class V>
  auto attach(const Engine& engine, const char* call, const V& view) const {
    static_assert(indexed_pairs<V>, "weft: sinks::reduce_by_index takes pairs of an integer and a value");
    using A = written_total_t<value_t<Range>, Op, mapped_t<V>, Init>;
    require_total<A, mapped_t<V>, Init>();
    const auto sink = detail::totals_sink<A>(engine, call, this->out, init, op);
    const auto pairs =
        views::filter(detail::checked_pairs(view, sink.out.extent()), has_bins{sink.out.extent() != 0});
    if constexpr (Engine::on_gpu ? atomic_operator<A, Op> && (exact<A> || !Engine::deterministic)
                                 : totals_in_any_order<std::remove_const_t<decltype(sink)>> ||
                                       (!Engine::deterministic && !on_threads<Engine>)) {
      return attached(pairs, sink);
    } else {
      if (most_elements(view) == unknown_extent)
        throw_invalid(call,
                      "the pairs would have to be stored, and their number has no bound. Use views::take");
      const auto keyed = views::transform(pairs, as_keyed<A>{});
      using pair = typename decltype(keyed)::value_type;
      auto room = engine.room_for(most_elements(view), pair(std::tuple_element_t<0, pair>{}, sink.init));
      return attached(keyed, copy_sink<pair, decltype(room)>(call, room),
                      [&engine, room, sink](const auto& stored) {
                        if (sink.out.extent() == 0) return sink.outcome;
                        if constexpr (Engine::on_gpu) {
                          const auto written_part = detail::limited(room, engine.length_in(stored.own));
                          return detail::total_bins(engine, written_part, written_part, sink);
                        } else {
                          return detail::total_bins(engine, room, room.slice(0, stored.count), sink);
                        }
                      });
    }
  }
};

}  // namespace detail

/// What run() does with the elements. Each takes the arguments that the range form of its name takes after
/// its input, and gives that form's result. Any steps that are one pass may stand before one, as in
/// `views::filter(is_hot) | sinks::copy(out)`.
namespace sinks {

template <source Out>
auto copy(Out&& out) {
  return detail::sink_for(
      detail::copy_request<Out>{detail::output_request<Out, detail::tap_view<int, int>>(out)});
}

inline auto fold() { return detail::sink_for(detail::fold_request<>{}); }

template <std::copy_constructible Init, class Op = std::plus<>, class Proj = std::identity>
auto fold(Init init, Op op = {}, Proj proj = {}) {
  return views::transform(proj) |
         detail::sink_for(detail::fold_request<Init, Op>{{}, {std::move(init), std::move(op)}});
}

inline auto reduce() { return sinks::fold(); }

template <std::copy_constructible Init, class Op = std::plus<>, class Proj = std::identity>
auto reduce(Init init, Op op = {}, Proj proj = {}) {
  return sinks::fold(std::move(init), std::move(op), std::move(proj));
}

/// The number of elements, as a std::ptrdiff_t.
inline auto count() { return sinks::fold(std::ptrdiff_t{0}, std::plus<>{}, detail::to_one{}); }

/// Gives std::monostate. The other sinks get each element as it was before `f` could change it.
template <std::copy_constructible F, class Proj = std::identity>
auto for_each(F f, Proj proj = {}) {
  auto projected = detail::projected(std::move(f), std::move(proj));
  return detail::sink_for(detail::for_each_request<decltype(projected)>{{}, projected});
}

template <output_of<std::size_t> Counts, detail::number Lo, detail::number Hi>
auto histogram(Counts&& counts, Lo lo, Hi hi) {
  return detail::sink_for(
      detail::histogram_request<Counts, Lo, Hi>{detail::output_request<Counts>(counts), {lo, hi}});
}

template <output_of<std::size_t> Counts, source Edges>
  requires(detail::view_t<Edges>::traits.dense)
auto histogram(Counts&& counts, Edges&& edges) {
  return detail::sink_for(detail::histogram_request<Counts, detail::view_t<Edges>>{
      detail::output_request<Counts>(counts), {views::all(std::forward<Edges>(edges))}});
}

/// Takes (index, value) pairs.
template <source Out, std::copy_constructible Init, class Op = std::plus<>>
auto reduce_by_index(Out&& out, Init init, Op op = {}) {
  return detail::sink_for(detail::by_index_request<Out, Init, Op>{detail::output_request<Out>(out),
                                                                  std::move(init), std::move(op)});
}

}  // namespace sinks

/// Reads `in` once, and returns a std::tuple with a result for each sink. Under .async() each is deferred,
/// and .into() gets the first. Outputs that overlap are refused, and a capacity_error names its sink, from 0.
template <execution_policy Policy, source In, detail::instance_of<detail::sink_adaptor>... Sink>
  requires(sizeof...(Sink) > 0 && sizeof...(Sink) <= 32)
auto run(const Policy& policy, In&& in, const Sink&... sink) {
  return detail::run_several(policy, views::all(in), std::index_sequence_for<Sink...>{}, sink...);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
