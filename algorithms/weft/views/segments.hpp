// views::segments: groups between given offsets.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/views/detail/runs.hpp>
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

template <class V, class Offsets>
struct segment_groups : groups_tag {
  using element = typename V::value_type;
  static constexpr bool may_be_empty = true;

  V values;
  Offsets offsets;

  template <class A, class Op, class Init>
  WEFT_ANYWHERE auto totals(Op op, Init init) const {
    require_total<A, element, Init>();
    return detail::over_indexed(make_totals<A, Op>{detail::convert<A>(std::move(init)), std::move(op)},
                                values, offsets);
  }
  template <class A, class Op>
  WEFT_ANYWHERE members_plan<V, Offsets, A, Op> scans(Op op) const {
    return {values, offsets, std::move(op)};
  }
  [[nodiscard]] WEFT_ANYWHERE auto sizes() const {
    return detail::over_indexed(make_segment_sizes{}, values, offsets);
  }
  [[nodiscard]] WEFT_ANYWHERE members_plan<V, Offsets, element> joined() const { return {values, offsets}; }
  [[nodiscard]] WEFT_ANYWHERE auto spans() const {
    require_contiguous<V>();
    return detail::over_indexed(make_segment_spans{}, values, offsets);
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

}  // namespace views
}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
