// Execution space annotations (marks), and what the compiler can tell about a callable or an object.
#pragma once

#include <weft/config/device_assertions.hpp>
// That header comes before the standard library's.
#include <bit>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_CUDA) || defined(WEFT_BACKEND_HIP)
/// Marks a lambda or function that runs on the host and on the device.
#define WEFT_FN __host__ __device__
/// Marks a kernel lambda, or a function that only kernels call.
#define WEFT_DEVICE __device__
#else
#define WEFT_FN
#define WEFT_DEVICE
#endif

#if defined(WEFT_BACKEND_HIP)
#include <hip/hip_runtime.h>
#endif

// A per-thread array stays in registers only if every function that touches it is inlined and unrolled.
#if WEFT_DEVICE_PASS
#define WEFT_INLINE __attribute__((always_inline))
#define WEFT_UNROLL _Pragma("unroll")
#define WEFT_UNROLL_FIXED_BY(count) _Pragma(WEFT_QUOTE(unroll count))
#else
#define WEFT_INLINE
#define WEFT_UNROLL
#define WEFT_UNROLL_FIXED_BY(count)
#endif
#define WEFT_DEVICE_INLINE WEFT_DEVICE WEFT_INLINE inline

// WEFT_UNROLL_FIXED_BY is only for a loop with constant bounds. Any other takes a power of two, or nvcc may
// round its trip count up to a multiple of the count, as it does if the bound is a min().
#define WEFT_UNROLL_BY(count)                    \
  static_assert(((count) & ((count) - 1)) == 0); \
  WEFT_UNROLL_FIXED_BY(count)

// A function whose loops GCC vectorises at -O2 as it would at -O3. Inlined, it would take its caller's
// options.
#if defined(__GNUC__) && __GNUC__ >= 12 && !defined(__clang__) && !defined(WEFT_COMPILER_NVCC)
#define WEFT_VECTORISED __attribute__((noinline, optimize("vect-cost-model=dynamic")))
#else
#define WEFT_VECTORISED
#endif

// A CPU thread's cursor stays in registers only if every function that is handed it is inlined.
#if defined(__GNUC__) && !defined(WEFT_COMPILER_NVCC)
#define WEFT_INLINE_HOST __attribute__((always_inline))
#define WEFT_UNROLL_HOST(count) _Pragma(WEFT_QUOTE(GCC unroll count))
#else
#define WEFT_INLINE_HOST
#define WEFT_UNROLL_HOST(count)
#endif
// The same for a mutable lambda, where GCC and Clang want opposite orders.
#if defined(__clang__)
#define WEFT_INLINE_MUTABLE WEFT_INLINE_HOST mutable
#else
#define WEFT_INLINE_MUTABLE mutable WEFT_INLINE_HOST
#endif

// Code that serves the CPU and the GPU engine alike. `constexpr` alone is not enough: nvcc takes it off a
// template that meets a non-literal type, and then silently drops calls to it from kernels.
#define WEFT_ANYWHERE WEFT_FN WEFT_INLINE constexpr

// A function that a kernel calls instead of repeating it. The host's compiler is left to choose.
#if WEFT_DEVICE_PASS
#define WEFT_OUT_OF_LINE WEFT_FN __attribute__((noinline))
#else
#define WEFT_OUT_OF_LINE WEFT_FN
#endif

// Before version 22, Clang needs __host__ __device__ on a deduction guide. From 22 on it warns of that.
#if defined(WEFT_COMPILER_NVCC) || (defined(__clang__) && __clang_major__ >= 22)
#define WEFT_GUIDE
#else
#define WEFT_GUIDE WEFT_FN
#endif

// A constant at namespace scope that kernels may take by reference.
#if WEFT_DEVICE_PASS && defined(WEFT_COMPILER_NVCC)
#define WEFT_CONSTANT __device__ constexpr
#else
#define WEFT_CONSTANT inline constexpr
#endif

// For a struct that moves the bytes of other types, and a memcpy that every device compiler sees through.
#if defined(_MSC_VER) && !defined(__clang__)
#define WEFT_RAW_BYTES(alignment) alignas(alignment)
#define WEFT_COPY_BYTES memcpy
#else
#define WEFT_RAW_BYTES(alignment) __attribute__((may_alias, aligned(alignment)))
#define WEFT_COPY_BYTES __builtin_memcpy
#endif

namespace weft::inline WEFT_ABI::detail {

/// True in nvcc's device pass, which drops a call to a host-only function where Clang would refuse it.
inline constexpr bool drops_host_calls = config::device == device_compiler::nvcc && config::device_pass;

/// Whether type traits see a lambda's captures. nvcc's host pass wraps an extended lambda in its own type.
inline constexpr bool sees_captures = config::device != device_compiler::nvcc || config::device_pass;

#if defined(WEFT_COMPILER_NVCC)
template <class T>
constexpr bool is_lambda() {
  return std::string_view(__PRETTY_FUNCTION__).find("T = lambda [") != std::string_view::npos;
}

/// A lambda that nvcc will not let into a kernel.
template <class F>
inline constexpr bool is_unmarked_lambda =
    is_lambda<F>() && !__nv_is_extended_device_lambda_closure_type(F) &&
    !__nv_is_extended_host_device_lambda_closure_type(F);

/// A lambda whose result type nvcc's host pass misreports as int. From 12.3 on it keeps a trailing one.
template <class F>
inline constexpr bool hides_result_type =
#if __CUDACC_VER_MAJOR__ > 12 || __CUDACC_VER_MINOR__ >= 3
    !__nv_is_extended_device_lambda_with_preserved_return_type(F) &&
#endif
    __nv_is_extended_device_lambda_closure_type(F);
#else
template <class F>
inline constexpr bool is_unmarked_lambda = false;
template <class F>
inline constexpr bool hides_result_type = false;
#endif

/// A constant expression can hold a T.
template <class T>
inline constexpr bool is_literal = __is_literal_type(T);

/// Sets the padding of `*object` to zero, and returns whether this compiler could.
template <class T>
bool clear_padding([[maybe_unused]] T* object) {
#if defined(__GNUC__) && !defined(__clang__)
  __builtin_clear_padding(object);
  return true;
#else
  return std::has_unique_object_representations_v<T>;
#endif
}

/// std::popcount, by the device's own instruction where nvcc would meet the host compiler's builtin.
WEFT_ANYWHERE int count_bits(std::uint32_t bits) {
#if WEFT_DEVICE_PASS && defined(WEFT_COMPILER_NVCC)
  if (!std::is_constant_evaluated()) return __popc(bits);
#endif
  return std::popcount(bits);
}

/// The position of the highest set bit, of which there is one.
WEFT_ANYWHERE int highest_bit(std::uint64_t bits) {
#if WEFT_DEVICE_PASS && defined(WEFT_COMPILER_NVCC)
  if (!std::is_constant_evaluated()) return 63 - __clzll(static_cast<long long>(bits));
#endif
  return 63 - std::countl_zero(bits);
}

}  // namespace weft::inline WEFT_ABI::detail
