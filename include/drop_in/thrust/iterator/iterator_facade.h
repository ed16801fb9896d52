// Defined in detail/weft/iterator/facade.hpp.
#pragma once

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include_next <thrust/iterator/iterator_facade.h>
#endif

#include <thrust/detail/weft/light.hpp>
