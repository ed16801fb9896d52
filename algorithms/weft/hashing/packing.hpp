// The bits of a number, an enumeration or a tuple of them, packed into words without padding. Equal keys have
// equal bits.
#pragma once

#include <weft/config/floats.hpp>
#include <weft/support/invoke.hpp>
#include <weft/support/words.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class T>
concept key_number = integer<T> || std::is_enum_v<T> || infinity_bits<T> != 0;

/// The bytes in the first `Members` members of a tuple of numbers, without padding. They are 0 if Key is
/// neither such a tuple nor a number.
template <class Key, std::size_t Members = SIZE_MAX>
constexpr std::size_t packed_bytes() {
  if constexpr (key_number<Key>) {
    return sizeof(Key);
  } else if constexpr (tuple_like<Key>) {
    return []<std::size_t... I>(std::index_sequence<I...>) {
      constexpr std::size_t each[]{packed_bytes<std::remove_cvref_t<std::tuple_element_t<I, Key>>>()..., 0};
      return ((each[I] != 0) && ...) ? (each[I] + ... + 0) : 0;
    }(std::make_index_sequence<min(Members, std::tuple_size_v<Key>)>{});
  } else {
    return 0;
  }
}

/// A key that needs no hash of the user's.
template <class Key>
concept packable = packed_bytes<Key>() != 0;

/// Converts between a Key and its bits, which start at byte Offset of an array of 64-bit words.
template <class Key, std::size_t Offset = 0>
struct packing {
  template <std::size_t I>
  using part = packing<std::remove_cvref_t<std::tuple_element_t<I, Key>>, Offset + packed_bytes<Key, I>()>;

  template <class X>
  static constexpr bool takes = [] {
    if constexpr (tuple_like<X>) {
      if constexpr (std::tuple_size_v<X> == std::tuple_size_v<Key>) {
        return []<std::size_t... I>(std::index_sequence<I...>) {
          return (part<I>::template takes<owned_t<std::tuple_element_t<I, X>>> && ...);
        }(std::make_index_sequence<std::tuple_size_v<Key>>{});
      }
    }
    return false;
  }();

  template <class X>
  static WEFT_ANYWHERE bool fits(const X& x) {
    return with_indices<std::tuple_size_v<Key>>(
        [&](auto... i) { return (part<i.value>::fits(get<i.value>(x)) && ...); });
  }
  template <class X>
  static WEFT_ANYWHERE void put(std::uint64_t* words, const X& x) {
    with_indices<std::tuple_size_v<Key>>(
        [&](auto... i) { (part<i.value>::put(words, get<i.value>(x)), ...); });
  }
  static WEFT_ANYWHERE Key take(const std::uint64_t* words) {
    return with_indices<std::tuple_size_v<Key>>(
        [&](auto... i) { return Key{part<i.value>::take(words)...}; });
  }
};

template <key_number Key, std::size_t Offset>
struct packing<Key, Offset> {
  /// An integer is compared by value with one of any other type. Anything else must convert without loss.
  template <class X>
  static constexpr bool takes =
      (integer<Key> && integer<X>) || requires(const X& x, Key (&f)(Key)) { f({x}); };

  template <class X>
  static WEFT_ANYWHERE bool fits([[maybe_unused]] const X& x) {
    if constexpr (integer<Key> && integer<X> && !std::same_as<Key, X>) {
      return !is_less(static_cast<Key>(x), x) && !is_less(x, static_cast<Key>(x));
    } else {
      return true;
    }
  }

  template <class X>
  static WEFT_ANYWHERE void put(std::uint64_t* words, const X& x) {
    const auto key = static_cast<Key>(x);
    bits raw = 0;
    WEFT_COPY_BYTES(&raw, static_cast<const void*>(&key), sizeof(Key));
    if constexpr (infinity_bits<Key> != 0) {  // both zeros become 0.0, and all NaNs the same quiet one
      constexpr auto infinity = static_cast<bits>(infinity_bits<Key>);
      const auto magnitude = static_cast<bits>(raw & (infinity | (infinity - 1U)));
      raw = magnitude == 0 ? 0 : magnitude > infinity ? static_cast<bits>(infinity | infinity >> 1U) : raw;
    }
    words[first] |= static_cast<std::uint64_t>(raw) << shift;
    if constexpr (count > 1) words[first + 1] |= static_cast<std::uint64_t>(raw >> (64 - shift));
    if constexpr (count > 2) words[first + 2] |= static_cast<std::uint64_t>(raw >> (128 - shift));
  }

  static WEFT_ANYWHERE Key take(const std::uint64_t* words) {
    auto raw = static_cast<bits>(words[first] >> shift);
    if constexpr (count > 1)
      raw = static_cast<bits>(raw | static_cast<bits>(words[first + 1]) << (64 - shift));
    if constexpr (count > 2) raw |= static_cast<bits>(words[first + 2]) << (128 - shift);
    uninitialized_slot<Key> key;
    WEFT_COPY_BYTES(static_cast<void*>(&key), &raw, sizeof(Key));
    return key.value;
  }

 private:
  using bits = std::conditional_t<(sizeof(Key) > 8), wide_unsigned,
                                  std::conditional_t<sizeof(Key) == 8, std::uint64_t, word_for<sizeof(Key)>>>;
  static constexpr std::size_t first = Offset / 8, count = ceil_div(Offset % 8 + sizeof(Key), 8);
  static constexpr unsigned shift = Offset % 8 * 8;
};

}  // namespace weft::inline WEFT_ABI::detail
