// The steps inside views::each. They are ordinary adaptors, which each() applies to a stand-in for one group.
// That gives a pipeline whose source can then be replaced: by all the groups' elements at once
// (restarting.hpp), or by one row (rows.hpp).
#pragma once

#include <weft/pipeline/carry.hpp>
#include <weft/views/filter.hpp>
#include <weft/views/transform.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Stands for the elements of one group. It cannot be indexed, so no step slices it. Unless it is Dense,
/// steps that use positions count them in a carry.
template <class Value, class Reference = Value, bool Dense = false>
struct group_members : leaf_view<group_members<Value, Reference, Dense>, Value> {
  using reference = Reference;
  static constexpr view_traits traits{.dense = Dense, .indexable = false, .leaf = true};

  using group_members::leaf_view::leaf_view;
};

template <class V>
inline constexpr bool is_group_members = false;
template <class Value, class Reference, bool Dense>
inline constexpr bool is_group_members<group_members<Value, Reference, Dense>> = true;

struct no_steps {
  template <class V>
  WEFT_ANYWHERE V operator()(const V& view) const {
    return view;
  }
};

/// The pipeline that the steps make of a group of T.
template <class T, class Steps>
WEFT_ANYWHERE auto pipeline_of(const Steps& steps) {
  return steps(group_members<T>(unknown_extent));
}

template <class T, class Steps>
using pipeline_of_t = decltype(detail::pipeline_of<T>(std::declval<const Steps&>()));

/// A step that needs all of its group before it yields anything, as a sort does. Its `in_groups(numbered,
/// most)` gives the same step for (group number, element) pairs.
template <class V>
concept needs_whole_group = requires { requires V::needs_whole; };

/// A step that sorts its group, and keeps the first `kept()` elements.
template <class V>
concept sorts_group = requires(const V& view) { view.kept(); };

/// What a pipeline over group_members is made of.
struct step_kinds {
  bool known = true;   // each() can take all its steps
  bool tests = false;  // it has a predicate
  bool drops = false;  // ... which drops elements, so a group may be left empty
  bool carries = false;
  bool closes = false;  // a stage yields the totals of runs
  bool stores = false;  // a step needs its whole group

  /// Each element's result depends on no other element.
  [[nodiscard]] constexpr bool are_local() const { return !carries && !stores; }
};

template <class V>
inline constexpr step_kinds kinds_in = [] {
  step_kinds kinds;
  kinds.known = is_group_members<V>;
  return kinds;
}();

template <class V, class F>
inline constexpr step_kinds kinds_in<transform_view<V, F>> = [] {
  step_kinds kinds = kinds_in<V>;
  kinds.known = kinds.known && !reads_tables<F>;
  return kinds;
}();

template <class V, class Pred, bool Drops>
inline constexpr step_kinds kinds_in<predicate_view<V, Pred, Drops>> = [] {
  step_kinds kinds = kinds_in<V>;
  kinds.tests = true;
  kinds.drops = kinds.drops || Drops;
  return kinds;
}();

template <class V, class Stage>
inline constexpr step_kinds kinds_in<carry_view<V, Stage>> = [] {
  step_kinds kinds = kinds_in<V>;
  kinds.carries = true;
  kinds.closes = kinds.closes || Stage::flushes;
  return kinds;
}();

template <needs_whole_group V>
inline constexpr step_kinds kinds_in<V> = [] {
  step_kinds kinds = kinds_in<typename V::source_type>;
  kinds.stores = true;
  return kinds;
}();

/// The traits of a step over V that needs all of it. Inside each() it is no plan, so that the later steps
/// take the forms that have carries.
template <class V>
constexpr view_traits whole_step_traits(bool grouping_matters = false) {
  view_traits t = carrying_plan_traits<V>(V::traits.dense);
  t.planned = t.planned && !kinds_in<V>.known;
  t.grouping_matters = V::traits.grouping_matters || grouping_matters;
  return t;
}

}  // namespace weft::inline WEFT_ABI::detail
