// The back end in use. Each provides:
//   detail::runtime   host calls: devices, streams, memory, launches
//   detail::hardware  what a kernel's thread can do, and the traits that shape kernels
//   detail::vendor    the collectives of the vendor's library, where there is one
#pragma once

#include <weft/backend/common.hpp>
#include <weft/backend/cpu/threads.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include <weft/backend/cuda/hardware.hpp>
#include <weft/backend/cuda/runtime.hpp>
#include <weft/backend/cuda/vendor.hpp>
#elif defined(WEFT_BACKEND_HIP)
#include <weft/backend/hip/hardware.hpp>
#include <weft/backend/hip/runtime.hpp>
#include <weft/backend/hip/vendor.hpp>
#elif defined(WEFT_BACKEND_EMULATOR) && defined(WEFT_EMULATE_ROCPRIM)
#include <weft/backend/emulator/hardware.hpp>
#include <weft/backend/emulator/runtime.hpp>
#include <weft/backend/hip/vendor.hpp>
#elif defined(WEFT_BACKEND_EMULATOR)
#include <weft/backend/emulator/hardware.hpp>
#include <weft/backend/emulator/runtime.hpp>
#include <weft/backend/no_vendor.hpp>
#else
#include <weft/backend/cpu/hardware.hpp>
#include <weft/backend/cpu/runtime.hpp>
#include <weft/backend/no_vendor.hpp>
#endif
