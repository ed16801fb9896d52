// thrust::uniform_int_distribution.
#pragma once

#include <thrust/detail/weft/random/uniform.hpp>
