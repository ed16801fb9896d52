// Defined in detail/weft/vocabulary.hpp.
#pragma once

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include_next <thrust/tuple.h>
#endif

#include <thrust/detail/weft/light.hpp>
