// Relaxed atomic operations and fences, on whichever side the code runs.
#pragma once

#include <weft/backend/backend.hpp>
#include <weft/support/operators.hpp>

namespace weft::inline WEFT_ABI::detail::atomics {

#if WEFT_DEVICE_PASS
template <class T>
WEFT_ANYWHERE T load(T* at) {
  return *static_cast<volatile T*>(at);
}
template <class T>
WEFT_ANYWHERE void store(T* at, T value) {
  *static_cast<volatile T*>(at) = value;
}

WEFT_FN WEFT_INLINE inline void fence(memory_scope scope) {
  if (scope == memory_scope::system) {
    __threadfence_system();
  } else if (scope == memory_scope::device) {
    __threadfence();
  } else {
    __threadfence_block();
  }
}

template <class T>
using atomic_bits = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

/// Returns the old value.
template <class T>
WEFT_FN WEFT_INLINE inline T compare_and_swap(T* at, T expected, T desired, memory_scope scope) {
  auto* bits = reinterpret_cast<atomic_bits<T>*>(at);
  const auto from = std::bit_cast<atomic_bits<T>>(expected);
  const auto to = std::bit_cast<atomic_bits<T>>(desired);
  return std::bit_cast<T>(scope == memory_scope::system ? atomicCAS_system(bits, from, to)
                                                        : atomicCAS(bits, from, to));
}

/// Replaces `*at` by `op(*at, value)`, and returns the old value. It uses a native atomic where both vendors
/// have one, and otherwise a compare-and-swap loop.
template <class T, class Op>
WEFT_FN WEFT_INLINE inline T fetch(T* at, Op op, T value, memory_scope scope) {
  using bits = atomic_bits<T>;
  if (scope != memory_scope::system) {
    if constexpr (std::is_integral_v<T>) {
      auto* word = reinterpret_cast<bits*>(at);
      const auto operand = static_cast<bits>(value);
      if constexpr (operator_of<Op, std::plus, T>) return static_cast<T>(atomicAdd(word, operand));
      if constexpr (operator_of<Op, std::bit_and, T>) return static_cast<T>(atomicAnd(word, operand));
      if constexpr (operator_of<Op, std::bit_or, T>) return static_cast<T>(atomicOr(word, operand));
      if constexpr (operator_of<Op, std::bit_xor, T>) return static_cast<T>(atomicXor(word, operand));
      if constexpr (std::is_unsigned_v<T> || sizeof(T) == 4) {
        using ordered = std::conditional_t<std::is_unsigned_v<T>, bits, int>;
        if constexpr (operator_of<Op, minimum, T>)
          return atomicMin(reinterpret_cast<ordered*>(at), ordered{value});
        if constexpr (operator_of<Op, maximum, T>)
          return atomicMax(reinterpret_cast<ordered*>(at), ordered{value});
      }
    } else if constexpr (std::is_floating_point_v<T> && operator_of<Op, std::plus, T>) {
      return atomicAdd(at, value);
    }
  }
  for (T seen = *static_cast<volatile T*>(at);;) {
    const T found = compare_and_swap(at, seen, static_cast<T>(op(seen, value)), scope);
    if (std::bit_cast<bits>(found) == std::bit_cast<bits>(seen)) return seen;
    seen = found;
  }
}
#else
/// An emulated thread lets others run before each operation. A CPU thread outside any kernel makes them too.
inline void let_others_run() {
#if defined(WEFT_BACKEND_EMULATOR)
  if (emulator::grid::current() != nullptr) hardware::pause();
#endif
}

template <class T>
WEFT_ANYWHERE T load(T* at) {
  let_others_run();
  return std::atomic_ref(*at).load(std::memory_order_relaxed);
}
template <class T>
WEFT_ANYWHERE void store(T* at, T value) {
#if defined(WEFT_BACKEND_EMULATOR)
  if (emulator::grid::current() != nullptr) return emulator::store_weakly(at, value);
#endif
  std::atomic_ref(*at).store(value, std::memory_order_relaxed);
}
template <class T>
WEFT_ANYWHERE T compare_and_swap(T* at, T expected, T desired, memory_scope /*scope*/) {
  let_others_run();
  std::atomic_ref(*at).compare_exchange_strong(expected, desired, std::memory_order_relaxed);
  return expected;
}
template <class T, class Op>
WEFT_ANYWHERE T fetch(T* at, Op op, T value, memory_scope /*scope*/) {
  let_others_run();
  const std::atomic_ref target(*at);
  if constexpr (std::is_arithmetic_v<T> && std::same_as<Op, std::plus<T>>) {
    return target.fetch_add(value, std::memory_order_relaxed);
  } else {
    T seen = target.load(std::memory_order_relaxed);
    while (!target.compare_exchange_weak(seen, static_cast<T>(op(seen, value)), std::memory_order_relaxed)) {
    }
    return seen;
  }
}
WEFT_FN inline void fence(memory_scope /*scope*/) {
  let_others_run();
  std::atomic_thread_fence(std::memory_order_seq_cst);
}
#endif

}  // namespace weft::inline WEFT_ABI::detail::atomics
