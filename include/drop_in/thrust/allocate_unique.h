// thrust::allocate_unique, its kin and their deleters.
#pragma once

#include <thrust/detail/weft/allocate_unique.hpp>
