// discard_block_engine.
#pragma once
#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

#include <cstddef>

#include <thrust/detail/weft/config.hpp>
#include <thrust/detail/weft/random/streams.hpp>

namespace thrust {
namespace random {

/// Gives the first R of every P values of `Engine`.
template <class Engine, std::size_t P, std::size_t R>
class discard_block_engine {
 public:
  using base_type = Engine;
  using result_type = typename Engine::result_type;

  static constexpr std::size_t block_size = P;
  static constexpr std::size_t used_block = R;
  static constexpr result_type min = Engine::min;
  static constexpr result_type max = Engine::max;

  WEFT_ANYWHERE discard_block_engine() : base_() {}
  WEFT_ANYWHERE explicit discard_block_engine(const Engine& engine) : base_(engine) {}
  WEFT_ANYWHERE explicit discard_block_engine(result_type value) : base_(value) {}

  WEFT_ANYWHERE void seed() { *this = discard_block_engine(); }
  WEFT_ANYWHERE void seed(result_type value) { *this = discard_block_engine(value); }

  WEFT_ANYWHERE result_type operator()() {
    if (used_ == R) {
      base_.discard(P - R);
      used_ = 0;
    }
    ++used_;
    return base_();
  }

  WEFT_ANYWHERE void discard(unsigned long long count) {
    WEFT_UNROLL_BY(1)  // unrolled, a constant count takes minutes to compile
    for (; count != 0; --count) (*this)();
  }

  WEFT_ANYWHERE const Engine& base() const { return base_; }

  friend WEFT_ANYWHERE bool operator==(const discard_block_engine& a, const discard_block_engine& b) {
    return a.used_ == b.used_ && a.base_ == b.base_;
  }

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                                      const discard_block_engine& e) {
    return detail::write_state(out, e.base_, e.used_);
  }
  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in,
                                                      discard_block_engine& e) {
    return detail::read_state(in, e.base_, e.used_);
  }

 private:
  Engine base_;
  unsigned used_ = 0;
};

}  // namespace random

using random::discard_block_engine;

}  // namespace thrust
