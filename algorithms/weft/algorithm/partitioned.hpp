// is_partitioned and partition_point.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/detail/searching.hpp>
#include <weft/support/bisect.hpp>
#include <weft/views/detail/mark.hpp>
#include <weft/views/detail/previous.hpp>
#include <weft/views/elements.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Given the previous element's mark and a (mark, element), tests whether false is followed by true.
struct mark_rises {
  template <class Before, class Marked>
  WEFT_ANYWHERE bool operator()(const Before& before, const Marked& x) const {
    return before && !*before && weft::get<0>(x);
  }
};

/// A range is partitioned if every element that satisfies `pred` comes before the first that does not. Each
/// tile updates both of those positions.
template <class Engine, class Table, class Pred>
bool is_partitioned_on_threads(const Engine& engine, const Table& table, const Pred& pred) {
  cpu_team team(table.extent(), tiling::cached);
  std::mutex mutex;
  std::size_t kept_end = 0;
  std::size_t first_other = table.extent();
  engine.in_tiles(team, [&](std::size_t tile, std::size_t first, std::size_t last) {
    tuple own(table, pred);
    const auto kept = [&](std::size_t i) {
      auto&& x = weft::get<0>(own)[i];
      return detail::invoke_r<bool>(on_host{}, weft::get<1>(own), x);
    };
    const std::size_t other = detail::first_passing(first, last, std::not_fn(kept));
    const std::size_t stray = detail::first_passing(min(other + 1, last), last, kept);
    const std::scoped_lock lock(mutex);
    if (other != last) first_other = min(first_other, other);
    if (other != first) kept_end = max(kept_end, other);
    if (stray != last) kept_end = max(kept_end, stray + 1);
    if (kept_end > first_other) team.stop_after(tile);
  });
  return kept_end <= first_other;
}

template <class Table, class Pred>
struct first_failing {
  Table table;
  Pred pred;

  template <class Site>
  WEFT_ANYWHERE std::size_t operator()(Site site) {
    return detail::bisect(std::size_t{0}, table.extent(), [&](std::size_t i) {
      auto&& x = table.at(site, i);
      return detail::invoke_r<bool>(site, pred, x);
    });
  }
};

template <class Pred>
WEFT_ANYWHERE auto where_kept_end(const Pred& pred) {
  return [pred]<class Engine, class Table>(Engine& /*engine*/, const Table& table) {
    Engine::template require_callable<Pred>();
    return first_failing<Table, Pred>{table, pred};
  };
}

}  // namespace detail

/// One pass, in which `pred` runs at most once on each element. It stops early.
template <execution_policy Policy, source In, class Pred, class Proj = std::identity>
  requires detail::predicate_of<Pred, In, Proj>
[[nodiscard]] WEFT_ANYWHERE auto is_partitioned(const Policy& policy, In&& in, Pred pred, Proj proj = {}) {
  const auto view = views::all(in);
  const auto holds = detail::projected(pred, proj);
  return detail::run_query(
      "is_partitioned", policy, detail::is_surely_empty(view), true, [&]<class Engine>(Engine& engine) {
        if constexpr (detail::on_threads<Engine, detail::view_t<In>> && detail::has_positions<In>) {
          const bool is =
              view.extent() == 0 || detail::is_partitioned_on_threads(engine, engine.resolve(view), holds);
          return detail::any_found<false>{{is ? detail::no_slot : 0}};
        } else {
          const auto pairs = detail::with_previous(detail::marked_by(view, holds), detail::member<0>{});
          return detail::any_found<false>{
              detail::first_slot(engine, views::transform(pairs, detail::mark_rises{}))};
        }
      });
}

template <execution_policy Policy, iterator It, detail::predicate_at<It> Pred>
[[nodiscard]] WEFT_ANYWHERE auto is_partitioned(const Policy& policy, It first, It last, Pred pred) {
  return weft::is_partitioned(policy, detail::view_between("is_partitioned", first, last), pred);
}

/// The first element of a partitioned range that fails `pred`, which one thread finds by binary search.
template <execution_policy Policy, source In, class Pred, class Proj = std::identity>
  requires detail::predicate_of<Pred, In, Proj>
[[nodiscard]] WEFT_ANYWHERE auto partition_point(const Policy& policy, In&& in, Pred pred, Proj proj = {}) {
  return detail::locate_in<In>("partition_point", policy, in,
                               detail::where_kept_end(detail::predicate_is<true>(pred, proj)));
}

template <execution_policy Policy, iterator It, detail::predicate_at<It> Pred>
[[nodiscard]] WEFT_ANYWHERE auto partition_point(const Policy& policy, It first, It last, Pred pred) {
  return detail::locate_between("partition_point", policy, first, last,
                                detail::where_kept_end(detail::predicate_is<true>(pred)));
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
