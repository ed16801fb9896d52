// thrust::normal_distribution.
#pragma once

#include <thrust/detail/weft/random/normal.hpp>
