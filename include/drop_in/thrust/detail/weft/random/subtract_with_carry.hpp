// subtract_with_carry_engine and the engines that RANLUX is built on.
#pragma once
#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

#include <cstddef>
#include <cstdint>

#include <thrust/detail/weft/random/linear_congruential.hpp>

namespace thrust {
namespace random {

/// x[i] is (x[i - S] - x[i - R] - borrow) mod 2^W.
/// Seeding draws once for each word, so above 32 bits the sequence is not that of std's engine.
template <class UInt, std::size_t W, std::size_t S, std::size_t R>
class subtract_with_carry_engine {
 public:
  using result_type = UInt;

  static constexpr std::size_t word_size = W;
  static constexpr std::size_t short_lag = S;
  static constexpr std::size_t long_lag = R;
  static constexpr UInt min = 0;
  static constexpr UInt max = static_cast<UInt>(~std::uint64_t{0} >> (64 - W));
  static constexpr UInt default_seed = static_cast<UInt>(19780503);

  WEFT_ANYWHERE explicit subtract_with_carry_engine(UInt value = default_seed) { seed(value); }

  WEFT_ANYWHERE void seed(UInt value = default_seed) {
    linear_congruential_engine<std::uint64_t, 40014, 0, 2147483563> words(value == 0 ? default_seed : value);
    WEFT_UNROLL_BY(1)
    for (UInt& x : x_) x = static_cast<UInt>(words() & max);
    oldest_ = 0;
    borrow_ = x_[R - 1] == 0 ? 1 : 0;
  }

  WEFT_ANYWHERE UInt operator()() {
    const UInt newer = word(R - S);
    const UInt older = x_[oldest_];
    const auto x = static_cast<UInt>((newer - older - borrow_) & max);
    borrow_ = newer < older || newer - older < borrow_ ? 1 : 0;
    x_[oldest_] = x;
    oldest_ = oldest_ + 1 == R ? 0 : oldest_ + 1;
    return x;
  }

  WEFT_ANYWHERE void discard(unsigned long long count) {
    WEFT_UNROLL_BY(1)  // unrolled, a constant count takes minutes to compile
    for (; count != 0; --count) (*this)();
  }

  friend WEFT_ANYWHERE bool operator==(const subtract_with_carry_engine& a,
                                       const subtract_with_carry_engine& b) {
    for (std::size_t i = 0; i < R; ++i) {
      if (a.word(i) != b.word(i)) return false;
    }
    return a.borrow_ == b.borrow_;
  }

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                                      const subtract_with_carry_engine& e) {
    for (std::size_t i = 0; i < R; ++i) detail::write_state(out, e.word(i)) << ' ';
    return detail::write_state(out, e.borrow_);
  }
  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in,
                                                      subtract_with_carry_engine& e) {
    for (UInt& x : e.x_) detail::read_state(in, x);
    e.oldest_ = 0;
    return detail::read_state(in, e.borrow_);
  }

 private:
  /// The state's words from the oldest on.
  WEFT_ANYWHERE UInt word(std::size_t i) const {
    const std::size_t at = oldest_ + i;
    return x_[at < R ? at : at - R];
  }

  UInt x_[R];
  unsigned oldest_;
  unsigned borrow_;
};

using ranlux24_base = subtract_with_carry_engine<std::uint32_t, 24, 10, 24>;
using ranlux48_base = subtract_with_carry_engine<std::uint64_t, 48, 5, 12>;

}  // namespace random

using random::ranlux24_base;
using random::ranlux48_base;
using random::subtract_with_carry_engine;

}  // namespace thrust
