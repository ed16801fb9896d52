// An in-order queue of work on one device.
#pragma once

#include <weft/block/block.hpp>
#include <weft/execution/stream_state.hpp>

namespace weft::inline WEFT_ABI {

/// What a queue has been asked for so far. The difference across a call is what that call cost.
struct queue_stats {
  std::size_t launches = 0;     ///< kernels; on the CPU, passes
  std::size_t waits = 0;        ///< times that the host blocked on the queue
  std::size_t allocations = 0;  ///< requests to the runtime: results, and scratch that the pool lacked

  friend bool operator==(const queue_stats&, const queue_stats&) = default;
  friend queue_stats operator-(const queue_stats& a, const queue_stats& b) {
    return {a.launches - b.launches, a.waits - b.waits, a.allocations - b.allocations};
  }
};

class queue;

namespace detail {

inline stream_state& state_of(const queue& q);

template <int Threads, class Body>
struct block_kernel {
  Body body;
  WEFT_DEVICE_INLINE void operator()() { body(block<Threads>{}); }
};

}  // namespace detail

/// Copies share the one stream, and any number of threads may use it at once.
class queue {
 public:
  /// Owns a new stream on the current device, which does not wait for the default stream.
  queue() {
    const detail::call_scope scope("queue");
    const int device = detail::runtime::current_device();
    state_ = std::make_shared<detail::stream_state>(device, detail::runtime::create_stream(), true);
  }

  /// Wraps a stream of the current device, which must outlive the queue's use.
  explicit queue(native_stream stream) {
    const detail::call_scope scope("queue");
    state_ = std::make_shared<detail::stream_state>(detail::runtime::current_device(), stream);
  }

  /// The current device's default stream, which plain `weft::gpu` uses.
  static queue default_queue() {
    const detail::call_scope scope("queue");
    return queue(detail::default_stream());
  }

  [[nodiscard]] native_stream native() const { return state_->stream; }
  [[nodiscard]] std::string device_name() const { return detail::runtime::properties(state_->device).name; }
  [[nodiscard]] queue_stats stats() const { return {state_->launches, state_->waits, state_->allocations}; }

  /// Blocks until everything enqueued has finished.
  void wait() const {
    const detail::call_scope scope("queue::wait");
    const detail::device_scope device(state_->device);
    state_->wait();
  }

  /// Enqueues `blocks` blocks, each of whose threads calls `body(block<Threads>)`.
  template <int Threads, class Body>
  const queue& launch(std::size_t blocks, const Body& body) const {
    const detail::call_scope scope("queue::launch");
    const detail::device_scope device(state_->device);
    if (blocks != 0) state_->launch<Threads>({blocks, Threads}, detail::block_kernel<Threads, Body>{body});
    return *this;
  }

  friend bool operator==(const queue&, const queue&) = default;

 private:
  friend detail::stream_state& detail::state_of(const queue& q);

  explicit queue(detail::stream_state& immortal) : state_(std::shared_ptr<void>(), &immortal) {}

  std::shared_ptr<detail::stream_state> state_;
};

inline detail::stream_state& detail::state_of(const queue& q) { return *q.state_; }

}  // namespace weft::inline WEFT_ABI
