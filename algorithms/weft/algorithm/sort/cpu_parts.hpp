// Shares a sort or a merge out among the CPU's threads.
#pragma once

#include <numeric>

#include <weft/algorithm/merge/path.hpp>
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

/// The ends of `parts` like parts of the runs from `first` to `last`. Each cut is looked for beyond the one
/// before, so they cannot cross.
template <set_rule Rule, class AFirst, class BFirst>
std::vector<merge_cut<std::size_t>> cuts_between(merge_cut<std::size_t> first, merge_cut<std::size_t> last,
                                                 std::size_t parts, const AFirst& a_first,
                                                 const BFirst& b_first) {
  const std::size_t size = ceil_div(last.a - first.a + last.b - first.b, parts);
  std::vector<merge_cut<std::size_t>> cuts{first};
  for (std::size_t p = 0; p < parts; ++p) {
    const merge_cut<std::size_t> at = cuts.back();
    const merge_cut<std::size_t> left{last.a - at.a, last.b - at.b};
    const auto more = detail::cut_for<Rule>(
        left, lesser(size, left.a + left.b),
        [&](std::size_t i, std::size_t j) { return a_first(at.a + i, at.b + j); },
        [&](std::size_t i, std::size_t j) { return b_first(at.a + i, at.b + j); });
    cuts.push_back({at.a + more.a, at.b + more.b});
  }
  return cuts;
}

}  // namespace weft::inline WEFT_ABI::detail
