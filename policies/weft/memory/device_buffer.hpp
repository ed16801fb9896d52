// Owns raw device memory. With a queue its operations are stream-ordered; without one they are synchronous.
#pragma once

#include <weft/execution/queue.hpp>
#include <weft/scratch/pool.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class T>
class device_buffer {
 public:
  device_buffer() = default;

  device_buffer(std::size_t capacity, std::optional<queue> order) : order_(std::move(order)) {
    if (capacity == 0) return;
    const std::size_t bytes = bytes_for<T>(capacity);
    const stream_scope on(order_ ? state_of(*order_) : default_stream());
    made_in_ = on.now;
    pooled_ = order_ && !on.state.resource && properties_of(made_in_.device).has_pools;
    allocation_ = per_device<scratch_pool>(made_in_.device).allocate_with_retry([&] {
      if (on.state.resource) return on.state.resource->allocate(bytes, on.state.stream);
      return pooled_ ? runtime::allocate_in_order(bytes, on.state.stream)
                     : runtime::allocate(bytes, memory_kind::device);
    });
    if (order_) ++on.state.allocations;
    capacity_ = capacity;
  }

  device_buffer(device_buffer&& other) noexcept { swap(other); }
  device_buffer& operator=(device_buffer other) noexcept {
    swap(other);
    return *this;
  }

  ~device_buffer() {
    if (allocation_ == nullptr) return;
    try {
      if (made_in_.is_live()) {
        deallocate();
      } else if (pooled_) {
        free_after_reset(allocation_);
      }
    } catch (const device_error&) {  // NOLINT(bugprone-empty-catch): a lost device fails the next call too
    }
  }

  [[nodiscard]] T* data() const { return first_aligned<T>(allocation_); }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] const std::optional<queue>& order() const { return order_; }

  /// Calls `enqueue(stream)`. Without a queue to keep order, or if the host needs the outcome, it then waits.
  template <class Enqueue>
  void submit(bool host_needs_it, Enqueue enqueue) const {
    const stream_scope on(stream());
    if (allocation_ != nullptr && on.now != made_in_)
      call_scope::fail<device_error>("the device has been reset, and the vector's elements are lost");
    enqueue(on.state);
    if (host_needs_it || !order_) on.state.wait();
  }

  /// Waits for the queue, if there is one. Unlike queue::wait(), it leaves other calls' errors alone.
  void wait() const {
    if (order_) submit(true, [](stream_state& /*stream*/) {});
  }

 private:
  [[nodiscard]] stream_state& stream() const {
    if (order_) return state_of(*order_);
    return allocation_ != nullptr ? default_stream(null_stream::unknown, made_in_.device) : default_stream();
  }

  void deallocate() {
    const stream_scope on(stream());
    if (on.state.resource) {
      on.state.resource->deallocate(allocation_, bytes_for<T>(capacity_), on.state.stream);
    } else if (pooled_) {
      runtime::deallocate_in_order(allocation_, on.state.stream);
    } else {
      if (order_) runtime::wait(on.state.stream);
      runtime::deallocate(allocation_, memory_kind::device);
    }
  }

  void swap(device_buffer& other) noexcept {
    std::swap(allocation_, other.allocation_);
    std::swap(capacity_, other.capacity_);
    std::swap(made_in_, other.made_in_);
    std::swap(pooled_, other.pooled_);
    order_.swap(other.order_);
  }

  void* allocation_ = nullptr;
  std::size_t capacity_ = 0;
  context made_in_;
  bool pooled_ = false;
  std::optional<queue> order_;
};

}  // namespace weft::inline WEFT_ABI::detail
