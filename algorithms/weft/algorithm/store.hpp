// store: a pipeline's elements in a container. They are constructed from the pipeline's, never assigned.
// After a filter the upper bound is allocated, so the capacity may exceed the size; take(n) lowers that
// bound to n.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/engine/write.hpp>
#include <weft/memory/device_vector.hpp>
#include <weft/pipeline/callables.hpp>
#include <weft/views/transform.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class T, class View>
WEFT_ANYWHERE auto elements_as(const View& view) {
  if constexpr (std::same_as<T, typename View::value_type>) {
    return view;
  } else {
    return views::transform(view, construct<T>{});
  }
}

template <class Policy>
constexpr void require_waiting() {
  static_assert(!own_policy<Policy>::is_async,
                "weft: store waits for the size of its container. Under .async(), copy to a range with room");
}

template <class Policy, class T>
device_vector<T> new_vector(const Policy& policy, std::size_t capacity, const device_vector<T>& model) {
  const call_scope scope("store");
  std::optional<queue> own;
  if constexpr (own_policy<Policy>::queued) {
    if (state_of(policy).resource) own = queue_of(policy);
    if (!own) ++state_of(policy).allocations;
  }
  return detail::empty_like(model, capacity, own);
}

template <class Engine, class Policy, class View, class T>
device_vector<T> in_new_vector(Engine& engine, const Policy& policy, const View& source,
                               const device_vector<T>& model, auto* into) {
  device_vector<T> fresh;
  const std::size_t count = detail::write_with_room(source, [&](std::size_t size) -> std::size_t {
    fresh = detail::new_vector(policy, size, model);
    try {
      return detail::finish(engine, engine.copy(source, detail::view_at(fresh.begin(), size), into), into);
    } catch (const capacity_error& error) {
      if (!View::traits.open_ended) throw;
      return error.required();
    }
  });
  fresh.resize(count, uninitialized);
  if (View::traits.open_ended) fresh.shrink_to_fit();
  return fresh;
}

}  // namespace detail

/// Resizes `out`, which the pipeline may read, to hold exactly its elements, and returns it.
template <execution_policy Policy, source In, class T>
  requires std::is_constructible_v<T, detail::value_t<In>>
device_vector<T>& store(const Policy& policy, In&& in, device_vector<T>& out) {
  detail::require_waiting<Policy>();
  const auto view = detail::elements_as<T>(views::all(in));
  if constexpr (detail::may_fuse<detail::view_t<In>>()) {
    if (detail::can_fuse(views::all(in)))
      return weft::store(policy, detail::fuse_plans{}(views::all(in)), out);
  }
  if (!detail::reporting<Policy> && detail::is_surely_empty(view)) return out.clear(), out;
  detail::run_call("store", policy, [&](auto& engine, auto* into) {
    const auto source = engine.bounded(view);
    if (const auto room = detail::view_at(out.begin(), out.capacity());
        detail::may_reuse(view, source, room)) {
      out.resize(detail::finish(engine, engine.copy(source, room, into), into), uninitialized);
    } else {
      out = detail::in_new_vector(engine, policy, source, out, into);
    }
    return detail::no_result{};
  });
  return out;
}

template <execution_policy Policy, source In, class T, class Allocator>
  requires std::is_constructible_v<T, detail::value_t<In>>
std::vector<T, Allocator>& store(const Policy& policy, In&& in, std::vector<T, Allocator>& out) {
  detail::require_waiting<Policy>();
  const auto view = detail::elements_as<T>(views::all(in));
  if constexpr (detail::may_fuse<detail::view_t<In>>()) {
    if (detail::can_fuse(views::all(in)))
      return weft::store(policy, detail::fuse_plans{}(views::all(in)), out);
  }
  if constexpr (detail::own_policy<Policy>::where == detail::processor::gpu) {
    std::vector<T, Allocator> fresh(out.get_allocator());
    if constexpr (decltype(view)::traits.dense) fresh.reserve(view.extent());
    detail::write_iterator("store", policy, view, std::back_inserter(fresh));
    out.swap(fresh);
  } else {
    detail::run_call("store", policy,
                     [&](auto& engine, auto* /*into*/) { return engine.store(view, out), out.size(); });
  }
  return out;
}

/// The elements in a device_vector under `gpu` and `device`, in a std::vector under `seq` and `par`.
template <execution_policy Policy, source In>
[[nodiscard]] auto store(const Policy& policy, In&& in) {
  using T = detail::value_t<In>;
  std::conditional_t<detail::own_policy<Policy>::queued, device_vector<T>, std::vector<T>> out;
  weft::store(policy, in, out);
  return out;
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
