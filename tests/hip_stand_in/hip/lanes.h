// The instructions by which rocPRIM moves data between the lanes of a warp, on the emulator's threads. Their
// encodings are those of AMD's instruction set manuals.
#pragma once

#include <algorithm>
#include <bit>
#include <stdexcept>

#include <weft/backend/emulator/hardware.hpp>

// NOLINTBEGIN: the names are HIP's and Clang's
constexpr int warpSize = WEFT_EMULATE;

inline unsigned __lane_id() {
  return static_cast<unsigned>(weft::detail::hardware::thread_index()) % WEFT_EMULATE;
}

namespace hip_stand_in {

/// Lanes in another branch do not take part, as on the hardware.
inline const auto& meet(int width, int value, unsigned source) {
  const unsigned first = __lane_id() / static_cast<unsigned>(width) * static_cast<unsigned>(width);
  const weft::lane_mask lanes = ~weft::lane_mask{0} >> (WEFT_EMULATE - width) << first;
  return weft::detail::emulator::meet(lanes, static_cast<std::uint32_t>(value),
                                      static_cast<int>(first + source), true);
}

/// The lane that a DPP (data-parallel primitives) move reads, or a negative number if there is none. A row is
/// 16 lanes.
inline int dpp_source(int control, int lane) {
  const int row = lane & ~15;
  const int distance = control & 15;
  if (control < 0x100) return (lane & ~3) | (control >> 2 * (lane & 3) & 3);              // quad_perm
  if (control - distance == 0x110) return lane - distance >= row ? lane - distance : -1;  // row_shr
  if (control - distance == 0x120) return row | ((lane - distance) & 15);                 // row_ror
  if (control == 0x142) return row - 1;                                                   // row_bcast:15
  if (control == 0x143) return lane >= 32 ? 31 : -1;                                      // row_bcast:31
  throw std::logic_error("the stand-in for HIP does not model this DPP control");
}

}  // namespace hip_stand_in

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

/// A lane with no source gets junk, since the hardware leaves its register as it was.
inline int __builtin_amdgcn_mov_dpp(int value, int control, int /*rows*/, int /*banks*/, bool /*bound*/) {
  const int source = hip_stand_in::dpp_source(control, static_cast<int>(__lane_id()));
  const int moved = __shfl(value, std::max(source, 0), warpSize);
  return source < 0 ? -1 : moved;
}

/// The pattern has three masks of five bits, which are applied to a lane's number in turn: and, or, xor.
inline int __builtin_amdgcn_ds_swizzle(int value, int pattern) {
  const int lane = static_cast<int>(__lane_id());
  return __shfl(value, ((lane & pattern & 31) | (pattern >> 5 & 31)) ^ (pattern >> 10 & 31), 32);
}

inline int __builtin_amdgcn_readlane(int value, int lane) { return __shfl(value, lane, warpSize); }
inline unsigned __builtin_amdgcn_wavefrontsize() { return warpSize; }
inline void __builtin_amdgcn_wave_barrier() { hip_stand_in::meet(warpSize, 0, 0); }

inline unsigned long long __ballot(int vote) { return hip_stand_in::meet(warpSize, vote, 0).votes; }
inline int __any(int vote) { return __ballot(vote) != 0; }
inline int __all(int vote) { return __ballot(!vote) == 0; }

/// The two add to `add` the number of `bits` below this lane, of the low and the high 32 lanes.
inline unsigned __builtin_amdgcn_mbcnt_lo(unsigned bits, unsigned add) {
  return add + static_cast<unsigned>(std::popcount(bits & ((1ULL << std::min(__lane_id(), 32U)) - 1)));
}
inline unsigned __builtin_amdgcn_mbcnt_hi(unsigned bits, unsigned add) {
  return add + static_cast<unsigned>(std::popcount(bits & ((1ULL << (std::max(__lane_id(), 32U) - 32)) - 1)));
}
#define __mbcnt_lo __builtin_amdgcn_mbcnt_lo
#define __mbcnt_hi __builtin_amdgcn_mbcnt_hi
// NOLINTEND
