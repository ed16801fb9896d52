// Defined in detail/weft/algorithm/binary_search.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
