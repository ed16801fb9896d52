// The HIP runtime: where it differs from CUDA's. The rest is in native/runtime.hpp.
#pragma once

#include <hip/hip_runtime.h>

#include <weft/backend/common.hpp>

#define WEFT_NATIVE(name) hip##name

// Most versions of HIP have no handle for the legacy stream but null, and -fgpu-default-stream=per-thread
// renames calls so that null means another. native/runtime.hpp undoes that for its own calls.
#if defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
#pragma push_macro("__HIP_API_SPT")
#undef __HIP_API_SPT
#define __HIP_API_SPT(api) api
extern "C" {  // some versions declare only the renamed ones
hipError_t hipMemcpyAsync(void*, const void*, size_t, hipMemcpyKind, hipStream_t);
hipError_t hipMemsetAsync(void*, int, size_t, hipStream_t);
hipError_t hipStreamSynchronize(hipStream_t);
hipError_t hipStreamWaitEvent(hipStream_t, hipEvent_t, unsigned);
hipError_t hipStreamIsCapturing(hipStream_t, hipStreamCaptureStatus*);
hipError_t hipEventRecord(hipEvent_t, hipStream_t);
hipError_t hipLaunchKernel(const void*, dim3, dim3, void**, size_t, hipStream_t);
}
#pragma pop_macro("__HIP_API_SPT")
#endif

// `blocks` is dropped: HIP's second argument counts warps per execution unit, and weft is not tuned for that.
#define WEFT_LAUNCH_BOUNDS(threads, blocks) __launch_bounds__(threads)

namespace weft::inline WEFT_ABI::detail::runtime {

using native_properties = hipDeviceProp_t;
inline constexpr const char* vendor_name = "AMD";

inline constexpr hipDeviceAttribute_t pools_attribute = hipDeviceAttributeMemoryPoolsSupported;

/// hipDeviceReset() destroys pools and what was allocated from them.
inline constexpr bool pools_outlive_reset = false;

inline hipStream_t legacy_stream() { return nullptr; }

/// The unique id of the allocation at `p`, or 0 if there is none.
inline std::uint64_t allocation_id(void* p) {
  std::uint64_t id = 0;  // HIP writes only the lower half
  if (hipPointerGetAttribute(&id, HIP_POINTER_ATTRIBUTE_BUFFER_ID, p) == hipSuccess) return id;
  static_cast<void>(hipGetLastError());
  return 0;
}

/// A launch counts its threads in 32 bits.
inline std::size_t max_blocks(int threads) {
  return min(UINT32_MAX / static_cast<unsigned>(threads), INT32_MAX);
}

inline std::size_t shared_bytes_of_block(const hipDeviceProp_t& p) { return p.sharedMemPerBlock; }
inline std::size_t shared_bytes_of_unit(const hipDeviceProp_t& p) {
  return p.maxSharedMemoryPerMultiProcessor;
}

/// AMD GPUs have no clusters, so no launch asks for one.
inline int cluster_blocks(const hipDeviceProp_t& /*p*/) { return 1; }
inline hipError_t launch_clusters(const void* /*kernel*/, dim3 /*blocks*/, dim3 /*threads*/,
                                  void** /*arguments*/, const launch_shape& /*shape*/, hipStream_t /*s*/) {
  return hipErrorNotSupported;
}

inline hipError_t prefetch_managed(const void* data, std::size_t bytes, int device, hipStream_t s) {
  return hipMemPrefetchAsync(data, bytes, device, s);
}

inline bool means_no_device(hipError_t status) {
  return status == hipErrorNoDevice || status == hipErrorInsufficientDriver;
}

inline hipError_t allow_shared(const void* /*kernel*/, std::size_t /*bytes*/) { return hipSuccess; }

inline hipError_t allocate_pinned(void** p, std::size_t bytes) {
  return hipHostMalloc(p, bytes, hipHostMallocPortable | hipHostMallocMapped);
}
inline hipError_t free_pinned(void* p) { return hipHostFree(p); }

/// hipFree would wait for the whole device.
inline hipError_t free_to_pool(void* p, hipStream_t s) {
  const hipError_t status = hipFreeAsync(p, s);
  return status == hipSuccess ? hipStreamSynchronize(s) : status;
}

#if HIP_VERSION >= 60200000
inline hipError_t attach_to_graph(hipStream_t s, std::shared_ptr<const void>* held) {
  const auto release = [](void* p) { delete static_cast<std::shared_ptr<const void>*>(p); };
  hipStreamCaptureStatus state{};
  unsigned long long id = 0;
  hipGraph_t graph{};
  hipUserObject_t object{};
  hipError_t status = hipStreamGetCaptureInfo_v2(s, &state, &id, &graph, nullptr, nullptr);
  if (status == hipSuccess)
    status = hipUserObjectCreate(&object, held, release, 1, hipUserObjectNoDestructorSync);
  if (status == hipSuccess) return hipGraphRetainUserObject(graph, object, 1, hipGraphUserObjectMove);
  release(held);
  return status;
}
#else
/// Before HIP 6.2 an executable graph does not share the user objects of its source, so nothing tells when
/// the last replay is over, and what a graph holds is never released.
inline hipError_t attach_to_graph(hipStream_t /*s*/, std::shared_ptr<const void>* /*held*/) {
  return hipSuccess;
}
#endif

/// Before HIP 6 this fails for ordinary host memory, which the caller then takes it for.
inline hipError_t query_pointer(const void* p, memory_kind& kind) {
  hipPointerAttribute_t attributes{};
  const hipError_t status = hipPointerGetAttributes(&attributes, p);
#if HIP_VERSION_MAJOR >= 6
  const hipMemoryType type = attributes.type;
#else
  const hipMemoryType type = attributes.memoryType;
#endif
  kind = attributes.isManaged != 0     ? memory_kind::managed
         : type == hipMemoryTypeDevice ? memory_kind::device
         : type == hipMemoryTypeHost   ? memory_kind::pinned
                                       : memory_kind::host;
  return status;
}

/// HIP cannot be asked whether access to a peer is enabled, so where it is possible this enables it.
inline hipError_t query_reach(const void* p, bool& reached) {
  memory_kind kind = memory_kind::host;
  hipPointerAttribute_t attributes{};
  int device = 0;
  int possible = 0;
  hipError_t status = query_pointer(p, kind);
  if (status != hipSuccess || kind != memory_kind::device) return status;
  status = hipPointerGetAttributes(&attributes, p);
  if (status == hipSuccess) status = hipGetDevice(&device);
  if (status != hipSuccess || attributes.device == device) return status;
  status = hipDeviceCanAccessPeer(&possible, device, attributes.device);
  reached = possible != 0;
  return status == hipSuccess && reached ? hipDeviceEnablePeerAccess(attributes.device, 0) : status;
}

}  // namespace weft::inline WEFT_ABI::detail::runtime
