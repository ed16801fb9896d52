// thrust::mr::disjoint_unsynchronized_pool_resource.
#pragma once

#include <thrust/detail/weft/all.hpp>
#include <thrust/detail/weft/pools/resources.hpp>
