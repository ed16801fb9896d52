// thrust::is_execution_policy.
#pragma once

#include <thrust/detail/weft/type_queries.hpp>
