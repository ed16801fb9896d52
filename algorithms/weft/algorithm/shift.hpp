// shift_left and shift_right: one pass, with no scratch for the elements. A range form returns the part where
// the elements that remain now lie. A shift by the size or more leaves none, and changes nothing.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/engine/moving.hpp>
#include <weft/views/reverse.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Returns the number of elements that remain. A compaction writes only where all input has been read, so a
/// filter that keeps everything can safely move elements towards the start.
template <bool Left, class Policy, class View>
WEFT_ANYWHERE auto shift_view(const char* call, const Policy& policy, const View& view, std::size_t by) {
  const std::size_t count = view.extent() - by;
  if (by == 0) return detail::run_change(call, policy, true, count, ignore{});
  if constexpr (moves_bytes<Policy, View>) {
    if (count <= tuning::cpu_builtin_serial_limit)  // one memmove
      return detail::run_copy<false>(call, policy, view.slice(Left ? by : 0, count),
                                     view.slice(Left ? 0 : by, count));
  }
  const auto slide = [&](const auto& from, const auto& to) {
    return detail::run_copy<false>(call, policy, detail::moving_from(views::filter(from, keep_all{})), to);
  };
  if constexpr (Left) {
    return slide(view.slice(by, count), view.slice(0, count));
  } else {
    return slide(make_reverse{}(view.slice(0, count)), make_reverse{}(view.slice(by, count)));
  }
}

}  // namespace detail

/// Every form of both shifts throws std::invalid_argument if `n` is negative.
template <execution_policy Policy, detail::rearrangeable R>
WEFT_ANYWHERE auto shift_left(const Policy& policy, R&& range, detail::length n) {
  const auto view = views::all(range);
  const std::size_t by = detail::min(n.checked("shift_left"), view.extent());
  return detail::part_from<detail::view_t<R>>(detail::start_of<R>(range),
                                              detail::shift_view<true>("shift_left", policy, view, by));
}

template <execution_policy Policy, detail::rearrangeable_at It>
WEFT_ANYWHERE auto shift_left(const Policy& policy, It first, It last, detail::length n) {
  return detail::end_unless_deferred(
      weft::shift_left(policy, detail::range_between("shift_left", first, last), n));
}

template <execution_policy Policy, detail::rearrangeable R>
WEFT_ANYWHERE auto shift_right(const Policy& policy, R&& range, detail::length n) {
  const auto view = views::all(range);
  const std::size_t by = detail::min(n.checked("shift_right"), view.extent());
  return detail::part_from<detail::view_t<R>>(detail::advanced(detail::start_of<R>(range), by),
                                              detail::shift_view<false>("shift_right", policy, view, by));
}

template <execution_policy Policy, detail::rearrangeable_at It>
WEFT_ANYWHERE auto shift_right(const Policy& policy, It first, It last, detail::length n) {
  const auto part = weft::shift_right(policy, detail::range_between("shift_right", first, last), n);
  if constexpr (detail::own_policy<Policy>::is_async) {
    return part;
  } else {
    return part.begin();
  }
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
