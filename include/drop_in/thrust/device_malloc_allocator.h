// Defined in detail/weft/device_memory.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
