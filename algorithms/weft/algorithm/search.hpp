// The searches for a pattern, and for any of a set. They stop early, and their callables must be
// pure. A range form returns an iterator to the start of the match, or for a range without positions, which
// is stored first, a std::optional of the element there.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/detail/searching.hpp>
#include <weft/views/reverse.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Maps the slot found to the position `origin + step * slot`, modulo 2^64, so a step may be negative.
struct slot_as_position {
  found_slot slot;
  std::size_t origin, step;

  template <class Site>
  WEFT_ANYWHERE std::size_t operator()(Site site) const {
    return slot(site) == found_slot::none ? found_slot::none : origin + step * slot(site);
  }
};

template <class Site, class Same, class A, class B>
WEFT_ANYWHERE bool are_same(Site site, Same& same, A&& a, B&& b) {
  return detail::invoke_r<bool>(site, same, a, b);
}

template <class Same, class Held>
struct same_as_value : composite {
  Same same;
  Held held;

  template <class Site, class X>
  WEFT_ANYWHERE bool operator()(Site site, X&& x) {
    return detail::are_same(site, same, x, std::as_const(held.value));
  }
};

template <class Same, class T>
WEFT_ANYWHERE same_as_value<Same, equals_sought<T>> same_as_sought(const Same& same, const T& value) {
  return {{}, same, {value}};
}

/// Tests whether the pattern starts at an element. More is read only if that one matches the pattern's first.
template <class Same>
struct starts_pattern : composite {
  Same same;

  template <class Site, class Located, class Text, class Pattern>
  WEFT_ANYWHERE bool operator()(Site site, Located&& x, const Text& text, const Pattern& pattern) {
    if (!detail::are_same(site, same, weft::get<1>(x), pattern.at(site, 0))) return false;
    const std::size_t start = weft::get<0>(x);
    WEFT_UNROLL_BY(1)
    for (std::size_t i = 1; i < pattern.extent(); ++i) {
      if (!detail::are_same(site, same, text.at(site, start + i), pattern.at(site, i))) return false;
    }
    return true;
  }
};

template <class Engine, class Text, class Pattern, class Same>
WEFT_ANYWHERE found_slot first_match(Engine& engine, const Text& text, const Pattern& pattern,
                                     const Same& same) {
  if (pattern.extent() == 0) return {0};
  if (pattern.extent() > text.extent()) return {};
  const Text starts = text.slice(0, text.extent() - pattern.extent() + 1);
  using element = typename Pattern::value_type;
  if constexpr (on_threads<Engine, Text, Pattern> && std::is_arithmetic_v<typename Text::value_type> &&
                std::is_arithmetic_v<element>) {
    // The search for the pattern's first element vectorises, and each hit is then checked in full.
    const auto candidates = views::transform(starts, detail::same_as_sought(same, element(pattern[0])));
    return {
        detail::first_confirmed(engine, candidates, [text, pattern, own = same](std::size_t start) mutable {
          std::size_t i = 1;
          while (i < pattern.extent() && detail::are_same(on_host{}, own, text[start + i], pattern[i])) ++i;
          return i == pattern.extent();
        })};
  } else {
    return detail::first_slot(
        engine, detail::look_up(located_view<Text>(starts), starts_pattern<Same>{{}, same}, text, pattern));
  }
}

template <bool Last, class Pattern, class Same, class Proj = std::identity>
WEFT_ANYWHERE auto where_pattern(const Pattern& pattern, const Same& same, const Proj& proj = {}) {
  return [pattern, same, proj](auto& engine, const auto& table) {
    const auto text = views::transform(table, proj);
    const auto sought = engine.indexed(pattern);
    if constexpr (Last) {
      return slot_as_position{detail::first_match(engine, make_reverse{}(text), make_reverse{}(sought), same),
                              text.extent() - sought.extent(), SIZE_MAX};
    } else {
      return detail::first_match(engine, text, sought, same);
    }
  };
}

template <class Same>
struct is_among : composite {
  Same same;

  template <class Site, class X, class Set>
  WEFT_ANYWHERE bool operator()(Site site, X&& x, const Set& set) {
    for (std::size_t i = 0; i < set.extent(); ++i) {
      if (detail::are_same(site, same, x, set.at(site, i))) return true;
    }
    return false;
  }
};

template <class Set, class Same, class Proj = std::identity>
WEFT_ANYWHERE auto where_among(const Set& set, const Same& same, const Proj& proj = {}) {
  return [set, same, proj](auto& engine, const auto& table) {
    return detail::first_slot(engine, detail::look_up(views::transform(table, proj), is_among<Same>{{}, same},
                                                      engine.indexed(set)));
  };
}

}  // namespace detail

/// Defines the range form and the iterator form of `name`, which looks in one range for a second.
#define WEFT_DEFINE_SEARCH(name, where, seeks_first)                                                        \
  template <execution_policy Policy, source In, source Sought, class Same = std::equal_to<>,                \
            class Proj1 = std::identity, class Proj2 = std::identity>                                       \
    requires detail::relates<Same, In, Proj1, Sought, Proj2>                                                \
  [[nodiscard]] WEFT_ANYWHERE auto name(const Policy& policy, In&& in, Sought&& sought, Same same = {},     \
                                        Proj1 proj1 = {}, Proj2 proj2 = {}) {                               \
    return detail::locate_in<In, seeks_first>(#name, policy, in,                                            \
                                              detail::where(views::transform(sought, proj2), same, proj1)); \
  }                                                                                                         \
                                                                                                            \
  template <execution_policy Policy, iterator It1, iterator It2,                                            \
            detail::relates_at<It1, It2> Same = std::equal_to<>>                                            \
  [[nodiscard]] WEFT_ANYWHERE auto name(const Policy& policy, It1 first1, It1 last1, It2 first2, It2 last2, \
                                        Same same = {}) {                                                   \
    const auto sought = detail::view_between(#name, first2, last2);                                         \
    return detail::locate_between(#name, policy, first1, last1, detail::where(sought, same));               \
  }

/// The first place where the second range occurs. An empty one occurs at the start.
WEFT_DEFINE_SEARCH(search, where_pattern<false>, true)
/// The last place where the second range occurs. An empty one occurs nowhere.
WEFT_DEFINE_SEARCH(find_end, where_pattern<true>, false)
/// The first element that is the same as one of the second range.
WEFT_DEFINE_SEARCH(find_first_of, where_among, true)
#undef WEFT_DEFINE_SEARCH

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
