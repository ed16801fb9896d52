// The binary floating-point types, the vendors' 16-bit ones among them, without their headers.
#pragma once

#include <cstdint>

#include <weft/config/compiler.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier)
struct __half;
struct __nv_bfloat16;
struct __hip_bfloat16;
struct hip_bfloat16;
// NOLINTEND(bugprone-reserved-identifier)

namespace weft::inline WEFT_ABI::detail {

/// The bits of +infinity, above which lie the NaNs; 0 for any other type.
template <class T>
inline constexpr std::uint64_t infinity_bits = 0;
template <>
inline constexpr std::uint64_t infinity_bits<double> = 0x7FF0'0000'0000'0000;
template <>
inline constexpr std::uint64_t infinity_bits<float> = 0x7F80'0000;
template <>
inline constexpr std::uint64_t infinity_bits<::__half> = 0x7C00;
template <>
inline constexpr std::uint64_t infinity_bits<::__nv_bfloat16> = 0x7F80;
template <>
inline constexpr std::uint64_t infinity_bits<::__hip_bfloat16> = 0x7F80;
template <>
inline constexpr std::uint64_t infinity_bits<::hip_bfloat16> = 0x7F80;
#if defined(__FLT16_MAX__) && !defined(WEFT_COMPILER_NVCC) && !defined(WEFT_BACKEND_HIP)
template <>
inline constexpr std::uint64_t infinity_bits<_Float16> = 0x7C00;
#endif

}  // namespace weft::inline WEFT_ABI::detail
