// The execution policies: where a call runs.
#pragma once

#include <optional>

#include <weft/execution/queue.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// A policy that runs on a queue's device: a GPU, or under the cpu back end the CPU's threads.
template <bool Gpu>
class queued_policy {
 public:
  /// The same policy, in the order of `q`.
  [[nodiscard]] queued_policy on(const queue& q) const {
    queued_policy changed = *this;
    changed.queue_ = q;
    return changed;
  }
  [[nodiscard]] queued_policy on(native_stream stream) const { return on(queue(stream)); }

  friend stream_state& state_of(const queued_policy& policy) {
    return policy.queue_ ? state_of(*policy.queue_) : default_stream();
  }

 private:
  std::optional<queue> queue_;
};

}  // namespace detail

struct seq_policy {};
struct par_policy {};
using gpu_policy = detail::queued_policy<true>;
using device_policy = detail::queued_policy<config::has_gpu>;

/// On the calling thread, in order. It can be called inside a kernel.
WEFT_CONSTANT seq_policy seq{};
/// On the CPU's threads.
inline constexpr par_policy par{};
/// On the GPU, or on the emulator.
inline const gpu_policy gpu{};
/// Where a device_vector lives: as `par` under the cpu back end, and as `gpu` under the others.
inline const device_policy device{};

template <class P>
concept execution_policy = std::same_as<P, seq_policy> || std::same_as<P, par_policy> ||
                           std::same_as<P, gpu_policy> || std::same_as<P, device_policy>;

}  // namespace weft::inline WEFT_ABI
