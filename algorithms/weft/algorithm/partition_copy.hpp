// partition_copy: one pass that keeps the order of both sides, in which the predicate runs once on each
// element.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/algorithm/detail/predicates.hpp>
#include <weft/engine/gpu/partition.hpp>
#include <weft/sinks/partition.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Returns the numbers written to both sides. The size of each is not known beforehand, so the outputs need
/// only start apart: they may fill one buffer from both ends. Iterator outputs may even start at one address,
/// since one of them may receive nothing.
template <class Policy, class View, class Pred, class Kept, class Rest>
WEFT_ANYWHERE auto copy_sides(const Policy& policy, const View& view, const Pred& pred, const Kept& kept,
                              const Rest& rest) {
  using value = typename View::value_type;
  constexpr const char* call = "partition_copy";
  require_writable<Kept, value>();
  require_writable<Rest, value>();
  const auto some = views::filter(view, keep_all{});
  detail::require_apart(call, some, kept);
  detail::require_apart(call, some, rest);
  if (view.extent() > 1 && kept.extent() != unknown_extent) detail::require_distinct(call, kept, rest, 1);
  if constexpr (!reporting<Policy>) {
    if (is_surely_empty(view)) return std::tuple<std::size_t, std::size_t>{};
  }
  return detail::run_call(call, policy, [&]<class Engine>(Engine& engine, [[maybe_unused]] auto* into) {
    if constexpr (Engine::on_gpu) {
      const auto source = engine.dense(view);
      auto kept_length = engine.length(into, kept.extent(), call);
      auto rest_length = engine.length(no_target, rest.extent(), call);
      const auto side = [&]<class Out>(const Out& out, auto& length) {
        if constexpr (reads_target<Out, value> && is_span<Out> && !Out::traits.on_device) {
          if (out.extent() == unknown_extent && source.extent() != 0 && staging::is_host(out.data()))
            workspace::refuse(
                "an output of another type is in host memory, and its end is unknown. Pass it as a range");
        }
        engine.bound(length, source.extent());
        return engine.template output<value>(out, source.extent(), pass_part::output(length.own));
      };
      const auto to_kept = side(kept, kept_length);
      const auto to_rest = side(rest, rest_length);
      detail::partition_on_gpu(engine, source, pred, to_kept, to_rest, kept_length, rest_length);
      return detail::results_of(kept_length, rest_length);
    } else {
      const auto source = engine.resolve(view);
      auto to_kept = engine.template output<value>(kept, most_elements(source));
      auto to_rest = engine.template output<value>(rest, most_elements(source));
      using sink = partition_sink<value, construct<value>, decltype(to_kept), decltype(to_rest)>;
      return engine.run(detail::marked_by(source, pred), sink{{}, {call, to_kept}, {call, to_rest}});
    }
  });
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
  using some = detail::filter_view<detail::view_t<In>, detail::keep_all>;
  const auto [kept_count, rest_count] = detail::copy_sides(
      policy, views::all(in), detail::projected(pred, proj), views::all(kept), views::all(rest));
  return std::make_pair(detail::part_from<some>(detail::start_of<Kept>(kept), kept_count),
                        detail::part_from<some>(detail::start_of<Rest>(rest), rest_count));
}

template <execution_policy Policy, iterator In, iterator Kept, iterator Rest, detail::predicate_at<In> Pred>
WEFT_ANYWHERE auto partition_copy(const Policy& policy, In first, In last, Kept kept, Rest rest, Pred pred) {
  using some = detail::filter_view<detail::iterator_view_t<In>, detail::keep_all>;
  const auto [kept_count, rest_count] = detail::copy_sides(
      policy, detail::view_between("partition_copy", first, last), detail::as_function_object(pred),
      detail::view_at(kept, detail::unknown_extent), detail::view_at(rest, detail::unknown_extent));
  return std::make_pair(detail::end_from<some>(kept, kept_count), detail::end_from<some>(rest, rest_count));
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
