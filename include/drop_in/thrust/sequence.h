// Defined in detail/weft/algorithm/transform.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
