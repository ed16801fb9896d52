// partition and stable_partition. They share one implementation, so both are stable.
#pragma once

#include <weft/algorithm/detail/predicates.hpp>
#include <weft/algorithm/detail/split.hpp>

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
  move_buffer<typename View::value_type> rest(data.extent());
  const side_counts n = detail::split_on_cpu<true>(engine, data, pred, data, rest.in());
  engine.write(rest.out().slice(0, n.rest), data.slice(n.kept, n.rest));
  return n.kept;
}

template <class R, class Policy, class Pred>
auto partition_range(const char* call, const Policy& policy, R& range, const Pred& pred) {
  using kept_part = filter_view<view_t<R>, Pred>;
  using value = value_t<R>;
  const auto view = views::all(range);
  if constexpr (!reporting<Policy>) {
    if (view.extent() == 0) return detail::part_from<kept_part>(detail::start_of<R>(range), 0);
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
  return detail::part_from<kept_part>(detail::start_of<R>(range), detail::with_engine(call, policy, job));
}

}  // namespace detail

/// Brings the elements that satisfy `pred` to the start, and returns them. Both sides keep their order, and
/// `pred` runs once on each element. One pass, and one more over the rest, through scratch as large as the
/// range.
template <execution_policy Policy, detail::rearrangeable R, class Pred, class Proj = std::identity>
  requires detail::predicate_of<Pred, R, Proj>
auto stable_partition(const Policy& policy, R&& range, Pred pred, Proj proj = {}) {
  return detail::partition_range<R>("stable_partition", policy, range, detail::projected(pred, proj));
}

template <execution_policy Policy, detail::rearrangeable_at It, detail::predicate_at<It> Pred>
auto stable_partition(const Policy& policy, It first, It last, Pred pred) {
  return detail::end_unless_deferred(
      weft::stable_partition(policy, detail::range_between("stable_partition", first, last), pred));
}

template <execution_policy Policy, detail::rearrangeable R, class Pred, class Proj = std::identity>
  requires detail::predicate_of<Pred, R, Proj>
auto partition(const Policy& policy, R&& range, Pred pred, Proj proj = {}) {
  return detail::partition_range<R>("partition", policy, range, detail::projected(pred, proj));
}

template <execution_policy Policy, detail::rearrangeable_at It, detail::predicate_at<It> Pred>
auto partition(const Policy& policy, It first, It last, Pred pred) {
  return detail::end_unless_deferred(
      weft::partition(policy, detail::range_between("partition", first, last), pred));
}

}  // namespace weft::inline WEFT_ABI
