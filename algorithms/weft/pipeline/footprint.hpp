// The memory that a pass reads or writes through a view, as far as the addresses show it.
//
// A view has `touch(access, f)`, which calls `f(footprint)` for each array behind the accessed elements.
#pragma once

#include <cstdint>
#include <numeric>

#include <weft/support/meta.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Evenly spaced elements of a view, which a pass uses at consecutive slots. A negative step wraps around.
struct element_access {
  std::size_t count;
  bool writes = false;
  bool in_order = true;  // each is used at its own slot, and at no other
  std::size_t first = 0, step = 1;
  std::size_t slot = 0;                             // the slot of the first element
  std::size_t member_offset = 0, member_bytes = 0;  // if only one data member of each is used

  /// The same for a view whose element `origin + k * spacing` is element k of this one.
  [[nodiscard]] element_access through(std::size_t origin, std::size_t spacing) const {
    element_access inner = *this;
    inner.first = origin + first * spacing;
    inner.step = step * spacing;
    return inner;
  }

  /// The part of the access within the `size` elements from `start` on, with positions relative to `start`.
  [[nodiscard]] element_access within(std::size_t start, std::size_t size) const {
    const bool falls = step > PTRDIFF_MAX;
    const auto before = [&](std::size_t edge) {
      const std::size_t distance = falls ? first + 1 - min(edge, first + 1) : edge - min(first, edge);
      return min(ceil_div(distance, max(falls ? 0 - step : step, 1)), count);
    };
    const std::size_t skipped = before(falls ? start + size : start);
    element_access part = *this;
    part.count = before(falls ? start : start + size) - skipped;
    part.first = first + skipped * step - start;
    part.slot = slot + skipped;
    return part;
  }

  /// The first element alone, which is all that is surely used if only the pass will find the length.
  [[nodiscard]] element_access first_only() const {
    element_access one = *this;
    one.count = min(count, 1);
    return one;
  }

  /// The same access to whole elements, since a function of an element may read any of its members.
  [[nodiscard]] element_access whole() const { return {count, writes, in_order, first, step, slot}; }
};

/// `count` runs of `bytes` bytes, `step` apart. Memory behind another library's iterator has no address.
struct footprint {
  std::uintptr_t first = 0, step = 0;
  std::size_t count = 0, bytes = 0;
  std::size_t slot = 0;
  bool in_order = false, is_member = false;

  [[nodiscard]] bool is_opaque() const { return first == 0; }
  [[nodiscard]] bool falls() const { return step > PTRDIFF_MAX; }
  [[nodiscard]] std::uintptr_t lowest() const { return falls() ? first + (count - 1) * step : first; }
  [[nodiscard]] std::size_t spacing() const { return count == 1 ? bytes : falls() ? 0 - step : step; }
  [[nodiscard]] std::uintptr_t end() const { return lowest() + (count - 1) * spacing() + bytes; }
};

/// Calls `f` with the footprint of an access to the array at `data`, unless it is empty.
template <class T, class F>
void touch_array(T* data, const element_access& at, F& f) {
  if (at.count == 0) return;
  const bool is_member = at.member_bytes != 0;
  f(footprint{reinterpret_cast<std::uintptr_t>(data) + at.first * sizeof(T) + at.member_offset,
              at.step * sizeof(T), at.count, is_member ? at.member_bytes : sizeof(T), at.slot, at.in_order,
              is_member});
}

/// Whether two footprints share a byte. Interleaved strides do not. It is seldom needed, so it stays out of
/// line.
[[gnu::noinline]] inline bool share_bytes(footprint a, footprint b) {
  if (a.spacing() < b.spacing()) std::swap(a, b);
  const auto first_ending_after = [](const footprint& runs, std::uintptr_t address) -> std::size_t {
    const std::uintptr_t first_end = runs.lowest() + runs.bytes;
    return address < first_end ? 0 : (address - first_end) / runs.spacing() + 1;
  };
  // The offsets of a's runs from b's repeat after this many runs, so no more need checking.
  const std::size_t period = b.spacing() / std::gcd(a.spacing(), b.spacing());
  const std::size_t first = first_ending_after(a, b.lowest());
  for (std::size_t i = first; i < min(first + period + 1, a.count); ++i) {
    const std::uintptr_t start = a.lowest() + i * a.spacing();
    const std::size_t j = first_ending_after(b, start);
    if (j >= b.count) return false;
    if (b.lowest() + j * b.spacing() < start + a.bytes) return true;
  }
  return false;
}

/// Whether every byte that two footprints share is used by both at the same slot, as in an in-place call.
inline bool keep_in_step(const footprint& a, const footprint& b) {
  const std::uintptr_t from_a = a.first - a.slot * a.step;
  const std::uintptr_t from_b = b.first - b.slot * b.step;
  return a.in_order && b.in_order && a.step == b.step &&
         max(from_a + a.bytes, from_b + b.bytes) - min(from_a, from_b) <= (a.falls() ? 0 - a.step : a.step);
}

}  // namespace weft::inline WEFT_ABI::detail
