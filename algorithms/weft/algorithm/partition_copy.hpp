// partition_copy: one pass that keeps the order of both sides, in which the predicate runs once on each
// element.
#pragma once

#include <weft/algorithm/detail/predicates.hpp>
#include <weft/algorithm/detail/split.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Returns a view of an output that a kernel can write. Each side has its own `staged`, since a different
/// number of elements is copied back to each.
template <class Value, class Engine, class Out>
auto side_output(Engine& engine, staging& staged, const Out& whole, std::size_t most) {
  const Out out = whole.slice(0, min(whole.extent(), most));
  if constexpr (foreign<Out>) {
    return device_span<Value>(staged.reach_through_host<Value>(out, out.extent(), intent::overwrite),
                              out.extent());
  } else if constexpr (replaces_bytes<Out, Value> && !Out::traits.on_device) {
    return device_span<typename Out::value_type>(staged.reach(out.data(), out.extent(), intent::overwrite),
                                                 out.extent());
  } else {
    if constexpr (is_span<Out> && !Out::traits.on_device) {
      if (whole.extent() == unknown_extent && most != 0 && staging::is_host(out.data()))
        workspace::refuse(
            "an output of another type is in host memory, and its end is unknown. Pass it as a range");
    }
    return engine.resolve(out, intent::update);
  }
}

/// Checks the counts against the outputs' sizes on the device, since a call that does not wait cannot.
template <class Cell>
struct sides_cell {
  Cell cell;
  side_counts room;
  fault_reporter faults;

  WEFT_DEVICE_INLINE void put(const side_counts& n) const {
    if (n.kept > room.kept || n.rest > room.rest)
      faults.report(on_device{}, fault::output_too_small, n.kept > room.kept ? n.kept : n.rest);
    cell.put({min(n.kept, room.kept), min(n.rest, room.rest)});
  }
};

WEFT_ANYWHERE side_counts checked_sides(const side_counts& n, const side_counts& room) {
  require_room("partition_copy", n.kept, room.kept);
  require_room("partition_copy", n.rest, room.rest);
  return n;
}

/// Sets `most` to an upper bound for the count of each side.
template <class Engine, class Policy, class View, class Pred, class Kept, class Rest>
auto copy_sides_on_gpu(Engine& engine, const Policy& policy, const View& view, const Pred& pred,
                       const Kept& kept, const Rest& rest, side_counts& most) {
  using value = typename View::value_type;
  const auto source = detail::made_dense(engine, view);
  staging staged_kept(engine.work());
  staging staged_rest(engine.work());
  const auto to_kept = detail::side_output<value>(engine, staged_kept, kept, source.extent());
  const auto to_rest = detail::side_output<value>(engine, staged_rest, rest, source.extent());
  most = {to_kept.extent(), to_rest.extent()};
  return detail::deliver<side_counts>(engine, policy, [&]<class Cell>(const Cell& cell) {
    if constexpr (Engine::waits) {
      detail::split_on_gpu(engine, source, pred, to_kept, to_rest, cell);
      engine.work().wait();
      const side_counts written = checked_sides(*cell.own, most);
      staged_kept.write_back(written.kept);
      staged_rest.write_back(written.rest);
    } else {
      const bool fits = min(most.kept, most.rest) == source.extent();
      detail::split_on_gpu(engine, source, pred, to_kept, to_rest,
                           sides_cell<Cell>{cell, most, fits ? fault_reporter{} : engine.faults()});
    }
  });
}

template <class It>
deferred_range<It> deferred_side(It first, const deferred<side_counts>& counts,
                                 std::size_t side_counts::* side, std::size_t most) {
  std::size_t* length = counts.data() == nullptr ? nullptr : &(counts.data()->*side);
  return {first, deferred<std::size_t>(call_of(counts), length, static_cast<void*>(nullptr)), most};
}

inline deferred<void> deferred_side(std::ranges::dangling /*none*/, const deferred<side_counts>& counts,
                                    std::size_t side_counts::* /*side*/, std::size_t /*most*/) {
  return counts;
}

/// The size of each side is not known yet, so the outputs need only start apart: they may fill one buffer
/// from both ends. Iterator outputs may even start at one address, since one of them may receive nothing.
template <class View, class Kept, class Rest>
WEFT_ANYWHERE void require_sides(const View& view, const Kept& kept, const Rest& rest) {
  constexpr const char* call = "partition_copy";
  require_writable<Kept, typename View::value_type>();
  require_writable<Rest, typename View::value_type>();
  const auto some = views::filter(view, keep_all{});
  detail::require_apart(call, some, kept);
  detail::require_apart(call, some, rest);
  if (view.extent() > 1 && kept.extent() != unknown_extent) detail::require_distinct(call, kept, rest, 1);
}

/// Returns the pair of the parts written, or if Ends and the call waits, of their ends.
template <bool Ends, class Policy, class View, class Pred, class KeptIt, class Kept, class RestIt, class Rest>
WEFT_ANYWHERE auto copy_sides(const Policy& policy, const View& view, const Pred& pred, KeptIt first_kept,
                              const Kept& kept, RestIt first_rest, const Rest& rest) {
  side_counts most{0, 0};
  const auto job = [&]<class Engine>(Engine& engine) {
    if constexpr (Engine::on_gpu) {
      return detail::copy_sides_on_gpu(engine, policy, view, pred, kept, rest, most);
    } else {
      const auto source = engine.resolve(view);
      const side_counts room{min(kept.extent(), most_elements(source)),
                             min(rest.extent(), most_elements(source))};
      const auto to_kept = engine.resolve(kept.slice(0, room.kept));
      const auto to_rest = engine.resolve(rest.slice(0, room.rest));
      return most = checked_sides(detail::split_on_cpu<false>(engine, source, pred, to_kept, to_rest), room);
    }
  };
  if constexpr (own_policy<Policy>::is_async) {
    const auto counts = detail::with_engine("partition_copy", policy, job);
    return std::make_pair(detail::deferred_side(first_kept, counts, &side_counts::kept, most.kept),
                          detail::deferred_side(first_rest, counts, &side_counts::rest, most.rest));
  } else {
    const side_counts counts = !reporting<Policy> && is_surely_empty(view)
                                   ? most
                                   : detail::with_engine("partition_copy", policy, job);
    if constexpr (Ends) {
      return std::make_pair(detail::advanced(first_kept, counts.kept),
                            detail::advanced(first_rest, counts.rest));
    } else {
      return std::make_pair(detail::part_from<View>(first_kept, counts.kept),
                            detail::part_from<View>(first_rest, counts.rest));
    }
  }
}

}  // namespace detail

/// Copies the elements that satisfy `pred` to `kept` and the others to `rest`, and returns the pair of the
/// parts written. One of the outputs may start where `in` does. Throws capacity_error for the first that is
/// too small.
template <execution_policy Policy, source In, output_for<In> Kept, output_for<In> Rest, class Pred,
          class Proj = std::identity>
  requires detail::predicate_of<Pred, In, Proj>
WEFT_ANYWHERE auto partition_copy(const Policy& policy, In&& in, Kept&& kept, Rest&& rest, Pred pred,
                                  Proj proj = {}) {
  detail::require_sides(views::all(in), views::all(kept), views::all(rest));
  return detail::copy_sides<false>(policy, views::all(in), detail::projected(pred, proj),
                                   detail::start_of<Kept>(kept), views::all(kept),
                                   detail::start_of<Rest>(rest), views::all(rest));
}

template <execution_policy Policy, iterator In, iterator Kept, iterator Rest, detail::predicate_at<In> Pred>
WEFT_ANYWHERE auto partition_copy(const Policy& policy, In first, In last, Kept kept, Rest rest, Pred pred) {
  const auto in = detail::view_between("partition_copy", first, last);
  const auto to_kept = detail::view_at(kept, detail::unknown_extent);
  const auto to_rest = detail::view_at(rest, detail::unknown_extent);
  detail::require_sides(in, to_kept, to_rest);
  return detail::copy_sides<true>(policy, in, detail::as_function_object(pred), kept, to_kept, rest, to_rest);
}

}  // namespace weft::inline WEFT_ABI
