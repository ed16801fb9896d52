// Head flags: where the segments start within a tile, so that a block can sort each separately.
#pragma once

#include <weft/sorting/tile.hpp>
#include <weft/views/detail/offsets.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Positions within a tile.
struct tile_part {
  unsigned first, last;
};

/// Stands for the offsets, and for the heads, of a sort that has no segments.
struct unsegmented {
  WEFT_DEVICE_INLINE static bool starts_at(unsigned /*position*/) { return false; }
  WEFT_DEVICE_INLINE static tile_part around(unsigned /*position*/) { return {0, ~0U}; }
  WEFT_DEVICE_INLINE static int number(unsigned /*size*/) { return 0; }
  WEFT_DEVICE_INLINE static unsigned number_of(unsigned /*position*/) { return 0; }
};

template <class Offsets>
concept segmenting = !std::same_as<Offsets, unsegmented>;

template <class Offsets>
WEFT_ANYWHERE std::size_t offset_at(const Offsets& offsets, std::size_t s) {
  return detail::as_size(offsets.at(on_device{}, s));
}

/// One flag for each position of a tile. It lives in shared memory.
template <class Shape>
class segment_heads {
 public:
  /// The block's tile has `size` records from `first` on, and the offsets `which` lie in it or at its ends.
  /// `alone(p)` gives a bit for each of the 32 records from p on, set if that record is a segment of its own.
  template <class Offsets, class Alone>
  WEFT_DEVICE_INLINE void find(const Offsets& offsets, bounds which, std::size_t first, unsigned size,
                               const Alone& alone) {
    const unsigned t = own_thread();
    if (t < words) bits_[t] = alone(first + t * 32) | (t == 0 ? 1U : 0U);
    hardware::sync_block();
    for (std::size_t s = which.first + t; s < which.last; s += Shape::threads)
      mark(static_cast<unsigned>(offset_at(offsets, s) - first));
    if (t == 0) mark(size);
    hardware::sync_block();
    if (t <= size / 32) {
      unsigned below = t == 0 ? 0 : t - 1;
      while (bits_[below] == 0) --below;
      unsigned above = min(t + 1, size / 32);
      while (bits_[above] == 0) ++above;
      outside_[t] = {static_cast<std::uint16_t>(last_in(below, bits_[below])),
                     static_cast<std::uint16_t>(first_in(above, bits_[above]))};
    }
    hardware::sync_block();
  }

  WEFT_DEVICE_INLINE bool starts_at(unsigned position) const {
    return (bits_[position / 32] >> position % 32 & 1U) != 0;
  }

  WEFT_DEVICE_INLINE tile_part around(unsigned position) const {
    const unsigned word = position / 32;
    const std::uint32_t later = ~1U << position % 32;
    const std::uint32_t heads = bits_[word];
    const neighbours outside = outside_[word];
    return {(heads & ~later) != 0 ? last_in(word, heads & ~later) : outside.before,
            (heads & later) != 0 ? first_in(word, heads & later) : outside.after};
  }

  /// Numbers the segments of a tile of `size` from 0, and returns the bits that the numbers take. The whole
  /// block calls it, and synchronises before it calls number_of().
  WEFT_DEVICE_INLINE int number(unsigned size) {
    const unsigned t = own_thread();
    const auto [before, total] = sum_of_threads<Shape::threads>(t <= size / 32 ? count_bits(bits_[t]) : 0);
    if (t < words) earlier_[t] = static_cast<std::uint16_t>(before);
    return total <= 2 ? 0 : highest_bit(static_cast<unsigned>(total - 2)) + 1;  // the end has a flag too
  }
  WEFT_DEVICE_INLINE unsigned number_of(unsigned position) const {
    return static_cast<unsigned>(earlier_[position / 32] +
                                 count_bits(bits_[position / 32] << (31 - position % 32)) - 1);
  }

 private:
  static constexpr unsigned words = Shape::size / 32 + 1;
  static_assert(words <= Shape::threads);

  /// The nearest heads before and after a word of flags.
  struct alignas(4) neighbours {
    std::uint16_t before, after;
  };

  WEFT_DEVICE_INLINE static unsigned last_in(unsigned word, std::uint32_t heads) {
    return word * 32 + static_cast<unsigned>(highest_bit(heads));
  }
  WEFT_DEVICE_INLINE static unsigned first_in(unsigned word, std::uint32_t heads) {
    return last_in(word, heads & (0 - heads));
  }
  WEFT_DEVICE_INLINE void mark(unsigned position) {
    atomics::fetch(bits_ + position / 32, std::bit_or<std::uint32_t>{}, 1U << position % 32,
                   memory_scope::work_group);
  }

  std::uint32_t bits_[words];
  neighbours outside_[words];
  std::uint16_t earlier_[words];  // the flags in earlier words
};

template <class Shape, class Offsets>
using heads_for = std::conditional_t<segmenting<Offsets>, segment_heads<Shape>, unsegmented>;

}  // namespace weft::inline WEFT_ABI::detail
