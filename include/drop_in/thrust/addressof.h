// Defined in detail/weft/vocabulary.hpp.
#pragma once

#include <thrust/detail/weft/light.hpp>
