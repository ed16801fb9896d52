// Defined in detail/weft/algorithm/search.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
