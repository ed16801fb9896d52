// histogram: how many values lie in each bin. A bin includes its lower edge and not its upper one; values
// outside all bins, NaN among them, are not counted. One pass. The counts replace what the output held, and
// are returned. One that is too large for the type of the output is reported as std::invalid_argument.
#pragma once

#include <weft/algorithm/detail/binned/even.hpp>
#include <weft/algorithm/detail/binned/plan.hpp>
#include <weft/algorithm/detail/counts.hpp>
#include <weft/engine/run.hpp>
#include <weft/support/bisect.hpp>
#include <weft/views/detail/segment_members.hpp>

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

/// Returns the view of how often each number below `bins` occurs in `view`.
template <class Count, class V, class Bin>
auto counts_of(const V& view, Bin bins) {
  auto pairs = views::transform(views::filter(view, is_bin<Bin>{bins}), counted_once{});
  return bins_plan<decltype(pairs), Count, std::plus<>>(pairs, bins, 0, {});
}

/// Returns `write(count_in(zero))`, where `count_in` gives the view of the counts in the type of `zero`. That
/// is Count if it has atomics and cannot overflow, and otherwise 64 bits, with a check that each count fits.
/// Under MPI the size of this rank's input is no bound on a count.
template <class Count, class Policy, class V, class CountIn, class Write>
auto write_counts(const V& values, const CountIn& count_in, const Write& write) {
  if constexpr (atomic_value<Count> && integer<Count> && !is_narrow<Count>) {
    return write(count_in(Count{0}));
  } else {
    if constexpr (atomic_value<Count> && integer<Count> && !joining<Policy>) {
      if (most_elements(values) <= max_count<Count>()) return write(count_in(Count{0}));
    }
    return write(detail::fitted<Count>(count_in(std::uint64_t{0})));
  }
}

/// Returns `write(the view of the counts)`.
template <class Count, class Policy, class V, class Lo, class Hi, class Write>
auto even_counts(const V& values, std::size_t count, Lo lo, Hi hi, const Write& write) {
  using T = typename V::value_type;
  if (count > UINT32_MAX) throw_invalid("histogram", "there are more than 2^32 - 1 even bins", count);
  const auto bins = static_cast<std::uint32_t>(count);
  const auto counted_by = [&](auto bin_of) {
    const auto count_in = [&](auto zero) {
      return detail::counts_of<decltype(zero)>(views::transform(values, bin_of), bins);
    };
    return detail::write_counts<Count, Policy>(values, count_in, write);
  };
  if constexpr (integer<T> && integer<Lo> && integer<Hi>) {
    if (!detail::is_less(lo, hi)) throw_invalid("histogram", "the range is empty: lo >= hi");
    const wide_unsigned width = detail::distance_up(lo, hi);
    if (width > UINT64_MAX) throw_invalid("histogram", "the range has more than 2^64 - 1 values");
    if constexpr (sizeof(T) > 8 || sizeof(Lo) > 8 || sizeof(Hi) > 8) {
      return counted_by(even_wide_bins<Lo>(lo, static_cast<std::uint64_t>(width), bins));
    } else {
      constexpr bool surely_narrow =
          sizeof(Lo) <= 4 && sizeof(Hi) <= 4 && std::is_signed_v<Lo> == std::is_signed_v<Hi>;
      if constexpr (!surely_narrow) {
        if (width > wide_unsigned{1} << 32U) return counted_by(even_integer_bins<T, false>(lo, hi, bins));
      }
      return counted_by(even_integer_bins<T, true>(lo, hi, bins));
    }
  } else {
    const auto low = detail::convert<double>(lo);
    const auto high = detail::convert<double>(hi);
    if (low >= high) throw_invalid("histogram", "the range is empty: lo >= hi");
    if (!std::isfinite(low) || !std::isfinite(high))
      throw_invalid("histogram", "lo or hi is infinite or NaN");
    return counted_by(even_real_bins(low, high, bins));
  }
}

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

template <class Count, class V, class Edges>
struct counts_between : view_interface<counts_between<Count, V, Edges>> {
  using value_type = Count;
  using reference = value_type;
  using columns = type_list<>;
  static constexpr view_traits traits = planned_traits<V, Edges>(true);
  static constexpr bool writes_itself = true;

  counts_between(V counted, Edges between) : values(std::move(counted)), edges(std::move(between)) {}

  [[nodiscard]] std::size_t extent() const { return segment_count(edges); }

  template <class Map>
  auto with_input(const Map& map) const {
    return counts_between<Count, decltype(map(values)), Edges>(map(values), edges);
  }

  template <class Map>
  auto rebuild(Map& map) const {
    return detail::written_to_scratch(map.engine(), *this, Count{0});
  }

  template <class F>
  void touch(const element_access& /*at*/, F& f) const {
    values.touch(detail::anywhere_in(values), f);
    detail::touch_anywhere(edges, f);
  }

  template <class Engine, class Target>
  void write_to(Engine& engine, const Target& out) const {
    const auto table = engine.indexable(edges);
    engine.visit(detail::tabulated(table.extent(), check_edge{}, table), ignore{});
    detail::counts_of<Count>(detail::look_up(values, bin_among_edges{}, table), extent())
        .write_to(engine, out);
  }

  V values;
  Edges edges;
};

/// Returns `write(the view of the counts)`.
template <class Count, class Policy, class V, class Edges, class Write>
auto counts_among(const V& values, const Edges& edges, const Write& write) {
  const auto count_in = [&](auto zero) { return counts_between<decltype(zero), V, Edges>(values, edges); };
  return detail::write_counts<Count, Policy>(values, count_in, write);
}

}  // namespace detail

/// As many even bins over [lo, hi) as `counts` has elements. For integers the bin is exactly
/// floor((value - lo) * bins / (hi - lo)). Throws std::invalid_argument unless lo < hi.
template <execution_policy Policy, source Values, output_of<std::size_t> Counts, detail::number Lo,
          detail::number Hi>
  requires detail::converts_to<detail::value_t<Values>, double>
auto histogram(const Policy& policy, Values&& values, Counts&& counts, Lo lo, Hi hi) {
  return detail::even_counts<detail::value_t<Counts>, Policy>(
      views::all(values), views::all(counts).extent(), lo, hi,
      [&](const auto& view) { return detail::write_range<Counts>("histogram", policy, view, counts); });
}

template <execution_policy Policy, iterator Values, iterator Counts, detail::number Lo, detail::number Hi>
auto histogram(const Policy& policy, Values first, Values last, Counts first_count, Counts last_count, Lo lo,
               Hi hi) {
  const std::size_t bins = detail::view_between("histogram", first_count, last_count).extent();
  return detail::even_counts<detail::iterator_value_t<Counts>, Policy>(
      detail::view_between("histogram", first, last), bins, lo, hi,
      [&](const auto& view) { return detail::write_iterator("histogram", policy, view, first_count); });
}

/// Counts in the n bins between n + 1 `edges`. An edge that is less than the one before it is reported as
/// std::invalid_argument, with its position.
template <execution_policy Policy, source Values, output_of<std::size_t> Counts, source Edges>
  requires(detail::view_t<Edges>::traits.dense)
auto histogram(const Policy& policy, Values&& values, Counts&& counts, Edges&& edges) {
  return detail::counts_among<detail::value_t<Counts>, Policy>(
      views::all(values), views::all(edges),
      [&](const auto& view) { return detail::write_range<Counts>("histogram", policy, view, counts); });
}

template <execution_policy Policy, iterator Values, iterator Counts, iterator Edges>
auto histogram(const Policy& policy, Values first, Values last, Counts counts, Edges first_edge,
               Edges last_edge) {
  return detail::counts_among<detail::iterator_value_t<Counts>, Policy>(
      detail::view_between("histogram", first, last),
      detail::view_between("histogram", first_edge, last_edge),
      [&](const auto& view) { return detail::write_iterator("histogram", policy, view, counts); });
}

}  // namespace weft::inline WEFT_ABI
