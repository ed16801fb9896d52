// A few elements held in one thread's registers.
#pragma once

#include <bit>

#include <weft/support/words.hpp>

namespace weft::inline WEFT_ABI::detail {

/// N elements, each set at most once.
template <class T, unsigned N>
class registers {
  using bits = chunk<N * sizeof(T)>;

 public:
  WEFT_DEVICE_INLINE T get(unsigned i) const { return slots_[i].value; }
  WEFT_DEVICE_INLINE void set(unsigned i, const T& x) { detail::construct_at(&slots_[i].value, x); }

  WEFT_DEVICE_INLINE void load(const T* from) {
    const bits loaded = *reinterpret_cast<const bits*>(from);
    WEFT_COPY_BYTES(static_cast<void*>(slots_), &loaded, sizeof(bits));
  }
  WEFT_DEVICE_INLINE void store(T* to) const {
    bits stored;
    WEFT_COPY_BYTES(&stored, static_cast<const void*>(slots_), sizeof(bits));
    *reinterpret_cast<bits*>(to) = stored;
  }

 private:
  uninitialized_slot<T> slots_[N];
};

/// Scalars of 1 or 2 bytes are packed into words. With a register each, a tile of them would not fit.
template <class T, unsigned N>
  requires(std::is_scalar_v<T> && sizeof(T) < 4)
class registers<T, N> {
  using bits = chunk<N * sizeof(T)>;
  using word = word_for<N * sizeof(T)>;
  using element_bits = word_for<sizeof(T)>;
  static constexpr unsigned per_word = sizeof(word) / sizeof(T);  // NOLINT(bugprone-sizeof-expression)

 public:
  WEFT_DEVICE_INLINE T get(unsigned i) const {
    return std::bit_cast<T>(static_cast<element_bits>(bits_.word[i / per_word] >> shift(i)));
  }
  WEFT_DEVICE_INLINE void set(unsigned i, T x) {
    bits_.word[i / per_word] |= static_cast<word>(std::uint32_t{std::bit_cast<element_bits>(x)} << shift(i));
  }

  WEFT_DEVICE_INLINE void load(const T* from) { bits_ = *reinterpret_cast<const bits*>(from); }
  WEFT_DEVICE_INLINE void store(T* to) const { *reinterpret_cast<bits*>(to) = bits_; }

 private:
  WEFT_DEVICE_INLINE static unsigned shift(unsigned i) { return i % per_word * 8 * unsigned{sizeof(T)}; }

  bits bits_{};
};

}  // namespace weft::inline WEFT_ABI::detail
