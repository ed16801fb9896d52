// As much of HIP as rocPRIM's warp and block headers use, on the emulator's threads. With it the real rocPRIM
// lowering runs where there is no AMD GPU.
#pragma once

#include <algorithm>
#include <bit>

#include <weft/backend/emulator/hardware.hpp>

// NOLINTBEGIN: the names are HIP's
#define __device__
#define __host__
#define __global__
#define __shared__ static  // never used: weft always passes the storage
#define __AMDGCN_WAVEFRONT_SIZE WEFT_EMULATE
#define ROCPRIM_DISABLE_DPP
#define ROCPRIM_DETAIL_USE_DPP false

namespace hip_stand_in {
namespace hardware = weft::detail::hardware;

struct triple {
  unsigned x, y, z;
};

inline unsigned lane() { return static_cast<unsigned>(hardware::thread_index()) % WEFT_EMULATE; }

// Lanes in another branch do not take part, as on the hardware.
inline const auto& meet(int width, int value, unsigned source) {
  const unsigned first = lane() / static_cast<unsigned>(width) * static_cast<unsigned>(width);
  const weft::lane_mask lanes = ~weft::lane_mask{0} >> (WEFT_EMULATE - width) << first;
  return weft::detail::emulator::meet(lanes, static_cast<std::uint32_t>(value),
                                      static_cast<int>(first + source), true);
}

template <class T, class Op>
T update(T* at, Op op) {
  hardware::pause();
  return std::exchange(*at, op(*at));
}
}  // namespace hip_stand_in

#define threadIdx (hip_stand_in::triple{static_cast<unsigned>(hip_stand_in::hardware::thread_index()), 0, 0})
#define blockIdx (hip_stand_in::triple{static_cast<unsigned>(hip_stand_in::hardware::block_index()), 0, 0})
#define blockDim (hip_stand_in::triple{static_cast<unsigned>(hip_stand_in::hardware::block_threads()), 1, 1})
#define gridDim \
  (hip_stand_in::triple{static_cast<unsigned>(weft::detail::emulator::this_grid().shape().blocks), 1, 1})
constexpr int warpSize = WEFT_EMULATE;

inline unsigned __lane_id() { return hip_stand_in::lane(); }
inline void __syncthreads() { hip_stand_in::hardware::sync_block(); }
inline void __builtin_amdgcn_wave_barrier() { hip_stand_in::meet(warpSize, 0, 0); }

inline int __shfl(int value, int source, int width) {
  return static_cast<int>(
      hip_stand_in::meet(width, value, static_cast<unsigned>(source & (width - 1))).received);
}
inline int __shfl_up(int value, unsigned delta, int width) {
  const unsigned own = __lane_id() % static_cast<unsigned>(width);
  return __shfl(value, static_cast<int>(own >= delta ? own - delta : own), width);
}
inline int __shfl_down(int value, unsigned delta, int width) {
  const unsigned own = __lane_id() % static_cast<unsigned>(width);
  return __shfl(value, static_cast<int>(own + delta < static_cast<unsigned>(width) ? own + delta : own),
                width);
}
inline int __shfl_xor(int value, int mask, int width) {
  return __shfl(value, static_cast<int>(__lane_id()) ^ mask, width);
}

inline unsigned long long __ballot(int vote) { return hip_stand_in::meet(warpSize, vote, 0).votes; }
inline int __any(int vote) { return __ballot(vote) != 0; }
inline int __all(int vote) { return __ballot(!vote) == 0; }

inline unsigned __popc(unsigned bits) { return static_cast<unsigned>(std::popcount(bits)); }
inline unsigned __popcll(unsigned long long bits) { return static_cast<unsigned>(std::popcount(bits)); }
inline int __ffs(unsigned bits) { return bits == 0 ? 0 : std::countr_zero(bits) + 1; }
inline int __ffsll(unsigned long long bits) { return bits == 0 ? 0 : std::countr_zero(bits) + 1; }
inline unsigned __mbcnt_lo(unsigned bits, unsigned add) {
  return add + __popcll(bits & ((1ULL << std::min(__lane_id(), 32U)) - 1));
}
inline unsigned __mbcnt_hi(unsigned bits, unsigned add) {
  return add + __popcll(bits & ((1ULL << (std::max(__lane_id(), 32U) - 32)) - 1));
}

template <class T>
T atomicAdd(T* at, T value) {
  return hip_stand_in::update(at, [&](T old) { return old + value; });
}

// Named by rocPRIM's headers, but never called by what weft uses of them.
template <class T>
T atomicExch(T* at, T value);
unsigned atomicInc(unsigned* at, unsigned limit);
void __threadfence();
void __threadfence_block();
void __threadfence_system();
int __builtin_amdgcn_mov_dpp(int, int, int, int, bool);
int __builtin_amdgcn_ds_swizzle(int, int);
enum hipError_t { hipSuccess };
struct hipDeviceProp_t {
  int warpSize;
};
hipError_t hipGetDevice(int* device);
hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device);
// NOLINTEND
