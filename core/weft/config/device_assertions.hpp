// Lets kernels that Clang compiles use std::optional, std::span and the like from libstdc++ 14 and later.
//
// Their accessors name the function that reports a failed assertion, which is a host function. From version
// 21 on Clang declares one for the device, and this header does so for earlier versions. It must be read
// before those classes are, so the CMake target and the pkg-config package force it into every file.
#pragma once

#if defined(__clang__) && !defined(__NVCC__) && (defined(__HIP__) || defined(__CUDA__))
#include <version>

#if defined(__GLIBCXX__) && !defined(__CLANG_CUDA_WRAPPERS_BITS_CPP_CONFIG)
namespace std {
__attribute__((device)) inline void __glibcxx_assert_fail() { __builtin_trap(); }
__attribute__((device, noreturn)) inline void __glibcxx_assert_fail(const char*, int, const char*,
                                                                    const char*) noexcept {
  __builtin_trap();
}
}  // namespace std
#endif
#endif
