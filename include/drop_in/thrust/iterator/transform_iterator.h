// Defined in detail/weft/iterator/transform.hpp.
#pragma once

#include <thrust/detail/weft/light.hpp>
