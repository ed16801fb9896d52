// Defined in detail/weft/config.hpp.
#pragma once

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include_next <thrust/detail/config.h>
#endif

#include <thrust/detail/weft/config.hpp>
