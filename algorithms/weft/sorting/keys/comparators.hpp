// weft's own comparators, which the radix sorts recognise.
#pragma once

#include <weft/backend/arguments.hpp>
#include <weft/sorting/keys/codes.hpp>

namespace weft::inline WEFT_ABI {

struct nans_last_t {
  template <class A, class B>
    requires requires(const A& a, const B& b) { a < b; }
  WEFT_ANYWHERE bool operator()(const A& a, const B& b) const {
    if constexpr (detail::tuple_like<A> && detail::tuple_like<B>) {
      return detail::with_indices<std::tuple_size_v<A>>([&](auto... i) {
        bool less = false;
        static_cast<void>((((less = (*this)(get<i.value>(a), get<i.value>(b))) ||
                            (*this)(get<i.value>(b), get<i.value>(a))) ||
                           ...));
        return less;
      });
    } else {
      return a < b || (is_nan(b) && !is_nan(a));
    }
  }

 private:
  template <class T>
  static WEFT_ANYWHERE bool is_nan([[maybe_unused]] const T& x) {
    if constexpr (detail::binary_float<T>) {
      return detail::code_of<detail::float_ties::nans_last>(x) == detail::number_code<T>::ones;
    } else if constexpr (std::floating_point<T>) {
      return x != x;  // NOLINT(misc-redundant-expression)
    } else {
      return false;
    }
  }
};

/// As `<`, but NaNs of either sign are equal, and greater than every number; in the members of a tuple too.
WEFT_CONSTANT nans_last_t nans_last{};

/// Compares only the bits from `lo` up to `hi` of a key of at most 64 bits. Those of a signed or
/// floating-point key are first changed so that, taken whole, they would compare as `<` does.
class radix_bits {
 public:
  WEFT_ANYWHERE radix_bits(int lo, int hi) {
    if (lo < 0 || hi < lo || hi > 64) detail::refuse_argument("radix_bits", "it needs 0 <= lo <= hi <= 64");
    shift_ = lo % 64;
    mask_ = detail::low_bits<std::uint64_t>(hi - lo);
  }

  template <class Key>
    requires(detail::code_words<Key> == 1)
  WEFT_ANYWHERE bool operator()(const Key& a, const Key& b) const {
    constexpr auto ties = detail::float_ties::zeros;
    return bits_of(*this, detail::code_of<ties>(a)) < bits_of(*this, detail::code_of<ties>(b));
  }

  friend WEFT_ANYWHERE std::uint64_t bits_of(const radix_bits& which, std::uint64_t code) {
    return code >> which.shift_ & which.mask_;
  }

 private:
  int shift_ = 0;
  std::uint64_t mask_ = 0;
};

}  // namespace weft::inline WEFT_ABI
