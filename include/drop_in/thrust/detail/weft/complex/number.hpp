// thrust::complex: the type, its arithmetic, comparisons and text form.
#pragma once
#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

#include <complex>
#include <limits>
#include <sstream>
#include <type_traits>

#include <thrust/detail/weft/config.hpp>

#if WEFT_THRUST_BESIDE_CUB
#include <cuda/std/complex>
#endif

namespace thrust {

template <class T>
struct complex;

namespace detail {

template <class Z>
inline constexpr bool is_library_complex = false;
template <class T>
inline constexpr bool is_library_complex<std::complex<T>> = true;
#if WEFT_THRUST_BESIDE_CUB
template <class T>
inline constexpr bool is_library_complex<::cuda::std::complex<T>> = true;
#endif

template <class Z>
concept library_complex = is_library_complex<Z>;

// Read as an array, as the standard allows: std::complex's accessors use a type that kernels lack.
template <library_complex Z>
WEFT_FN const typename Z::value_type* parts_of(const Z& z) {
  return reinterpret_cast<const typename Z::value_type*>(&z);
}

/// A real operand that mixes with complex<T>.
template <class S, class T>
concept scalar_for = !requires(const S& s) { s.imag(); } && requires { typename std::common_type_t<S, T>; };

template <class A, class B>
using common_complex = complex<std::common_type_t<A, B>>;

template <class A, class B, class Real, class Imag>
WEFT_ANYWHERE common_complex<A, B> complex_of(const Real& re, const Imag& im) {
  using part = std::common_type_t<A, B>;
  return {static_cast<part>(re), static_cast<part>(im)};
}

/// Smith's method, which never squares the divisor and so overflows only if the quotient does.
template <class T>
WEFT_ANYWHERE complex<T> complex_quotient(complex<T> a, complex<T> b) {
  if constexpr (std::is_integral_v<T>) {
    return a * complex<T>(b.real(), -b.imag()) / (b.real() * b.real() + b.imag() * b.imag());
  } else {
    const auto size = [](T x) { return x < T(0) ? -x : x; };
    if (size(b.real()) < size(b.imag())) {
      a = {a.imag(), -a.real()};
      b = {b.imag(), -b.real()};
    }
    if constexpr (std::is_floating_point_v<T>) {
      constexpr T large = std::numeric_limits<T>::max() / 2;
      if (size(b.real()) > large || size(a.real()) > large || size(a.imag()) > large) {
        a *= T(0.5);
        b *= T(0.5);
      }
    }
    const T slope = b.imag() / b.real();
    return complex<T>(a.real() + a.imag() * slope, a.imag() - a.real() * slope) /
           (b.real() + b.imag() * slope);
  }
}

}  // namespace detail

/// A complex number for host and device, aligned so that one instruction loads it.
/// Default initialisation leaves it indeterminate.
template <class T>
struct alignas(2 * sizeof(T)) complex {
  using value_type = T;

  complex() = default;
  WEFT_ANYWHERE complex(const T& re) : re_(re), im_() {}
  WEFT_ANYWHERE complex(const T& re, const T& im) : re_(re), im_(im) {}
  template <class U>
  WEFT_ANYWHERE complex(const complex<U>& z) : re_(static_cast<T>(z.real())), im_(static_cast<T>(z.imag())) {}
  WEFT_FN complex(const std::complex<T>& z) : re_(detail::parts_of(z)[0]), im_(detail::parts_of(z)[1]) {}
  template <detail::library_complex Z>
  WEFT_FN complex(const Z& z)
      : re_(static_cast<T>(detail::parts_of(z)[0])), im_(static_cast<T>(detail::parts_of(z)[1])) {}

  operator std::complex<T>() const { return {re_, im_}; }
#if WEFT_THRUST_BESIDE_CUB
  WEFT_FN operator ::cuda::std::complex<T>() const { return {re_, im_}; }
#endif

  WEFT_ANYWHERE T real() const { return re_; }
  WEFT_ANYWHERE T imag() const { return im_; }
  WEFT_ANYWHERE void real(T re) { re_ = re; }
  WEFT_ANYWHERE void imag(T im) { im_ = im; }
  WEFT_FN T real() const volatile { return re_; }
  WEFT_FN T imag() const volatile { return im_; }
  WEFT_FN void real(T re) volatile { re_ = re; }
  WEFT_FN void imag(T im) volatile { im_ = im; }

  WEFT_ANYWHERE complex& operator=(const T& re) {
    *this = complex(re);
    return *this;
  }
  template <class U>
  WEFT_ANYWHERE complex& operator+=(const U& other) {
    return *this = *this + other;
  }
  template <class U>
  WEFT_ANYWHERE complex& operator-=(const U& other) {
    return *this = *this - other;
  }
  template <class U>
  WEFT_ANYWHERE complex& operator*=(const U& other) {
    return *this = *this * other;
  }
  template <class U>
  WEFT_ANYWHERE complex& operator/=(const U& other) {
    return *this = *this / other;
  }

  // Not a template, so that it also serves references to device memory.
  friend WEFT_ANYWHERE bool operator==(const complex& a, const complex& b) {
    return a.re_ == b.re_ && a.im_ == b.im_;
  }

 private:
  T re_;
  T im_;
};

template <class T>
WEFT_ANYWHERE complex<T> operator+(const complex<T>& z) {
  return z;
}
template <class T>
WEFT_ANYWHERE complex<T> operator-(const complex<T>& z) {
  return detail::complex_of<T, T>(-z.real(), -z.imag());
}

template <class A, class B>
WEFT_ANYWHERE detail::common_complex<A, B> operator+(const complex<A>& a, const complex<B>& b) {
  return detail::complex_of<A, B>(a.real() + b.real(), a.imag() + b.imag());
}
template <class A, detail::scalar_for<A> B>
WEFT_ANYWHERE detail::common_complex<A, B> operator+(const complex<A>& a, const B& b) {
  const auto s = static_cast<std::common_type_t<A, B>>(b);
  return detail::complex_of<A, B>(a.real() + s, a.imag());
}
template <class B, detail::scalar_for<B> A>
WEFT_ANYWHERE detail::common_complex<A, B> operator+(const A& a, const complex<B>& b) {
  const auto s = static_cast<std::common_type_t<A, B>>(a);
  return detail::complex_of<A, B>(s + b.real(), b.imag());
}

template <class A, class B>
WEFT_ANYWHERE detail::common_complex<A, B> operator-(const complex<A>& a, const complex<B>& b) {
  return detail::complex_of<A, B>(a.real() - b.real(), a.imag() - b.imag());
}
template <class A, detail::scalar_for<A> B>
WEFT_ANYWHERE detail::common_complex<A, B> operator-(const complex<A>& a, const B& b) {
  const auto s = static_cast<std::common_type_t<A, B>>(b);
  return detail::complex_of<A, B>(a.real() - s, a.imag());
}
template <class B, detail::scalar_for<B> A>
WEFT_ANYWHERE detail::common_complex<A, B> operator-(const A& a, const complex<B>& b) {
  const auto s = static_cast<std::common_type_t<A, B>>(a);
  return detail::complex_of<A, B>(s - b.real(), -b.imag());
}

template <class A, class B>
WEFT_ANYWHERE detail::common_complex<A, B> operator*(const complex<A>& a, const complex<B>& b) {
  return detail::complex_of<A, B>(a.real() * b.real() - a.imag() * b.imag(),
                                  a.real() * b.imag() + a.imag() * b.real());
}
template <class A, detail::scalar_for<A> B>
WEFT_ANYWHERE detail::common_complex<A, B> operator*(const complex<A>& a, const B& b) {
  const auto s = static_cast<std::common_type_t<A, B>>(b);
  return detail::complex_of<A, B>(a.real() * s, a.imag() * s);
}
template <class B, detail::scalar_for<B> A>
WEFT_ANYWHERE detail::common_complex<A, B> operator*(const A& a, const complex<B>& b) {
  const auto s = static_cast<std::common_type_t<A, B>>(a);
  return detail::complex_of<A, B>(s * b.real(), s * b.imag());
}

template <class A, class B>
WEFT_ANYWHERE detail::common_complex<A, B> operator/(const complex<A>& a, const complex<B>& b) {
  return detail::complex_quotient<std::common_type_t<A, B>>(a, b);
}
template <class A, detail::scalar_for<A> B>
WEFT_ANYWHERE detail::common_complex<A, B> operator/(const complex<A>& a, const B& b) {
  const auto s = static_cast<std::common_type_t<A, B>>(b);
  return detail::complex_of<A, B>(a.real() / s, a.imag() / s);
}
template <class B, detail::scalar_for<B> A>
WEFT_ANYWHERE detail::common_complex<A, B> operator/(const A& a, const complex<B>& b) {
  return detail::complex_of<A, B>(a, B()) / b;
}

template <class A, class B>
WEFT_ANYWHERE bool operator==(const complex<A>& a, const complex<B>& b) {
  return a.real() == b.real() && a.imag() == b.imag();
}
template <class A, detail::scalar_for<A> B>
WEFT_ANYWHERE bool operator==(const complex<A>& a, const B& b) {
  const auto s = static_cast<std::common_type_t<A, B>>(b);
  return a.real() == s && a.imag() == A();
}
template <class A, detail::library_complex Z>
WEFT_FN bool operator==(const complex<A>& a, const Z& b) {
  return a == complex<typename Z::value_type>(b);
}

/// Writes "(re,im)".
template <class T, class Char, class Traits>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, const complex<T>& z) {
  return out << '(' << z.real() << ',' << z.imag() << ')';
}

/// Reads "re", "(re)" or "(re,im)".
template <class T, class Char, class Traits>
std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, complex<T>& z) {
  if (std::complex<T> read; in >> read) z = read;
  return in;
}

}  // namespace thrust
