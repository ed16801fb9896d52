// SYCL's unified shared memory: raw allocations for a queue's device. They throw out_of_memory where SYCL's
// return null, and give null for no elements. Under the cpu back end all three kinds are ordinary memory.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/execution/queue.hpp>
#include <weft/scratch/pool.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

template <class T>
T* allocate_usm(const char* call, length count, const queue& q, memory_kind kind) {
  using element = std::conditional_t<std::is_void_v<T>, std::byte, T>;
  static_assert(alignof(element) <= allocation_alignment,
                "weft: USM is aligned to 256 bytes. Use a device_vector");
  const call_scope scope(call);
  const std::size_t bytes = bytes_for<element>(count.checked(call));
  if (bytes == 0) return nullptr;
  stream_state& stream = state_of(q);
  const device_scope device(stream.device);
  void* p = per_device<scratch_pool>(stream.device).allocate_with_retry([&] {
    return runtime::allocate(bytes, kind);
  });
  ++stream.allocations;
  return static_cast<T*>(p);
}

}  // namespace detail

/// `count` elements, or bytes without a type, that only the device can reach.
template <class T = void>
[[nodiscard]] T* malloc_device(detail::length count, const queue& q) {
  return detail::allocate_usm<T>("malloc_device", count, q, detail::memory_kind::device);
}

/// Pinned host memory, which the device can reach too.
template <class T = void>
[[nodiscard]] T* malloc_host(detail::length count, const queue& q) {
  return detail::allocate_usm<T>("malloc_host", count, q, detail::memory_kind::pinned);
}

/// Managed memory, which moves to whichever side touches it.
template <class T = void>
[[nodiscard]] T* malloc_shared(detail::length count, const queue& q) {
  return detail::allocate_usm<T>("malloc_shared", count, q, detail::memory_kind::managed);
}

/// Frees any of the three. Null is ignored.
inline void free(void* p, const queue& /*q*/) {
  if (p == nullptr) return;
  const detail::memory_kind kind = detail::runtime::locate(p);
  const detail::call_scope scope("free");
  if (config::has_gpu && kind == detail::memory_kind::host)
    detail::call_scope::fail("this pointer is not from malloc_device, malloc_host or malloc_shared");
  detail::runtime::deallocate(p, kind);
}

}  // namespace weft::inline WEFT_ABI

#include <weft/config/end.hpp>
