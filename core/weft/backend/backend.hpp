// The back end in use. Each provides:
//   detail::runtime   host calls: devices, streams, memory, launches
//   detail::hardware  what a kernel's thread can do, and the traits that shape kernels
//   detail::vendor    the primitives of the vendor's library, where there is one. They are slow to compile,
//                     so only the files that lower onto them include library.hpp.
#pragma once

#include <weft/backend/common.hpp>
#include <weft/backend/cpu/threads.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include <weft/backend/cuda/hardware.hpp>
#include <weft/backend/native/pools.hpp>
#elif defined(WEFT_BACKEND_HIP)
#include <weft/backend/hip/hardware.hpp>
#include <weft/backend/native/pools.hpp>
#elif defined(WEFT_BACKEND_EMULATOR)
#include <weft/backend/emulator/hardware.hpp>
#include <weft/backend/emulator/runtime.hpp>
#else
#include <weft/backend/cpu/hardware.hpp>
#include <weft/backend/cpu/runtime.hpp>
#endif

namespace weft::inline WEFT_ABI::detail::vendor {

// Without a vendor's library these are never defined, and every primitive takes its portable version.
template <int Width>
struct warp;
template <int Threads>
struct block;

/// The portable lowering has no library, so it finds no tool.
template <primitives Lowering, class Library>
using if_lowered = std::conditional_t<Lowering == primitives::vendor, Library, void>;

}  // namespace weft::inline WEFT_ABI::detail::vendor
