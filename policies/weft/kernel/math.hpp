// SYCL's function objects and its common math functions, for scalars. Most are the standard library's, which
// nvcc and Clang also have in kernels.
#pragma once

#include <cmath>
#include <functional>

#include <weft/support/meta.hpp>

namespace weft::inline WEFT_ABI {

// NOLINTBEGIN(misc-unused-using-decls)
using std::bit_and;
using std::bit_or;
using std::bit_xor;
using std::logical_and;
using std::logical_or;
using std::multiplies;
using std::plus;

using std::abs;
using std::acos;
using std::acosh;
using std::asin;
using std::asinh;
using std::atan;
using std::atan2;
using std::atanh;
using std::cbrt;
using std::ceil;
using std::copysign;
using std::cos;
using std::cosh;
using std::erf;
using std::erfc;
using std::exp;
using std::exp2;
using std::expm1;
using std::fabs;
using std::fdim;
using std::floor;
using std::fma;
using std::fmax;
using std::fmin;
using std::fmod;
using std::hypot;
using std::isfinite;
using std::isinf;
using std::isnan;
using std::ldexp;
using std::lgamma;
using std::log;
using std::log10;
using std::log1p;
using std::log2;
using std::pow;
using std::remainder;
using std::rint;
using std::round;
using std::signbit;
using std::sin;
using std::sinh;
using std::sqrt;
using std::tan;
using std::tanh;
using std::tgamma;
using std::trunc;
// NOLINTEND(misc-unused-using-decls)

// These three take values, since a kernel cannot bind a reference to a host constant. Each has several
// template parameters, so that std's is preferred where a program sees both.

template <class T, std::same_as<T> U>
  requires std::is_arithmetic_v<T>
WEFT_ANYWHERE T min(T a, U b) {
  return detail::min(a, b);
}
template <class T, std::same_as<T> U>
  requires std::is_arithmetic_v<T>
WEFT_ANYWHERE T max(T a, U b) {
  return detail::max(a, b);
}
template <class T, std::same_as<T> U>
  requires std::is_arithmetic_v<T>
WEFT_ANYWHERE T clamp(T x, U least, U most) {
  return detail::min(detail::max(x, least), most);
}

template <std::floating_point T>
WEFT_FN T rsqrt(T x) {
  return 1 / std::sqrt(x);
}
template <std::floating_point T>
WEFT_ANYWHERE T mad(T a, T b, T c) {
  return a * b + c;
}
template <std::floating_point T>
WEFT_FN T pown(T x, int exponent) {
  return std::pow(x, static_cast<T>(exponent));
}

/// SYCL leaves the accuracy of these to the implementation. Here they are the accurate ones.
namespace native {
// NOLINTBEGIN(misc-unused-using-decls)
using std::cos;
using std::exp;
using std::exp2;
using std::log;
using std::log10;
using std::log2;
using std::sin;
using std::sqrt;
using std::tan;
using weft::rsqrt;
// NOLINTEND(misc-unused-using-decls)
}  // namespace native

}  // namespace weft::inline WEFT_ABI
