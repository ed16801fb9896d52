// The functions of thrust::complex. Branch cuts and the signs of zeros are those of std::complex.
#pragma once
#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

#include <cmath>
#include <limits>
#include <numbers>

#include <thrust/detail/weft/complex/number.hpp>

// The square root, the inverse functions and tanh follow Kahan, "Branch Cuts for Complex Elementary
// Functions" (1987).
namespace thrust {
namespace detail {

/// i * conj(z). It turns each odd circular function into its hyperbolic twin, and back.
template <class T>
WEFT_ANYWHERE complex<T> transposed(const complex<T>& z) {
  return {z.imag(), z.real()};
}

template <class T>
WEFT_FN T larger_part(const complex<T>& z) {
  return std::fmax(std::fabs(z.real()), std::fabs(z.imag()));
}

/// So large that adding one changes nothing.
template <class T>
WEFT_FN bool dwarfs_one(const complex<T>& z) {
  return detail::larger_part(z) > 1 / std::numeric_limits<T>::epsilon();
}

/// A product in which a zero `factor` wins over a `growth` that has overflowed.
template <class T>
WEFT_FN T grown(T growth, T factor) {
  return (factor == 0 ? std::copysign(T(1), growth) : growth) * factor;
}

/// log |z|, without overflow or underflow, and without cancellation near one.
template <class T>
WEFT_FN T log_abs(const complex<T>& z) {
  const T large = detail::larger_part(z);
  if (large > T(0.5) && large < 2) {
    const T other = std::fabs(z.real()) == large ? z.imag() : z.real();
    return std::log1p((large - 1) * (large + 1) + other * other) / 2;
  }
  using limits = std::numeric_limits<T>;
  const int shift = large > limits::max() / 2 ? -1 : large < limits::min() ? limits::digits : 0;
  const complex<T> scaled = z * std::ldexp(T(1), shift);
  return std::log(std::hypot(scaled.real(), scaled.imag())) - static_cast<T>(shift) * std::numbers::ln2_v<T>;
}

}  // namespace detail

template <class T>
WEFT_FN T abs(const complex<T>& z) {
  return static_cast<T>(std::hypot(z.real(), z.imag()));
}

template <class T>
WEFT_FN T arg(const complex<T>& z) {
  return static_cast<T>(std::atan2(z.imag(), z.real()));
}

/// The square of abs(z).
template <class T>
WEFT_ANYWHERE T norm(const complex<T>& z) {
  return z.real() * z.real() + z.imag() * z.imag();
}

template <class T>
WEFT_ANYWHERE complex<T> conj(const complex<T>& z) {
  return {z.real(), -z.imag()};
}

template <class A, class B = A>
WEFT_FN detail::common_complex<A, B> polar(const A& magnitude, const B& angle = B()) {
  return detail::complex_of<A, B>(magnitude * std::cos(angle), magnitude * std::sin(angle));
}

/// Maps every infinity to the one on the positive real axis.
template <class T>
WEFT_FN complex<T> proj(const complex<T>& z) {
  constexpr T infinity = std::numeric_limits<T>::infinity();
  if (detail::larger_part(z) == infinity) return {infinity, std::copysign(T(0), z.imag())};
  return z;
}

template <class T>
WEFT_FN complex<T> exp(const complex<T>& z) {
  constexpr T infinity = std::numeric_limits<T>::infinity();
  const T magnitude = std::exp(z.real());
  if (z.imag() == 0) return {magnitude, z.imag()};
  if (z.real() == -infinity && !(std::fabs(z.imag()) < infinity)) return {0, 0};
  if (magnitude != infinity) return thrust::polar(magnitude, z.imag());
  // A part may be finite though the magnitude is not.
  const T root = std::exp(z.real() / 2);
  return thrust::polar(root, z.imag()) * root;
}

template <class T>
WEFT_FN complex<T> log(const complex<T>& z) {
  return {detail::log_abs(z), thrust::arg(z)};
}

template <class T>
WEFT_FN complex<T> log10(const complex<T>& z) {
  constexpr T ln10 = std::numbers::ln10_v<T>;
  return thrust::log(z) / ln10;
}

template <class A, class B>
WEFT_FN detail::common_complex<A, B> pow(const complex<A>& base, const complex<B>& exponent) {
  using result = detail::common_complex<A, B>;
  return thrust::exp(thrust::log(result(base)) * result(exponent));
}
template <class A, detail::scalar_for<A> B>
WEFT_FN detail::common_complex<A, B> pow(const complex<A>& base, const B& exponent) {
  return thrust::exp(thrust::log(detail::common_complex<A, B>(base)) *
                     static_cast<std::common_type_t<A, B>>(exponent));
}
template <class B, detail::scalar_for<B> A>
WEFT_FN detail::common_complex<A, B> pow(const A& base, const complex<B>& exponent) {
  return thrust::pow(detail::complex_of<A, B>(base, B()), exponent);
}

template <class T>
WEFT_FN complex<T> sqrt(const complex<T>& z) {
  using limits = std::numeric_limits<T>;
  if (z == T(0)) return {0, z.imag()};
  if (std::fabs(z.imag()) == limits::infinity()) return {limits::infinity(), z.imag()};

  // Scaling by the square of a power of two is exact, and keeps the sum clear of both ends of the range.
  const T large = detail::larger_part(z);
  const T scale = large > limits::max() / 4 ? T(0.5) : large < limits::min() * 4 ? 1 / limits::epsilon() : 1;
  const complex<T> scaled = z * (scale * scale);
  const T greater = std::sqrt((std::fabs(scaled.real()) + thrust::abs(scaled)) / 2) / scale;
  const T lesser = std::fabs(z.imag()) / (2 * greater);
  if (z.real() < 0) return {lesser, std::copysign(greater, z.imag())};
  return {greater, std::copysign(lesser, z.imag())};
}

template <class T>
WEFT_FN complex<T> cosh(const complex<T>& z) {
  return {std::cosh(z.real()) * std::cos(z.imag()), detail::grown(std::sinh(z.real()), std::sin(z.imag()))};
}

template <class T>
WEFT_FN complex<T> sinh(const complex<T>& z) {
  return {std::sinh(z.real()) * std::cos(z.imag()), detail::grown(std::cosh(z.real()), std::sin(z.imag()))};
}

template <class T>
WEFT_FN complex<T> tanh(const complex<T>& z) {
  const T x = z.real();
  if (2 * std::fabs(x) > std::numeric_limits<T>::digits) {
    return {std::copysign(T(1), x),
            4 * std::sin(z.imag()) * std::cos(z.imag()) * std::exp(-2 * std::fabs(x))};
  }
  const T t = std::tan(z.imag());
  const T s = std::sinh(x);
  const T weighted = (1 + t * t) * s;
  return complex<T>(weighted * std::sqrt(1 + s * s), t) / (1 + weighted * s);
}

template <class T>
WEFT_FN complex<T> cos(const complex<T>& z) {
  return thrust::cosh(complex<T>(-z.imag(), z.real()));
}

template <class T>
WEFT_FN complex<T> sin(const complex<T>& z) {
  return detail::transposed(thrust::sinh(detail::transposed(z)));
}

template <class T>
WEFT_FN complex<T> tan(const complex<T>& z) {
  return detail::transposed(thrust::tanh(detail::transposed(z)));
}

template <class T>
WEFT_FN complex<T> acos(const complex<T>& z) {
  if (detail::dwarfs_one(z)) {
    return {std::fabs(thrust::arg(z)), std::copysign(detail::log_abs(z) + std::numbers::ln2_v<T>, -z.imag())};
  }
  const complex<T> a = thrust::sqrt(T(1) - z);
  const complex<T> b = thrust::sqrt(T(1) + z);
  return {2 * std::atan2(a.real(), b.real()), std::asinh(b.real() * a.imag() - b.imag() * a.real())};
}

template <class T>
WEFT_FN complex<T> asin(const complex<T>& z) {
  if (detail::dwarfs_one(z)) return {std::atan2(z.real(), std::fabs(z.imag())), -thrust::acos(z).imag()};
  const complex<T> a = thrust::sqrt(T(1) - z);
  const complex<T> b = thrust::sqrt(T(1) + z);
  return {std::atan2(z.real(), (a * b).real()), std::asinh(a.real() * b.imag() - a.imag() * b.real())};
}

template <class T>
WEFT_FN complex<T> atanh(const complex<T>& z) {
  if (detail::dwarfs_one(z)) {
    const bool infinite = detail::larger_part(z) == std::numeric_limits<T>::infinity();
    return {std::copysign(infinite ? T(0) : (T(1) / z).real(), z.real()),
            std::copysign(std::numbers::pi_v<T> / 2, z.imag())};
  }
  const T x = std::fabs(z.real());
  const T y = z.imag();
  // At x = 1 the square of y may underflow.
  const T re = x == 1 && std::fabs(y) < 1 ? (std::log(std::hypot(T(2), y)) - std::log(std::fabs(y))) / 2
                                          : std::log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
  return {std::copysign(re, z.real()), std::atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
}

template <class T>
WEFT_FN complex<T> acosh(const complex<T>& z) {
  const complex<T> w = thrust::acos(z);
  return {std::fabs(w.imag()), std::copysign(w.real(), z.imag())};
}

template <class T>
WEFT_FN complex<T> asinh(const complex<T>& z) {
  return detail::transposed(thrust::asin(detail::transposed(z)));
}

template <class T>
WEFT_FN complex<T> atan(const complex<T>& z) {
  return detail::transposed(thrust::atanh(detail::transposed(z)));
}

}  // namespace thrust
