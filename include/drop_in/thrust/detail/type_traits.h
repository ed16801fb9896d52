// Those of Thrust's own traits that programs have come to use.
#pragma once

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_CUDA)
#include_next <thrust/detail/type_traits.h>
#endif

#include <thrust/detail/weft/light.hpp>

namespace thrust::detail {

template <bool Condition, class T = void>
using disable_if = std::enable_if<!Condition, T>;

template <class T>
using is_non_bool_integral = integral_constant<bool, std::is_integral_v<T> && !std::is_same_v<T, bool>>;
template <class T>
using is_non_bool_arithmetic = integral_constant<bool, std::is_arithmetic_v<T> && !std::is_same_v<T, bool>>;

}  // namespace thrust::detail
