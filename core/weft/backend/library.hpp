// The vendor's warp and block primitives.
#pragma once

#include <weft/backend/backend.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include <weft/backend/cuda/library.hpp>
#elif defined(WEFT_BACKEND_HIP) || (defined(WEFT_BACKEND_EMULATOR) && defined(WEFT_EMULATE_ROCPRIM))
#include <weft/backend/hip/library.hpp>
#endif
