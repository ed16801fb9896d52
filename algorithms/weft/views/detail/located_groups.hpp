// Groups whose bounds are read from the user's arrays. An expansion lists their elements, so the work is
// balanced whatever their lengths.
#pragma once

#include <weft/views/expand.hpp>

namespace weft::inline WEFT_ABI::detail {

struct located_group {
  std::size_t number;
  bounds place;
};

struct size_of_group {
  WEFT_ANYWHERE std::size_t operator()(const located_group& group) const { return group.place.size(); }
};

/// Segment s of n + 1 offsets, checked.
struct between_offsets : checks_input {
  std::size_t size;

  template <class Check, class Offsets>
  WEFT_ANYWHERE located_group operator()(Check check, std::size_t s, const Offsets& offsets) const {
    return {s, detail::segment_at(check, offsets, s, size)};
  }
};

/// Segment s from its begin to its end, checked. A bad one is empty.
struct from_begin_to_end : checks_input {
  std::size_t size;

  template <class Check, class Begins, class Ends>
  WEFT_ANYWHERE located_group operator()(Check check, std::size_t s, const Begins& begins,
                                         const Ends& ends) const {
    const auto first = +begins.at(check.site, s);
    const auto last = +ends.at(check.site, s);
    const bounds found{detail::as_size(first), detail::as_size(last)};
    if (found.first <= found.last && found.last <= size) return {s, found};
    check.report(is_negative(first) || is_negative(last) ? fault::offset_negative
                 : found.first > found.last              ? fault::segment_reversed
                                                         : fault::offset_past_end,
                 s);
    return {s, {0, 0}};
  }
};

/// Maps (group, rank) to (the group's number, its element of that rank).
struct numbered_member {
  template <class Site, class Ranked, class Values>
  WEFT_ANYWHERE tuple<std::size_t, typename Values::value_type> operator()(Site site, const Ranked& x,
                                                                           const Values& values) const {
    return {weft::get<0>(x).number, values.at(site, weft::get<0>(x).place.first + weft::get<1>(x))};
  }
};

/// `groups` yields located_groups, and `values` is indexable.
template <class Groups, class Values>
WEFT_ANYWHERE auto numbered_members(const Groups& groups, const Values& values) {
  return detail::look_up(views::expand(groups, size_of_group{}), numbered_member{}, values);
}

}  // namespace weft::inline WEFT_ABI::detail
