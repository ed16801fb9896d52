// The bookkeeping of the radix sort from the top digit. A level splits each bucket into one piece per digit.
// Pieces that fit a tile become tasks, each of which one block sorts; the rest are the next level's buckets.
#pragma once

#include <weft/sorting/keys/codes.hpp>
#include <weft/sorting/radix/lists.hpp>
#include <weft/sorting/segment_heads.hpp>
#include <weft/support/bisect.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Stretches the codes from `low` to `high` over the 32-bit numbers, in order.
template <class Code>
struct code_scale {
  Code low;
  int shift;
  std::uint32_t factor;

  WEFT_DEVICE_INLINE code_scale(Code least, Code high)
      : low(least), shift(max(highest_bit((high - least) | 1U) - 21, 0)) {
    const auto top = static_cast<std::uint32_t>((high - low) >> shift);
    factor = ~top / (top + 1) + 1;
  }
  WEFT_DEVICE_INLINE std::uint32_t operator()(Code code) const {
    return static_cast<std::uint32_t>((code - low) >> shift) * factor;
  }
};

/// A sample's cumulative distribution, as a piecewise linear function. Each line has its starting value in
/// the upper 16 bits, and its rise in the lower.
struct sample_cdf {
  static constexpr unsigned lines = 1024;
  std::uint32_t line[lines];

  WEFT_DEVICE_INLINE static unsigned line_of(std::uint32_t scaled) { return scaled >> 22U; }
  WEFT_DEVICE_INLINE std::uint32_t operator()(std::uint32_t scaled) const {
    const std::uint32_t own = line[line_of(scaled)];
    return own + (own & 0xFFFFU) * (scaled >> 6U & 0xFFFFU);
  }
};

WEFT_ANYWHERE std::uint64_t scrambled(std::uint64_t k) {
  const std::uint64_t x = (k + 1) * 0x9E37'79B9'7F4A'7C15U;
  return (x ^ x >> 29U) * 0xBF58'476D'1CE4'E5B9U;
}

/// A pseudo-random position in the k-th interval of `stride`, so that periodic data cannot bias a sample.
WEFT_ANYWHERE std::size_t sampled_position(std::size_t k, std::size_t stride) {
  return k * stride +
         static_cast<std::size_t>((scrambled(k) >> 32U) * min<std::uint64_t>(stride, 1ULL << 32U) >> 32U);
}

struct radix_bucket {
  std::size_t first, size;
  std::uint64_t low, high;  // the digits divide this range; codes outside it get the nearest digit
  bool in_spare = false;
  bool uses_cdf = false;               // the digits are quantiles of the sample
  bool copy_only = false;              // it needs no sorting, and only has to leave the spare buffer
  std::uint8_t idle_digits = 0;        // left unused, since fewer digits make longer runs to write
  std::uint8_t inheriting_levels = 0;  // how many more radix levels inherit idle_digits
  std::uint32_t first_row = 0;
  std::uint64_t least = ~std::uint64_t{0}, most = 0;  // the extreme codes, found by the count kernel
};

/// A row is one tile of a bucket, and one row of the table of digit counts. A bucket's last row takes the
/// remainder too, so that rows never outnumber whole tiles.
struct alignas(16) radix_row {
  std::size_t first;
  std::uint32_t bucket;
  std::uint16_t size;
  bool in_spare;
};

struct alignas(16) radix_task {
  std::size_t first;
  unsigned size;
  bool in_spare;
};

struct segments_task : radix_task {
  bounds inner;  // the indices of the offsets inside the task
};

/// For each row and digit, how many records of that digit there are up to and including that row. A block
/// counts a group of rows from zero, and the scan kernel then sums only each group's last row.
struct digit_counts {
  static constexpr unsigned most_groups = 1024;

  std::uint32_t* low;
  std::uint32_t* high;  // the upper halves of each group's sums; null below 2^32 records
  unsigned digits;
  unsigned groups;  // the most groups: as many as there are resident blocks

  // In an unstable sort, the rows of a long bucket reserve their output by an atomic add. Adjacent outputs
  // are then written at nearly the same time, so L2 joins both halves of a sector before evicting it.
  static constexpr unsigned reserving_rows = 8;
  std::uint32_t* reserved;  // a counter for each digit of each long bucket; null in a stable sort

  WEFT_DEVICE_INLINE std::uint32_t* reservations_of(const radix_bucket& bucket, unsigned tile) const {
    const bool reserves =
        reserved != nullptr && bucket.size >= reserving_rows * tile && bucket.size >> 32U == 0;
    return reserves ? reserved + std::size_t{bucket.first_row / reserving_rows} * digits : nullptr;
  }

  WEFT_DEVICE_INLINE unsigned group_size(unsigned rows) const { return ceil_div(rows, groups); }

  WEFT_DEVICE_INLINE std::uint32_t& at(unsigned row, unsigned digit) const {
    return low[std::size_t{row} * digits + digit];
  }

  /// For each row in `wanted`, the number of records with `digit` in all earlier rows. `rows` is how many the
  /// radix level has. The loads do not depend on each other, so they overlap.
  template <std::size_t N>
  WEFT_DEVICE_INLINE std::array<std::size_t, N> before(const std::array<unsigned, N>& wanted, unsigned rows,
                                                       unsigned digit) const {
    const unsigned size = group_size(rows);
    const auto starts =
        make_items<N>([&](std::size_t i) { return wanted[i] == rows ? rows : wanted[i] / size * size; });
    auto sums = make_items<N>([&](std::size_t i) {
      const std::uint32_t own = at(max(wanted[i], 1) - 1, digit);
      const std::uint32_t earlier = at(max(starts[i], 1) - 1, digit);
      return std::size_t{wanted[i] != starts[i] ? own : 0} + (starts[i] != 0 ? earlier : 0);
    });
    if (high == nullptr) return sums;
    return make_items<N>([&](std::size_t i) {
      return sums[i] +
             (starts[i] != 0 ? std::size_t{high[(starts[i] - 1) / size * digits + digit]} << 32U : 0);
    });
  }
};

}  // namespace weft::inline WEFT_ABI::detail
