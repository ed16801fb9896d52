// The runtime calls that CUDA and HIP spell alike but for the prefix, which WEFT_NATIVE adds. reset.hpp and
// pools.hpp have the rest of them.
//
// Only each call's own status is checked, so an earlier error stays there for the user's GetLastError().
#pragma once

#include <weft/backend/common.hpp>
#include <weft/support/layout_check.hpp>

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
          .has_pools = pools != 0,
          .cluster_blocks = cluster_blocks(p)};
}

inline stream per_thread_stream() { return WEFT_NATIVE(StreamPerThread); }

inline stream create_stream() {
  stream s{};
  check(WEFT_NATIVE(StreamCreateWithFlags)(&s, WEFT_NATIVE(StreamNonBlocking)), "creating a stream");
  return s;
}
inline void destroy_stream(stream s) noexcept { failed(WEFT_NATIVE(StreamDestroy)(s)); }
inline status try_wait(stream s) noexcept { return WEFT_NATIVE(StreamSynchronize)(s); }
inline void wait(stream s) { check(try_wait(s), "waiting for the device"); }

/// Whether the stream's work goes into a graph. The legacy stream's never does.
inline bool capturing(stream s) {
  auto state = WEFT_NATIVE(StreamCaptureStatusNone);
  if (s != legacy_stream()) check(WEFT_NATIVE(StreamIsCapturing)(s, &state), "asking about graph capture");
  return state != WEFT_NATIVE(StreamCaptureStatusNone);
}

/// Lets this thread allocate while a graph is being captured.
class relaxed_capture_mode : immovable {
 public:
  relaxed_capture_mode() { swap(); }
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

/// A device that cannot move managed memory ahead of its use refuses, which does no harm.
inline void prefetch(const void* data, std::size_t bytes, int device, stream s) {
  failed(prefetch_managed(data, bytes, device, s));
}

template <int MaxThreads, int MinBlocks, class Body>
__global__ void WEFT_LAUNCH_BOUNDS(MaxThreads, MinBlocks) kernel(Body body) {
  check_layout<Body>();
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
  if (shape.opts_in != 0) check(allow_shared(entry, shape.opts_in), "allowing a kernel more shared memory");
  void* arguments[] = {const_cast<Body*>(&body)};
  const dim3 blocks(static_cast<unsigned>(shape.blocks));
  const dim3 threads(static_cast<unsigned>(shape.threads));
  check(shape.cluster > 1
            ? launch_clusters(entry, blocks, threads, arguments, shape, s)
            : WEFT_NATIVE(LaunchKernel)(entry, blocks, threads, arguments, shape.shared_bytes, s),
        "launching a kernel");
}

}  // namespace weft::inline WEFT_ABI::detail::runtime

#if defined(WEFT_BACKEND_HIP)
#pragma pop_macro("__HIP_API_SPT")
#endif
