// thrust::uniform_real_distribution.
#pragma once

#include <thrust/detail/weft/random/uniform.hpp>
