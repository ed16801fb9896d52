// The searches that compare an element with its neighbour, or with its parent in a heap. They stop early.
// A range form returns an iterator, or for a range without positions, which is stored first, a std::optional.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/detail/searching.hpp>
#include <weft/engine/moving.hpp>
#include <weft/views/detail/lookup.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Searches for the first element x for which `pred(x, next)` holds, or if Later, `pred(x, previous)`.
template <bool Later, class Pred, class Proj = std::identity>
WEFT_ANYWHERE auto where_neighbours(const Pred& pred, const Proj& proj = {}) {
  return [pred, proj](auto& engine, const auto& table) {
    if (table.extent() < 2) return found_slot{};
    const auto keys = views::transform(table, proj);
    const std::size_t pairs = table.extent() - 1;
    const auto hits = detail::combined(keys.slice(Later ? 1 : 0, pairs), keys.slice(Later ? 0 : 1, pairs),
                                       detail::predicate_is<true>(pred));
    return detail::first_slot(engine, hits, Later ? 1 : 0);
  };
}

/// Gives the parent of element i + 1 in a binary heap.
struct heap_parent {
  template <class Site, class Table>
  WEFT_ANYWHERE typename Table::reference operator()(Site site, std::size_t i, const Table& table) const {
    return table.at(site, i / 2);
  }
};

/// Finds the first child that breaks the heap. It tests a parent's two children together, which vectorises.
template <class Engine, class Keys, class Comp>
found_slot heap_break_by_parents(const Engine& engine, const Keys& keys, Comp comp) {
  auto breaks = [keys, comp](std::size_t parent, std::size_t child) mutable {
    auto&& above = keys[parent];
    auto&& below = keys[child];
    return static_cast<unsigned>(detail::invoke_r<bool>(on_host{}, comp, above, below));
  };
  const std::size_t parents = (keys.extent() - 1) / 2;
  const auto either = views::transform(iota_view<std::size_t>(0, parents), [breaks](std::size_t p) mutable {
    return (breaks(p, 2 * p + 1) | breaks(p, 2 * p + 2)) != 0;
  });
  const std::size_t p = min(detail::first_confirmed(engine, either, keep_all{}), parents);
  if (2 * p + 1 < keys.extent() && breaks(p, 2 * p + 1) != 0) return {2 * p + 1};
  return {p < parents ? 2 * p + 2 : no_slot};
}

template <class Comp, class Proj = std::identity>
WEFT_ANYWHERE auto where_heap_breaks(const Comp& comp, const Proj& proj = {}) {
  return [comp, proj]<class Engine, class Table>(Engine& engine, const Table& table) {
    if (table.extent() < 2) return found_slot{};
    const auto keys = views::transform(table, proj);
    if constexpr (on_threads<Engine, Table>) {
      return detail::heap_break_by_parents(engine, keys, comp);
    } else {
      const std::size_t children = table.extent() - 1;
      const auto parents = detail::tabulated(children, heap_parent{}, keys);
      return detail::first_slot(
          engine, detail::combined(parents, keys.slice(1, children), detail::predicate_is<true>(comp)), 1);
    }
  };
}

}  // namespace detail

/// The first element for which `same(element, next)` holds.
template <execution_policy Policy, source In, class Same = std::equal_to<>, class Proj = std::identity>
  requires detail::relates<Same, In, Proj>
[[nodiscard]] WEFT_ANYWHERE auto adjacent_find(const Policy& policy, In&& in, Same same = {},
                                               Proj proj = {}) {
  return detail::locate_in<In>("adjacent_find", policy, in, detail::where_neighbours<false>(same, proj));
}

template <execution_policy Policy, iterator It, detail::relates_at<It> Same = std::equal_to<>>
[[nodiscard]] WEFT_ANYWHERE auto adjacent_find(const Policy& policy, It first, It last, Same same = {}) {
  return detail::locate_between("adjacent_find", policy, first, last, detail::where_neighbours<false>(same));
}

/// Defines both forms of `name_until`, which finds the first element that breaks an order, and of `name`,
/// which tells whether there is none.
#define WEFT_DEFINE_ORDER_CHECK(name, name_until, where_broken)                                          \
  template <execution_policy Policy, source In, class Comp = std::less<>, class Proj = std::identity>    \
    requires detail::relates<Comp, In, Proj>                                                             \
  [[nodiscard]] WEFT_ANYWHERE auto name_until(const Policy& policy, In&& in, Comp comp = {},             \
                                              Proj proj = {}) {                                          \
    return detail::locate_in<In>(#name_until, policy, in, detail::where_broken(comp, proj));             \
  }                                                                                                      \
                                                                                                         \
  template <execution_policy Policy, iterator It, detail::relates_at<It> Comp = std::less<>>             \
  [[nodiscard]] WEFT_ANYWHERE auto name_until(const Policy& policy, It first, It last, Comp comp = {}) { \
    return detail::locate_between(#name_until, policy, first, last, detail::where_broken(comp));         \
  }                                                                                                      \
                                                                                                         \
  template <execution_policy Policy, source In, class Comp = std::less<>, class Proj = std::identity>    \
    requires detail::relates<Comp, In, Proj>                                                             \
  [[nodiscard]] WEFT_ANYWHERE auto name(const Policy& policy, In&& in, Comp comp = {}, Proj proj = {}) { \
    return detail::locates_none(#name, policy, views::all(in), detail::where_broken(comp, proj));        \
  }                                                                                                      \
                                                                                                         \
  template <execution_policy Policy, iterator It, detail::relates_at<It> Comp = std::less<>>             \
  [[nodiscard]] WEFT_ANYWHERE auto name(const Policy& policy, It first, It last, Comp comp = {}) {       \
    return weft::name(policy, detail::view_between(#name, first, last), comp);                           \
  }

/// The order is broken by an element that is less than the one before it.
WEFT_DEFINE_ORDER_CHECK(is_sorted, is_sorted_until, where_neighbours<true>)
/// The order is broken by an element that is greater than its parent.
WEFT_DEFINE_ORDER_CHECK(is_heap, is_heap_until, where_heap_breaks)
#undef WEFT_DEFINE_ORDER_CHECK

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
