// A kit is an element type with its callables. Every element stands for one of twenty keys, so that expected
// results are worked out on plain ints, and a callable can tell a value that was never in the input.
#pragma once

#include "../support/policies.hpp"

namespace test {

inline constexpr int key_count = 20;

/// What a kit's callables do, on keys.
template <bool Builtin>
struct rules {
  static constexpr int ties = Builtin ? 1 : 4;  // keys that the order does not tell apart

  static WEFT_FN bool pred(int k) { return k % 3 == 0; }
  static WEFT_FN int f(int k) { return (k * 7 + 1) % key_count; }
  static WEFT_FN bool less(int a, int b) { return a / ties < b / ties; }
  static WEFT_FN bool same(int a, int b) { return a / ties == b / ties; }
  /// Key k is the map x -> (k / 5 + 1) x + k % 5, modulo 5. One after the other is not commutative.
  static WEFT_FN int op(int a, int b) {
    if (Builtin) return a < b ? b : a;
    return ((a / 5 + 1) * (b / 5 + 1) % 5 - 1) * 5 + (a % 5 * (b / 5 + 1) + b % 5) % 5;
  }
};

/// No element is all zeros or all ones, as an invented identity or fresh memory would be.
template <class T>
struct watched : rules<false> {
  using type = T;
  static WEFT_FN T make(int key) { return static_cast<T>(static_cast<u64>(key) + 1); }
  static WEFT_FN int guess(const T& x) { return static_cast<int>(x % 256) - 1; }
};

/// The ends of a number's range, under the standard operators, which weft has quicker ways for.
template <class T>
struct extremes : rules<true> {
  using type = T;
  using limits = std::numeric_limits<T>;

  static WEFT_FN T make(int key) {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(key < 10 ? limits::lowest() + static_cast<T>(key)
                                     : limits::max() - static_cast<T>(19 - key));
    } else {
      const T size = key % 19 == 0 ? limits::infinity() : limits::max();
      return key < 2 ? -size : key > 17 ? size : static_cast<T>(key - 10) * limits::denorm_min();
    }
  }
  static WEFT_FN int guess(const T& x) {
    int key = 0;
    while (key < key_count && make(key) != x) ++key;
    return key;
  }
};

/// -1 for a value that stands for no key.
template <class Kit>
WEFT_FN int key_of(const typename Kit::type& x) {
  const int key = Kit::guess(x);
  return key >= 0 && key < key_count && Kit::make(key) == x ? key : -1;
}

enum class role { pred, f, less, same, op };

template <class Kit, role Role>
struct lifted {
  using T = typename Kit::type;
  u32* strangers;

  WEFT_FN int key(const T& x) const {
    const int found = key_of<Kit>(x);
    if (found < 0) *strangers = 1;
    return found < 0 ? 0 : found;
  }

  WEFT_FN auto operator()(const T& x) const
    requires(Role == role::pred || Role == role::f)
  {
    if constexpr (Role == role::pred) {
      return Kit::pred(key(x));
    } else {
      return Kit::make(Kit::f(key(x)));
    }
  }

  WEFT_FN auto operator()(const T& a, const T& b) const
    requires(Role != role::pred && Role != role::f)
  {
    if constexpr (Role == role::op) {
      return Kit::make(Kit::op(key(a), key(b)));
    } else {
      return Role == role::less ? Kit::less(key(a), key(b)) : Kit::same(key(a), key(b));
    }
  }
};

/// The kit's own callable, or the standard one that does the same.
template <class Kit, role Role, class Standard>
auto callable_for([[maybe_unused]] u32* strangers) {  // NOLINT(readability-non-const-parameter)
  if constexpr (Kit::ties == 1) {
    return Standard{};
  } else {
    return lifted<Kit, Role>{strangers};
  }
}

// A table of the sweep takes a GPU compiler several times as long if the element has hundreds of members, or
// if its alignment puts hundreds of bytes of padding in a carry.
#if defined(WEFT_BACKEND_CUDA) || defined(WEFT_BACKEND_HIP)
inline constexpr std::size_t large_alignment = 32;
#else
inline constexpr std::size_t large_alignment = 256;
#endif

/// A blob of 512 bytes, held as words.
struct alignas(large_alignment) large_blob {
  u64 word[64];

  WEFT_FN explicit large_blob(u64 seed) {
    for (std::size_t i = 0; i < 64; ++i) word[i] = (seed + i * 3) * 0x0101010101010101;
  }
  large_blob(const large_blob&) = default;
  large_blob& operator=(const large_blob&) = delete;

  WEFT_FN int operator%(int divisor) const { return static_cast<u8>(word[0]) % divisor; }
  WEFT_FN bool operator==(const large_blob& other) const {
    u64 differences = 0;
    for (std::size_t i = 0; i < 64; ++i) differences |= word[i] ^ other.word[i];
    return differences == 0;
  }
};

/// A blob has no default constructor and no assignment.
using kits = std::tuple<watched<blob<3>>, extremes<std::int32_t>, watched<blob<12, 4>>, extremes<u8>,
                        watched<u16>, extremes<float>, watched<u64>, extremes<std::int64_t>,
                        watched<blob<16, 8>>, watched<large_blob>>;

}  // namespace test
