// What the distributions share: two parameters, compared and streamed.
#pragma once

#include <thrust/detail/weft/random/streams.hpp>
#include <thrust/detail/weft/vocabulary.hpp>

namespace thrust::detail {

template <class Derived, class T>
class distribution {
 public:
  using result_type = T;
  using param_type = pair<T, T>;

  WEFT_ANYWHERE param_type param() const { return {first_, second_}; }
  WEFT_ANYWHERE void param(const param_type& p) {
    first_ = p.first;
    second_ = p.second;
  }

  friend WEFT_ANYWHERE bool operator==(const Derived& a, const Derived& b) { return a.param() == b.param(); }

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                                      const Derived& d) {
    return detail::write_state(out, d.first_, d.second_);
  }
  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, Derived& d) {
    return detail::read_state(in, d.first_, d.second_);
  }

 protected:
  WEFT_ANYWHERE distribution(T first, T second) : first_(first), second_(second) {}

 private:
  // Not a pair, which is not trivially copyable.
  T first_;
  T second_;
};

}  // namespace thrust::detail
