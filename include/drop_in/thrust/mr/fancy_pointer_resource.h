// Defined in detail/weft/resources.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
