// The HIP runtime: where it differs from CUDA's. The rest is in native/runtime.hpp.
#pragma once

#include <hip/hip_runtime.h>

#include <weft/backend/common.hpp>

#define WEFT_NATIVE(name) hip##name

// HIP's second argument counts warps on an execution unit, which the plans were not measured for.
#define WEFT_LAUNCH_BOUNDS(threads, blocks) __launch_bounds__(threads)

namespace weft::inline WEFT_ABI::detail::runtime {

using native_properties = hipDeviceProp_t;
inline constexpr const char* vendor_name = "AMD";

/// A launch counts its threads in 32 bits.
inline std::size_t max_blocks(int threads) {
  return lesser(UINT32_MAX / static_cast<unsigned>(threads), INT32_MAX);
}

inline std::size_t shared_bytes_of(const hipDeviceProp_t& p) { return p.sharedMemPerBlock; }

inline bool means_no_device(hipError_t status) {
  return status == hipErrorNoDevice || status == hipErrorInsufficientDriver;
}

inline hipError_t allow_shared(const void* /*kernel*/, std::size_t /*bytes*/) { return hipSuccess; }

inline hipError_t allocate_pinned(void** p, std::size_t bytes) {
  return hipHostMalloc(p, bytes, hipHostMallocPortable | hipHostMallocMapped);
}
inline hipError_t free_pinned(void* p) { return hipHostFree(p); }

/// HIP 5.2 cannot tell when a graph is destroyed, so what it holds is never released.
inline hipError_t attach_to_graph(hipStream_t /*s*/, std::shared_ptr<const void>* /*held*/) {
  return hipSuccess;
}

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

}  // namespace weft::inline WEFT_ABI::detail::runtime
