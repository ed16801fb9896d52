// What a GPU thread can do that CUDA and HIP spell alike.
#pragma once

#include <bit>

#include <weft/backend/common.hpp>
#include <weft/support/operators.hpp>

namespace weft::inline WEFT_ABI::detail::hardware {

WEFT_DEVICE_INLINE int thread_index() { return static_cast<int>(threadIdx.x); }
WEFT_DEVICE_INLINE int block_threads() { return static_cast<int>(blockDim.x); }
WEFT_DEVICE_INLINE std::size_t block_index() { return blockIdx.x; }
WEFT_DEVICE_INLINE std::size_t block_count() { return gridDim.x; }

/// A zero that the compiler cannot fold: blockIdx.z, since all launches have one dimension.
WEFT_DEVICE_INLINE std::uint32_t opaque_zero() { return blockIdx.z; }

WEFT_DEVICE_INLINE void sync_block() { __syncthreads(); }

/// The block's one T for this Tag, uninitialised.
template <class T, class Tag>
WEFT_DEVICE_INLINE T& shared() {
  __shared__ __attribute__((aligned(alignof(T)))) unsigned char bytes[sizeof(T)];
  return *reinterpret_cast<T*>(bytes);
}

/// The launch's dynamic shared memory.
WEFT_DEVICE_INLINE std::byte* dynamic_shared() {
  extern __shared__ __attribute__((aligned(allocation_alignment))) unsigned char weft_requested_shared[];
  return reinterpret_cast<std::byte*>(weft_requested_shared);
}

WEFT_DEVICE_INLINE void device_fence(memory_scope scope) {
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

/// Returns the old value. Like all the atomic operations here, it is relaxed.
template <class T>
WEFT_DEVICE_INLINE T device_compare_and_swap(T* at, T expected, T desired, memory_scope scope) {
  auto* bits = reinterpret_cast<atomic_bits<T>*>(at);
  const auto from = std::bit_cast<atomic_bits<T>>(expected);
  const auto to = std::bit_cast<atomic_bits<T>>(desired);
  return std::bit_cast<T>(scope == memory_scope::system ? atomicCAS_system(bits, from, to)
                                                        : atomicCAS(bits, from, to));
}

/// Replaces `*at` by `op(*at, value)`, and returns the old value. It uses a native atomic where both vendors
/// have one, and otherwise a compare-and-swap loop.
template <class T, class Op>
WEFT_DEVICE_INLINE T device_fetch(T* at, Op op, T value, memory_scope scope) {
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
    const T found = device_compare_and_swap(at, seen, static_cast<T>(op(seen, value)), scope);
    if (std::bit_cast<bits>(found) == std::bit_cast<bits>(seen)) return seen;
    seen = found;
  }
}

/// Called before an atomic operation on the host. Only the emulator has a use for it.
inline void let_others_run() {}

}  // namespace weft::inline WEFT_ABI::detail::hardware
