// thrust::subtract_with_carry_engine.
#pragma once

#include <thrust/detail/weft/random/subtract_with_carry.hpp>
