// What a GPU thread can do that CUDA and HIP spell alike.
#pragma once

#include <weft/backend/common.hpp>

namespace weft::inline WEFT_ABI::detail::hardware {

WEFT_DEVICE_INLINE int thread_index() { return static_cast<int>(threadIdx.x); }
WEFT_DEVICE_INLINE int block_threads() { return static_cast<int>(blockDim.x); }
WEFT_DEVICE_INLINE std::size_t block_index() { return blockIdx.x; }
WEFT_DEVICE_INLINE std::size_t block_count() { return gridDim.x; }

/// A zero that the compiler cannot fold: blockIdx.z, since all launches have one dimension.
WEFT_DEVICE_INLINE std::uint32_t opaque_zero() { return blockIdx.z; }

/// A count of the multiprocessor's cycles, which wraps around.
WEFT_DEVICE_INLINE std::uint32_t cycles() { return static_cast<std::uint32_t>(clock64()); }

WEFT_DEVICE_INLINE void sync_block() { __syncthreads(); }

/// The block's one T for this Tag, uninitialised.
template <class T, class Tag>
WEFT_DEVICE_INLINE T& shared() {
  __shared__ __attribute__((aligned(alignof(T)))) unsigned char bytes[sizeof(T)];
  return *reinterpret_cast<T*>(bytes);
}

/// The launch's dynamic shared memory.
WEFT_DEVICE_INLINE std::byte* dynamic_shared() {
  extern __shared__ __attribute__((aligned(allocation_alignment))) unsigned char weft_requested_shared[];
  return reinterpret_cast<std::byte*>(weft_requested_shared);
}

}  // namespace weft::inline WEFT_ABI::detail::hardware
