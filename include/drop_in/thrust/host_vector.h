// Defined in detail/weft/vectors.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
