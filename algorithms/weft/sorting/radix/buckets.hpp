// The radix sort's books. A bucket is a part of the data that has its final extent but not yet its order. A
// level splits each bucket by a digit; the pieces that fit a tile become tasks, and the rest are the next
// level's buckets. The device keeps all of this, so the host need not know what the data is like.
#pragma once

#include <weft/sorting/keys/codes.hpp>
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

/// The cumulative distribution of a sample, in straight pieces: each has its start in the upper 16 bits, and
/// its rise in the lower.
struct key_curve {
  static constexpr unsigned pieces = 1024;
  std::uint32_t piece[pieces];

  WEFT_DEVICE_INLINE static unsigned piece_of(std::uint32_t scaled) { return scaled >> 22U; }
  WEFT_DEVICE_INLINE std::uint32_t operator()(std::uint32_t scaled) const {
    const std::uint32_t line = piece[piece_of(scaled)];
    return line + (line & 0xFFFFU) * (scaled >> 6U & 0xFFFFU);
  }
};

WEFT_ANYWHERE std::uint64_t scrambled(std::uint64_t k) {
  const std::uint64_t x = (k + 1) * 0x9E37'79B9'7F4A'7C15U;
  return (x ^ x >> 29U) * 0xBF58'476D'1CE4'E5B9U;
}

/// A position in the k-th stretch of `stride`, which no pattern in the data is likely to follow.
WEFT_ANYWHERE std::size_t sampled_position(std::size_t k, std::size_t stride) {
  return k * stride +
         static_cast<std::size_t>((scrambled(k) >> 32U) * min<std::uint64_t>(stride, 1ULL << 32U) >> 32U);
}

/// What has been seen between neighbours.
struct trend {
  static constexpr std::uint32_t rises = 1, falls = 2, ties = 4, any = 7;

  template <class Code>
  WEFT_DEVICE_INLINE static std::uint32_t between(Code x, Code next) {
    return x < next ? +rises : x == next ? +ties : +falls;
  }
  WEFT_DEVICE_INLINE static bool mixed(std::uint32_t seen) { return (~seen & (rises | falls)) == 0; }
};

struct radix_bucket {
  std::size_t first, size;
  std::uint64_t low, high;  // the digits share these codes out, and the end ones take any beyond
  bool in_spare = false;
  bool curved = false;              // the digits follow the sample's curve
  bool settled = false;             // its order does not matter: it only has to leave the spare buffer
  std::uint8_t idle_digits = 0;     // fewer digits make longer runs to write
  std::uint32_t seen = trend::any;  // if not mixed, the count looks at every pair of neighbours
  std::uint32_t first_row = 0;
  std::uint8_t heirs = 0;  // the further levels whose pieces of it leave as many digits idle
  std::uint64_t least = ~std::uint64_t{0}, most = 0;  // the count finds these
};

/// A tile of a bucket. The last takes the remainder too, so that rows never outnumber whole tiles.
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
  bounds inner;  // the offsets inside it; {0, 0} for a piece of one segment
};

struct level_tally {
  std::uint64_t opened;  // buckets in the upper half and rows in the lower, so that both are in one order
  std::uint64_t tasks;

  [[nodiscard]] WEFT_ANYWHERE std::uint32_t buckets() const {
    return static_cast<std::uint32_t>(opened >> 32U);
  }
  [[nodiscard]] WEFT_ANYWHERE std::uint32_t rows() const { return static_cast<std::uint32_t>(opened); }
};

/// Where work is left for later kernels.
template <unsigned Tile, class Task>
struct radix_lists {
  level_tally* tally;
  radix_bucket* buckets;
  Task* tasks;

  WEFT_DEVICE_INLINE static std::uint32_t rows_of(std::size_t size) {
    return static_cast<std::uint32_t>(size / Tile);
  }

  WEFT_DEVICE_INLINE void open(radix_bucket bucket) const {
    const level_tally before{add(&tally->opened, std::uint64_t{1} << 32U | rows_of(bucket.size)), 0};
    bucket.first_row = before.rows();
    buckets[before.buckets()] = bucket;
  }
  WEFT_DEVICE_INLINE Task* reserve(unsigned count) const { return tasks + add(&tally->tasks, count); }

 private:
  WEFT_DEVICE_INLINE static std::uint64_t add(std::uint64_t* total, std::uint64_t more) {
    return atomics::fetch(total, std::plus<std::uint64_t>{}, more, memory_scope::device);
  }
};

/// For each row and digit, how many records of that digit there are up to and including that row. A block
/// counts a group of rows from zero, and then only each group's last row is scanned.
struct digit_counts {
  static constexpr unsigned most_groups = 1024;

  std::uint32_t* low;
  std::uint32_t* high;  // by group: the upper halves, if there are 2^32 records
  unsigned digits;
  unsigned groups;  // the most: as many as there are blocks at once

  // Where ties may move, the rows of a long bucket claim their places as they come. Neighbours in memory are
  // then written at nearly the same time, so L2 joins them before either half of a sector leaves it.
  static constexpr unsigned claiming_rows = 8;
  std::uint32_t* claimed;  // null if ties may not

  WEFT_DEVICE_INLINE std::uint32_t* claims_of(const radix_bucket& bucket, unsigned tile) const {
    const bool claims = claimed != nullptr && bucket.size >= claiming_rows * tile && bucket.size >> 32U == 0;
    return claims ? claimed + std::size_t{bucket.first_row / claiming_rows} * digits : nullptr;
  }

  WEFT_DEVICE_INLINE unsigned group_size(unsigned rows) const { return ceil_div(rows, groups); }

  WEFT_DEVICE_INLINE std::uint32_t& at(unsigned row, unsigned digit) const {
    return low[std::size_t{row} * digits + digit];
  }

  /// The counts of the rows before each of some, of the level's `rows`. All loads are under way at once.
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
