// Detects a device reset by a one-byte allocation: after a reset its address has no allocation, or one with
// another id. Unlike a query of the legacy stream, this query cannot invalidate a graph capture.
#pragma once

#include <mutex>

#include <weft/backend/native/runtime.hpp>

namespace weft::inline WEFT_ABI::detail::runtime {

struct reset_sentinel {
  void* byte;
  std::uint64_t allocation, context;
  const reset_sentinel* earlier;  // kept, since another thread may be reading it

  [[nodiscard]] bool is_intact() const { return allocation == 0 || allocation_id(byte) == allocation; }
};

/// Null until weft has used the device.
inline std::atomic<const reset_sentinel*>& latest_sentinel(int device) {
  static auto* const sentinels =
      new std::atomic<const reset_sentinel*>[static_cast<std::size_t>(device_count())] {};
  return sentinels[device];
}

/// A number for the context of `device`, the current one, which changes when the program resets the device.
inline std::uint64_t context_id(int device) {
  std::atomic<const reset_sentinel*>& latest = latest_sentinel(device);
  const reset_sentinel* seen = latest;
  if (seen != nullptr && seen->is_intact()) return seen->context;

  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const relaxed_capture_mode allowed;
  // This gives a context to a thread that has made no runtime call yet. Unlike SetDevice, it does not replace
  // a context that the program has made current.
  check(WEFT_NATIVE(Free)(nullptr), "starting the device");
  seen = latest;
  if (seen == nullptr || !seen->is_intact()) {
    void* byte = allocate(1, memory_kind::device);
    latest = seen =
        new reset_sentinel{byte, allocation_id(byte), seen != nullptr ? seen->context + 1 : 0, seen};
  }
  return seen->context;
}

}  // namespace weft::inline WEFT_ABI::detail::runtime
