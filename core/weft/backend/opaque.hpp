// Hides where a value came from, so that no compiler fuses the multiply that made it into the next addition.
#pragma once

#include <weft/backend/backend.hpp>

namespace weft::inline WEFT_ABI::detail {

#if WEFT_DEVICE_PASS
// An empty asm would not do: it is gone by the time that ptxas fuses.
template <device_element T>
WEFT_FN WEFT_INLINE inline T opaque(const T& value) {
  auto bits = words<T>::of(value);
  WEFT_UNROLL_BY(16)
  for (int i = 0; i < words<T>::count; ++i) bits.word[i] ^= hardware::opaque_zero();
  return bits.value();
}
#else
template <device_element T>
WEFT_FN inline T opaque(const T& value) {
  T copy = value;
#if defined(__GNUC__)
  asm("" : : "r"(&copy) : "memory");
#endif
  return copy;
}
#endif

}  // namespace weft::inline WEFT_ABI::detail
