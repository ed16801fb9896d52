// Defined in detail/weft/iterator/outputs.hpp.
#pragma once

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include_next <thrust/iterator/tabulate_output_iterator.h>
#endif

#include <thrust/detail/weft/light.hpp>
