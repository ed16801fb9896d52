// quantiles: the elements that a sort would put at given fractions of its length.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/detail/radix_select.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// The position in a sort of `size` elements that fraction i stands for; 0 if that is reported as a fault.
template <class Check>
WEFT_ANYWHERE std::size_t rank_of(Check check, double fraction, std::size_t i, std::size_t size) {
  const bool is_valid = fraction >= 0 && fraction <= 1;
  if (!is_valid) check.report(fault::fraction_outside, i);
  if (size == 0) check.report(fault::no_elements, 0);
  return is_valid && size != 0
             ? min(static_cast<std::size_t>(fraction * static_cast<double>(size - 1)), size - 1)
             : 0;
}

struct at_fraction : checks_input {
  template <class Check, class Fractions, class Sorted>
  WEFT_ANYWHERE typename Sorted::value_type operator()(Check check, std::size_t i, const Fractions& fractions,
                                                       const Sorted& sorted) const {
    const auto fraction = detail::convert<double>(fractions.at(check.site, i));
    return sorted.at(check.site, detail::rank_of(check, fraction, i, live_extent(sorted)));
  }
};

template <class In, class Fractions, class Comp, class Proj>
class quantile_plan : public view_interface<quantile_plan<In, Fractions, Comp, Proj>> {
 public:
  using value_type = typename In::value_type;
  using reference = value_type;
  using columns = type_list<>;
  using function_type = ordering<Comp, Proj>;
  static constexpr view_traits traits = planned_traits<In>(true);

  quantile_plan(In in, Fractions fractions, ordering<Comp, Proj> order)
      : in_(std::move(in)), fractions_(std::move(fractions)), order_(std::move(order)) {
    if (is_surely_empty(in_)) refuse_empty();
  }

  [[nodiscard]] std::size_t extent() const { return fractions_.extent(); }

  template <class Map>
  auto rebuild(Map& map) const {
    const auto& engine = map.engine();
    using engine_type = std::remove_cvref_t<decltype(engine)>;
    if constexpr (engine_type::waits) {
      using coder = radix_coder<value_type, Comp, Proj, true>;
      const auto in = map.indexable(in_);
      const std::vector<std::size_t> ranks = ranks_in(engine, in.extent());
      if constexpr (coder::exists && coder::words == 1 && light_record<value_type>) {
        if (in.extent() > tuning::quantile_sorted_size && ranks.size() - 1 < most_selected)
          return radix_selection(engine, coder{order_}, ranks).from(in);
      }
      const auto [least, most] = std::minmax_element(ranks.begin(), ranks.end());
      return by_sorting(map, in, ranks.empty() ? bounds{0, 1} : bounds{*least, *most + 1});
    } else {
      return by_sorting(map, in_, all_positions());
    }
  }

 private:
  [[noreturn]] static void refuse_empty() { throw_invalid("quantiles", text_of(fault::no_elements), 0); }

  template <class Engine>
  std::vector<std::size_t> ranks_in(const Engine& engine, std::size_t size) const {
    const fault_reporter faults{"quantiles"};
    std::vector<std::size_t> ranks;
    const auto add = [&](const auto& fraction) {
      ranks.push_back(detail::rank_of(checker<on_host>{{}, faults}, detail::convert<double>(fraction),
                                      ranks.size(), size));
    };
    if constexpr (Fractions::traits.on_host) {
      for (std::size_t i = 0; i < extent(); ++i) add(fractions_.at(on_host{}, i));
    } else {
      for (const auto& fraction : detail::read_back(engine, fractions_)) add(fraction);
    }
    return ranks;
  }

  template <class Map, class View>
  auto by_sorting(Map& map, const View& in, bounds wanted) const {
    const auto sorted = detail::sortable_copy(map.engine(), in);
    if (sorted.extent() == 0) refuse_empty();
    detail::sort_resolved<true>(map.engine(), sorted, order_, unsegmented{}, wanted);
    return detail::sortable_copy(
        map.engine(), detail::tabulated(extent(), at_fraction{}, map.indexable(fractions_), sorted));
  }

  In in_;
  Fractions fractions_;
  ordering<Comp, Proj> order_;
};

}  // namespace detail

/// For each fraction f, writes the element that a sort of the n elements of `in` would put at floor(f (n -
/// 1)), and returns the part of `out` written. `in` is only read. A fraction outside [0, 1] and an empty
/// input are std::invalid_argument.
template <execution_policy Policy, source In, source Fractions, output_for<In> Out, class Comp = std::less<>,
          class Proj = std::identity>
  requires detail::orders<Comp, detail::result_t<Proj, detail::value_t<In>&>> &&
           detail::converts_to<detail::value_t<Fractions>, double> &&
           (detail::view_t<Fractions>::traits.dense)
auto quantiles(const Policy& policy, In&& in, Fractions&& fractions, Out&& out, Comp comp = {},
               Proj proj = {}) {
  static_assert(!detail::joining<Policy>,
                "weft: quantiles does not run across ranks. Sort across them instead");
  const detail::quantile_plan plan(views::all(in), views::all(fractions), detail::order_by(comp, proj));
  return detail::write_range<Out>("quantiles", policy, plan, out);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
