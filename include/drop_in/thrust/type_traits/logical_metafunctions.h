// thrust::conjunction, disjunction and negation.
#pragma once

#include <thrust/detail/weft/type_queries.hpp>
