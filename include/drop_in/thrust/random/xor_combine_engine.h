// thrust::xor_combine_engine.
#pragma once

#include <thrust/detail/weft/random/xor_combine.hpp>
