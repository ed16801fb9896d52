// What counts as a number, and how numbers of different types meet without losing their values.
#pragma once

#include <weft/config/floats.hpp>
#include <weft/support/meta.hpp>

namespace weft::inline WEFT_ABI::detail {

__extension__ using wide_signed = __int128;
__extension__ using wide_unsigned = unsigned __int128;

/// std::integral takes the 128-bit integers only under -std=gnu++20.
template <class T>
concept integer = std::integral<T> || std::same_as<T, wide_signed> || std::same_as<T, wide_unsigned>;

/// A half or a bfloat16. The vendors' are classes, which convert to every built-in number equally well, so
/// mixed arithmetic and conversions to double are ambiguous.
template <class T>
concept short_float = infinity_bits<T> != 0 && infinity_bits<T> <= UINT16_MAX;

template <class T>
concept number = integer<T> || std::floating_point<T> || short_float<T>;

/// A 16-bit float as a float, which holds it exactly, and any other type as it is.
template <class T>
using promoted_t = std::conditional_t<short_float<std::remove_cvref_t<T>>, float, T>;

/// A conversion that keeps the meaning of a value. A static_cast does more: it makes a struct of its first
/// member, and a container of its size.
template <class From, class To>
concept converts_to = std::is_convertible_v<From, To> || std::same_as<std::remove_cvref_t<From>, To> ||
                      (number<std::remove_cvref_t<From>> && number<To>);

/// Each thread starts its total from an element, so elements and inits must convert to the total's type A.
template <class A, class... Operand>
constexpr void require_total() {
  static_assert(
      (converts_to<Operand, A> && ...),
      "weft: an element or an init does not convert implicitly to the type of the total. Make a "
      "total of each element first, as in reduce(policy, x | views::transform(to_total), init, op)");
}

/// static_cast, for 16-bit floats too.
template <class To, class From>
WEFT_ANYWHERE To convert(From&& x) {
  using from = std::remove_cvref_t<From>;
  if constexpr (number<from> && number<To> && (short_float<from> || short_float<To>) &&
                !std::same_as<from, To> && !std::same_as<from, double>) {
    return static_cast<To>(static_cast<float>(x));
  } else {
    return static_cast<To>(std::forward<From>(x));
  }
}

template <class A, class X>
WEFT_ANYWHERE A as_total(X&& x) {
  require_total<A, X>();
  return detail::convert<A>(std::forward<X>(x));
}

template <integer I>
WEFT_ANYWHERE bool is_negative([[maybe_unused]] I n) {
  if constexpr (static_cast<I>(-1) < I{0}) {
    return n < 0;
  } else {
    return false;
  }
}

/// The unsigned type in which sums and products of I wrap, and are then right in all of I's bits.
template <integer I>
using wrapping_t = std::conditional_t<(sizeof(I) > 8), wide_unsigned,
                                      std::conditional_t<(sizeof(I) > 4), std::uint64_t, std::uint32_t>>;

/// std::cmp_less, for every integer.
template <integer A, integer B>
WEFT_ANYWHERE bool is_less(A a, B b) {
  using bits = wrapping_t<decltype(a + b)>;
  if constexpr (std::same_as<decltype(+a), decltype(+b)>) {
    return a < b;
  } else {
    return is_negative(a) != is_negative(b) ? is_negative(a) : static_cast<bits>(+a) < static_cast<bits>(+b);
  }
}

/// Converts a user's index, offset or length. One that is negative or over 63 bits exceeds every valid size.
template <integer I>
WEFT_ANYWHERE std::size_t as_size(I n) {
  if constexpr (sizeof(I) > sizeof(std::size_t)) {
    if (is_less(n, PTRDIFF_MIN) || is_less(PTRDIFF_MAX, n)) return std::size_t{PTRDIFF_MAX} + 1;
  }
  return static_cast<std::size_t>(+n);
}

/// Whether 0 <= index < size.
template <integer I>
WEFT_ANYWHERE bool is_below(I index, std::size_t size) {
  return detail::as_size(index) < size;
}

}  // namespace weft::inline WEFT_ABI::detail
