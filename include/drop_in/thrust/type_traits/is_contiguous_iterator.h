// The traits are defined in detail/weft/iterator/traits.hpp.
#pragma once

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include_next <thrust/type_traits/is_contiguous_iterator.h>
#endif

#include <thrust/detail/weft/light.hpp>

#undef THRUST_PROCLAIM_CONTIGUOUS_ITERATOR
#define THRUST_PROCLAIM_CONTIGUOUS_ITERATOR(T) \
  template <>                                  \
  struct thrust::proclaim_contiguous_iterator<T> : ::thrust::true_type {};
