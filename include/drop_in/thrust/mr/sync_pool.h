// thrust::mr::synchronized_pool_resource.
#pragma once

#include <thrust/detail/weft/all.hpp>
#include <thrust/detail/weft/pools/resources.hpp>
