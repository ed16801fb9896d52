// From sizes to offsets, and from offsets to segments, with the checks that both need.
#pragma once

#include <weft/views/enumerate.hpp>
#include <weft/views/limit.hpp>
#include <weft/views/scan.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A sum of sizes stops here, which no offset can hold.
inline constexpr std::size_t too_many = std::size_t{PTRDIFF_MAX} + 1;

struct add_sizes {
  WEFT_ANYWHERE std::size_t operator()(std::size_t a, std::size_t b) const { return a + lesser(b, too_many - a); }
};

/// The size of element i, and 0 past the last.
template <class SizeOf>
struct size_at : composite, checks_input {
  SizeOf size_of;

  template <class Check, class Table>
  WEFT_ANYWHERE std::size_t operator()(Check check, std::size_t i, const Table& table) {
    if (i >= live_extent(table)) return 0;
    const auto size = +detail::invoke(check.site, size_of, table.at(check.site, i));
    if (!is_negative(size)) return lesser(static_cast<std::size_t>(size), too_many);
    check.report(fault::size_negative, i);
    return 0;
  }
};

template <class Offset>
struct checked_offset : checks_input {
  template <class Check, class Numbered>
  WEFT_ANYWHERE Offset operator()(Check check, const Numbered& x) const {
    constexpr auto most = lesser<std::size_t>(std::numeric_limits<Offset>::max(), too_many - 1);
    if (weft::get<1>(x) <= most) return static_cast<Offset>(weft::get<1>(x));
    check.report(fault::offset_too_large, static_cast<std::size_t>(weft::get<0>(x)));
    return 0;
  }
};

/// 0, and then the running totals of the sizes of an indexable view's elements.
template <class Offset, class V, class SizeOf>
WEFT_ANYWHERE auto offsets_of(const V& view, const SizeOf& size_of) {
  const auto sizes = detail::tabulated(view.extent() + 1, size_at<SizeOf>{{}, {}, size_of}, view);
  const auto sums = detail::scan_in<std::size_t, scan_kind::exclusive>(detail::as_long_as(sizes, view, 1), add_sizes{}, 0U);
  return detail::look_up(make_enumerate{}(sums), checked_offset<Offset>{});
}

struct bounds {
  std::size_t first, last;
  [[nodiscard]] WEFT_ANYWHERE std::size_t size() const { return last - lesser(first, last); }
};

template <class Offsets>
WEFT_ANYWHERE std::size_t segment_count(const Offsets& offsets) {
  return greater(offsets.extent(), 1) - 1;
}

/// Segment s of `size` values. If its offsets are bad, that is reported and it is empty.
template <class Check, class Offsets>
WEFT_ANYWHERE bounds segment_at(Check check, const Offsets& offsets, std::size_t s, std::size_t size) {
  const auto first = +offsets.at(check.site, s);
  const auto last = +offsets.at(check.site, s + 1);
  const bounds found{static_cast<std::size_t>(first), static_cast<std::size_t>(last)};
  if (found.first <= found.last && found.last <= size) return found;
  const bool first_is_bad = found.first > size;
  const bool negative = is_negative(first_is_bad ? first : last);
  const bool past = first_is_bad || found.last > size;
  check.report(negative ? fault::offset_negative : past ? fault::offset_past_end : fault::offset_falls, first_is_bad ? s : s + 1);
  return {0, 0};
}

}  // namespace weft::inline WEFT_ABI::detail
