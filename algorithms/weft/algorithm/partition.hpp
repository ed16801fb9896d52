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
  const auto marks = detail::marked_by(views::all(in), detail::projected(pred, proj));
  const auto pairs = detail::with_previous(marks, detail::member<0>{});
  return detail::yields_true<false>("is_partitioned", policy, views::transform(pairs, detail::mark_rises{}));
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
