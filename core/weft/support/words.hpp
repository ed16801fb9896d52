// A value as 32-bit words, the unit that shuffles and tile states carry.
#pragma once

#include <cstring>

#include <weft/support/meta.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Room for a T that no constructor has run on.
template <class T>
union uninitialized_slot {
  WEFT_ANYWHERE uninitialized_slot() {}  // NOLINT(modernize-use-equals-default): would be deleted
  T value;
};

/// The bytes of a T. Unlike T itself, it is always default-constructible and assignable.
template <device_element T>
struct words {
  static constexpr int count = static_cast<int>((sizeof(T) + 3) / 4);
  std::uint32_t word[count];

  WEFT_DEVICE_INLINE static words of(const T& value) {
    words result;
    result.word[count - 1] = 0;
    WEFT_COPY_BYTES(result.word, static_cast<const void*>(&value), sizeof(T));
#if defined(WEFT_COMPILER_CLANG_CUDA) && WEFT_DEVICE_PASS
    // Clang would store a double's low word straight from its 64-bit register, which ptxas 12.9 and 13.0 take
    // for a conversion to an integer. So each word is given a register of its own.
    if constexpr (alignof(T) >= 8) {
      WEFT_UNROLL_BY(16)
      for (std::uint32_t& each : result.word) asm("" : "+r"(each));
    }
#endif
    return result;
  }

  WEFT_DEVICE_INLINE T value() const {
    uninitialized_slot<T> slot;
    WEFT_COPY_BYTES(static_cast<void*>(&slot), word, sizeof(T));
    return slot.value;
  }
};

/// The widest load or store that one thread can issue.
struct WEFT_RAW_BYTES(16) quad {
  std::uint32_t word[4];
};

template <std::size_t Bytes>
using word_for = std::conditional_t<Bytes % 4 == 0, std::uint32_t,
                                    std::conditional_t<Bytes % 2 == 0, std::uint16_t, std::uint8_t>>;

/// Raw bytes, aligned as far as their number allows, so that a copy uses the widest loads and stores.
template <std::size_t Bytes>
struct WEFT_RAW_BYTES(min(Bytes & (0 - Bytes), 16)) chunk {
  word_for<Bytes> word[Bytes / sizeof(word_for<Bytes>)];
};

WEFT_DEVICE_INLINE unsigned misalignment(const void* p) {
  return static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(p) % sizeof(quad));
}

/// The 16 bytes that start `skew` bytes into `low` and run on into `high`; `skew` is a multiple of Unit.
template <std::size_t Unit>
WEFT_DEVICE_INLINE quad straddle(const quad& low, const quad& high, unsigned skew) {
  std::uint32_t w[8];
  WEFT_UNROLL
  for (int i = 0; i < 8; ++i) w[i] = i < 4 ? low.word[i % 4] : high.word[i % 4];
  // The words are shifted by selects, since a run-time index would move the array out of registers.
  WEFT_UNROLL
  for (int i = 0; i < 6; ++i) w[i] = Unit >= 8 || (skew & 8U) != 0 ? w[i + 2] : w[i];
  WEFT_UNROLL
  for (int i = 0; i < 5; ++i) w[i] = Unit < 8 && (skew & 4U) != 0 ? w[i + 1] : w[i];
  const unsigned bits = Unit < 4 ? skew % 4 * 8 : 0;
  quad result;
  WEFT_UNROLL
  for (int i = 0; i < 4; ++i) {
    result.word[i] = static_cast<std::uint32_t>((std::uint64_t{w[i + 1]} << 32U | w[i]) >> bits);
  }
  return result;
}

}  // namespace weft::inline WEFT_ABI::detail
