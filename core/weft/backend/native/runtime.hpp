// The runtime calls that CUDA and HIP spell alike but for the prefix, which WEFT_NATIVE adds.
//
// Only each call's own status is checked, so an earlier error stays there for the user's GetLastError().
#pragma once

#include <atomic>
#include <mutex>
#include <string>

#include <weft/backend/common.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include <weft/backend/cuda/runtime.hpp>
#else
#include <weft/backend/hip/runtime.hpp>
#endif

// This undoes HIP's per-thread renaming of calls (see hip/runtime.hpp). CUDA needs no such step: its renamed
// calls differ only for the null stream, which weft never passes.
#if defined(WEFT_BACKEND_HIP)
#pragma push_macro("__HIP_API_SPT")
#undef __HIP_API_SPT
#define __HIP_API_SPT(api) api
#endif

namespace weft::inline WEFT_ABI::detail::runtime {

using stream = WEFT_NATIVE(Stream_t);
using status = WEFT_NATIVE(Error_t);

/// Whether a runtime call failed. If so this clears the last error, which the user might take for their own.
inline bool failed(status result) noexcept {
  if (result == WEFT_NATIVE(Success)) return false;
  static_cast<void>(WEFT_NATIVE(GetLastError)());
  return true;
}

inline int device_count() {
  static const int count = [] {
    int found = 0;
    return failed(WEFT_NATIVE(GetDeviceCount)(&found)) ? 0 : found;
  }();
  return count;
}

inline std::string describe(int result) { return WEFT_NATIVE(GetErrorString)(static_cast<status>(result)); }

[[noreturn, gnu::cold]] inline void throw_failure(status result, const char* doing) {
  const char* cause = WEFT_NATIVE(GetErrorString)(result);
  throw device_error(means_no_device(result)
                         ? call_scope::describe("no usable ", vendor_name, " GPU in this machine (", cause,
                                                "); weft::par runs on the CPU")
                         : call_scope::describe(doing, ": ", cause),
                     result);
}

inline void check(status result, const char* doing) {
  if (failed(result)) throw_failure(result, doing);
}

inline int current_device() {
  int device = 0;
  if (device_count() == 0) check(WEFT_NATIVE(GetDeviceCount)(&device), "counting devices");
  check(WEFT_NATIVE(GetDevice)(&device), "finding the current device");
  return device;
}
inline void set_device(int device) { check(WEFT_NATIVE(SetDevice)(device), "selecting a device"); }

inline device_properties properties(int device) {
  native_properties p{};
  int pools = 0;
  failed(WEFT_NATIVE(DeviceGetAttribute)(&pools, pools_attribute, device));
  check(WEFT_NATIVE(GetDeviceProperties)(&p, device), "reading a device's properties");
  return {.name = p.name,
          .compute_units = p.multiProcessorCount,
          .warp_size = p.warpSize,
          .threads_per_unit = p.maxThreadsPerMultiProcessor,
          .max_block_threads = static_cast<std::size_t>(p.maxThreadsPerBlock),
          .shared_bytes = shared_bytes_of_block(p),
          .shared_bytes_per_unit = shared_bytes_of_unit(p),
          .l2_bytes = static_cast<std::size_t>(p.l2CacheSize),
          .memory_bytes = p.totalGlobalMem,
          .has_pools = pools != 0};
}

inline stream per_thread_stream() { return WEFT_NATIVE(StreamPerThread); }

inline stream create_stream() {
  stream s{};
  check(WEFT_NATIVE(StreamCreateWithFlags)(&s, WEFT_NATIVE(StreamNonBlocking)), "creating a stream");
  return s;
}
inline void destroy_stream(stream s) noexcept { failed(WEFT_NATIVE(StreamDestroy)(s)); }
inline void wait(stream s) { check(WEFT_NATIVE(StreamSynchronize)(s), "waiting for the device"); }

/// Whether the stream's work goes into a graph. The legacy stream's never does.
inline bool capturing(stream s) {
  auto state = WEFT_NATIVE(StreamCaptureStatusNone);
  if (s != legacy_stream()) check(WEFT_NATIVE(StreamIsCapturing)(s, &state), "asking about graph capture");
  return state != WEFT_NATIVE(StreamCaptureStatusNone);
}

/// Lets this thread allocate while a graph is being captured.
class relaxed_capture_mode {
 public:
  relaxed_capture_mode() { swap(); }
  relaxed_capture_mode(const relaxed_capture_mode&) = delete;
  relaxed_capture_mode& operator=(const relaxed_capture_mode&) = delete;
  ~relaxed_capture_mode() { swap(); }

 private:
  void swap() noexcept { failed(WEFT_NATIVE(ThreadExchangeStreamCaptureMode)(&mode_)); }

  WEFT_NATIVE(StreamCaptureMode) mode_ = WEFT_NATIVE(StreamCaptureModeRelaxed);
};

/// Keeps `held` alive as long as the graph that `s` is capturing. Its destructor must not call the runtime.
inline void keep_with_graph(stream s, std::shared_ptr<const void> held) {
  check(attach_to_graph(s, new std::shared_ptr<const void>(std::move(held))), "giving scratch to a graph");
}

using event = WEFT_NATIVE(Event_t);

/// Creates an event, and records it on `s`.
inline event record(stream s, bool timed) {
  event m{};
  check(WEFT_NATIVE(EventCreateWithFlags)(
            &m, timed ? WEFT_NATIVE(EventDefault) : WEFT_NATIVE(EventDisableTiming)),
        "creating an event");
  const status recorded = WEFT_NATIVE(EventRecord)(m, s);
  if (failed(recorded)) failed(WEFT_NATIVE(EventDestroy)(m));
  check(recorded, "recording an event");
  return m;
}
inline void destroy_event(event m) noexcept { failed(WEFT_NATIVE(EventDestroy)(m)); }
inline void wait(event m) { check(WEFT_NATIVE(EventSynchronize)(m), "waiting for an event"); }
inline void order_after(stream s, event m) {
  check(WEFT_NATIVE(StreamWaitEvent)(s, m, 0), "ordering after an event");
}

inline bool reached(event m) {
  const status state = WEFT_NATIVE(EventQuery)(m);
  if (state != WEFT_NATIVE(ErrorNotReady)) check(state, "asking about an event");
  return state == WEFT_NATIVE(Success);
}

inline double nanoseconds_between(event first, event second) {
  float milliseconds = 0;
  check(WEFT_NATIVE(EventElapsedTime)(&milliseconds, first, second), "timing an event");
  return static_cast<double>(milliseconds) * 1e6;
}

inline void check_allocation(status result, std::size_t bytes, memory_kind kind) {
  if (failed(result) && result == WEFT_NATIVE(ErrorMemoryAllocation))
    throw_out_of_memory(bytes, name_of(kind));
  check(result, "allocating memory");
}

inline void* allocate(std::size_t bytes, memory_kind kind) {
  void* p = nullptr;
  check_allocation(kind == memory_kind::device   ? WEFT_NATIVE(Malloc)(&p, bytes)
                   : kind == memory_kind::pinned ? allocate_pinned(&p, bytes)
                                                 : WEFT_NATIVE(MallocManaged)(&p, bytes),
                   bytes, kind);
  return p;
}
inline void deallocate(void* p, memory_kind kind) noexcept {
  failed(kind == memory_kind::pinned ? free_pinned(p) : WEFT_NATIVE(Free)(p));
}

/// Detects a device reset by a one-byte allocation: after a reset its address has no allocation, or one with
/// another id. Unlike a query of the legacy stream, this query cannot invalidate a graph capture.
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

/// Waits for the calling thread's own default stream, on each device that weft is using.
inline void wait_for_thread_streams() noexcept {
  int outer = 0;
  if (failed(WEFT_NATIVE(GetDevice)(&outer))) return;
  for (int device = 0; device < device_count(); ++device) {
    const reset_sentinel* seen = latest_sentinel(device);
    if (seen == nullptr || !seen->is_intact()) continue;
    if (device != outer) failed(WEFT_NATIVE(SetDevice)(device));
    failed(WEFT_NATIVE(StreamSynchronize)(per_thread_stream()));
    if (device != outer) failed(WEFT_NATIVE(SetDevice)(outer));
  }
}

/// Called after each stream-ordered allocation or free. NVIDIA's driver 580 deadlocks if a thread exits while
/// one is pending on its per-thread stream, so such a thread waits for that stream as it exits.
inline void finish_before_thread_ends(stream s) noexcept {
  if (s != per_thread_stream()) return;
  thread_local bool ending = false;  // the destructors of other thread_local objects may still free memory
  struct wait_at_end {
    wait_at_end() = default;
    wait_at_end(const wait_at_end&) = delete;
    wait_at_end& operator=(const wait_at_end&) = delete;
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

inline void* allocate_in_order(std::size_t bytes, stream s) {
  void* p = nullptr;
  check_allocation(WEFT_NATIVE(MallocAsync)(&p, bytes, s), bytes, memory_kind::device);
  finish_before_thread_ends(s);
  return p;
}
inline void deallocate_in_order(void* p, stream s) noexcept {
  failed(WEFT_NATIVE(FreeAsync)(p, s));
  finish_before_thread_ends(s);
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

/// Allocates from a pool in stream order. Free the memory with deallocate_in_order() or deallocate_unused().
inline void* allocate_in_order(std::size_t bytes, stream s, pool from) {
  void* p = nullptr;
  check_allocation(WEFT_NATIVE(MallocFromPoolAsync)(&p, bytes, from, s), bytes, memory_kind::device);
  finish_before_thread_ends(s);
  return p;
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

inline bool emulating_kernel() { return false; }

inline memory_kind locate(const void* p) {
  memory_kind kind = memory_kind::host;
  return device_count() == 0 || failed(query_pointer(p, kind)) ? memory_kind::host : kind;
}

/// Whether `p` is memory of another device, which the current one's kernels cannot reach.
inline bool out_of_reach(const void* p) {
  bool reached = true;
  return !failed(query_reach(p, reached)) && !reached;
}

inline void copy(void* to, const void* from, std::size_t bytes, stream s) {
  check(WEFT_NATIVE(MemcpyAsync)(to, from, bytes, WEFT_NATIVE(MemcpyDefault), s), "copying memory");
}
inline void set_bytes(void* to, int value, std::size_t bytes, stream s) {
  check(WEFT_NATIVE(MemsetAsync)(to, value, bytes, s), "filling memory");
}

template <int MaxThreads, int MinBlocks, class Body>
__global__ void WEFT_LAUNCH_BOUNDS(MaxThreads, MinBlocks) kernel(Body body) {
  body();
}

/// Opts the kernel in to all the dynamic shared memory that the device's `limit` leaves it, and returns that.
template <int MaxThreads, int MinBlocks, class Body>
std::size_t shared_room(std::size_t limit) {
  const auto* entry = reinterpret_cast<const void*>(&kernel<MaxThreads, MinBlocks, Body>);
  WEFT_NATIVE(FuncAttributes) attributes{};
  check(WEFT_NATIVE(FuncGetAttributes)(&attributes, entry), "reading a kernel's attributes");
  const std::size_t room = limit - min(round_up(attributes.sharedSizeBytes, allocation_alignment), limit);
  check(allow_shared(entry, room), "allowing a kernel more shared memory");
  return room;
}

/// Runs `body()` on every thread, in few enough registers that MinBlocks blocks share a multiprocessor.
template <int MaxThreads, int MinBlocks, class Body>
void launch(const launch_shape& shape, stream s, const Body& body) {
  const auto* entry = reinterpret_cast<const void*>(&kernel<MaxThreads, MinBlocks, Body>);
  if (shape.opts_in) check(allow_shared(entry, shape.shared_bytes), "allowing a kernel more shared memory");
  void* arguments[] = {const_cast<Body*>(&body)};
  check(
      WEFT_NATIVE(LaunchKernel)(entry, dim3(static_cast<unsigned>(shape.blocks)),
                                dim3(static_cast<unsigned>(shape.threads)), arguments, shape.shared_bytes, s),
      "launching a kernel");
}

}  // namespace weft::inline WEFT_ABI::detail::runtime

#if defined(WEFT_BACKEND_HIP)
#pragma pop_macro("__HIP_API_SPT")
#endif
