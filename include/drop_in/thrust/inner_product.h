// Defined in detail/weft/algorithm/reduce.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
