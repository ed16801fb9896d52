// How the tables hold, hash and compare keys. A class of keys has:
//
//   stored               what a table holds for a key
//   may_match(x)         false if x, which may have another type, can equal no key
//   store(x), restore(s) convert between the two
//   hash(site, s)        64 bits, all of which depend on the whole key
//   equal(site, a, b)
#pragma once

#include <weft/config/floats.hpp>
#include <weft/support/invoke.hpp>
#include <weft/support/words.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A bijection that spreads consecutive numbers, and multiples of a power of two, as evenly as random ones.
WEFT_ANYWHERE std::uint64_t mix_bits(std::uint64_t x) {
  constexpr std::uint64_t odd = 0xD6E8'FEB8'6659'FD93;
  x = (x ^ x >> 32U) * odd;
  x = (x ^ x >> 32U) * odd;
  return x ^ x >> 32U;
}

/// The first slot that a hash tries, in a table of any size. It depends on the hash's high bits.
WEFT_ANYWHERE std::size_t home_slot(std::uint64_t hash, std::size_t slots) {
  return static_cast<std::size_t>(wide_unsigned{hash} * slots >> 64U);
}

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
    with_indices<std::tuple_size_v<Key>>([&](auto... i) { (part<i.value>::put(words, get<i.value>(x)), ...); });
  }
  static WEFT_ANYWHERE Key take(const std::uint64_t* words) {
    return with_indices<std::tuple_size_v<Key>>([&](auto... i) { return Key{part<i.value>::take(words)...}; });
  }
};

template <key_number Key, std::size_t Offset>
struct packing<Key, Offset> {
  /// An integer is compared by value with one of any other type. Anything else must convert without loss.
  template <class X>
  static constexpr bool takes = (integer<Key> && integer<X>) || requires(const X& x, Key (&f)(Key)) { f({x}); };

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
    if constexpr (count > 1) raw = static_cast<bits>(raw | static_cast<bits>(words[first + 1]) << (64 - shift));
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

template <std::size_t... I>
tuple<decltype(std::uint64_t{I})...> tuple_of_words(std::index_sequence<I...>);

/// The stored form of all keys that pack into the same words, which therefore share their tables and sorts.
template <class Stored>
struct packed_words {
  using stored = Stored;
  static constexpr bool packed = true;

  template <class Site>
  static WEFT_ANYWHERE std::uint64_t hash(Site /*site*/, const stored& key) {
    if constexpr (std::integral<stored>) {
      return mix_bits(key);
    } else {
      std::uint64_t all = 0;
      with_indices<std::tuple_size_v<stored>>(
          [&](auto... i) { ((all = mix_bits(all + weft::get<i.value>(key))), ...); });
      return all;
    }
  }
  template <class Site>
  static WEFT_ANYWHERE bool equal(Site /*site*/, const stored& a, const stored& b) {
    return a == b;
  }
  template <class Engine>
  static constexpr void require_runnable() {}
};

template <std::size_t Bytes>
using words_for_key = std::conditional_t<
    (Bytes > 8), decltype(detail::tuple_of_words(std::make_index_sequence<ceil_div(Bytes, 8)>{})),
    std::conditional_t<(Bytes > 4), std::uint64_t, std::uint32_t>>;

/// Numbers, enumerations and tuples of them, which are stored as their bits.
template <class Key>
struct packed_keys : packed_words<words_for_key<packed_bytes<Key>()>> {
  using key = Key;
  using stored = words_for_key<packed_bytes<Key>()>;

  template <class X>
  static constexpr bool takes = packing<Key>::template takes<owned_t<X>>;

  template <class X>
  static WEFT_ANYWHERE bool may_match(const X& x) {
    return packing<Key>::fits(x);
  }

  template <class X>
  static WEFT_ANYWHERE stored store(const X& x) {
    std::uint64_t all[count]{};
    packing<Key>::put(all, x);
    if constexpr (count == 1) {
      return static_cast<stored>(all[0]);
    } else {
      return with_indices<count>([&](auto... i) { return stored(all[i.value]...); });
    }
  }

  static WEFT_ANYWHERE Key restore(const stored& s) {
    if constexpr (count == 1) {
      const std::uint64_t word = s;
      return packing<Key>::take(&word);
    } else {
      return with_indices<count>([&](auto... i) {
        const std::uint64_t all[]{weft::get<i.value>(s)...};
        return packing<Key>::take(all);
      });
    }
  }

 private:
  static constexpr std::size_t count = ceil_div(packed_bytes<Key>(), 8);
};

/// Keys of any type, with the user's hash and equality.
template <class Key, class Hash, class Equal>
struct hashed_keys {
  using key = Key;
  using stored = Key;
  static constexpr bool packed = false;

  box<Hash> hasher;
  box<Equal> same;

  template <class X>
  static constexpr bool takes = std::is_convertible_v<X, Key>;

  template <class X>
  static WEFT_ANYWHERE bool may_match(const X& /*x*/) {
    return true;
  }
  template <class X>
  static WEFT_ANYWHERE std::conditional_t<std::same_as<X, Key>, const Key&, Key> store(const X& x) {
    return x;  // NOLINT(bugprone-return-const-ref-from-parameter): the caller's x outlives it
  }
  static WEFT_ANYWHERE Key restore(const Key& s) { return s; }

  /// The user's hash is mixed, since it may be the identity, as std::hash of an integer is.
  template <class Site>
  WEFT_ANYWHERE std::uint64_t hash(Site site, const Key& x) const {
    return mix_bits(detail::invoke_r<std::uint64_t>(site, *hasher, x));
  }
  template <class Site>
  WEFT_ANYWHERE bool equal(Site site, const Key& a, const Key& b) const {
    return detail::invoke_r<bool>(site, *same, a, b);
  }
  template <class Engine>
  static constexpr void require_runnable() {
    Engine::template require_callable<Hash>();
    Engine::template require_callable<Equal>();
  }
};

/// The class of keys for a Key, and for the user's hash and equality if there are any.
template <class Key>
WEFT_ANYWHERE auto keys_of() {
  static_assert(packable<Key>,
                "weft: a key must be a number, an enumeration or a tuple of them. For any other, add the "
                "arguments hash and equal");
  return packed_keys<std::conditional_t<packable<Key>, Key, int>>{};
}
template <class Key, class Hash, class Equal>
WEFT_ANYWHERE hashed_keys<Key, Hash, Equal> keys_of(Hash hash, Equal equal) {
  require_visible_result<Hash>();
  static_assert(
      requires { requires integer<owned_t<result_t<Hash, const Key&>>>; } &&
          predicate<Equal, const Key&, const Key&>,
      "weft: hash must take one key and give an integer, and equal must take two keys and give a bool");
  return {box<Hash>(std::move(hash)), box<Equal>(std::move(equal))};
}

}  // namespace weft::inline WEFT_ABI::detail
