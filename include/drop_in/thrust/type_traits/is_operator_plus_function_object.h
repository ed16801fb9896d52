// A trait that recognises plus, Thrust's or the standard's.
#pragma once

#include <thrust/detail/weft/type_queries.hpp>
