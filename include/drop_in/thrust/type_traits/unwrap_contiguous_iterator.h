// Defined in detail/weft/pointer.hpp.
#pragma once

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include_next <thrust/type_traits/unwrap_contiguous_iterator.h>
#endif

#include <thrust/detail/weft/light.hpp>
