// thrust::shuffle and shuffle_copy.
#pragma once

#include <thrust/detail/weft/shuffle.hpp>
