// The scan of an array of numbers by vectors.
#pragma once

#include <weft/backend/cpu/simd.hpp>

namespace weft::inline WEFT_ABI::detail::simd {

template <class Op, class T>
concept scans =
    has_identity<Op, T> && (std::same_as<T, float> || std::same_as<T, int> || std::same_as<T, unsigned>);

#if defined(WEFT_VECTORS)
/// A scan of Lanes elements at a time, four or eight. Vectors go by reference, since how they would go by
/// value depends on the processor.
template <int Lanes, class Op, class T>
class vector_scan {
 public:
  template <bool Inclusive>
  static std::size_t run(const T* from, std::size_t count, T& total, T* to) {
    std::size_t i = 0;
    lanes before;
    for (int k = 0; k < Lanes; ++k) before[k] = static_cast<lane>(total);
    for (; i + Lanes <= count; i += Lanes) {
      lanes x;
      lanes moved;
      std::memcpy(&x, from + i, sizeof(x));
      shuffle<none, 0, 1, 2, none, 4, 5, 6>(moved, x);
      join(moved, x);
      shuffle<none, none, 0, 1, none, none, 4, 5>(moved, x);
      join(moved, x);
      if constexpr (Lanes == 8) {
        shuffle<none, none, none, none, 3, 3, 3, 3>(moved, x);
        join(moved, x);
      }
      lanes totals = x;
      if constexpr (!Inclusive) shuffle<none, 0, 1, 2, 3, 4, 5, 6>(totals, x);
      join(before, totals);
      std::memcpy(to + i, &totals, sizeof(totals));
      constexpr int last = Lanes - 1;
      shuffle<last, last, last, last, last, last, last, last>(moved, x);
      join(before, moved);
      before = moved;
    }
    total = static_cast<T>(before[0]);
    return i;
  }

 private:
  // Arithmetic on int uses unsigned lanes, since a partial sum may overflow even where no prefix does.
  static constexpr bool compares = operator_of<Op, minimum, T> || operator_of<Op, maximum, T>;
  using lane = std::conditional_t<std::same_as<T, int> && !compares, unsigned, T>;
  using lanes = vector<lane, 4 * Lanes>;
  using bits = vector<unsigned, 4 * Lanes>;
  static constexpr int none = Lanes;

  // b = op(a, b)
  WEFT_INLINE_HOST static void join(const lanes& a, lanes& b) {
    if constexpr (operator_of<Op, minimum, T>) b = b < a ? b : a;
    if constexpr (operator_of<Op, maximum, T>) b = a < b ? b : a;
    if constexpr (operator_of<Op, std::plus, T>) b = a + b;
    if constexpr (operator_of<Op, std::multiplies, T>) b = a * b;
    if constexpr (operator_of<Op, std::bit_and, T>) b = a & b;
    if constexpr (operator_of<Op, std::bit_or, T>) b = a | b;
    if constexpr (operator_of<Op, std::bit_xor, T>) b = a ^ b;
  }

  // Each lane takes the lane that its index names, or the identity if that is `none`. The identity is ORed in
  // after shifting in zeros, which every processor can do.
  template <int A, int B, int C, int D, int... Upper>
  WEFT_INLINE_HOST static void shuffle(lanes& to, const lanes& from) {
    if constexpr (Lanes == 4) {
      take<A, B, C, D>(to, from);
    } else {
      take<A, B, C, D, Upper...>(to, from);
    }
  }

  template <int... Lane>
  WEFT_INLINE_HOST static void take(lanes& to, const lanes& from) {
    constexpr auto identity = std::bit_cast<unsigned>(identity_of<Op, T>());
    to = reinterpret_cast<lanes>(__builtin_shufflevector(reinterpret_cast<bits>(from), bits{}, Lane...) |
                                 bits{(Lane == none ? identity : 0U)...});
  }
};
#endif

/// Scans as many whole vectors of `from` as fit in `count`, starting from `total`, which it updates. Returns
/// the number of elements scanned. `to` may be `from`.
template <bool Inclusive, class Op, class T>
  requires scans<Op, T>
std::size_t scan_some([[maybe_unused]] const T* from, [[maybe_unused]] std::size_t count,
                      [[maybe_unused]] T& total, [[maybe_unused]] T* to) {
  std::size_t done = 0;
#if defined(WEFT_X86_VECTORS)
  if (has_avx2()) {
    with_avx2([&] { done = vector_scan<8, Op, T>::template run<Inclusive>(from, count, total, to); });
    return done;
  }
#endif
#if defined(WEFT_VECTORS)
  done = vector_scan<4, Op, T>::template run<Inclusive>(from, count, total, to);
#endif
  return done;
}

}  // namespace weft::inline WEFT_ABI::detail::simd
