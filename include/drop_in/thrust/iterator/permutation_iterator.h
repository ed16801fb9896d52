// Defined in detail/weft/iterator/indirect.hpp.
#pragma once

#include <thrust/detail/weft/light.hpp>
