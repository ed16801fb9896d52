// partition and stable_partition. They share one implementation, so both are stable.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/detail/predicates.hpp>
#include <weft/engine/gpu/partition.hpp>
#include <weft/engine/moving.hpp>
#include <weft/sinks/partition.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// The rejected elements go to scratch, and from there to the end of the range.
template <class R, class Policy, class Pred>
auto partition_range(const char* call, const Policy& policy, R& range, const Pred& pred) {
  using kept_part = filter_view<view_t<R>, Pred>;
  using value = value_t<R>;
  const auto view = views::all(range);
  if constexpr (!reporting<Policy>) {
    if (view.extent() == 0) return detail::part_from<kept_part>(detail::start_of<R>(range), 0);
  }
  const auto job = [&]<class Engine>(Engine& engine, [[maybe_unused]] auto* into) {
    auto data = engine.resolve(view, intent::update);
    if constexpr (Engine::on_gpu) {
      const device_span<value> rest(engine.work().template scratch<value>(data.extent()), data.extent());
      auto* rejected = engine.work().template scratch<std::size_t>(1);
      auto kept = engine.length(into, data.extent(), call);
      engine.bound(kept, data.extent());
      detail::partition_on_gpu(engine, data, pred, data, rest, kept, {{rejected}});
      engine.launch(rest, tail_consumer<decltype(data), value>{{}, data, rejected});
      return kept;
    } else {
      move_buffer<value> rest(data.extent());
      using sink = partition_sink<value, move_out<value>, decltype(data), decltype(rest.in())>;
      const auto [kept, rejected] =
          engine.run(detail::marked_by(data, pred), sink{{}, {call, data}, {call, rest.in()}}).parts;
      engine.write(rest.out().slice(0, rejected.count), data.slice(kept.count, rejected.count));
      return kept;
    }
  };
  return detail::part_from<kept_part>(detail::start_of<R>(range), detail::run_call(call, policy, job));
}

}  // namespace detail

/// Brings the elements that satisfy `pred` to the start, and returns them. Both sides keep their order, and
/// `pred` runs once on each element. One pass, and one more over the rest, through scratch as large as the
/// range.
#define WEFT_DEFINE_PARTITION(name)                                                                          \
  template <execution_policy Policy, detail::rearrangeable R, class Pred, class Proj = std::identity>        \
    requires detail::predicate_of<Pred, R, Proj>                                                             \
  auto name(const Policy& policy, R&& range, Pred pred, Proj proj = {}) {                                    \
    return detail::partition_range<R>(#name, policy, range, detail::projected(pred, proj));                  \
  }                                                                                                          \
                                                                                                             \
  template <execution_policy Policy, detail::rearrangeable_at It, detail::predicate_at<It> Pred>             \
  auto name(const Policy& policy, It first, It last, Pred pred) {                                            \
    return detail::end_unless_deferred(weft::name(policy, detail::range_between(#name, first, last), pred)); \
  }

WEFT_DEFINE_PARTITION(partition)
WEFT_DEFINE_PARTITION(stable_partition)
#undef WEFT_DEFINE_PARTITION

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
