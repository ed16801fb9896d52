// Defined in detail/weft/vector_base.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
