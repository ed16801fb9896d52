// Defined in detail/weft/allocation.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
