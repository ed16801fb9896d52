// Defined in detail/weft/iterator/traits.hpp.
#pragma once

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include_next <thrust/iterator/iterator_categories.h>
#endif

#include <thrust/detail/weft/light.hpp>
