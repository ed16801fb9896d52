// Stream-ordered allocation from the driver's pools.
#pragma once

#include <weft/backend/native/reset.hpp>

namespace weft::inline WEFT_ABI::detail::runtime {

/// Waits for the calling thread's own default stream, on each device that weft is using.
inline void wait_for_thread_streams() noexcept {
  int outer = 0;
  if (failed(WEFT_NATIVE(GetDevice)(&outer))) return;
  for (int device = 0; device < device_count(); ++device) {
    const reset_sentinel* seen = latest_sentinel(device);
    if (seen == nullptr || !seen->is_intact()) continue;
    if (device != outer) failed(WEFT_NATIVE(SetDevice)(device));
    failed(try_wait(per_thread_stream()));
    if (device != outer) failed(WEFT_NATIVE(SetDevice)(outer));
  }
}

/// Called after each stream-ordered allocation or free. NVIDIA's driver 580 deadlocks if a thread exits while
/// one is pending on its per-thread stream, so such a thread waits for that stream as it exits.
inline void finish_before_thread_ends(stream s) noexcept {
  if (s != per_thread_stream()) return;
  thread_local bool ending = false;  // the destructors of other thread_local objects may still free memory
  struct wait_at_end : immovable {
    ~wait_at_end() {
      ending = true;
      wait_for_thread_streams();
    }
  };
  if (ending) {
    wait_for_thread_streams();
  } else {
    thread_local const wait_at_end waiter;
  }
}

using pool = WEFT_NATIVE(MemPool_t);

/// Whenever the host waits for the device, the pool gives up idle memory until it holds at most `kept` bytes.
inline pool create_pool(int device, std::uint64_t kept) {
  WEFT_NATIVE(MemPoolProps) wanted{};
  wanted.allocType = WEFT_NATIVE(MemAllocationTypePinned);
  wanted.location.type = WEFT_NATIVE(MemLocationTypeDevice);
  wanted.location.id = device;
  pool made{};
  check(WEFT_NATIVE(MemPoolCreate)(&made, &wanted), "creating a memory pool");
  check(WEFT_NATIVE(MemPoolSetAttribute)(made, WEFT_NATIVE(MemPoolAttrReleaseThreshold), &kept),
        "limiting a memory pool");
  return made;
}
inline void destroy_pool(pool from) noexcept { failed(WEFT_NATIVE(MemPoolDestroy)(from)); }

/// Allocates in stream order from a pool, or without one from the device's default pool. Free the memory with
/// deallocate_in_order() or deallocate_unused().
inline void* allocate_in_order(std::size_t bytes, stream s, pool from = nullptr) {
  void* p = nullptr;
  check_allocation(from != nullptr ? WEFT_NATIVE(MallocFromPoolAsync)(&p, bytes, from, s)
                                   : WEFT_NATIVE(MallocAsync)(&p, bytes, s),
                   bytes, memory_kind::device);
  finish_before_thread_ends(s);
  return p;
}
inline void deallocate_in_order(void* p, stream s) noexcept {
  failed(WEFT_NATIVE(FreeAsync)(p, s));
  finish_before_thread_ends(s);
}

/// Frees pool memory that no enqueued work uses, and trims the pool as a wait would. It may wait for the
/// stream `idle`, which must not be a default stream.
inline void deallocate_unused(void* p, stream idle) noexcept { failed(free_to_pool(p, idle)); }

/// What the pool holds, in use or idle.
inline std::size_t reserved_bytes(pool of) {
  std::uint64_t bytes = 0;
  check(WEFT_NATIVE(MemPoolGetAttribute)(of, WEFT_NATIVE(MemPoolAttrReservedMemCurrent), &bytes),
        "measuring a memory pool");
  return bytes;
}
inline void trim(pool of) { check(WEFT_NATIVE(MemPoolTrimTo)(of, 0), "trimming a memory pool"); }

}  // namespace weft::inline WEFT_ABI::detail::runtime
