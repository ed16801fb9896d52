// Groups with steps applied to each. A grouping, such as that of views::chunk, has:
//
//   element, may_be_empty      the type of its elements, and whether a group may have none
//   totals<A>(op, [init]), sizes(), joined(), spans()
//                              the views that follow it
//   numbered()                 (group number, element) for the elements of all the groups
//   counted(map)               the same with the groups' numbers: see numbering.hpp
//
// grouping_base has the optional members.
#pragma once

#include <weft/views/detail/group_totals.hpp>

namespace weft::inline WEFT_ABI::detail {

struct as_one {
  static constexpr bool is_trivial = true;

  template <class X>
  WEFT_ANYWHERE std::size_t operator()(const X& /*x*/) const {
    return 1;
  }
};

/// The grouping can mark each group's first element more cheaply than it can number the groups.
template <class G>
concept marks_heads = requires(const G& groups) { groups.headed(); };

template <class G, class Steps>
struct each_groups : grouping_base {
  using pipeline_type = pipeline_of_t<typename G::element, Steps>;
  using element = typename pipeline_type::value_type;
  static constexpr step_kinds kinds = kinds_in<pipeline_type>;
  static constexpr bool may_be_empty = G::may_be_empty || kinds.drops;

  G groups;
  box<Steps> steps;

  /// The same groups with one more step.
  template <class Step>
  WEFT_ANYWHERE auto then(const Step& step) const {
    return each_groups<G, both_steps<Steps, Step>>{
        {}, groups, box(both_steps<Steps, Step>{{}, *steps, step})};
  }

  template <class A, class Op, class... Init>
  WEFT_ANYWHERE auto totals(Op op, Init... init) const {
    require_total<A, element, Init...>();
    const auto ending = detail::total_of_row<A>(std::move(op), std::move(init)...);
    if constexpr (sizeof...(Init) == 0) groups.require_members();
    const auto general = [&] {
      if constexpr (sizeof...(Init) != 0 && (may_be_empty || G::may_have_no_width)) {
        return group_totals_plan<G, pipeline_type, A, Op>(groups, pipeline(), {{}, ending});
      } else {
        return views::transform(
            detail::totals_of_runs<A>(tagged_by(groups.numbered()), ending.sum.function()),
            after_seed<A, Op>{{}, ending});
      }
    };
    return by_rows_too(general(), ending);
  }

  [[nodiscard]] WEFT_ANYWHERE auto sizes() const {
    if constexpr (kinds.drops || kinds.stores) {
      return then(transform_step<as_one>{box(as_one{})})
          .template totals<std::size_t>(std::plus<>{}, std::size_t{0});
    } else {
      return groups.sizes();
    }
  }

  /// `most` is the k of a last step that keeps the first k.
  [[nodiscard]] WEFT_ANYWHERE auto joined([[maybe_unused]] std::size_t most = unknown_extent) const {
    if constexpr (kinds.are_local()) {
      return (*steps)(groups.joined());
    } else if constexpr (!kinds.drops && !kinds.stores && marks_heads<G>) {
      return by_rows_too(detail::second_members(tagged_by(groups.headed())), row_elements{});
    } else {
      return by_rows_too(detail::second_members(tagged_by(groups.numbered())), row_elements{}, most);
    }
  }

  [[nodiscard]] WEFT_ANYWHERE auto spans() const {
    static_assert(
        never<G>,
        "weft: the groups of views::each lie in no storage, so they are no std::spans. Follow it by "
        "reduce_each, scan_each, size_each, join or another each");
    return views::repeat(std::span<const element>(), 0);
  }

 private:
  [[nodiscard]] WEFT_ANYWHERE pipeline_type pipeline() const {
    return detail::pipeline_of<typename G::element>(*steps);
  }

  template <class Tagged>
  WEFT_ANYWHERE auto tagged_by(const Tagged& source) const {
    return detail::regrouped(pipeline(), source, groups.most_stored());
  }

  template <class General, class Ending>
  WEFT_ANYWHERE auto by_rows_too(const General& general, [[maybe_unused]] const Ending& ending,
                                 [[maybe_unused]] std::size_t most = unknown_extent) const {
    if constexpr (G::has_rows && suits_rows<pipeline_type, Ending>) {
      return groups.with_rows(general, *steps, ending, most);
    } else {
      return general;
    }
  }
};

template <class G>
WEFT_ANYWHERE each_groups<G, no_steps> without_steps(const G& groups) {
  return {{}, groups, box(no_steps{})};
}

}  // namespace weft::inline WEFT_ABI::detail
