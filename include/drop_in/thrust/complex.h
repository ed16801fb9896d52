// thrust::complex and its functions, for host and device.
#pragma once

#include <thrust/detail/weft/complex/functions.hpp>
#include <thrust/detail/weft/complex/number.hpp>
