// thrust::mr::pool_options.
#pragma once

#include <thrust/detail/weft/pools/options.hpp>
