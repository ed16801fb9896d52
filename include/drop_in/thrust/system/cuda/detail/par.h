// Defined in detail/weft/policies.hpp.
#pragma once

#include <thrust/detail/weft/all.hpp>
