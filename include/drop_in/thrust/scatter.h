// Defined in detail/weft/algorithm/elementwise.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
