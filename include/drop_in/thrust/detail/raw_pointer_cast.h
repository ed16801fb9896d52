// Defined in detail/weft/pointer.hpp.
#pragma once

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include_next <thrust/detail/raw_pointer_cast.h>
#endif

#include <thrust/detail/weft/light.hpp>
