// Stops a kernel that the compiler has built for another layout of a type than the host's.
#pragma once

#include <cassert>
#include <cstdint>

#include <weft/config/annotations.hpp>

namespace weft::inline WEFT_ABI::detail {

/// nvcc 12.9 and 13.0 give a class too many bytes in device code if its last member is empty and
/// [[no_unique_address]], as in libstdc++'s std::ranges::subrange, while sizeof stays right. Whatever follows
/// such an object is then read from the wrong place. The optimiser removes this test where the layouts agree.
template <class T>
WEFT_ANYWHERE void check_layout() {
#if WEFT_DEVICE_PASS && defined(WEFT_COMPILER_NVCC) && defined(__GLIBC__)
  if constexpr (std::is_class_v<T> && !config::device_version.at_least(13, 2)) {
    constexpr std::uintptr_t first = 4096;
    if (!std::is_constant_evaluated() &&
        reinterpret_cast<std::uintptr_t>(reinterpret_cast<const T*>(first) + 1) != first + sizeof(T)) {
      __assert_fail(
          "weft: this nvcc lays out an element or a capture differently on the device, since it ends in an "
          "empty [[no_unique_address]] member. Put that member first, or use CUDA 13.2",
          __FILE__, __LINE__, "");
    }
  }
#endif
}

}  // namespace weft::inline WEFT_ABI::detail
