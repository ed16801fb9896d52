// Chooses the engine, the CPU's or the GPU's, that runs a call under a given policy.
#pragma once

#include <weft/engine/cpu/engine.hpp>
#include <weft/engine/gpu/engine.hpp>
#include <weft/execution/policy.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The call's result goes somewhere besides its return value, so even an empty input runs it.
template <class Policy>
concept reporting = own_policy<Policy>::is_async || !std::is_void_v<typename own_policy<Policy>::into_type>;

template <class Policy, class Job>
auto on_gpu(const char* call, const Policy& policy, const Job& job) {
  static_assert(
      config::has_gpu || never<Job>,
      "weft: weft::gpu needs a GPU back end. Compile with nvcc or hipcc, or with -DWEFT_EMULATE=32 for the "
      "emulator; weft::device runs under every back end");
  if constexpr (config::has_gpu) {
    const call_scope scope(call);
    const call_trace trace(call, "the GPU");
    gpu_engine<Policy::is_deterministic, !Policy::is_async, typename Policy::into_type> engine(policy);
    return job(engine);
  } else {
    const cpu_engine<true> engine(call);  // never runs: it only keeps other errors from following
    return job(engine);
  }
}

template <class Policy, class Job>
WEFT_ANYWHERE auto on_cpu(const char* call, const Policy& policy, const Job& job) {
  const call_trace trace(call, "the CPU");
  std::atomic<std::size_t>* passes = nullptr;
  if constexpr (Policy::queued) passes = &state_of(policy).launches;
  const cpu_engine<Policy::where != processor::this_thread, Policy::is_deterministic> engine(call, passes);
  using into = typename Policy::into_type;
  if constexpr (std::is_void_v<into> || std::is_void_v<decltype(job(engine))>) {
    return job(engine);
  } else {
    auto result = job(engine);
    detail::overwrite(*target_of(policy), static_cast<into>(result));
    return result;
  }
}

/// On the CPU there is nothing to wait for, but a result or an error is still kept for get().
template <class Policy, class Job>
auto on_cpu_deferred(const char* call, const Policy& policy, const Job& job) {
  using result = decltype(detail::on_cpu(call, policy, job));
  const auto pending = std::make_shared<pending_call>(call);
  [[maybe_unused]] result* value = nullptr;
  stream_id stream = error_log::no_queue;
  if constexpr (Policy::queued) stream = state_of(policy).id();
  const bool failed = !pending->run_on_cpu(stream, [&] {
    if constexpr (std::is_void_v<result>) {
      detail::on_cpu(call, policy, job);
    } else {
      const auto kept = std::make_shared<result>(detail::on_cpu(call, policy, job));
      pending->host_value = kept;
      value = kept.get();
      if constexpr (std::same_as<result, std::size_t>) pending->most_written = *value;
    }
  });
  if (failed) {
    if constexpr (std::same_as<result, std::size_t>) {
      const auto none = std::make_shared<std::size_t>(0);
      pending->host_value = none;
      value = none.get();
    }
  }
  if constexpr (std::is_void_v<result>) {
    return deferred<void>(pending);
  } else {
    return deferred<result>(pending, value, target_of(policy));
  }
}

/// Calls `job(engine)` with the policy's engine.
template <class Policy, class Job>
WEFT_ANYWHERE auto with_engine(const char* call, const Policy& policy, const Job& job) {
  static_assert(!joining<Policy>);
  if constexpr (!std::same_as<Policy, own_policy<Policy>>) {
    return detail::with_engine(call, own_policy<Policy>{}, job);
  } else if constexpr (Policy::where == processor::gpu) {
    return detail::on_gpu(call, policy, job);
  } else if constexpr (Policy::is_async) {
    return detail::on_cpu_deferred(call, policy, job);
  } else {
    return detail::on_cpu(call, policy, job);
  }
}

}  // namespace weft::inline WEFT_ABI::detail
