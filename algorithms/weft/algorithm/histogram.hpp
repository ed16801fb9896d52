// histogram: how many values lie in each bin. A bin includes its lower edge and not its upper one; values
// outside all bins, NaN among them, are not counted. One pass. The counts replace what the output held, and
// are returned.
#pragma once

#include <weft/algorithm/binned/even.hpp>
#include <weft/algorithm/binned/plan.hpp>
#include <weft/engine/run.hpp>
#include <weft/support/bisect.hpp>
#include <weft/views/segment_members.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

struct counted_once {
  template <class Bin>
  WEFT_ANYWHERE tuple<Bin, one> operator()(Bin bin) const {
    return {bin, one{}};
  }
};

template <class Bin>
struct is_bin {
  Bin bins;
  WEFT_ANYWHERE bool operator()(Bin bin) const { return bin < bins; }
};

template <class Out>
using bin_count_t =
    std::conditional_t<atomic_value<typename Out::value_type> && std::integral<typename Out::value_type>,
                       typename Out::value_type, std::uint64_t>;

/// How often each number below `bins` is in the view.
template <class Out, class V, class Bin>
auto counts_of(const V& view, Bin bins) {
  auto pairs = views::transform(views::filter(view, is_bin<Bin>{bins}), counted_once{});
  return bins_plan<decltype(pairs), bin_count_t<Out>, std::plus<>>(pairs, bins, 0, {});
}

/// Returns `write(the view of the counts)`.
template <class Out, class V, class Lo, class Hi, class Write>
auto even_counts(const V& values, std::size_t count, Lo lo, Hi hi, const Write& write) {
  using T = typename V::value_type;
  if (count > UINT32_MAX) throw_invalid("histogram", "there are more than 2^32 - 1 even bins", count);
  const auto bins = static_cast<std::uint32_t>(count);
  const auto counted_by = [&](auto bin_of) {
    return write(detail::counts_of<Out>(views::transform(values, bin_of), bins));
  };
  if constexpr (std::integral<T> && std::integral<Lo> && std::integral<Hi>) {
    const wide_signed width = wide_signed{hi} - lo;
    if (width <= 0) throw_invalid("histogram", "the range is empty: lo >= hi");
    if (width > UINT64_MAX) throw_invalid("histogram", "the range has more than 2^64 - 1 values");
    constexpr bool surely_narrow =
        sizeof(Lo) <= 4 && sizeof(Hi) <= 4 && std::is_signed_v<Lo> == std::is_signed_v<Hi>;
    if constexpr (!surely_narrow) {
      if (width > wide_signed{1} << 32U) return counted_by(even_integer_bins<T, false>(lo, hi, bins));
    }
    return counted_by(even_integer_bins<T, true>(lo, hi, bins));
  } else {
    const auto low = static_cast<double>(lo);
    const auto high = static_cast<double>(hi);
    if (low >= high) throw_invalid("histogram", "the range is empty: lo >= hi");
    if (!std::isfinite(low) || !std::isfinite(high))
      throw_invalid("histogram", "lo or hi is infinite or NaN");
    return counted_by(even_real_bins(low, high, bins));
  }
}

template <class A, class B>
WEFT_ANYWHERE bool at_most(const A& a, const B& b) {
  if constexpr (std::integral<A> && std::integral<B>) {
    return std::cmp_less_equal(+a, +b);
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
    return passed - 1;  // no bin, if it has passed none or all
  }
};

struct check_edge : checks_input {
  template <class Check, class Edges>
  WEFT_ANYWHERE bool operator()(Check check, std::size_t i, const Edges& edges) const {
    using edge = typename Edges::value_type;
    const bool rises =
        detail::at_most<edge, edge>(edges.at(check.site, i - lesser(i, 1)), edges.at(check.site, i));
    if (!rises) check.report(fault::edge_falls, i);
    return rises;
  }
};

template <class Out, class V, class Edges>
struct counts_between : view_interface<counts_between<Out, V, Edges>> {
  using value_type = bin_count_t<Out>;
  using reference = value_type;
  using columns = type_list<>;
  static constexpr view_traits traits = planned_traits<V, Edges>(true);
  static constexpr bool writes_itself = true;

  counts_between(V counted, Edges between) : values(std::move(counted)), edges(std::move(between)) {}

  [[nodiscard]] std::size_t extent() const { return segment_count(edges); }

  template <class Map>
  auto with_input(const Map& map) const {
    return counts_between<Out, decltype(map(values)), Edges>(map(values), edges);
  }

  template <class Engine, class Target>
  void write_to(Engine& engine, const Target& out) const {
    const auto table = engine.indexable(edges);
    engine.visit(detail::tabulated(table.extent(), check_edge{}, table), ignore{});
    detail::counts_of<Out>(detail::look_up(values, bin_among_edges{}, table), extent()).write_to(engine, out);
  }

  V values;
  Edges edges;
};

template <class T>
concept number = std::is_arithmetic_v<T>;

}  // namespace detail

/// As many even bins over [lo, hi) as `counts` has elements. For integers the bin is exactly
/// floor((value - lo) * bins / (hi - lo)). Throws std::invalid_argument unless lo < hi.
template <execution_policy Policy, source Values, output_of<std::size_t> Counts, detail::number Lo,
          detail::number Hi>
  requires std::is_convertible_v<detail::value_t<Values>, double>
auto histogram(const Policy& policy, Values&& values, Counts&& counts, Lo lo, Hi hi) {
  return detail::even_counts<detail::view_t<Counts>>(
      views::all(values), views::all(counts).extent(), lo, hi,
      [&](const auto& view) { return detail::write_range("histogram", policy, view, counts); });
}

template <execution_policy Policy, iterator Values, iterator Counts, detail::number Lo, detail::number Hi>
auto histogram(const Policy& policy, Values first, Values last, Counts first_count, Counts last_count, Lo lo,
               Hi hi) {
  const std::size_t bins = detail::view_between("histogram", first_count, last_count).extent();
  return detail::even_counts<detail::iterator_view_t<Counts>>(
      detail::view_between("histogram", first, last), bins, lo, hi,
      [&](const auto& view) { return detail::write_iterator("histogram", policy, view, first_count); });
}

/// The n bins between n + 1 `edges`. An edge that falls is reported as std::invalid_argument, with its
/// position.
template <execution_policy Policy, source Values, output_of<std::size_t> Counts, source Edges>
  requires(detail::view_t<Edges>::traits.dense)
auto histogram(const Policy& policy, Values&& values, Counts&& counts, Edges&& edges) {
  using plan = detail::counts_between<detail::view_t<Counts>, detail::view_t<Values>, detail::view_t<Edges>>;
  return detail::write_range("histogram", policy, plan(views::all(values), views::all(edges)), counts);
}

template <execution_policy Policy, iterator Values, iterator Counts, iterator Edges>
auto histogram(const Policy& policy, Values first, Values last, Counts counts, Edges first_edge,
               Edges last_edge) {
  using plan = detail::counts_between<detail::iterator_view_t<Counts>, detail::iterator_view_t<Values>,
                                      detail::iterator_view_t<Edges>>;
  return detail::write_iterator("histogram", policy,
                                plan(detail::view_between("histogram", first, last),
                                     detail::view_between("histogram", first_edge, last_edge)),
                                counts);
}

}  // namespace weft::inline WEFT_ABI
