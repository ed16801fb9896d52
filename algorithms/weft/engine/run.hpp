// The three things that an algorithm can do with a pipeline: write it, fold it, visit it.
#pragma once

#include <weft/engine/cpu.hpp>
#include <weft/engine/gpu.hpp>
#include <weft/execution/policy.hpp>
#include <weft/views/all.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class Out, class Value>
concept writable_with = Out::traits.indexable &&
                        (std::is_assignable_v<typename Out::reference, Value> ||
                         (std::same_as<typename Out::reference, Value&> && device_element<Value>)) &&
                        (std::is_reference_v<typename Out::reference> ||
                         !std::same_as<typename Out::reference, typename Out::value_type> ||
                         std::is_assignable_v<const typename Out::reference, Value>);

}  // namespace detail

/// A range that elements of type Value can be written to.
template <class Out, class Value>
concept output_of = source<Out> && detail::writable_with<detail::view_t<Out>, Value>;

/// A range that the elements of In can be written to.
template <class Out, class In>
concept output_for = output_of<Out, detail::value_t<In>>;

/// What the iterator forms take.
template <class It>
concept iterator = std::input_or_output_iterator<It> && std::copyable<It>;

namespace detail {

template <class It>
using iterator_view_t = decltype(detail::view_at(std::declval<It>(), 0));
template <class It>
using iterator_reference_t = typename iterator_view_t<It>::reference;
template <class It>
using iterator_value_t = typename iterator_view_t<It>::value_type;

template <class Job>
auto on_gpu(const char* call, const gpu_policy& policy, const Job& job) {
  static_assert(
      config::has_gpu || never<Job>,
      "weft: weft::gpu needs a GPU back end. Compile with nvcc or hipcc, or with -DWEFT_EMULATE=32 for the "
      "emulator; weft::device runs under every back end");
  if constexpr (config::has_gpu) {
    gpu_engine engine(call, policy);
    return job(engine);
  } else {
    const cpu_engine<true> engine(call);  // never compiles to a program: keeps the message the only error
    return job(engine);
  }
}

/// Calls `job(engine)` with the policy's engine.
template <class Policy, class Job>
WEFT_ANYWHERE auto with_engine(const char* call, const Policy& policy, const Job& job) {
  if constexpr (std::same_as<Policy, gpu_policy>) {
    return detail::on_gpu(call, policy, job);
  } else {
    std::atomic<std::size_t>* passes = nullptr;
    if constexpr (std::same_as<Policy, device_policy>) passes = &state_of(policy).launches;
    const cpu_engine<!std::same_as<Policy, seq_policy>> engine(call, passes);
    return job(engine);
  }
}

/// Writes the view's elements to the start of `out`, and returns their number.
template <class Policy, class View, class Out>
WEFT_ANYWHERE std::size_t run_copy(const char* call, const Policy& policy, const View& view, const Out& out) {
  if constexpr (View::traits.dense) require_room(call, view.extent(), out.extent());
  if (view.extent() == 0) return 0;
  const Out needed = out.slice(0, lesser(out.extent(), view.extent()));
  const std::size_t count =
      detail::with_engine(call, policy, [&](auto& engine) { return engine.copy(view, needed); });
  require_room(call, count, out.extent());
  return count;
}

/// The range form of a write: returns the part of `out` written.
template <class Policy, class View, class Out>
WEFT_ANYWHERE auto write_range(const char* call, const Policy& policy, const View& view, Out& out) {
  const std::size_t count = detail::run_copy(call, policy, view, views::all(out));
  return subrange(detail::begin_of(out), detail::advanced(detail::begin_of(out), count));
}

/// The iterator form of a write: returns the end of what was written.
template <class Policy, class View, class It>
WEFT_ANYWHERE It write_iterator(const char* call, const Policy& policy, const View& view, It out) {
  return detail::advanced(out, detail::run_copy(call, policy, view, detail::view_at(out, view.extent())));
}

/// `init` and the view's elements, combined in order in the type A.
template <class A, class Policy, class View, class Init, class Op>
WEFT_ANYWHERE A run_fold(const char* call, const Policy& policy, const View& view, Init&& init,
                         const Op& op) {
  A first = static_cast<A>(std::forward<Init>(init));
  if (view.extent() == 0) return first;
  return detail::with_engine(call, policy, [&](auto& engine) { return engine.fold(view, first, op); });
}

template <class Policy, class View, class F>
WEFT_ANYWHERE void run_for_each(const char* call, const Policy& policy, const View& view, const F& f) {
  if (view.extent() != 0) detail::with_engine(call, policy, [&](auto& engine) { engine.for_each(view, f); });
}

}  // namespace detail
}  // namespace weft::inline WEFT_ABI
