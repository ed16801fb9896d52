// Defined in detail/weft/algorithm/sort.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
