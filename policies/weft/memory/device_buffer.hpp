// Owns raw device memory, in the order of a queue or of the whole device.
#pragma once

#include <optional>

#include <weft/execution/queue.hpp>
#include <weft/memory/scratch.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class T>
class device_buffer {
 public:
  device_buffer() = default;

  device_buffer(std::size_t capacity, std::optional<queue> order) : order_(std::move(order)) {
    if (capacity == 0) return;
    const std::size_t bytes = bytes_for<T>(capacity);
    device_ = order_ ? state_of(*order_).device : runtime::current_device();
    const device_scope scope(device_);
    allocation_ = per_device<scratch_pool>(device_).with_room([&] {
      return order_ ? state_of(*order_).allocate(bytes) : runtime::allocate(bytes, memory_kind::device);
    });
    capacity_ = capacity;
  }

  device_buffer(device_buffer&& other) noexcept { swap(other); }
  device_buffer& operator=(device_buffer other) noexcept {
    swap(other);
    return *this;
  }

  ~device_buffer() {
    if (allocation_ == nullptr) return;
    if (order_) {
      state_of(*order_).deallocate(allocation_, bytes_for<T>(capacity_));
    } else {
      runtime::deallocate(allocation_, memory_kind::device);
    }
  }

  [[nodiscard]] T* data() const { return first_aligned<T>(allocation_); }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] const std::optional<queue>& order() const { return order_; }

  /// Calls `enqueue(stream)`. Without a queue to keep order, or if the host needs the outcome, it then waits.
  template <class Enqueue>
  void submit(bool host_needs_it, Enqueue enqueue) const {
    const device_scope scope(device_);
    stream_state& stream = order_ ? state_of(*order_) : per_device<stream_state>(device_);
    enqueue(stream);
    if (host_needs_it || !order_) stream.wait();
  }

 private:
  void swap(device_buffer& other) noexcept {
    std::swap(allocation_, other.allocation_);
    std::swap(capacity_, other.capacity_);
    std::swap(device_, other.device_);
    order_.swap(other.order_);
  }

  void* allocation_ = nullptr;
  std::size_t capacity_ = 0;
  int device_ = 0;
  std::optional<queue> order_;
};

}  // namespace weft::inline WEFT_ABI::detail
