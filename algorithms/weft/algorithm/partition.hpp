// partition and stable_partition, which are the same, and the two questions about a partitioned range.
#pragma once

#include <weft/algorithm/searching.hpp>
#include <weft/algorithm/split.hpp>
#include <weft/support/bisect.hpp>
#include <weft/views/elements.hpp>
#include <weft/views/previous.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class Cell>
struct kept_cell {
  Cell cell;
  std::size_t* for_kernels;

  WEFT_DEVICE_INLINE void put(const side_counts& n) const { cell.put(*for_kernels = n.kept); }
};

template <class Engine, class View, class Pred>
std::size_t partition_on_cpu(const Engine& engine, const View& data, const Pred& pred) {
  parking<typename View::value_type> rest(data.extent());
  const side_counts n = detail::split_on_cpu<true>(engine, data, pred, data, rest.in());
  engine.write(rest.out().slice(0, n.rest), data.slice(n.kept, n.rest));
  return n.kept;
}

template <class Policy, class R, class Pred>
auto partition_range(const char* call, const Policy& policy, R& range, const Pred& pred) {
  using kept_part = filter_view<view_t<R>, Pred>;
  using value = value_t<R>;
  const auto view = views::all(range);
  if constexpr (!reporting<Policy>) {
    if (view.extent() == 0) return detail::part_from<kept_part>(detail::begin_of(range), 0);
  }
  const auto job = [&]<class Engine>(Engine& engine) {
    const auto data = detail::changeable(engine, view);
    if constexpr (Engine::on_gpu) {
      const device_span<value> rest(engine.work().template scratch<value>(data.extent()), data.extent());
      auto* kept = engine.work().template scratch<std::size_t>(1);
      const auto launch = [&]<class Cell>(const Cell& cell) {
        detail::split_on_gpu(engine, data, pred, data, rest, kept_cell<Cell>{cell, kept});
        engine.launch(rest, rest_sink<std::remove_const_t<decltype(data)>, value>{{}, data, kept});
      };
      return detail::deliver<std::size_t>(engine, policy, launch, data.extent());
    } else {
      return detail::partition_on_cpu(engine, data, pred);
    }
  };
  return detail::part_from<kept_part>(detail::begin_of(range), detail::with_engine(call, policy, job));
}

/// Of (the mark before, (mark, element)).
struct mark_rises {
  template <class Before, class Marked>
  WEFT_ANYWHERE bool operator()(const Before& before, const Marked& x) const {
    return before && !*before && weft::get<0>(x);
  }
};

/// The first position from `i` up to `last` at which the predicate gives `answer`, or `last`.
template <class Table, class Pred>
std::size_t first_to_give(bool answer, const Table& table, Pred& pred, std::size_t i, std::size_t last) {
  WEFT_UNROLL_HOST(4)
  for (; i < last; ++i) {
    auto&& x = table[i];
    if (static_cast<bool>(detail::invoke(on_host{}, pred, x)) == answer) break;
  }
  return i;
}

/// Each tile must be partitioned, and none that holds an element kept may follow one that holds any other.
template <class Engine, class Table, class Pred>
bool is_partitioned_on_threads(const Engine& engine, const Table& table, const Pred& pred) {
  cpu_team team(table.extent(), tiling::cached);
  std::mutex noting;
  std::size_t kept_end = 0;
  std::size_t first_other = table.extent();
  engine.in_tiles(team, [&](std::size_t tile, std::size_t first, std::size_t last) {
    tuple own(table, pred);
    auto& [elements, holds] = own;
    const std::size_t other = detail::first_to_give(false, elements, holds, first, last);
    const std::size_t stray = detail::first_to_give(true, elements, holds, lesser(other + 1, last), last);
    const std::scoped_lock lock(noting);
    if (other != last) first_other = lesser(first_other, other);
    if (other != first) kept_end = greater(kept_end, other);
    if (stray != last) kept_end = greater(kept_end, stray + 1);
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
      return static_cast<bool>(detail::invoke(site, pred, x));
    });
  }
};

template <class Pred>
WEFT_ANYWHERE auto where_kept_end(const Pred& pred) {
  return [pred]<class Engine, class Table>(Engine& /*engine*/, const Table& table) {
    require_callable_by<Engine, Pred>();
    return first_failing<Table, Pred>{table, pred};
  };
}

}  // namespace detail

/// Brings the elements that satisfy `pred` to the start, and returns them. Both sides keep their order, and
/// `pred` runs once on each element. One pass, and one more over the rest, through scratch as large as the
/// range.
template <execution_policy Policy, detail::rearrangeable R, class Pred, class Proj = std::identity>
  requires detail::asks_of<Pred, R, Proj>
auto stable_partition(const Policy& policy, R&& range, Pred pred, Proj proj = {}) {
  return detail::partition_range("stable_partition", policy, range, detail::projected(pred, proj));
}

template <execution_policy Policy, detail::rearrangeable_at It, detail::asks_at<It> Pred>
auto stable_partition(const Policy& policy, It first, It last, Pred pred) {
  return detail::end_unless_deferred(
      weft::stable_partition(policy, detail::range_between("stable_partition", first, last), pred));
}

template <execution_policy Policy, detail::rearrangeable R, class Pred, class Proj = std::identity>
  requires detail::asks_of<Pred, R, Proj>
auto partition(const Policy& policy, R&& range, Pred pred, Proj proj = {}) {
  return detail::partition_range("partition", policy, range, detail::projected(pred, proj));
}

template <execution_policy Policy, detail::rearrangeable_at It, detail::asks_at<It> Pred>
auto partition(const Policy& policy, It first, It last, Pred pred) {
  return detail::end_unless_deferred(
      weft::partition(policy, detail::range_between("partition", first, last), pred));
}

/// One pass, in which `pred` runs at most once on each element. It stops early only on the CPU.
template <execution_policy Policy, source In, class Pred, class Proj = std::identity>
  requires detail::asks_of<Pred, In, Proj>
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

template <execution_policy Policy, iterator It, detail::asks_at<It> Pred>
[[nodiscard]] WEFT_ANYWHERE auto is_partitioned(const Policy& policy, It first, It last, Pred pred) {
  return weft::is_partitioned(policy, detail::view_between("is_partitioned", first, last), pred);
}

/// The first element of a partitioned range that fails `pred`, which one thread finds by halving.
template <execution_policy Policy, source In, class Pred, class Proj = std::identity>
  requires detail::asks_of<Pred, In, Proj>
[[nodiscard]] WEFT_ANYWHERE auto partition_point(const Policy& policy, In&& in, Pred pred, Proj proj = {}) {
  return detail::locate_in("partition_point", policy, in,
                           detail::where_kept_end(detail::answering<true>(pred, proj)));
}

template <execution_policy Policy, iterator It, detail::asks_at<It> Pred>
[[nodiscard]] WEFT_ANYWHERE auto partition_point(const Policy& policy, It first, It last, Pred pred) {
  return detail::locate_between("partition_point", policy, first, last,
                                detail::where_kept_end(detail::answering<true>(pred)));
}

}  // namespace weft::inline WEFT_ABI
