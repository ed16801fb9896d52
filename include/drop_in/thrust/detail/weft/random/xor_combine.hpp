// xor_combine_engine.
#pragma once
#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

#include <algorithm>
#include <bit>
#include <cstddef>
#include <limits>
#include <type_traits>

#include <thrust/detail/weft/config.hpp>
#include <thrust/detail/weft/random/streams.hpp>

namespace thrust {
namespace detail {

/// Thrust's bound on (x << shift_a) ^ (y << shift_b) for x <= a and y <= b. The distributions scale by it.
template <class UInt>
constexpr UInt xor_bound(UInt a, std::size_t shift_a, UInt b, std::size_t shift_b) {
  if (shift_a < shift_b) return detail::xor_bound(b, shift_b, a, shift_a);
  constexpr UInt ones = std::numeric_limits<UInt>::max();
  const std::size_t gap = shift_a - shift_b;
  const auto x = static_cast<UInt>(std::min<UInt>(a, ones >> shift_a) << gap);
  const UInt y = std::min<UInt>(b, ones >> shift_b);
  if (x == 0 || y >> gap == 0) return static_cast<UInt>((x + y) << shift_b);

  const UInt top_bit = std::bit_floor(std::min(x, y));
  const auto filled = static_cast<UInt>(std::max(x, y) | (top_bit - 1));
  if ((filled & top_bit) != 0) return static_cast<UInt>(filled << shift_b);
  return static_cast<UInt>((filled + 1 + y % top_bit) << shift_b);
}

}  // namespace detail

namespace random {

/// The exclusive or of two engines' values, each less its minimum and shifted left.
template <class Engine1, std::size_t S1, class Engine2, std::size_t S2 = 0>
class xor_combine_engine {
 public:
  using base1_type = Engine1;
  using base2_type = Engine2;
  using result_type = typename std::conditional_t<sizeof(typename Engine1::result_type) >=
                                                      sizeof(typename Engine2::result_type),
                                                  Engine1, Engine2>::result_type;

  static constexpr std::size_t shift1 = S1;
  static constexpr std::size_t shift2 = S2;
  static constexpr result_type min = 0;
  static constexpr result_type max =
      detail::xor_bound<result_type>(Engine1::max - Engine1::min, S1, Engine2::max - Engine2::min, S2);

  WEFT_ANYWHERE xor_combine_engine() : first_(), second_() {}
  WEFT_ANYWHERE xor_combine_engine(const Engine1& first, const Engine2& second)
      : first_(first), second_(second) {}
  WEFT_ANYWHERE xor_combine_engine(result_type value)
      : first_(static_cast<typename Engine1::result_type>(value)),
        second_(static_cast<typename Engine2::result_type>(value)) {}

  WEFT_ANYWHERE void seed() { *this = xor_combine_engine(); }
  WEFT_ANYWHERE void seed(result_type value) { *this = xor_combine_engine(value); }

  WEFT_ANYWHERE result_type operator()() {
    const result_type x = first_() - Engine1::min;
    const result_type y = second_() - Engine2::min;
    return static_cast<result_type>((x << S1) ^ (y << S2));
  }

  WEFT_ANYWHERE void discard(unsigned long long count) {
    first_.discard(count);
    second_.discard(count);
  }

  WEFT_ANYWHERE const Engine1& base1() const { return first_; }
  WEFT_ANYWHERE const Engine2& base2() const { return second_; }

  friend WEFT_ANYWHERE bool operator==(const xor_combine_engine& a, const xor_combine_engine& b) {
    return a.first_ == b.first_ && a.second_ == b.second_;
  }

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                                      const xor_combine_engine& e) {
    return detail::write_state(out, e.first_, e.second_);
  }
  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in,
                                                      xor_combine_engine& e) {
    return detail::read_state(in, e.first_, e.second_);
  }

 private:
  Engine1 first_;
  Engine2 second_;
};

}  // namespace random

using random::xor_combine_engine;

}  // namespace thrust
