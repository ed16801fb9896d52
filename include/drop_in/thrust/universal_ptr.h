// Defined in detail/weft/reference.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
