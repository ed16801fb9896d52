// Adds the steps of views::each to a grouping, one at a time, and refuses those that it cannot take.
#pragma once

#include <weft/views/detail/grid_groups.hpp>
#include <weft/views/expand.hpp>
#include <weft/views/gather.hpp>
#include <weft/views/reverse.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class V>
inline constexpr bool reverses = false;
template <class V>
inline constexpr bool reverses<after_cuts<make_reverse, V>> = true;

template <class V>
inline constexpr bool gathers = false;
template <class Indices, class V>
inline constexpr bool gathers<after_cuts<make_gather<Indices>, V>> = true;

template <class V>
concept aggregates = requires(const V& view) { view.rule(); };
template <class V>
concept joins_index = requires { V::is_fused; };

/// Whether each() can take the step, whose function is Apply, over groups of T. If not, one assertion says
/// so.
template <class T, class Apply>
constexpr bool require_step() {
  if constexpr (std::derived_from<Apply, per_group>) {
    static_assert(never<Apply>,
                  "weft: views::each cannot take each, reduce_each, scan_each, size_each or join. Write it "
                  "after the each");
  } else {
    using V = pipeline_of_t<T, Apply>;
    if constexpr (grouping<V>) {
      static_assert(
          never<V>,
          "weft: views::each cannot take a grouping view: chunk, chunk_by, split, segments, slide or "
          "columns");
    } else if constexpr (reverses<V>) {
      static_assert(never<V>, "weft: views::each cannot take views::reverse");
    } else if constexpr (gathers<V>) {
      static_assert(never<V>, "weft: views::each cannot take views::gather");
    } else if constexpr (instance_of<V, expand_plan>) {
      static_assert(never<V>, "weft: views::each cannot take views::expand");
    } else if constexpr (instance_of<V, take_plan>) {
      static_assert(never<V>, "weft: views::each cannot take views::take of a pointer. Give it a number");
    } else if constexpr (aggregates<V>) {
      static_assert(never<V>, "weft: views::each cannot take views::aggregate or distinct");
    } else if constexpr (joins_index<V>) {
      static_assert(never<V>, "weft: views::each cannot take inner_join, left_join, semi_join or anti_join");
    } else if constexpr (kinds_in<V>.closes) {
      static_assert(never<V>, "weft: views::each cannot take views::reduce_by_key");
    } else {
      static_assert(kinds_in<V>.known,
                    "weft: views::each cannot take this step, which makes passes of its own");
      return kinds_in<V>.known;
    }
  }
  return false;
}

template <class G, class Steps, class Apply>
WEFT_ANYWHERE auto with_step(const each_groups<G, Steps>& groups, const Apply& step) {
  using element = typename each_groups<G, Steps>::element;
  if constexpr (!detail::require_step<element, Apply>()) {
    return groups;
  } else if constexpr (G::has_rows && sorts_group<pipeline_of_t<element, Apply>> &&
                       !each_groups<G, Steps>::kinds.tests) {
    // What is kept of rows makes rows again, from which the later steps start.
    const std::size_t kept = detail::pipeline_of<element>(step).kept();
    const auto sorted = groups.then(step).joined(kept);
    return grid_groups<std::remove_const_t<decltype(sorted)>, true>{
        {}, sorted, groups.groups.rows().grid.first_of_each(kept)};
  } else {
    return groups.then(step);
  }
}

template <class G, class Steps>
WEFT_ANYWHERE auto with_steps(const G& groups, const Steps& steps) {
  if constexpr (!std::is_base_of_v<adaptor_tag, Steps>) {
    static_assert(never<Steps>,
                  "weft: views::each takes steps that have no source, as in each(views::scan())");
  } else if constexpr (instance_of<decltype(steps.function()), both_steps>) {
    return detail::with_steps(detail::with_steps(groups, steps.function().first), steps.function().next);
  } else if constexpr (instance_of<G, each_groups>) {
    return detail::with_step(groups, steps.function());
  } else {
    return detail::with_step(detail::without_steps(groups), steps.function());
  }
}

}  // namespace weft::inline WEFT_ABI::detail
