// thrust::device_make_unique.
#pragma once

#include <thrust/detail/weft/allocate_unique.hpp>
