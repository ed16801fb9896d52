// One thread's loads from and stores to global memory, with a hint to the caches.
#pragma once

#include <weft/backend/backend.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// A T as the widest words that its alignment allows.
template <class T>
struct aligned_words {
  using word =
      std::conditional_t<(alignof(T) >= 16), quad,
                         std::conditional_t<alignof(T) == 8, unsigned long long, word_for<alignof(T)>>>;
  static constexpr std::size_t count = sizeof(T) / alignof(word);
  word at[count];
};

}  // namespace detail

template <cache_hint Hint = cache_hint::normal, device_element T>
WEFT_DEVICE_INLINE T thread_load(const T* from) {
  if constexpr (Hint == cache_hint::normal) {
    return *from;
  } else {
    using bits = detail::aligned_words<T>;
    bits loaded;
    WEFT_UNROLL_BY(16)
    for (std::size_t i = 0; i < bits::count; ++i) {
      loaded.at[i] =
          detail::hardware::load_hinted<Hint>(reinterpret_cast<const typename bits::word*>(from) + i);
    }
    detail::uninitialized_slot<T> slot;
    WEFT_COPY_BYTES(static_cast<void*>(&slot), &loaded, sizeof(T));
    return slot.value;
  }
}

template <cache_hint Hint = cache_hint::normal, device_element T>
  requires(Hint != cache_hint::read_only)
WEFT_DEVICE_INLINE void thread_store(T* to, const std::type_identity_t<T>& value) {
  if constexpr (Hint == cache_hint::normal) {
    detail::construct_at(to, value);
  } else {
    using bits = detail::aligned_words<T>;
    bits stored;
    WEFT_COPY_BYTES(&stored, static_cast<const void*>(&value), sizeof(T));
    WEFT_UNROLL_BY(16)
    for (std::size_t i = 0; i < bits::count; ++i) {
      detail::hardware::store_hinted<Hint>(reinterpret_cast<typename bits::word*>(to) + i, stored.at[i]);
    }
  }
}

}  // namespace weft::inline WEFT_ABI
