// The vendor's primitives that move or sort items.
#pragma once

#include <weft/backend/backend.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include <weft/backend/cuda/tools.hpp>
#elif defined(WEFT_BACKEND_HIP) || (defined(WEFT_BACKEND_EMULATOR) && defined(WEFT_EMULATE_ROCPRIM))
#include <weft/backend/hip/tools.hpp>
#endif
