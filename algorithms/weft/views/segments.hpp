// views::segments: groups between given offsets, or from given begins to given ends.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/detail/cut_groups.hpp>
#include <weft/views/detail/each_groups.hpp>
#include <weft/views/detail/located_groups.hpp>
#include <weft/views/detail/segment_members.hpp>
#include <weft/views/detail/segment_totals.hpp>
#include <weft/views/gather.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

struct segment_span : checks_input {
  template <class Check, class Offsets, class Values>
  WEFT_ANYWHERE group_span<Values> operator()(Check check, std::size_t s, const Offsets& offsets,
                                              const Values& values) const {
    const bounds own = detail::segment_at(check, offsets, s, values.extent());
    return {values.data() + own.first, own.size()};
  }
};

struct make_segment_spans {
  template <class V, class Offsets>
  WEFT_ANYWHERE auto operator()(const V& values, const Offsets& offsets) const {
    return detail::tabulated(segment_count(offsets), segment_span{}, offsets, values);
  }
};

struct make_segment_sizes {
  template <class V, class Offsets>
  WEFT_ANYWHERE auto operator()(const V& values, const Offsets& offsets) const {
    const discard_view as_many(values.extent());  // so that host values are not copied to the device
    return detail::tabulated(segment_count(offsets), segment_size{}, offsets, as_many);
  }
};

struct make_numbered_segments {
  template <class V, class Offsets>
  WEFT_ANYWHERE auto operator()(const V& values, const Offsets& offsets) const {
    return detail::numbered_members(
        detail::tabulated(segment_count(offsets), between_offsets{{}, values.extent()}, offsets), values);
  }
};

struct span_of_group {
  template <class Site, class Values>
  WEFT_ANYWHERE group_span<Values> operator()(Site /*site*/, const located_group& group,
                                              const Values& values) const {
    return {values.data() + group.place.first, group.place.size()};
  }
};

/// Segments that need not touch. `places` yields a located_group for each.
template <class V, class Places>
struct loose_segments : grouping_base {
  using element = typename V::value_type;
  static constexpr bool may_be_empty = true, is_counted = true;

  V values;
  Places places;

  template <class A, class Op, class Init>
  auto totals(Op op, Init init) const {
    return detail::without_steps(*this).template totals<A>(std::move(op), std::move(init));
  }
  [[nodiscard]] WEFT_ANYWHERE auto sizes() const { return views::transform(places, size_of_group{}); }
  [[nodiscard]] auto joined() const { return detail::second_members(numbered()); }
  [[nodiscard]] WEFT_ANYWHERE auto spans() const {
    require_contiguous<V>();
    return detail::look_up(places, span_of_group{}, values);
  }

  [[nodiscard]] std::size_t count() const { return places.extent(); }
  [[nodiscard]] std::size_t most_stored() const { return values.extent(); }
  [[nodiscard]] auto numbered() const { return detail::numbered_members(places, values); }
  template <class Map>
  auto counted(Map& /*map*/) const {
    return detail::known_groups(numbered(), count());
  }
};

struct make_loose_segments {
  template <class V, class Begins, class Ends>
  WEFT_ANYWHERE auto operator()(const V& values, const Begins& begins, const Ends& ends) const {
    if (begins.extent() != ends.extent())
      refuse_argument("views::segments", "there are not as many ends as begins; the ends", ends.extent());
    const auto places =
        detail::tabulated(begins.extent(), from_begin_to_end{{}, values.extent()}, begins, ends);
    return loose_segments<V, std::remove_const_t<decltype(places)>>{{}, values, places};
  }
};

template <class V, class Offsets>
struct segment_groups : grouping_base {
  using element = typename V::value_type;
  static constexpr bool may_be_empty = true, is_counted = Offsets::traits.dense;

  V values;
  Offsets offsets;
  bool in_place = false;  // see members_plan

  template <class A, class Op, class Init>
  WEFT_ANYWHERE auto totals(Op op, Init init) const {
    require_total<A, element, Init>();
    return detail::over_indexed(make_totals<A, Op>{detail::convert<A>(std::move(init)), std::move(op)},
                                values, offsets);
  }

  [[nodiscard]] WEFT_ANYWHERE auto sizes() const {
    return detail::over_indexed(make_segment_sizes{}, values, offsets);
  }
  [[nodiscard]] WEFT_ANYWHERE members_plan<V, Offsets, false> joined() const { return {values, offsets}; }
  [[nodiscard]] WEFT_ANYWHERE auto spans() const {
    require_contiguous<V>();
    return detail::over_indexed(make_segment_spans{}, values, offsets);
  }

  [[nodiscard]] std::size_t count() const { return segment_count(offsets); }
  [[nodiscard]] WEFT_ANYWHERE std::size_t most_stored() const { return most_elements(values); }
  [[nodiscard]] WEFT_ANYWHERE members_plan<V, Offsets, true> headed() const {
    return {values, offsets, in_place};
  }
  [[nodiscard]] WEFT_ANYWHERE auto numbered() const {
    return detail::over_indexed(make_numbered_segments{}, values, offsets);
  }
  template <class Map>
  auto counted(Map& map) const {
    const auto known = map.indexed(offsets);
    return detail::known_groups(make_numbered_segments{}(map.indexed(values), known), segment_count(known));
  }

  /// `segments(begins, ends)` is spelled as `segments(range, offsets)` is. Only a `|` before it tells them
  /// apart.
  template <source R>
    requires std::integral<element>
  friend WEFT_ANYWHERE auto operator|(R&& range, const segment_groups& bounds) {
    return detail::groups_over_indexed(make_loose_segments{}, views::all(std::forward<R>(range)),
                                       bounds.values, bounds.offsets);
  }
  template <class Apply>
    requires std::integral<element>
  friend WEFT_ANYWHERE auto operator|(const adaptor<Apply>& step, const segment_groups& bounds) {
    return step | adaptor([bounds](const auto& view) { return view | bounds; });
  }
};

}  // namespace detail

namespace views {

/// n groups from n + 1 offsets: group i is the elements from offsets[i] up to offsets[i + 1]. An offset that
/// decreases or lies outside the range is reported as std::invalid_argument by the call that meets it.
template <source R, detail::integer_source Offsets>
WEFT_ANYWHERE auto segments(R&& range, Offsets&& offsets) {
  auto base = views::all(std::forward<R>(range));
  auto ends = views::all(std::forward<Offsets>(offsets));
  return detail::segment_groups<decltype(base), decltype(ends)>{{}, std::move(base), std::move(ends)};
}

template <detail::integer_source Offsets>
WEFT_ANYWHERE auto segments(Offsets&& offsets) {
  return detail::adaptor([ends = views::all(std::forward<Offsets>(offsets))](const auto& view) {
    return views::segments(view, ends);
  });
}

/// A group for each begin, of the elements from it up to the end at the same position. Groups may overlap,
/// and come in any order. As a step it is `segments(begins, ends)`. A bound that lies outside the range, or
/// an end before its begin, is reported as std::invalid_argument by the call that meets it.
template <source R, detail::integer_source Begins, detail::integer_source Ends>
WEFT_ANYWHERE auto segments(R&& range, Begins&& begins, Ends&& ends) {
  return std::forward<R>(range) | views::segments(std::forward<Begins>(begins), std::forward<Ends>(ends));
}

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
