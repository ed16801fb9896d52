// Defined in detail/weft/system_memory.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
