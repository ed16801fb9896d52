// Defined in detail/weft/functional.hpp.
#pragma once

#include <thrust/detail/weft/light.hpp>
