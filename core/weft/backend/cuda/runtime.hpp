// The CUDA runtime: where it differs from HIP's. The rest is in native/runtime.hpp.
#pragma once

#include <cuda_runtime.h>

#include <weft/backend/common.hpp>

#define WEFT_NATIVE(name) cuda##name

// sm_75 holds 1,024 threads on a multiprocessor, and ptxas warns of a bound that asks for more.
#define WEFT_LAUNCH_BOUNDS(threads, blocks) \
  __launch_bounds__(threads, WEFT_SM == 75 && (threads) * (blocks) > 1024 ? 1024 / (threads) : (blocks))

namespace weft::inline WEFT_ABI::detail::runtime {

using native_properties = cudaDeviceProp;
inline constexpr const char* vendor_name = "NVIDIA";

inline std::size_t max_blocks(int /*threads*/) { return (std::size_t{1} << 31U) - 1; }

inline std::size_t shared_bytes_of(const cudaDeviceProp& p) { return p.sharedMemPerBlockOptin; }

inline bool means_no_device(cudaError_t status) {
  return status == cudaErrorNoDevice || status == cudaErrorInsufficientDriver ||
         status == cudaErrorStubLibrary;
}

/// More than 48 KiB has to be asked for.
inline cudaError_t allow_shared(const void* kernel, std::size_t bytes) {
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes));
}

inline cudaError_t allocate_pinned(void** p, std::size_t bytes) {
  return cudaHostAlloc(p, bytes, cudaHostAllocPortable | cudaHostAllocMapped);
}
inline cudaError_t free_pinned(void* p) { return cudaFreeHost(p); }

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

}  // namespace weft::inline WEFT_ABI::detail::runtime
