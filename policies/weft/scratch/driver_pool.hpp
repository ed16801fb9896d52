// One of the driver's stream-ordered memory pools. What is idle in it is no loss to the program, since the
// driver takes that back for any allocation that needs it.
#pragma once

#include <optional>

#include <weft/stream/stream_state.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Made at its first allocation. Its owner keeps threads apart, and makes its device current.
class driver_pool {
 public:
  /// After any wait for the device it holds at most `kept` bytes, unless more are in use.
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

  /// No work is using the memory, and it is idle at once.
  void deallocate(void* p, std::size_t bytes, native_stream side) {
    runtime::deallocate_unused(p, side);
    used_ -= bytes;
  }

  /// In use or idle. The driver reserves many megabytes at a time, and what has never been used is left out.
  [[nodiscard]] std::size_t held() const {
    return pool_ ? max(used_, min(runtime::reserved_bytes(*pool_), most_used_)) : 0;
  }

  /// Gives up what is idle, as far as the host has waited for its release.
  void trim() {
    if (pool_) runtime::trim(*pool_);
    most_used_ = used_;
  }

  /// After a reset of the device. Allocations that have outlived it keep their memory until they are freed.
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
