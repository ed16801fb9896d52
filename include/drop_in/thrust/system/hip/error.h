// Defined in detail/weft/errors.hpp.
#pragma once

#include <thrust/detail/weft/light.hpp>
