// For the suites whose positions pass 2^32. They need a real GPU with 24 GiB.
#pragma once

#include "policies.hpp"

namespace test {

inline constexpr u64 huge = (u64{1} << 32U) + 5;

struct low_byte {
  WEFT_FN u8 operator()(u64 i) const { return static_cast<u8>(i); }
};

struct misplaced {
  u64 offset;
  WEFT_FN bool operator()(std::ptrdiff_t i, u8 x) const {
    return x != static_cast<u8>(static_cast<u64>(i) + offset);
  }
};

/// Each is the low byte of its position.
inline weft::device_vector<u8> huge_bytes() {
  weft::release_scratch();
  return weft::store(weft::gpu, views::iota(u64{0}, huge) | views::transform(low_byte{}));
}

}  // namespace test
