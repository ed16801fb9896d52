// thrust::discard_block_engine.
#pragma once

#include <thrust/detail/weft/random/discard_block.hpp>
