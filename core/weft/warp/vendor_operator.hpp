// Hands a value and an operator to the vendor's scans and reductions without losing weft's guarantees.
#pragma once

#include <weft/backend/collectives.hpp>
#include <weft/support/invoke.hpp>
#include <weft/support/words.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The vendors also call the operator on operands that are not adjacent, and drop those results. So each
/// value is tagged with the threads that it covers, and the user's operator sees only adjacent ranges.
template <class T, class Op>
struct vendor_operator {
  struct operand {
    words<T> bits;
    std::uint32_t threads;  // low half: first thread + 1; high half: last thread + 2. So it is never 0
  };

  Op* op;

  WEFT_DEVICE_INLINE static operand wrap(const T& value, int thread) {
    return {words<T>::of(value), static_cast<std::uint32_t>((thread + 2) << 16 | (thread + 1))};
  }
  WEFT_DEVICE_INLINE static T unwrap(const operand& x) { return x.bits.value(); }
  WEFT_DEVICE_INLINE auto function() const { return *this; }

  WEFT_DEVICE_INLINE operand operator()(const operand& a, const operand& b) const {
    if (a.threads >> 16U != (b.threads & 0xFFFFU)) return b;
    return {words<T>::of(detail::combine(*op, unwrap(a), unwrap(b))),
            (b.threads & 0xFFFF0000U) | (a.threads & 0xFFFFU)};
  }
};

/// A standard operator on a built-in number needs no guard.
template <class T, class Op>
  requires builtin_operator<Op, T>
struct vendor_operator<T, Op> {
  using operand = T;

  Op* op;

  WEFT_DEVICE_INLINE static T wrap(T value, int /*thread*/) { return value; }
  WEFT_DEVICE_INLINE static T unwrap(T x) { return x; }
  WEFT_DEVICE_INLINE Op function() const { return *op; }
};

/// The vendor's library has scans and reductions of T for this group. The vendors unroll their code for every
/// word of a value, so larger values take the portable versions.
template <class Group, class T>
concept vendor_combines = sizeof(T) <= 64 && requires { requires Group::collectives::combines; };

}  // namespace weft::inline WEFT_ABI::detail
