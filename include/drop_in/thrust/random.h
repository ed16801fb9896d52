// Random number engines and distributions, with Thrust's sequences.
#pragma once

#include <thrust/detail/weft/random/named_engines.hpp>
#include <thrust/detail/weft/random/normal.hpp>
#include <thrust/detail/weft/random/uniform.hpp>
