// Named ranges for NVIDIA's profilers, in programs that define WEFT_NVTX. NVTX is a header of the toolkit's.
#pragma once

#include <weft/config/compiler.hpp>

#if defined(WEFT_NVTX)
#include <string>

#include <nvtx3/nvToolsExt.h>
#endif

namespace weft::inline WEFT_ABI::detail::profiler {

#if defined(WEFT_NVTX)
inline constexpr bool enabled = true;
inline void enter(const char* call) { nvtxRangePushA((std::string("weft::") + call).c_str()); }
inline void leave() { nvtxRangePop(); }
#else
inline constexpr bool enabled = false;
inline void enter(const char* /*call*/) {}
inline void leave() {}
#endif

}  // namespace weft::inline WEFT_ABI::detail::profiler
