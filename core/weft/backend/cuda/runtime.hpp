// The CUDA runtime: where it differs from HIP's. The rest is in native/runtime.hpp.
#pragma once

#include <cuda_runtime.h>

#include <weft/backend/common.hpp>

#define WEFT_NATIVE(name) cuda##name

// The threads that a multiprocessor holds. ptxas warns of a bound that asks for more, and ignores it.
#if WEFT_SM == 75
#define WEFT_SM_THREADS 1024
#elif WEFT_SM == 80 || WEFT_SM == 90 || WEFT_SM == 100 || WEFT_SM == 103
#define WEFT_SM_THREADS 2048
#else
#define WEFT_SM_THREADS 1536
#endif

#define WEFT_LAUNCH_BOUNDS(threads, blocks) \
  __launch_bounds__(threads, (threads) * (blocks) > WEFT_SM_THREADS ? WEFT_SM_THREADS / (threads) : (blocks))

namespace weft::inline WEFT_ABI::detail::runtime {

using native_properties = cudaDeviceProp;
inline constexpr const char* vendor_name = "NVIDIA";

inline constexpr cudaDeviceAttr pools_attribute = cudaDevAttrMemoryPoolsSupported;

/// cudaDeviceReset() leaves pools and what was allocated from them, which must still be freed.
inline constexpr bool pools_outlive_reset = true;

inline cudaStream_t legacy_stream() { return cudaStreamLegacy; }

/// CU_POINTER_ATTRIBUTE_BUFFER_ID. It is fixed by the driver's ABI, and <cuda.h> is slow to read.
inline constexpr int buffer_id_attribute = 7;

/// The unique id of the allocation at `p`, or 0 if there is none. Only the driver API has it. The function is
/// looked up through the runtime, so that a program need not link to the driver.
inline std::uint64_t allocation_id(void* p) {
  static const auto ask = [] {
    void* found = nullptr;
#if CUDART_VERSION >= 12050
    cudaGetDriverEntryPointByVersion("cuPointerGetAttribute", &found, 12000, cudaEnableLegacyStream, nullptr);
#else
    cudaGetDriverEntryPoint("cuPointerGetAttribute", &found, cudaEnableLegacyStream, nullptr);
#endif
    return reinterpret_cast<int (*)(void*, int, std::uintptr_t)>(found);
  }();
  unsigned long long id = 0;
  return ask != nullptr && ask(&id, buffer_id_attribute, reinterpret_cast<std::uintptr_t>(p)) == 0 ? id : 0;
}

inline std::size_t max_blocks(int /*threads*/) { return (std::size_t{1} << 31U) - 1; }

inline std::size_t shared_bytes_of_block(const cudaDeviceProp& p) { return p.sharedMemPerBlockOptin; }
inline std::size_t shared_bytes_of_unit(const cudaDeviceProp& p) { return p.sharedMemPerMultiprocessor; }

inline bool means_no_device(cudaError_t status) {
  return status == cudaErrorNoDevice || status == cudaErrorInsufficientDriver ||
         status == cudaErrorStubLibrary;
}

/// A kernel must opt in to more than 48 KiB of shared memory.
inline cudaError_t allow_shared(const void* kernel, std::size_t bytes) {
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes));
}

/// Eight is the portable size of a cluster.
inline int cluster_blocks(const cudaDeviceProp& p) { return p.clusterLaunch != 0 ? 8 : 1; }

inline cudaError_t launch_clusters(const void* kernel, dim3 blocks, dim3 threads, void** arguments,
                                   const launch_shape& shape, cudaStream_t s) {
  cudaLaunchAttribute cluster{};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {static_cast<unsigned>(shape.cluster), 1, 1};
  const cudaLaunchConfig_t config{blocks, threads, shape.shared_bytes, s, &cluster, 1};
  return cudaLaunchKernelExC(&config, kernel, arguments);
}

inline cudaError_t prefetch_managed(const void* data, std::size_t bytes, int device, cudaStream_t s) {
#if CUDART_VERSION >= 13000
  return cudaMemPrefetchAsync(data, bytes, {cudaMemLocationTypeDevice, device}, 0, s);
#else
  return cudaMemPrefetchAsync(data, bytes, device, s);
#endif
}

inline cudaError_t allocate_pinned(void** p, std::size_t bytes) {
  return cudaHostAlloc(p, bytes, cudaHostAllocPortable | cudaHostAllocMapped);
}
inline cudaError_t free_pinned(void* p) { return cudaFreeHost(p); }

/// For a pool's memory cudaFree waits for nothing, and the pool can give it away at once.
inline cudaError_t free_to_pool(void* p, cudaStream_t /*s*/) { return cudaFree(p); }

inline cudaError_t attach_to_graph(cudaStream_t s, std::shared_ptr<const void>* held) {
  const auto release = [](void* p) { delete static_cast<std::shared_ptr<const void>*>(p); };
  cudaStreamCaptureStatus state{};
  cudaGraph_t graph{};
  cudaUserObject_t object{};
  cudaError_t status = cudaStreamGetCaptureInfo(s, &state, nullptr, &graph);
  if (status == cudaSuccess)
    status = cudaUserObjectCreate(&object, held, release, 1, cudaUserObjectNoDestructorSync);
  if (status == cudaSuccess) return cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove);
  release(held);
  return status;
}

inline cudaError_t query_pointer(const void* p, memory_kind& kind) {
  cudaPointerAttributes attributes{};
  const cudaError_t status = cudaPointerGetAttributes(&attributes, p);
  kind = attributes.type == cudaMemoryTypeDevice    ? memory_kind::device
         : attributes.type == cudaMemoryTypeManaged ? memory_kind::managed
         : attributes.type == cudaMemoryTypeHost    ? memory_kind::pinned
                                                    : memory_kind::host;
  return status;
}

inline cudaError_t query_reach(const void* p, bool& reached) {
  cudaPointerAttributes attributes{};
  const cudaError_t status = cudaPointerGetAttributes(&attributes, p);
  reached = attributes.type != cudaMemoryTypeDevice || attributes.devicePointer != nullptr;
  return status;
}

}  // namespace weft::inline WEFT_ABI::detail::runtime
