// Defined in detail/weft/errors.hpp.
#pragma once

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include_next <thrust/system/error_code.h>
#endif

#include <thrust/detail/weft/light.hpp>
