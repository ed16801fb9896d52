// The start of every call: it makes the policy's engine, has it run the call's passes, and finishes.
#pragma once

#include <weft/engine/cpu/engine.hpp>
#include <weft/engine/finish.hpp>
#include <weft/engine/gpu/engine.hpp>
#include <weft/execution/policy.hpp>

namespace weft::inline WEFT_ABI {

/// A deferred result that only the host can put in its final form: an iterator, or a std::optional.
template <class T, class Finish>
class deferred_result : public deferred<void> {
 public:
  deferred_result() = default;
  deferred_result(const deferred<T>& raw, Finish finish)
      : deferred<void>(raw), raw_(raw), finish_(std::move(finish)) {}

  /// As deferred<void>::get, and then the result.
  auto get() const { return finish_(raw_.get()); }

  /// The iterator's distance from the start, for kernels that come later in the call's queue. Keep this
  /// object until they have run.
  [[nodiscard]] std::size_t* position_ptr() const
    requires std::same_as<T, std::size_t>
  {
    return raw_.data();
  }

 private:
  deferred<T> raw_;
  Finish finish_{};
};

namespace detail {

/// `finish(raw)`, now or in get().
template <class Raw, class Finish>
WEFT_ANYWHERE auto finished_by(Raw raw, const Finish& finish) {
  if constexpr (instance_of<Raw, deferred>) {
    return deferred_result(raw, finish);
  } else {
    return finish(std::move(raw));
  }
}

/// The call's result goes somewhere besides its return value, so even an empty input runs it.
template <class Policy>
concept reporting = own_policy<Policy>::is_async || !std::is_void_v<typename own_policy<Policy>::into_type>;

/// Without a GPU back end, a GPU policy gets the CPU's engine, which keeps other errors from following.
template <class Policy>
using engine_for =
    std::conditional_t<Policy::where == processor::gpu && config::has_gpu,
                       gpu_engine<Policy::is_deterministic, !Policy::is_async>,
                       cpu_engine<Policy::where != processor::this_thread, Policy::is_deterministic>>;

/// On the CPU there is nothing to wait for, but a result or an error is still kept for get().
template <class Policy, class Job>
auto run_deferred_on_cpu(const char* call, const Policy& policy, const Job& job) {
  const engine_for<Policy> engine(call, policy);
  auto* into = target_of(policy);
  using result = decltype(job(engine, into));
  const auto pending = std::make_shared<pending_call>(call);
  stream_id stream = error_log::no_queue;
  if constexpr (Policy::queued) stream = state_of(policy).id();
  std::shared_ptr<result> kept;
  pending->run_on_cpu(stream, [&] {
    const call_trace trace(call, "the CPU");
    pending->host_value = kept = std::make_shared<result>(detail::completed(engine, job(engine, into), into));
  });
  return detail::deferred_at(pending, kept.get(), into);
}

/// Runs a call whose passes `job(engine, the target of .into())` makes. The job returns the result.
template <class Policy, class Job>
WEFT_ANYWHERE auto run_call(const char* call, const Policy& policy, const Job& job) {
  static_assert(!joining<Policy>);
  static_assert(
      config::has_gpu || own_policy<Policy>::where != processor::gpu,
      "weft: weft::gpu needs a GPU back end. Compile with nvcc or hipcc, or with -DWEFT_EMULATE=32 for the "
      "emulator; weft::device runs under every back end");
  if constexpr (!std::same_as<Policy, own_policy<Policy>>) {
    return detail::run_call(call, own_policy<Policy>{}, job);
  } else if constexpr (Policy::is_async && !engine_for<Policy>::on_gpu) {
    return detail::run_deferred_on_cpu(call, policy, job);
  } else {
    const call_trace trace(call, "the CPU");
    const engine_for<Policy> engine(call, policy);
    return detail::finish(engine, job(engine, target_of(policy)), target_of(policy));
  }
}

/// The same on a GPU. This is host code, or nvcc would warn of the engine's destructor.
template <class Policy, class Job>
  requires(engine_for<own_policy<Policy>>::on_gpu && !joining<Policy>)
auto run_call(const char* call, const Policy& policy, const Job& job) {
  const call_trace trace(call, "the GPU");
  const engine_for<Policy> engine(call, policy);
  return detail::finish(engine, job(engine, target_of(policy)), target_of(policy));
}

/// Runs a call that takes a view through a sink which writes no range.
template <class Policy, class View, class Sink>
WEFT_ANYWHERE auto run_sink(const char* call, const Policy& policy, const View& view, const Sink& sink) {
  if constexpr (joining<Policy>) {
    return policy.run(view, sink);
  } else {
    const auto job = [&](const auto& engine, auto* into) { return engine.run(view, sink, into); };
    if constexpr (!reporting<Policy>) {
      using result = decltype(detail::run_call(call, policy, job));
      if (is_surely_empty(view)) return static_cast<result>(sink.result(on_host{}, sink.seed()));
    }
    return detail::run_call(call, policy, job);
  }
}

/// `init` and the view's elements, combined in order in the type A.
template <class A, class Policy, class View, class Init, class Op>
WEFT_ANYWHERE auto run_fold(const char* call, const Policy& policy, const View& view, Init&& init,
                            const Op& op) {
  return detail::run_sink(call, policy, view, detail::fold_in<A, View>(std::forward<Init>(init), op));
}

/// Runs a call that returns one value. `ask(engine)` makes the passes and returns a function of the site,
/// which gives the value once they are done. If `obvious`, the value is `known` without any pass.
template <class R, class Policy, class Ask>
WEFT_ANYWHERE auto run_query(const char* call, const Policy& policy, bool obvious, R known, const Ask& ask) {
  if constexpr (!reporting<Policy>) {
    if (obvious) return known;
  }
  return detail::run_call(call, policy, [&](const auto& engine, auto* into) {
    return engine.template answer<R>(ask(engine), into);
  });
}

/// Calls `change(engine)` unless the call is `idle`, and returns `count` as a write of so many would.
template <class Policy, class Change>
WEFT_ANYWHERE auto run_change(const char* call, const Policy& policy, bool idle, std::size_t count,
                              const Change& change) {
  if constexpr (!reporting<Policy>) {
    if (idle) return count;
  }
  return detail::run_call(call, policy, [&](const auto& engine, auto* /*into*/) {
    if (!idle) change(engine);
    return written{count, count, call};
  });
}

}  // namespace detail
}  // namespace weft::inline WEFT_ABI
