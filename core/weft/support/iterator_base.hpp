// The arithmetic of a random-access iterator, given a position that has it.
#pragma once

#include <iterator>

#include <weft/support/meta.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Derived, class Position>
class iterator_base {
 public:
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;
  using pointer = void;

  WEFT_ANYWHERE decltype(auto) operator[](difference_type n) const {
    return *(static_cast<const Derived&>(*this) + n);
  }

  WEFT_ANYWHERE Derived& operator+=(difference_type n) {
    position_ += n;
    return static_cast<Derived&>(*this);
  }
  WEFT_ANYWHERE Derived& operator-=(difference_type n) { return *this += -n; }
  WEFT_ANYWHERE Derived& operator++() { return *this += 1; }
  WEFT_ANYWHERE Derived& operator--() { return *this -= 1; }
  WEFT_ANYWHERE Derived operator++(int) { return (*this += 1) - 1; }
  WEFT_ANYWHERE Derived operator--(int) { return (*this -= 1) + 1; }

  friend WEFT_ANYWHERE Derived operator+(Derived it, difference_type n) { return it += n; }
  friend WEFT_ANYWHERE Derived operator+(difference_type n, Derived it) { return it += n; }
  friend WEFT_ANYWHERE Derived operator-(Derived it, difference_type n) { return it -= n; }
  friend WEFT_ANYWHERE difference_type operator-(const Derived& a, const Derived& b) {
    return a.position_ - b.position_;
  }

  friend WEFT_ANYWHERE bool operator==(const Derived& a, const Derived& b) {
    return a.position_ == b.position_;
  }
  friend WEFT_ANYWHERE auto operator<=>(const Derived& a, const Derived& b) {
    return a.position_ <=> b.position_;
  }

 protected:
  Position position_{};

 private:
  friend Derived;
  iterator_base() = default;
  WEFT_ANYWHERE explicit iterator_base(Position position) : position_(position) {}
};

}  // namespace weft::inline WEFT_ABI::detail
