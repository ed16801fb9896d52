// Defined in detail/weft/algorithm/scan.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
