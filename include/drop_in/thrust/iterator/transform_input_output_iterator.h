// Defined in detail/weft/iterator/outputs.hpp.
#pragma once

#include <thrust/detail/weft/light.hpp>
