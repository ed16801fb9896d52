// Defined in detail/weft/errors.hpp.
#pragma once

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include_next <thrust/system/system_error.h>
#endif

#include <thrust/detail/weft/light.hpp>
