// Maps a key to its code: an unsigned number that `<` orders as it does the keys (CUB's bit-ordered form).
#pragma once

#include <weft/config/floats.hpp>
#include <weft/support/invoke.hpp>
#include <weft/support/words.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class T>
concept binary_float = infinity_bits<T> != 0;

/// An enumeration with comparison operators of its own is excluded, since they need not follow its values.
template <class T>
concept plain_enum = std::is_enum_v<T> && !requires(T x) { operator<(x, x); } &&
                     !requires(T x) { operator>(x, x); } && !requires(T x) { operator<=>(x, x); };

template <class T>
concept coded_number = std::integral<T> || binary_float<T> || plain_enum<T>;

/// The bits in the code of a Key; 0 if it has none.
template <class Key>
inline constexpr int code_bits = 0;
template <coded_number Key>
inline constexpr int code_bits<Key> = 8 * sizeof(Key);
template <class... T>
inline constexpr int code_bits<tuple<T...>> =
    // NOLINTNEXTLINE(misc-redundant-expression): two members may be alike
    ((code_bits<std::remove_cvref_t<T>> != 0) && ...) ? (0 + ... + code_bits<std::remove_cvref_t<T>>) : 0;
template <class... T>
inline constexpr int code_bits<std::tuple<T...>> = code_bits<tuple<T...>>;
template <class A, class B>
inline constexpr int code_bits<std::pair<A, B>> = code_bits<tuple<A, B>>;
template <class T, std::size_t N>
inline constexpr int code_bits<std::array<T, N>> = N <= 16 ? static_cast<int>(N) * code_bits<T> : 0;

template <class Key>
using code_t = std::conditional_t<(code_bits<Key> > 32), std::uint64_t, std::uint32_t>;

/// How codes order the floats that `<` does not tell apart.
enum class float_ties {
  by_bits,    // -0.0 before +0.0, and a NaN beyond the infinity of its sign, so codes can be decoded
  zeros,      // the zeros are equal
  nans_last,  // the zeros are equal, and all NaNs are equal and greatest
};

template <class T>
using number_bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, word_for<sizeof(T)>>;

template <class T>
concept signed_number =
    std::is_signed_v<T> || (std::is_enum_v<T> && std::is_signed_v<std::underlying_type_t<T>>);

/// Encodes and decodes a number of at most 64 bits.
template <class T>
struct number_code {
  using bits = number_bits<T>;
  using code = code_t<T>;
  static constexpr code ones = std::numeric_limits<bits>::max();
  static constexpr code sign = binary_float<T> || signed_number<T> ? ones - ones / 2 : 0;

  template <float_ties Ties>
  static WEFT_ANYWHERE code of(T x) {  // by value: a copy from memory would go a byte at a time
    bits raw = 0;
    WEFT_COPY_BYTES(&raw, static_cast<const void*>(&x), sizeof(T));
    if constexpr (binary_float<T>) {
      if (Ties == float_ties::nans_last && (raw & ~sign) > infinity_bits<T>) return ones;
      if (Ties != float_ties::by_bits && raw == sign) return sign;
    }
    return raw ^ (binary_float<T> && (raw & sign) != 0 ? +ones : +sign);
  }

  static WEFT_ANYWHERE T key(code c) {
    const auto raw = static_cast<bits>(c ^ (binary_float<T> && (c & sign) == 0 ? +ones : +sign));
    uninitialized_slot<T> slot;
    WEFT_COPY_BYTES(static_cast<void*>(&slot), &raw, sizeof(T));
    return slot.value;
  }
};

/// Puts `key` just below bit `top` of `code`, dropping bits that fall outside, and lowers `top` past it.
template <float_ties Ties, class Code, class Key>
WEFT_ANYWHERE void add_to_code(Code& code, int& top, const Key& key) {
  if constexpr (!coded_number<Key>) {
    with_indices<std::tuple_size_v<Key>>(
        [&](auto... i) { (detail::add_to_code<Ties>(code, top, get<i.value>(key)), ...); });
  } else if constexpr (sizeof(Key) > 8) {
    using high = std::conditional_t<(Key(-1) < Key(0)), std::int64_t, std::uint64_t>;
    detail::add_to_code<Ties>(code, top, static_cast<high>(key >> 64));
    detail::add_to_code<Ties>(code, top, static_cast<std::uint64_t>(key));
  } else {
    const Code part = number_code<Key>::template of<Ties>(key);
    top -= code_bits<Key>;
    if (top >= 0 && top < 64) code |= part << top;
    if (top < 0 && top > -code_bits<Key>) code |= part >> -top;
  }
}

/// A code of more than 64 bits is split into 64-bit words. Word 0 is the least significant.
template <class Key>
inline constexpr int code_words = ceil_div(code_bits<Key>, 64);

/// A proxy is read where it is, since GCC warns that range-v3's could convert to a Key in two ways.
template <float_ties Ties, class Given, class Key = owned_t<Given>>
WEFT_ANYWHERE code_t<Key> code_of(const Given& key, int word = 0) {
  code_t<Key> code = 0;
  int top = code_bits<Key> - (code_words<Key> > 1 ? 64 * word : 0);
  detail::add_to_code<Ties>(code, top, key);
  return code;
}

template <class Code>
WEFT_ANYWHERE Code low_bits(int count) {
  return count >= int{8 * sizeof(Code)} ? ~Code{0} : (Code{1} << count) - 1;
}

}  // namespace weft::inline WEFT_ABI::detail
