// linear_feedback_shift_engine: one component of a Tausworthe generator.
#pragma once
#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

#include <cstddef>
#include <limits>

#include <thrust/detail/weft/config.hpp>
#include <thrust/detail/weft/random/streams.hpp>

namespace thrust {
namespace random {

/// Runs the recurrence of the trinomial x^K + x^Q + 1 over words of W bits, S bits a call.
template <class UInt, std::size_t W, std::size_t K, std::size_t Q, std::size_t S>
class linear_feedback_shift_engine {
 public:
  using result_type = UInt;

  static constexpr std::size_t word_size = W;
  static constexpr std::size_t exponent1 = K;
  static constexpr std::size_t exponent2 = Q;
  static constexpr std::size_t step_size = S;
  static constexpr UInt min = 0;
  /// Lacks the lowest bit, as Thrust's does. The distributions scale by it.
  static constexpr UInt max =
      (std::numeric_limits<UInt>::max() >> (std::numeric_limits<UInt>::digits - W)) - 1;
  static constexpr UInt default_seed = static_cast<UInt>(341);

  WEFT_ANYWHERE explicit linear_feedback_shift_engine(UInt value = default_seed) : x_(value) {}

  WEFT_ANYWHERE void seed(UInt value = default_seed) { x_ = value; }

  WEFT_ANYWHERE UInt operator()() {
    const auto word = x_ & max;
    const auto kept = word >> (W - K) << (W - K);
    const auto feedback = ((x_ << Q) & max) ^ word;
    x_ = static_cast<UInt>((kept << S) ^ (feedback >> (K - S)));
    return x_;
  }

  WEFT_ANYWHERE void discard(unsigned long long count) {
    WEFT_UNROLL_BY(1)  // unrolled, a constant count takes minutes to compile
    for (; count != 0; --count) (*this)();
  }

  friend WEFT_ANYWHERE bool operator==(const linear_feedback_shift_engine& a,
                                       const linear_feedback_shift_engine& b) {
    return a.x_ == b.x_;
  }

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                                      const linear_feedback_shift_engine& e) {
    return detail::write_state(out, e.x_);
  }
  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in,
                                                      linear_feedback_shift_engine& e) {
    return detail::read_state(in, e.x_);
  }

 private:
  UInt x_;
};

}  // namespace random

using random::linear_feedback_shift_engine;

}  // namespace thrust
