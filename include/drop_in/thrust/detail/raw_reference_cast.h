// Defined in detail/weft/iterator/zipped.hpp.
#pragma once

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include_next <thrust/detail/raw_reference_cast.h>
#endif

#include <thrust/detail/weft/light.hpp>
