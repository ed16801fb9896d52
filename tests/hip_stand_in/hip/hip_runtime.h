// As much of HIP as the warp and block headers of rocPRIM 5.3 to 7.2 use, on the emulator's threads. With it
// the real rocPRIM lowering runs where there is no AMD GPU.
#pragma once

#include "lanes.h"
#include "unused.h"

// NOLINTBEGIN: the names are HIP's
#define __device__
#define __host__
#define __global__
#define __forceinline__ inline
#define __shared__ static  // never used: weft always passes the storage
#define __hip_assert assert

// rocPRIM is told that this is a device pass, for a data-centre GPU at width 64 and a desktop one at
// width 32. weft has read its own configuration by now.
#define __HIP_DEVICE_COMPILE__ 1
#define __AMDGCN__ 1
#define HIP_VERSION_MAJOR 7
#define __AMDGCN_WAVEFRONT_SIZE WEFT_EMULATE
#if WEFT_EMULATE == 64
#define __GFX9__ 1
#define __gfx90a__ 1
#else
#define __GFX10__ 1
#define __gfx1030__ 1
#endif
#define ROCPRIM_THREAD_LOAD_USE_CACHE_MODIFIERS 0  // they are assembly
#define ROCPRIM_THREAD_STORE_USE_CACHE_MODIFIERS 0

namespace hip_stand_in {
namespace hardware = weft::detail::hardware;

struct triple {
  unsigned x, y, z;
};
}  // namespace hip_stand_in

#define threadIdx (hip_stand_in::triple{static_cast<unsigned>(hip_stand_in::hardware::thread_index()), 0, 0})
#define blockIdx (hip_stand_in::triple{static_cast<unsigned>(hip_stand_in::hardware::block_index()), 0, 0})
#define blockDim (hip_stand_in::triple{static_cast<unsigned>(hip_stand_in::hardware::block_threads()), 1, 1})
#define gridDim \
  (hip_stand_in::triple{static_cast<unsigned>(weft::detail::emulator::this_grid().shape().blocks), 1, 1})

inline void __syncthreads() { hip_stand_in::hardware::sync_block(); }
inline void __builtin_amdgcn_fence(int /*order*/, const char* /*scope*/) {}  // fibers share one thread

inline unsigned __popc(unsigned bits) { return static_cast<unsigned>(std::popcount(bits)); }
inline unsigned __popcll(unsigned long long bits) { return static_cast<unsigned>(std::popcount(bits)); }
inline int __ffs(unsigned bits) { return bits == 0 ? 0 : std::countr_zero(bits) + 1; }
inline int __ffsll(unsigned long long bits) { return bits == 0 ? 0 : std::countr_zero(bits) + 1; }

template <class T>
T atomicAdd(T* at, T value) {
  hip_stand_in::hardware::pause();
  return std::exchange(*at, *at + value);
}
// NOLINTEND
