// Defined in detail/weft/algorithm/copy.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
