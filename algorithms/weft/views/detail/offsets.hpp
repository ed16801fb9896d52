// Sizes and offsets from the user, checked as they are read.
#pragma once

#include <weft/views/detail/limit.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Sums of sizes saturate at this value, which is too large to be an offset.
inline constexpr std::size_t too_many = std::size_t{PTRDIFF_MAX} + 1;

struct add_sizes {
  WEFT_ANYWHERE std::size_t operator()(std::size_t a, std::size_t b) const {
    return a + min(b, too_many - a);
  }
};

/// Returns `size`, clamped to too_many. A negative size is reported with its `position`, and counts as 0.
template <class Check, std::integral Size>
WEFT_ANYWHERE std::size_t valid_size(Check check, Size size, std::size_t position) {
  if (!is_negative(size)) return min(detail::as_size(size), too_many);
  check.report(fault::size_negative, position);
  return 0;
}

struct bounds {
  std::size_t first, last;
  [[nodiscard]] WEFT_ANYWHERE std::size_t size() const { return last - min(first, last); }
};

template <class Offsets>
WEFT_ANYWHERE std::size_t segment_count(const Offsets& offsets) {
  return max(offsets.extent(), 1) - 1;
}

/// The bounds of segment s among `size` values. Invalid offsets are reported, and give an empty segment.
template <class Check, class Offsets>
WEFT_ANYWHERE bounds segment_at(Check check, const Offsets& offsets, std::size_t s, std::size_t size) {
  const auto first = +offsets.at(check.site, s);
  const auto last = +offsets.at(check.site, s + 1);
  const bounds found{detail::as_size(first), detail::as_size(last)};
  if (found.first <= found.last && found.last <= size) return found;
  const bool first_is_bad = found.first > size;
  const bool negative = is_negative(first_is_bad ? first : last);
  const bool past = first_is_bad || found.last > size;
  check.report(negative ? fault::offset_negative
               : past   ? fault::offset_past_end
                        : fault::offset_falls,
               first_is_bad ? s : s + 1);
  return {0, 0};
}

/// The size of segment s, checked. It uses only the length of `values`.
struct segment_size : checks_input {
  template <class Check, class Offsets, class Values>
  WEFT_ANYWHERE std::size_t operator()(Check check, std::size_t s, const Offsets& offsets,
                                       const Values& values) const {
    return s + 1 < live_extent(offsets) ? detail::segment_at(check, offsets, s, live_extent(values)).size()
                                        : 0;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
