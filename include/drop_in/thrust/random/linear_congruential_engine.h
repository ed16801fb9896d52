// thrust::linear_congruential_engine.
#pragma once

#include <thrust/detail/weft/random/linear_congruential.hpp>
