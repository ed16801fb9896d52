// Only compiled. A comparison writes a bit for each lane, so the assembler takes `vcc` only for a target
// whose warps have 64 lanes, and `vcc_lo` only for one whose warps have 32.
#include <weft/config/annotations.hpp>

__global__ void has_the_targets_warp_width() {
#if WEFT_DEVICE_PASS
  if constexpr (weft::config::warp_size == 64) {
    asm volatile("v_cmp_eq_u32_e32 vcc, v0, v0");
  } else {
    asm volatile("v_cmp_eq_u32_e32 vcc_lo, v0, v0");
  }
#endif
}
