// uniform_real_distribution and uniform_int_distribution. Each takes one value of the engine a call.
#pragma once
#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

#include <limits>

#include <thrust/detail/weft/random/distribution.hpp>

namespace thrust {
namespace detail {

template <class Real, class Engine>
WEFT_ANYWHERE Real uniform_between(Engine& engine, Real a, Real b) {
  constexpr Real values = static_cast<Real>(Engine::max - Engine::min) + 1;
  const Real fraction = static_cast<Real>(engine() - Engine::min) / values;
  return fraction * (b - a) + a;
}

template <class Derived, class T>
class uniform_distribution : public distribution<Derived, T> {
 public:
  WEFT_ANYWHERE T a() const { return this->param().first; }
  WEFT_ANYWHERE T b() const { return this->param().second; }
  WEFT_ANYWHERE T min() const { return a(); }
  WEFT_ANYWHERE T max() const { return b(); }
  WEFT_ANYWHERE void reset() {}

 protected:
  WEFT_ANYWHERE uniform_distribution(T low, T high) : distribution<Derived, T>(low, high) {}
};

}  // namespace detail

namespace random {

/// Values in [a, b), though rounding can give b when the engine has more bits than `Real`.
template <class Real = double>
class uniform_real_distribution : public detail::uniform_distribution<uniform_real_distribution<Real>, Real> {
  using base = detail::uniform_distribution<uniform_real_distribution, Real>;

 public:
  WEFT_ANYWHERE explicit uniform_real_distribution(Real low = 0, Real high = 1) : base(low, high) {}
  WEFT_ANYWHERE explicit uniform_real_distribution(const pair<Real, Real>& p) : base(p.first, p.second) {}

  template <class Engine>
  WEFT_ANYWHERE Real operator()(Engine& engine) {
    return (*this)(engine, this->param());
  }
  template <class Engine>
  WEFT_ANYWHERE Real operator()(Engine& engine, const pair<Real, Real>& p) {
    return detail::uniform_between(engine, p.first, p.second);
  }
};

/// Values in [a, b]: a double from [a, b + 1), cut towards zero as in Thrust. Hence a negative `a` is all
/// but never drawn, and zero twice as often as the others.
template <class Int = int>
class uniform_int_distribution : public detail::uniform_distribution<uniform_int_distribution<Int>, Int> {
  using base = detail::uniform_distribution<uniform_int_distribution, Int>;

 public:
  WEFT_ANYWHERE explicit uniform_int_distribution(Int low = 0, Int high = std::numeric_limits<Int>::max())
      : base(low, high) {}
  WEFT_ANYWHERE explicit uniform_int_distribution(const pair<Int, Int>& p) : base(p.first, p.second) {}

  template <class Engine>
  WEFT_ANYWHERE Int operator()(Engine& engine) {
    return (*this)(engine, this->param());
  }
  template <class Engine>
  WEFT_ANYWHERE Int operator()(Engine& engine, const pair<Int, Int>& p) {
    return static_cast<Int>(
        detail::uniform_between(engine, static_cast<double>(p.first), static_cast<double>(p.second) + 1));
  }
};

}  // namespace random

using random::uniform_int_distribution;
using random::uniform_real_distribution;

}  // namespace thrust
