// The traits are defined in detail/weft/iterator/traits.hpp.
#pragma once

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include_next <thrust/type_traits/is_trivially_relocatable.h>
#endif

#include <thrust/detail/weft/light.hpp>

#undef THRUST_PROCLAIM_TRIVIALLY_RELOCATABLE
#define THRUST_PROCLAIM_TRIVIALLY_RELOCATABLE(T) \
  template <>                                    \
  struct thrust::proclaim_trivially_relocatable<T> : ::thrust::true_type {};
