// How the tables hold, hash and compare keys. A class of keys has:
//
//   stored               what a table holds for a key
//   may_match(x)         false if x, which may have another type, can equal no key
//   store(x), restore(s) convert between the two
//   hash(site, s)        64 bits, all of which depend on the whole key
//   equal(site, a, b)
#pragma once

#include <weft/hashing/packing.hpp>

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
using words_for_key =
    std::conditional_t<(Bytes > 8),
                       decltype(detail::tuple_of_words(std::make_index_sequence<ceil_div(Bytes, 8)>{})),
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
