// optional, which Thrust has removed and programs still use.
#pragma once

#include <optional>

#include <thrust/detail/weft/light.hpp>

namespace thrust {
using std::bad_optional_access;
using std::make_optional;
using std::nullopt;
using std::nullopt_t;
using std::optional;
}  // namespace thrust
