// Runs the steps of views::each over all the groups in one pass, whatever their lengths. Every element has a
// tag, which tells where a group starts, and every stage's carry starts afresh there.
//
// A tag is a head flag (a bool), or the group's number (a std::size_t). Flags are cheaper, but only numbers
// survive a filter, which may drop a group's first element or all of them.
#pragma once

#include <weft/views/detail/mark.hpp>
#include <weft/views/detail/steps.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Own>
struct flagged_carry {
  static constexpr unsigned seen = 1, seeded = 2;

  Own own{};           // of the elements in the last group
  unsigned flags = 0;  // seeded: that group is known to start among these elements, and `own` has the seed
};

// This is no [[no_unique_address]] member of the above, which nvcc would misplace: see layout_check.hpp.
template <class Own>
struct numbered_carry {
  static constexpr unsigned seen = flagged_carry<Own>::seen, seeded = flagged_carry<Own>::seeded;

  Own own{};
  unsigned flags = 0;
  std::size_t group = 0;  // the number of the last one
};

/// Passes on a stage's result with the tag of its element.
template <class Tag, class Next>
struct with_tag {
  Tag tag;
  Next& next;

  template <class X>
  WEFT_ANYWHERE void operator()(X&& x) const {
    next(tuple<Tag, owned_t<X>>(tag, std::forward<X>(x)));
  }
};

/// Stage over (tag, element), for each group by itself.
template <class Stage, class Tag>
struct restarting : Stage {
  using carry = std::conditional_t<std::same_as<Tag, bool>, flagged_carry<typename Stage::carry>,
                                   numbered_carry<typename Stage::carry>>;
  template <class X>
  using value_type = tuple<Tag, typename Stage::template value_type<std::tuple_element_t<1, X>>>;
  template <class R>
  using reference = value_type<owned_t<R>>;
  static constexpr bool counts = false, keeps_latest = false, ends = false;

  template <class V>
  static WEFT_ANYWHERE carry_view<V, restarting> over(V base, const restarting& stage) {
    return {std::move(base), stage};
  }
  static WEFT_ANYWHERE std::size_t most_yielded() { return unknown_extent; }

  [[nodiscard]] WEFT_ANYWHERE carry seed() const { return {Stage::seed(), carry::seen | carry::seeded}; }
  static WEFT_ANYWHERE bool ignores_prefix(const carry& c) { return (c.flags & carry::seeded) != 0; }

  template <class Site>
  WEFT_ANYWHERE carry join(Site site, const carry& a, const carry& b) const {
    if (ignores_prefix(b)) return b;
    if constexpr (flagged) {
      return {Stage::join(site, a.own, b.own), a.flags | b.flags};
    } else {
      if (b.flags == 0) return a;
      if (starts_group(a, b.group))
        return {Stage::join(site, Stage::seed(), b.own), carry::seen | carry::seeded, b.group};
      return {Stage::join(site, a.own, b.own), a.flags | b.flags, b.group};
    }
  }

  template <class Site, class Tagged>
  WEFT_ANYWHERE void absorb([[maybe_unused]] Site site, carry& c, Tagged&& x) const {
    enter(c, weft::get<0>(x));
    if constexpr (Stage::counts) {
      ++c.own;
    } else {
      Stage::absorb(site, c.own, weft::get<1>(std::forward<Tagged>(x)));
    }
  }

  template <class Sweep, class Tagged, class Extend, class Next>
  WEFT_ANYWHERE void emit(Sweep s, carry& c, Tagged&& x, Extend extend, Next& next) const {
    with_tag<Tag, Next> tagged{weft::get<0>(x), next};
    enter(c, tagged.tag);
    const auto extend_own = [&]<class X>(X&& y) {
      extend(tuple<Tag, std::remove_reference_t<X>&>(tagged.tag, y));
    };
    Stage::emit(s, c.own, weft::get<1>(std::forward<Tagged>(x)), extend_own, tagged);
  }

 private:
  static constexpr bool flagged = std::same_as<Tag, bool>;

  // With numbers, the first element of a run cannot tell. join() finds out.
  static WEFT_ANYWHERE bool starts_group([[maybe_unused]] const carry& c, Tag tag) {
    if constexpr (flagged) {
      return tag;
    } else {
      return c.flags != 0 && c.group != tag;
    }
  }

  WEFT_ANYWHERE void enter(carry& c, Tag tag) const {
    const bool starts = starts_group(c, tag);
    if (starts) detail::overwrite(c.own, Stage::seed());
    c.flags |= starts ? carry::seen | carry::seeded : carry::seen;
    if constexpr (!flagged) c.group = tag;
  }
};

/// Maps (tag, x) to (tag, f(x)), with that result as a Value.
template <class F, class Value>
struct on_member : composite {
  static constexpr bool may_be_costly = !trivial_function<F>;

  F f;

  template <class Site, class Tagged>
  WEFT_ANYWHERE auto operator()(Site site, Tagged&& x)
      -> tuple<owned_t<decltype(weft::get<0>(x))>, typename Value::type> {
    const auto tag = weft::get<0>(x);
    return {tag, detail::invoke(site, f, weft::get<1>(std::forward<Tagged>(x)))};
  }
};

template <class Value, class Tagged, class F>
WEFT_ANYWHERE auto transform_members(const Tagged& tagged, const F& f) {
  return transform_view<Tagged, on_member<F, std::type_identity<Value>>>(tagged, {{}, f});
}

/// pred(x) of (tag, x).
template <class Pred>
struct of_member : composite {
  Pred pred;

  template <class Site, class Tagged>
  WEFT_ANYWHERE bool operator()(Site site, Tagged& x) {
    return detail::invoke_r<bool>(site, pred, weft::get<1>(x));
  }
};

/// Maps (mark, (tag, x)) to (tag, (mark, x)).
struct tag_first : composite {
  template <class Site, class Marked, class Tagged = owned_t<std::tuple_element_t<1, owned_t<Marked>>>>
  WEFT_ANYWHERE auto operator()(Site /*site*/, const Marked& x) const
      -> tuple<std::tuple_element_t<0, Tagged>, tuple<bool, std::tuple_element_t<1, Tagged>>> {
    return {weft::get<0>(weft::get<1>(x)),
            tuple<bool, std::tuple_element_t<1, Tagged>>(weft::get<0>(x), weft::get<1>(weft::get<1>(x)))};
  }
};

/// Rebuilds a pipeline over group_members as one that takes and yields (tag, element). `most` bounds the
/// elements that a call which does not wait may store, where the type of `source` does not.
template <class Tagged>
struct regrouping {
  using tag = std::tuple_element_t<0, typename Tagged::value_type>;

  const Tagged& source;
  std::size_t most;

  template <class T>
  WEFT_ANYWHERE Tagged operator()(const group_members<T>& /*view*/) const {
    return source;
  }

  template <class V, class F>
  WEFT_ANYWHERE auto operator()(const transform_view<V, F>& view) const {
    return detail::transform_members<typename transform_view<V, F>::value_type>((*this)(view.inner()),
                                                                                view.function());
  }

  template <class V, class Pred, bool Drops>
  WEFT_ANYWHERE auto operator()(const predicate_view<V, Pred, Drops>& view) const {
    const predicate_view<decltype((*this)(view.inner())), of_member<Pred>, Drops> tested(
        (*this)(view.inner()), {{}, view.test()});
    if constexpr (Drops) {
      return tested;
    } else {
      return views::transform(tested, tag_first{});
    }
  }

  template <class V, class Stage>
  WEFT_ANYWHERE auto operator()(const carry_view<V, Stage>& view) const {
    return restarting<Stage, tag>::over((*this)(view.inner()), {view.stage()});
  }

  template <needs_whole_group V>
  auto operator()(const V& view) const {
    return view.in_groups((*this)(view.inner()), most);
  }
};

template <class Pipeline, class Tagged>
WEFT_ANYWHERE auto regrouped(const Pipeline& steps, const Tagged& source, std::size_t most = 0) {
  return regrouping<Tagged>{source, most}(steps);
}

}  // namespace weft::inline WEFT_ABI::detail
