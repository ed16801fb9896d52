// store: a pipeline's elements in a container. They are constructed from the pipeline's, never assigned.
// After a filter the upper bound is allocated, so the capacity may exceed the size.
#pragma once

#include <weft/algorithm/callables.hpp>
#include <weft/engine/run.hpp>
#include <weft/memory/device_vector.hpp>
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
concept queued = std::same_as<Policy, gpu_policy> || std::same_as<Policy, device_policy>;

template <class Policy, class View, class T>
void store_in_capacity(const Policy& policy, const View& view, device_vector<T>& out) {
  out.resize(detail::run_copy("store", policy, view, detail::view_at(out.begin(), out.capacity())),
             uninitialized);
}

template <class Policy, class View, class T>
device_vector<T> store_in_new(const Policy& policy, const View& view, const device_vector<T>& model) {
  const call_scope scope("store");
  std::optional<device_scope> device;
  if constexpr (queued<Policy>) device.emplace(state_of(policy).device);
  auto fresh = detail::empty_like(model, view.extent());
  if constexpr (queued<Policy>) ++state_of(policy).allocations;
  detail::store_in_capacity(policy, view, fresh);
  return fresh;
}

}  // namespace detail

/// Resizes `out`, which the pipeline may read, to hold exactly its elements, and returns it.
template <execution_policy Policy, source In, class T>
  requires std::is_constructible_v<T, detail::value_t<In>>
device_vector<T>& store(const Policy& policy, In&& in, device_vector<T>& out) {
  const auto view = detail::elements_as<T>(views::all(in));
  if (view.extent() <= out.capacity()) {
    detail::store_in_capacity(policy, view, out);
  } else {
    out = detail::store_in_new(policy, view, out);
  }
  return out;
}

template <execution_policy Policy, source In, class T, class Allocator>
  requires std::is_constructible_v<T, detail::value_t<In>>
std::vector<T, Allocator>& store(const Policy& policy, In&& in, std::vector<T, Allocator>& out) {
  const auto view = detail::elements_as<T>(views::all(in));
  if constexpr (std::same_as<Policy, gpu_policy>) {
    std::vector<T, Allocator> fresh(out.get_allocator());
    if constexpr (decltype(view)::traits.dense) fresh.reserve(view.extent());
    detail::write_iterator("store", policy, view, std::back_inserter(fresh));
    out.swap(fresh);
  } else {
    detail::with_engine("store", policy, [&](auto& engine) { engine.store(view, out); });
  }
  return out;
}

/// The elements in a device_vector under `gpu` and `device`, in a std::vector under `seq` and `par`.
template <execution_policy Policy, source In>
[[nodiscard]] auto store(const Policy& policy, In&& in) {
  using T = detail::value_t<In>;
  std::conditional_t<detail::queued<Policy>, device_vector<T>, std::vector<T>> out;
  weft::store(policy, in, out);
  return out;
}

}  // namespace weft::inline WEFT_ABI
