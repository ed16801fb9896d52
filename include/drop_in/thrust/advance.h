// Defined in detail/weft/iterator/traits.hpp.
#pragma once

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include_next <thrust/advance.h>
#endif

#include <thrust/detail/weft/light.hpp>
