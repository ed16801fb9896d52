// Thrust's own name for the standard's traits.
#pragma once

#include <thrust/detail/weft/all.hpp>

namespace thrust::detail {
using std::allocator_traits;
}
