// What all searches share: how a position becomes an iterator, a std::optional or a bool.
//
// A search is a callable `locate(engine, table)`, where `table` is a view with random access and a known
// size. It makes its passes, and returns a function of the site that then gives the position of the match. A
// position at or past the end means that there is no match.
#pragma once

#include <weft/algorithm/detail/first_slot.hpp>
#include <weft/algorithm/detail/predicates.hpp>
#include <weft/algorithm/detail/prefix_search.hpp>

namespace weft::inline WEFT_ABI::detail {

/// R has random access, so a search in it returns an iterator, not a std::optional of the element.
template <class R>
concept has_positions = view_t<R>::traits.indexable;

template <class It>
struct to_iterator {
  It first;

  WEFT_ANYWHERE It operator()(std::size_t position) const { return detail::advanced(first, position); }
  WEFT_ANYWHERE std::pair<It, It> operator()(const std::pair<std::size_t, std::size_t>& both) const {
    return {(*this)(both.first), (*this)(both.second)};
  }
};

struct to_optional {
  template <class Maybe, class T = std::remove_cvref_t<decltype(*std::declval<Maybe>())>>
  WEFT_ANYWHERE std::optional<T> operator()(Maybe found) const {
    return found ? std::optional<T>(std::move(*found)) : std::nullopt;
  }
};

template <class Where>
struct position_up_to {
  Where where;
  std::size_t end;

  template <class Site>
  WEFT_ANYWHERE std::size_t operator()(Site site) {
    return min(where(site), end);
  }
};

template <class Site, class Table>
WEFT_ANYWHERE maybe<typename Table::value_type> element_if_any(Site site, const Table& table, std::size_t i) {
  maybe<typename Table::value_type> found{};
  if (i < live_extent(table)) found.emplace(table.at(site, i));
  return found;
}

template <class Where, class Table>
struct element_found {
  Where where;
  Table table;

  template <class Site>
  WEFT_ANYWHERE auto operator()(Site site) {
    return detail::element_if_any(site, table, where(site));
  }
};

/// Gives whether the search found a match, or the opposite if Wanted is false.
template <bool Wanted>
struct any_found {
  found_slot slot;

  template <class Site>
  WEFT_ANYWHERE bool operator()(Site site) const {
    return (slot(site) != found_slot::none) == Wanted;
  }
};

/// Base of a search that makes only one pass. It is given its view unresolved, and that pass resolves it.
struct one_pass {};

template <class Locate, class Engine, class View>
WEFT_ANYWHERE auto table_for(Engine& engine, const View& view) {
  if constexpr (std::derived_from<Locate, one_pass> && sliceable<View>) {
    return view;
  } else {
    return engine.indexed(view);
  }
}

template <class Policy, class It, class View, class Locate>
WEFT_ANYWHERE auto locate_from(const char* call, const Policy& policy, It first, const View& view,
                               const Locate& locate) {
  const auto position =
      detail::run_query(call, policy, is_surely_empty(view), std::size_t{0}, [&](auto& engine) {
        const auto table = detail::table_for<Locate>(engine, view);
        return position_up_to<decltype(locate(engine, table))>{locate(engine, table), table.extent()};
      });
  return detail::finished_by(position, to_iterator<It>{first});
}

/// The iterator form of a search.
template <class Policy, class It, class Locate>
WEFT_ANYWHERE auto locate_between(const char* call, const Policy& policy, It first, It last,
                                  const Locate& locate) {
  return detail::locate_from(call, policy, first, detail::view_between(call, first, last), locate);
}

/// The range form of a search. First means that it seeks the first match, so a prefix may be enough.
template <class R, bool First = true, class Policy, class Locate>
WEFT_ANYWHERE auto locate_in(const char* call, const Policy& policy, R& range, const Locate& locate) {
  const auto view = views::all(range);
  if constexpr (has_positions<R>) {
    return detail::locate_from(call, policy, detail::start_of<R>(range), view, locate);
  } else {
    const auto query = [&](auto& engine) {
      const auto search = [&](const auto& part) {
        auto table = engine.indexed(part);
        auto where = locate(engine, table);
        return detail::outcome_of(element_found<decltype(where), decltype(table)>{where, table}, where,
                                  table);
      };
      return detail::search_prefixes<First>(engine, search, view);
    };
    return detail::finished_by(
        detail::run_query(call, policy, is_surely_empty(view), maybe<value_t<R>>{}, query), to_optional{});
  }
}

/// Whether a search that returns a found_slot finds nothing.
template <class Policy, class View, class Locate>
WEFT_ANYWHERE auto locates_none(const char* call, const Policy& policy, const View& view,
                                const Locate& locate) {
  return detail::run_query(call, policy, is_surely_empty(view), true, [&](auto& engine) {
    const auto search = [&](const auto& part) {
      const auto table = engine.indexed(part);
      const found_slot slot = locate(engine, table);
      return detail::outcome_of(any_found<false>{slot}, slot, table);
    };
    return detail::search_prefixes<!View::traits.indexable>(engine, search, view);
  });
}

/// Whether a view of bools yields any true, or the opposite if Wanted is false. The view is not stored.
template <bool Wanted, class Policy, class View>
WEFT_ANYWHERE auto yields_true(const char* call, const Policy& policy, const View& hits) {
  return detail::run_query(call, policy, is_surely_empty(hits), !Wanted,
                           [&](auto& engine) { return any_found<Wanted>{detail::first_slot(engine, hits)}; });
}

}  // namespace weft::inline WEFT_ABI::detail
