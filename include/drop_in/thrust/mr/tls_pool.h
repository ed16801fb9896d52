// thrust::mr::tls_pool.
#pragma once

#include <thrust/detail/weft/all.hpp>
#include <thrust/detail/weft/pools/resources.hpp>
