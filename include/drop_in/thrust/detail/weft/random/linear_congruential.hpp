// linear_congruential_engine and the minstd engines.
#pragma once
#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

#include <cstdint>

#include <thrust/detail/weft/config.hpp>
#include <thrust/detail/weft/random/streams.hpp>

namespace thrust {
namespace random {

/// x becomes (A * x + C) mod M, where an M of 0 stands for the range of `UInt`.
/// No wider type is used (Schrage's method), so the product is exact only if M % A <= M / A.
template <class UInt, UInt A, UInt C, UInt M>
class linear_congruential_engine {
 public:
  using result_type = UInt;

  static constexpr UInt multiplier = A;
  static constexpr UInt increment = C;
  static constexpr UInt modulus = M;
  static constexpr UInt min = C == 0 ? 1 : 0;
  static constexpr UInt max = static_cast<UInt>(M - 1U);
  static constexpr UInt default_seed = 1;

  WEFT_ANYWHERE explicit linear_congruential_engine(UInt value = default_seed) : x_(reduced(value)) {
    // Without an increment, zero is a fixed point.
    if (x_ == 0 && reduced(C) == 0) x_ = reduced(1);
  }

  WEFT_ANYWHERE void seed(UInt value = default_seed) { *this = linear_congruential_engine(value); }

  WEFT_ANYWHERE UInt operator()() {
    if constexpr (M == 0) {
      x_ = static_cast<UInt>(1U * A * x_ + C);
    } else {
      x_ = minus(static_cast<UInt>(A * (x_ % (M / A))), static_cast<UInt>(M % A * (x_ / (M / A))));
      if constexpr (C != 0) x_ = M - x_ > C ? static_cast<UInt>(x_ + C) : static_cast<UInt>(C - (M - x_));
    }
    return x_;
  }

  /// Takes O(log count) steps for an engine of up to 32 bits with no increment.
  WEFT_ANYWHERE void discard(unsigned long long count) {
    if constexpr (C == 0 && sizeof(UInt) <= 4) {
      constexpr std::uint64_t m = std::uint64_t{max} + 1;
      for (std::uint64_t power = A; count != 0; count /= 2, power = power * power % m) {
        if (count % 2 != 0) x_ = static_cast<UInt>(power * x_ % m);
      }
    } else {
      WEFT_UNROLL_BY(1)  // unrolled, a constant count takes minutes to compile
      for (; count != 0; --count) (*this)();
    }
  }

  friend WEFT_ANYWHERE bool operator==(const linear_congruential_engine& a,
                                       const linear_congruential_engine& b) {
    return a.x_ == b.x_;
  }

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                                      const linear_congruential_engine& e) {
    return detail::write_state(out, e.x_);
  }
  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in,
                                                      linear_congruential_engine& e) {
    return detail::read_state(in, e.x_);
  }

 private:
  static WEFT_ANYWHERE UInt reduced(UInt x) {
    if constexpr (M != 0) x %= M;
    return x;
  }
  static WEFT_ANYWHERE UInt minus(UInt a, UInt b) { return static_cast<UInt>(a < b ? a - b + M : a - b); }

  UInt x_;
};

using minstd_rand0 = linear_congruential_engine<std::uint32_t, 16807, 0, 2147483647>;
using minstd_rand = linear_congruential_engine<std::uint32_t, 48271, 0, 2147483647>;

}  // namespace random

using random::linear_congruential_engine;
using random::minstd_rand;
using random::minstd_rand0;

}  // namespace thrust
