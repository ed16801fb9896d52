// All that needs no kernels: the vocabulary, pointers, iterators and policies. CUB reaches it, so it cannot
// include CUB.
#pragma once

#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

// Programs count on Thrust to include these.
#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include <thrust/detail/weft/config.hpp>

#if WEFT_THRUST_BESIDE_CUB
#include <thrust/detail/type_deduction.h>  // the toolkit's, which has only macros
#endif

WEFT_ALLOW_HOST_CALLS_BEGIN
#include <thrust/detail/weft/policies.hpp>
#include <thrust/detail/weft/views.hpp>
WEFT_ALLOW_HOST_CALLS_END
