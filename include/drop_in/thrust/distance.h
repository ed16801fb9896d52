// Defined in detail/weft/iterator/traits.hpp.
#pragma once

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include_next <thrust/distance.h>
#endif

#include <thrust/detail/weft/light.hpp>
