// Groups as (group number, element), in order. A group that is empty has no pair, and its number is missing.
#pragma once

#include <weft/support/bisect.hpp>
#include <weft/views/detail/limit.hpp>
#include <weft/views/take.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Turns each (head flag, element) into (number of flags so far, element). If there is a Cell, the number of
/// groups is written to it.
template <class... Cell>
struct group_number_stage : stage_base<group_number_stage<Cell...>> {
  using carry = std::size_t;  // twice the flags, and 1 more if there has been an element
  template <class X>
  using value_type = tuple<std::size_t, X>;
  template <class R>
  using reference = tuple<std::size_t, owned_t<R>>;
  static constexpr bool flushes = sizeof...(Cell) != 0;

  tuple<Cell...> count;

  static WEFT_ANYWHERE carry seed() { return 0; }
  template <class Site>
  static WEFT_ANYWHERE carry join(Site /*site*/, carry a, carry b) {
    return (a + (b & ~carry{1})) | (b & 1U);
  }
  template <class Site, class Marked>
  static WEFT_ANYWHERE void absorb(Site site, carry& flags, const Marked& x) {
    flags = join(site, flags, weft::get<0>(x) ? 3 : 1);
  }

  template <class Sweep, class Marked, class Extend, class Next>
  static WEFT_ANYWHERE void emit(Sweep /*s*/, const carry& flags, const Marked& x, Extend extend,
                                 Next& next) {
    extend(x);
    next(tuple<std::size_t, owned_t<Marked>>(flags / 2, x));
  }
  template <class Sweep, class Source, class Next>
  WEFT_ANYWHERE void flush(Sweep /*s*/, carry flags, const Source& /*source*/, Next& /*next*/) const {
    weft::get<0>(count).at(typename Sweep::site{}, 0) = (flags + 1) / 2;
  }
};

/// Numbers the groups of (head flag, element), and yields (number, (head flag, element)).
template <class Marked, class... Cell>
WEFT_ANYWHERE auto numbered_by_heads(const Marked& marked, const Cell&... count) {
  return group_number_stage<Cell...>::over(marked, {{}, tuple<Cell...>(count...)});
}

/// What a grouping's `counted(map)` gives: its (number, element) pairs, and a function that returns the
/// numbers of all its groups once a pass has read those pairs.
template <class Numbered, class Numbers>
struct counted_groups {
  Numbered members;
  Numbers numbers;
  std::size_t most_groups;
};

template <class Numbered>
auto known_groups(const Numbered& members, std::size_t count) {
  const auto numbers = [count] { return iota_view<std::size_t>(0, count); };
  return counted_groups<Numbered, decltype(numbers)>{members, numbers, count};
}

/// Passes on the element of (position, element), and reports one that is not among the first `most`.
struct within_bound : checks_input {
  std::size_t most;

  template <class Check, class Numbered>
  WEFT_ANYWHERE auto operator()(Check check, const Numbered& x) const -> owned_t<decltype(weft::get<1>(x))> {
    if (static_cast<std::size_t>(weft::get<0>(x)) == most) check.report(fault::segments_overlap, most);
    return weft::get<1>(x);
  }
};

/// The view, resolved so that it can be stored. An expansion that nothing waits for has no bound of its own,
/// and gets `most`.
template <class Engine, class V>
auto storable(const Engine& engine, const V& view, [[maybe_unused]] std::size_t most) {
  auto resolved = engine.resolve(view);
  if constexpr (decltype(resolved)::traits.unbounded) {
    const auto first = views::take(resolved, min(most + 1, unknown_extent));
    return engine.resolve(detail::look_up(make_enumerate{}(first), within_bound{{}, most}));
  } else {
    return resolved;
  }
}

}  // namespace weft::inline WEFT_ABI::detail
