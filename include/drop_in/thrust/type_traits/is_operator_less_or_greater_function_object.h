// Traits that recognise less and greater, Thrust's or the standard's.
#pragma once

#include <thrust/detail/weft/type_queries.hpp>
