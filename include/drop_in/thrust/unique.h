// Defined in detail/weft/algorithm/compact.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
