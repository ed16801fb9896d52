// Defined in detail/weft/algorithm/for_each.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
