// Defined in detail/weft/iterator/sources.hpp.
#pragma once

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include_next <thrust/iterator/constant_iterator.h>
#endif

#include <thrust/detail/weft/light.hpp>
