// Relaxed atomic operations and fences, on whichever side the code runs.
#pragma once

#include <atomic>

#include <weft/backend/backend.hpp>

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
template <class T>
WEFT_ANYWHERE T compare_and_swap(T* at, T expected, T desired, memory_scope scope) {
  return hardware::device_compare_and_swap(at, expected, desired, scope);
}
template <class T, class Op>
WEFT_ANYWHERE T fetch(T* at, Op op, T value, memory_scope scope) {
  return hardware::device_fetch(at, op, value, scope);
}
WEFT_FN inline void fence(memory_scope scope) { hardware::device_fence(scope); }
#else
template <class T>
WEFT_ANYWHERE T load(T* at) {
  hardware::let_others_run();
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
  hardware::let_others_run();
  std::atomic_ref(*at).compare_exchange_strong(expected, desired, std::memory_order_relaxed);
  return expected;
}
template <class T, class Op>
WEFT_ANYWHERE T fetch(T* at, Op op, T value, memory_scope /*scope*/) {
  hardware::let_others_run();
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
  hardware::let_others_run();
  std::atomic_thread_fence(std::memory_order_seq_cst);
}
#endif

}  // namespace weft::inline WEFT_ABI::detail::atomics
