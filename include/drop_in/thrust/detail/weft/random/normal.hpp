// normal_distribution. As in Thrust, its method, and so its sequence, depends on whether nvcc compiles it.
#pragma once
#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

#include <cmath>
#include <limits>
#include <numbers>

#include <thrust/detail/weft/random/uniform.hpp>

namespace thrust {
namespace detail {

#if WEFT_THRUST_BESIDE_CUB
/// Inverts the distribution function: one value of the engine a call.
template <class Real>
class normal_sampler {
 public:
  template <class Engine>
  WEFT_FN Real operator()(Engine& engine, Real mean, Real stddev) {
    constexpr auto range = Engine::max - Engine::min;
    constexpr auto step = static_cast<Real>(1 / static_cast<double>(range));
    constexpr Real root_two = std::numbers::sqrt2_v<Real>;
    const auto drawn = engine() - Engine::min;
    // Measured from the nearer end, so that both tails keep their precision.
    const bool upper = drawn > range / 2;
    const Real tail = static_cast<Real>(upper ? range - drawn : drawn) * step + step / 2;
    return mean + stddev * (upper ? root_two : -root_two) * ::erfcinv(2 * tail);
  }
};
#else
/// Box and Muller's method: two values of the engine make a point, whose coordinates serve two calls.
template <class Real>
class normal_sampler {
 public:
  template <class Engine>
  WEFT_FN Real operator()(Engine& engine, Real mean, Real stddev) {
    has_spare_ = !has_spare_;
    if (!has_spare_) return mean + stddev * spare_;
    const Real angle = 2 * std::numbers::pi_v<Real> * detail::uniform_between<Real>(engine, 0, 1);
    const Real radius = std::sqrt(-2 * std::log(1 - detail::uniform_between<Real>(engine, 0, 1)));
    spare_ = radius * std::sin(angle);
    return mean + stddev * (radius * std::cos(angle));
  }

 private:
  Real spare_ = 0;
  bool has_spare_ = false;
};
#endif

}  // namespace detail

namespace random {

template <class Real = double>
class normal_distribution : public detail::distribution<normal_distribution<Real>, Real> {
  using base = detail::distribution<normal_distribution, Real>;

 public:
  WEFT_ANYWHERE explicit normal_distribution(Real centre = 0, Real deviation = 1) : base(centre, deviation) {}
  WEFT_ANYWHERE explicit normal_distribution(const pair<Real, Real>& p) : base(p.first, p.second) {}

  template <class Engine>
  WEFT_FN Real operator()(Engine& engine) {
    return sample_(engine, mean(), stddev());
  }
  template <class Engine>
  WEFT_FN Real operator()(Engine& engine, const pair<Real, Real>& p) {
    return sample_(engine, p.first, p.second);
  }

  /// Makes later values independent of what the engine gave before.
  WEFT_ANYWHERE void reset() { sample_ = {}; }

  WEFT_ANYWHERE Real mean() const { return this->param().first; }
  WEFT_ANYWHERE Real stddev() const { return this->param().second; }
  WEFT_ANYWHERE Real min() const { return std::numeric_limits<Real>::lowest(); }
  WEFT_ANYWHERE Real max() const { return std::numeric_limits<Real>::max(); }

 private:
  detail::normal_sampler<Real> sample_;
};

}  // namespace random

using random::normal_distribution;

}  // namespace thrust
