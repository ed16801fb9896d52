// histogram: how many values lie in each bin. A bin includes its lower edge and not its upper one; values
// outside all bins, NaN among them, are not counted. One pass. The counts replace what the output held, and
// are returned. One that is too large for the type of the output is reported as std::invalid_argument.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/detail/even_bins.hpp>
#include <weft/engine/cpu/bins.hpp>
#include <weft/engine/gpu/bins.hpp>
#include <weft/engine/write.hpp>
#include <weft/pipeline/callables.hpp>
#include <weft/support/bisect.hpp>
#include <weft/views/detail/offsets.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class A, class B>
WEFT_ANYWHERE bool at_most(const A& a, const B& b) {
  if constexpr (integer<A> && integer<B>) {
    return !detail::is_less(b, a);
  } else if constexpr (short_float<A> || short_float<B>) {
    return detail::convert<double>(a) <= detail::convert<double>(b);
  } else {
    return std::less_equal<>{}(a, b);
  }
}

struct bin_among_edges {
  template <class Site, class T, class Edges>
  WEFT_ANYWHERE std::size_t operator()(Site site, const T& x, const Edges& edges) const {
    const std::size_t passed = detail::bisect(std::size_t{0}, edges.extent(), [&](std::size_t i) {
      return detail::at_most<typename Edges::value_type>(edges.at(site, i), x);
    });
    return passed - 1;  // not a valid bin if x is below all the edges, or below none
  }
};

struct check_edge : checks_input {
  template <class Check, class Edges>
  WEFT_ANYWHERE bool operator()(Check check, std::size_t i, const Edges& edges) const {
    using edge = typename Edges::value_type;
    const bool rises =
        detail::at_most<edge, edge>(edges.at(check.site, i - min(i, 1)), edges.at(check.site, i));
    if (!rises) check.report(fault::edge_falls, i);
    return rises;
  }
};

/// A way to bin values. `numbered(engine, values)` gives the view that the sink takes, and `bin_of` maps an
/// element of that to its bin.
template <class BinOf>
struct even_binning {
  std::uint32_t bins;
  BinOf bin_of;

  template <class Engine, class V>
  static V numbered(const Engine& /*engine*/, const V& values) {
    return values;
  }
};

template <class T, class Lo, class Hi>
auto evenly(const char* call, Lo lo, Hi hi, std::size_t bins) {
  auto bin_of = detail::even_bins<T>(call, lo, hi, bins);
  return even_binning<decltype(bin_of)>{static_cast<std::uint32_t>(bins), bin_of};
}

template <class Edges>
struct edge_binning {
  Edges edges;
  std::size_t bins = segment_count(edges);
  construct<std::size_t> bin_of{};

  template <class Engine, class V>
  auto numbered(const Engine& engine, const V& values) const {
    const auto table = engine.indexable(edges);
    engine.visit(detail::tabulated(bins == 0 ? 0 : table.extent(), check_edge{}, table), ignore{});
    return detail::look_up(values, bin_among_edges{}, table);
  }
};

/// The sink that counts at most `most` elements. If `out` is too small, it gets the first bins.
template <class Engine, class Out, class Binning>
auto counts_sink(const Engine& engine, const char* call, const Out& out, const Binning& binning,
                 std::size_t most) {
  using count = typename Out::value_type;
  using value = std::conditional_t<is_narrow<count>, count, std::uint64_t>;
  require_writable<Out, value>();
  auto to = engine.template output<value>(out, binning.bins);
  using counting = by_count<decltype(Binning::bin_of), decltype(Binning::bins)>;
  return bins_sink<decltype(to), std::uint64_t, std::plus<>, counting>{
      {},
      to,
      0,
      accumulator<std::uint64_t, std::plus<>>({}),
      {binning.bin_of, static_cast<decltype(Binning::bins)>(to.extent())},
      {binning.bins, out.extent(), call},
      is_narrow<count> && most > max_count<count>() ? engine.faults(call) : fault_reporter{}};
}

/// Returns the number of bins, as run_copy would.
template <class Policy, class V, class Out, class Binning>
auto run_histogram(const Policy& policy, const V& values, const Out& out, const Binning& binning) {
  constexpr const char* call = "histogram";
  detail::require_disjoint(call, values, out, binning.bins);
  if constexpr (requires { binning.edges; }) detail::require_disjoint(call, binning.edges, out, binning.bins);
  if constexpr (joining<Policy>) {
    return policy.histogram(values, out, binning);
  } else {
    if constexpr (!own_policy<Policy>::is_async) require_room(call, std::size_t{binning.bins}, out.extent());
    if constexpr (!reporting<Policy>) {
      if (binning.bins == 0) return std::size_t{0};
    }
    return detail::run_call(call, policy, [&](const auto& engine, auto* /*into*/) {
      return engine.run(binning.numbered(engine, values),
                        detail::counts_sink(engine, call, out, binning, most_elements(values)));
    });
  }
}

}  // namespace detail

/// As many even bins over [lo, hi) as `counts` has elements. For integers the bin is exactly
/// floor((value - lo) * bins / (hi - lo)). Throws std::invalid_argument unless lo < hi.
template <execution_policy Policy, source Values, output_of<std::size_t> Counts, detail::number Lo,
          detail::number Hi>
  requires detail::converts_to<detail::value_t<Values>, double>
auto histogram(const Policy& policy, Values&& values, Counts&& counts, Lo lo, Hi hi) {
  const auto out = views::all(counts);
  const auto binning = detail::evenly<detail::value_t<Values>>("histogram", lo, hi, out.extent());
  return detail::part_from<detail::all_bins>(detail::start_of<Counts>(counts),
                                             detail::run_histogram(policy, views::all(values), out, binning));
}

template <execution_policy Policy, iterator Values, iterator Counts, detail::number Lo, detail::number Hi>
auto histogram(const Policy& policy, Values first, Values last, Counts first_count, Counts last_count, Lo lo,
               Hi hi) {
  const auto out = detail::view_between("histogram", first_count, last_count);
  const auto binning = detail::evenly<detail::iterator_value_t<Values>>("histogram", lo, hi, out.extent());
  return detail::end_from<detail::all_bins>(
      first_count,
      detail::run_histogram(policy, detail::view_between("histogram", first, last), out, binning));
}

/// Counts in the n bins between n + 1 `edges`. An edge that is less than the one before it is reported as
/// std::invalid_argument, with its position.
template <execution_policy Policy, source Values, output_of<std::size_t> Counts, source Edges>
  requires(detail::view_t<Edges>::traits.dense)
auto histogram(const Policy& policy, Values&& values, Counts&& counts, Edges&& edges) {
  const detail::edge_binning<detail::view_t<Edges>> binning{views::all(edges)};
  return detail::part_from<detail::all_bins>(
      detail::start_of<Counts>(counts),
      detail::run_histogram(policy, views::all(values), views::all(counts), binning));
}

template <execution_policy Policy, iterator Values, iterator Counts, iterator Edges>
auto histogram(const Policy& policy, Values first, Values last, Counts counts, Edges first_edge,
               Edges last_edge) {
  const detail::edge_binning<detail::iterator_view_t<Edges>> binning{
      detail::view_between("histogram", first_edge, last_edge)};
  return detail::end_from<detail::all_bins>(
      counts, detail::run_histogram(policy, detail::view_between("histogram", first, last),
                                    detail::view_at(counts, binning.bins), binning));
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
