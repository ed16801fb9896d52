// The drop-in's placeholders, complex numbers and random numbers, on the host.
#include <cmath>
#include <complex>
#include <concepts>
#include <cstdint>
#include <limits>
#include <numbers>
#include <random>
#include <sstream>
#include <type_traits>
#include <vector>

#include <gtest/gtest.h>
#include <thrust/complex.h>
#include <thrust/functional.h>
#include <thrust/random.h>

namespace test {

using thrust::placeholders::_1;
using thrust::placeholders::_10;
using thrust::placeholders::_2;

using saxpy = decltype(2 * _1 + _2);
static_assert(std::semiregular<saxpy> && std::is_trivially_copyable_v<saxpy>);
static_assert(std::invocable<saxpy, int, float> && !std::invocable<saxpy, int> &&
              !std::invocable<saxpy, int*, int>);
static_assert(std::same_as<decltype(_1(1)), int>, "a temporary argument must not come back by reference");

TEST(placeholders, compute_what_their_operators_do) {
  EXPECT_EQ((2 * _1 + _2)(3, 4), 10);
  EXPECT_EQ((_1 / _2 - _1 % _2)(17, 5), 1);
  EXPECT_EQ((((_1 << 2) | (_2 >> 1)) ^ (~_1 & 3))(5, 6), 21);
  EXPECT_EQ((-_10 + +_1)(1, 2, 3, 4, 5, 6, 7, 8, 9, 10), -9);
  EXPECT_TRUE((_1 < _2 && _2 <= 2 && 3 != _1)(1, 2));
  EXPECT_FALSE((_1 > _2 || _1 >= 2 || !(_1 == 1))(1, 2));
}

TEST(placeholders, assign_to_their_arguments) {
  int x = 1;
  EXPECT_EQ(&(_1 = _2 * 3)(x, 4), &x);
  EXPECT_EQ(x, 12);
  EXPECT_EQ((_1++)(x), 12);
  EXPECT_EQ((--_1)(x), 12);
  (((_1 += 4) <<= 1) %= _2)(x, 10);
  EXPECT_EQ(x, 2);
}

TEST(placeholders, copy_between_expressions_of_one_type) {
  auto scale = _1 * 2;
  scale = _1 * 5;
  EXPECT_EQ(scale(3), 15);
}

static_assert(std::is_trivial_v<thrust::complex<float>> && alignof(thrust::complex<double>) == 16);
static_assert(std::same_as<decltype(thrust::complex<float>() * 1.0), thrust::complex<double>>);
static_assert(thrust::complex<int>(1, 2) * thrust::complex<int>(3, 4) / thrust::complex<int>(1, 2) ==
              thrust::complex<int>(3, 4));

/// Zeros, both sides of the branch points, and both ends of the range.
template <class T>
std::vector<T> awkward_parts() {
  using limits = std::numeric_limits<T>;
  std::vector<T> parts;
  for (const double x : {0.0, 1e-20, 0.6, 0.8, 0.99999, 1.0, 1.00001, 1.5707963, 3.0, 30.0, 1e18,
                         double{limits::denorm_min()}, double{limits::max()}}) {
    parts.insert(parts.end(), {static_cast<T>(x), static_cast<T>(-x)});
  }
  return parts;
}

template <class T>
void expect_close(thrust::complex<T> found, std::complex<long double> exact) {
  using limits = std::numeric_limits<T>;
  if (!(std::abs(exact) <= limits::max())) return;
  EXPECT_LE(std::abs(std::complex<long double>(found.real(), found.imag()) - exact),
            8 * (limits::epsilon() * std::abs(exact) + limits::denorm_min()));
}

template <class T>
void expect_as_standard(const char* name, thrust::complex<T> (*ours)(const thrust::complex<T>&),
                        std::complex<long double> (*standard)(const std::complex<long double>&)) {
  for (const T x : awkward_parts<T>()) {
    for (const T y : awkward_parts<T>()) {
      SCOPED_TRACE(testing::Message() << name << thrust::complex<T>(x, y));
      const thrust::complex<T> found = ours({x, y});
      const std::complex<long double> exact = standard({x, y});
      expect_close(found, exact);
      EXPECT_EQ(std::signbit(found.real()), std::signbit(exact.real()));
      EXPECT_EQ(std::signbit(found.imag()), std::signbit(exact.imag()));
    }
  }
}

template <class T>
class complex : public testing::Test {};
using reals = testing::Types<float, double>;
TYPED_TEST_SUITE(complex, reals, );

TYPED_TEST(complex, functions_agree_with_the_standard_library) {
#define AS_STANDARD(f) \
  expect_as_standard<TypeParam>(#f, thrust::f, [](const std::complex<long double>& z) { return std::f(z); })
  AS_STANDARD(sqrt);
  AS_STANDARD(exp);
  AS_STANDARD(log);
  AS_STANDARD(log10);
  AS_STANDARD(sin);
  AS_STANDARD(cos);
  AS_STANDARD(tan);
  AS_STANDARD(sinh);
  AS_STANDARD(cosh);
  AS_STANDARD(tanh);
  AS_STANDARD(asin);
  AS_STANDARD(acos);
  AS_STANDARD(atan);
  AS_STANDARD(asinh);
  AS_STANDARD(acosh);
  AS_STANDARD(atanh);
  AS_STANDARD(conj);
  AS_STANDARD(proj);
#undef AS_STANDARD
}

TYPED_TEST(complex, division_and_abs_survive_the_ends_of_the_range) {
  using number = thrust::complex<TypeParam>;
  using limits = std::numeric_limits<TypeParam>;
  for (const TypeParam x : {limits::min(), TypeParam(1), limits::max()}) {
    expect_close(number(x, x) / number(x, -x), {0, 1});
    expect_close(number(x, 0) / number(x / 2, x), {0.4L, -0.8L});
    expect_close(number(thrust::abs(number(x / 2, x / 2))), x / std::numbers::sqrt2_v<long double>);
  }
}

TYPED_TEST(complex, mixes_with_reals_and_with_the_standard_type) {
  using number = thrust::complex<TypeParam>;
  number z = std::complex<double>(1, 2);
  z *= thrust::complex<float>(0, 1);
  z += 5;
  EXPECT_EQ(z, std::complex<float>(3, 1));
  EXPECT_EQ(std::complex<TypeParam>(z), std::complex<TypeParam>(3, 1));
  EXPECT_EQ(3, (z + conj(z)) / 2);
  EXPECT_NE(z, 3);
  expect_close(pow(z, 2), {8, 6});
  expect_close(pow(-4, number(0.5)), {0, 2});
  EXPECT_EQ(pow(number(0), number(2)), 0);

  volatile number shared(1, 2);
  shared.real(shared.imag());
  EXPECT_EQ(shared.real(), 2);
}

TEST(complex_text, is_written_and_read_back) {
  std::stringstream text;
  text << thrust::complex<double>(1.5, -2) << " 7 (1;2)";
  EXPECT_EQ(text.str(), "(1.5,-2) 7 (1;2)");
  thrust::complex<double> a(0);
  thrust::complex<double> b(0);
  EXPECT_TRUE(text >> a >> b);
  EXPECT_EQ(a, thrust::complex<double>(1.5, -2));
  EXPECT_FALSE(text >> b);
  EXPECT_EQ(b, 7);
}

template <class Ours, class Standard>
void expect_same_sequence() {
  for (const std::uint32_t seed : {0U, 1U, 2147483647U}) {
    Ours ours(seed);
    Standard standard(seed);
    for (int i = 0; i < 500; ++i) ASSERT_EQ(ours(), standard());
  }
}

TEST(random, engines_agree_with_the_standard_library) {
  expect_same_sequence<thrust::minstd_rand0, std::minstd_rand0>();
  expect_same_sequence<thrust::minstd_rand, std::minstd_rand>();
  expect_same_sequence<thrust::ranlux24_base, std::ranlux24_base>();
  expect_same_sequence<thrust::ranlux24, std::ranlux24>();
  expect_same_sequence<thrust::linear_congruential_engine<std::uint32_t, 1664525, 1013904223, 0>,
                       std::linear_congruential_engine<std::uint32_t, 1664525, 1013904223, 0>>();
}

template <class Engine>
std::uint64_t ten_thousandth() {
  Engine engine;
  engine.discard(9999);
  return engine();
}

// The numbers in the next two tests are what Thrust 3.0.1 gives.
TEST(random, engines_agree_with_thrust) {
  EXPECT_EQ(ten_thousandth<thrust::default_random_engine>(), 399268537U);
  EXPECT_EQ(ten_thousandth<thrust::ranlux48_base>(), 192113843633948U);
  EXPECT_EQ(ten_thousandth<thrust::ranlux48>(), 88229545517833U);
  EXPECT_EQ(ten_thousandth<thrust::taus88>(), 3535848941U);
  EXPECT_EQ(thrust::taus88::max, 0xffffffffU);
}

template <class Distribution>
void expect_draws(Distribution distribution, const std::vector<double>& expected) {
  thrust::minstd_rand engine(12345);
  for (const double x : expected) EXPECT_NEAR(distribution(engine), x, 1e-14);
}

TEST(random, distributions_agree_with_thrust) {
  expect_draws(thrust::uniform_int_distribution<int>(-100, 100), {-44, 45, 40, 89});
  expect_draws(thrust::uniform_real_distribution<double>(-1, 3),
               {0.10996047883290849, 1.902338704934659, 1.7916505735289778});
  const std::vector<double> by_inversion = {-0.18062774632116585, 2.1990265890728753, 2.0368129067876222};
  const std::vector<double> by_box_muller = {0.44721272329530781, 4.1684896318584785, -0.53061874253764207};
  expect_draws(thrust::normal_distribution<double>(1, 2),
               WEFT_THRUST_BESIDE_CUB != 0 ? by_inversion : by_box_muller);
}

TEST(random, minstd_jumps_over_whole_periods) {
  thrust::minstd_rand engine(5);
  engine.discard(2147483646ULL << 30);
  EXPECT_EQ(engine, thrust::minstd_rand(5));
}

template <class T>
void expect_restored(const T& saved) {
  std::stringstream text;
  text << std::hex << saved;
  T restored;
  EXPECT_NE(restored, saved);
  EXPECT_TRUE(text >> restored);
  EXPECT_EQ(restored, saved);
  EXPECT_EQ(text.flags() & std::ios_base::basefield, std::ios_base::hex);
}

TEST(random, state_survives_a_stream) {
  thrust::ranlux48 used;
  used.discard(17);
  expect_restored(used);
  expect_restored(thrust::taus88(99));
  expect_restored(thrust::xor_combine_engine<thrust::minstd_rand, 1, thrust::minstd_rand0>(99));
  expect_restored(thrust::uniform_int_distribution<signed char>(-3, ' '));
  expect_restored(thrust::normal_distribution<float>(0.5F, 4));
}

}  // namespace test
