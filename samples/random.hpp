// Random numbers that depend only on a position, so that every machine generates the same data.
#pragma once

#include <cstdint>

#include <weft/config/annotations.hpp>

namespace sample {

class random_at {
 public:
  WEFT_FN explicit random_at(std::uint64_t position) : state_(position << 8U) {}

  /// splitmix64
  WEFT_FN std::uint32_t below(std::uint32_t limit) {
    std::uint64_t x = ++state_ * 0x9e3779b97f4a7c15U;
    x = (x ^ x >> 30U) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27U) * 0x94d049bb133111ebU;
    return static_cast<std::uint32_t>((x >> 32U) * limit >> 32U);
  }

 private:
  std::uint64_t state_;
};

}  // namespace sample
