// One of the driver's stream-ordered memory pools. Its idle memory is no loss to the program, since the
// driver reclaims it for any allocation that would otherwise fail.
#pragma once

#include <optional>

#include <weft/stream/stream_state.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The pool is created by the first allocation. The owner does the locking, and makes the device current.
class driver_pool {
 public:
  /// `kept` is the release threshold, down to which the pool frees idle memory when the host waits.
  driver_pool(int device, std::size_t kept) : device_(device), kept_(kept) {}

  void* allocate(std::size_t bytes, native_stream stream) {
    if (!pool_) pool_ = runtime::create_pool(device_, kept_);
    void* p = runtime::allocate_in_order(bytes, stream, *pool_);
    used_ += bytes;
    most_used_ = max(most_used_, used_);
    return p;
  }

  /// The memory is idle once the host has waited for the stream.
  void deallocate_in_order(void* p, std::size_t bytes, native_stream stream) {
    runtime::deallocate_in_order(p, stream);
    used_ -= bytes;
  }

  /// Frees memory that no enqueued work uses, so that it is idle at once.
  void deallocate(void* p, std::size_t bytes, native_stream side) {
    runtime::deallocate_unused(p, side);
    used_ -= bytes;
  }

  /// The bytes in use or idle. What the driver has reserved but weft has never used is left out.
  [[nodiscard]] std::size_t held() const {
    return pool_ ? max(used_, min(runtime::reserved_bytes(*pool_), most_used_)) : 0;
  }

  /// Releases the idle memory. A stream-ordered free counts only once the host has waited for it.
  void trim() {
    if (pool_) runtime::trim(*pool_);
    most_used_ = used_;
  }

  /// Forgets the pool after a reset of the device. Allocations that survived the reset must still be freed.
  void abandon() {
    if (pool_ && runtime::pools_outlive_reset) runtime::destroy_pool(*pool_);
    *this = {device_, kept_};
  }

 private:
  int device_;
  std::size_t kept_;
  std::optional<runtime::pool> pool_;
  std::size_t used_ = 0, most_used_ = 0;
};

/// Frees an allocation from a pool of a context that has ended.
inline void free_after_reset(void* p) noexcept {
  if constexpr (runtime::pools_outlive_reset) runtime::deallocate(p, memory_kind::device);
}

}  // namespace weft::inline WEFT_ABI::detail
