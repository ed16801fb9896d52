// thrust::linear_feedback_shift_engine.
#pragma once

#include <thrust/detail/weft/random/linear_feedback_shift.hpp>
