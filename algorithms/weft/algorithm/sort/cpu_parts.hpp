// Shares a sort or a merge out among the CPU's threads.
#pragma once

#include <numeric>

#include <weft/engine/cpu.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The parts that so many elements are worth.
inline std::size_t cpu_parts(std::size_t size) {
  const auto threads = static_cast<std::size_t>(cpu_threads());
  return threads == 1 ? 1 : std::clamp<std::size_t>(size / tuning::cpu_tile_least, 1, 4 * threads);
}

/// Calls `f(part)` for each part. The earliest one's exception is thrown here.
template <class Engine, class F>
void each_part(const Engine& engine, std::size_t parts, const F& f) {
  if (parts == 1) return f(0);
  engine.in_parts(iota_view<std::size_t>(0, parts), 1, [&](std::size_t /*part*/) { return std::cref(f); });
}

}  // namespace weft::inline WEFT_ABI::detail
