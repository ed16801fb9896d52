// Defined in detail/weft/iterator/zip.hpp.
#pragma once

#include <thrust/detail/weft/light.hpp>
