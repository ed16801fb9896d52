// Defined in detail/weft/functional.hpp.
#pragma once

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include_next <thrust/functional.h>
#endif

#include <thrust/detail/weft/light.hpp>
