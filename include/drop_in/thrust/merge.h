// Defined in detail/weft/algorithm/merge.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
