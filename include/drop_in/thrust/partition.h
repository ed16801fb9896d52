// Defined in detail/weft/algorithm/partition.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
