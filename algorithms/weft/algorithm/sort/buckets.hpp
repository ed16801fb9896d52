// The radix sort's books. A bucket is a part of the data that has its final extent but not yet its order. A
// level splits each bucket by a digit; the pieces that fit a tile become tasks, and the rest are the next
// level's buckets. The device keeps all of this, so the host need not know what the data is like.
#pragma once

#include <weft/algorithm/sort/segment_heads.hpp>
#include <weft/support/bisect.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Stretches the codes from `low` to `high` over the 32-bit numbers, in order.
template <class Code>
struct code_scale {
  Code low;
  int shift;
  std::uint32_t factor;

  WEFT_DEVICE_INLINE code_scale(Code least, Code high)
      : low(least), shift(greater(highest_bit((high - least) | 1U) - 21, 0)) {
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
  std::uint32_t seen = trend::any;  // if not mixed, the count looks at every pair of neighbours
  std::uint32_t first_row = 0;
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
  bounds inner;  // the offsets inside it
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

  /// A group has 2^this of the level's `rows`.
  WEFT_DEVICE_INLINE static int group_bits(unsigned rows) {
    return rows <= most_groups ? 0 : highest_bit((rows - 1) / most_groups) + 1;
  }

  WEFT_DEVICE_INLINE std::uint32_t& at(unsigned row, unsigned digit) const {
    return low[std::size_t{row} * digits + digit];
  }

  WEFT_DEVICE_INLINE std::size_t before(unsigned row, unsigned rows, unsigned digit) const {
    const int bits = group_bits(rows);
    const unsigned start = row == rows ? rows : row >> bits << bits;
    std::size_t count = row == start ? 0 : at(row - 1, digit);
    if (start != 0) count += at(start - 1, digit);
    if (start != 0 && high != nullptr)
      count += std::size_t{high[((start - 1) >> bits) * digits + digit]} << 32U;
    return count;
  }
};

/// All that the kernels of one level are given.
template <class Data, class Spare, class Coder, class Offsets>
struct radix_level {
  using record = typename Data::value_type;
  using coder_type = Coder;
  using offsets_type = Offsets;
  using code = typename Coder::code;
  // A record in a task takes two bytes for a bin, and two for its position if ties need that.
  using shape = sort_shape<record, 2 + (Coder::stable ? 2 : 0) + (segmenting<Offsets> ? 1 : 0)>;
  using task = std::conditional_t<segmenting<Offsets>, segments_task, radix_task>;
  using lists = radix_lists<shape::size, task>;

  // As many as keep a row's counts under 3.8% of its records.
  static constexpr unsigned digits =
      std::bit_floor(lesser(static_cast<unsigned>(shape::size * stored_bytes<Data> / 106), 256));
  static constexpr int digit_bits = static_cast<int>(std::bit_width(digits)) - 1;

  sort_buffers<Data, Spare> buffers;
  Coder coder;
  Offsets offsets;
  lists own, next;  // this level's buckets; and its tasks, and the next level's buckets
  radix_row* rows;
  digit_counts counts;
  key_curve* curve;
  bounds wanted;       // the positions whose records must be right
  unsigned task_size;  // neighbouring pieces are joined up to this

  template <class View>
  WEFT_DEVICE_INLINE code code_at(const View& view, std::size_t i) const {
    return coder(on_device{}, view.at(on_device{}, i));
  }

  /// A bucket's digit for each code. It never falls as the code rises.
  struct digit_map {
    code_scale<code> scale;
    code high;
    const key_curve* curve;  // in shared memory
    bool curved;

    WEFT_DEVICE_INLINE digit_map(const radix_bucket& bucket, const key_curve& shared_curve)
        : scale(static_cast<code>(bucket.low), static_cast<code>(bucket.high)),
          high(static_cast<code>(bucket.high)),
          curve(&shared_curve),
          curved(bucket.curved) {
      if (exact()) scale.factor = 1U << (32 - digit_bits);
    }

    /// Each code has a digit to itself.
    WEFT_DEVICE_INLINE bool exact() const { return high - scale.low < digits; }

    template <bool Curved>
    WEFT_DEVICE_INLINE unsigned digit(code c) const {
      const std::uint32_t scaled = scale(lesser(greater(c, scale.low), high));
      return (Curved ? (*curve)(scaled) : scaled) >> (32 - digit_bits);
    }
    WEFT_DEVICE_INLINE unsigned operator()(code c) const { return curved ? digit<true>(c) : digit<false>(c); }

    /// `f(the same function)`, with its one branch taken outside f's loops.
    template <class F>
    WEFT_DEVICE_INLINE void unswitched(const F& f) const {
      if (curved) {
        f([&](code c) { return digit<true>(c); });
      } else {
        f([&](code c) { return digit<false>(c); });
      }
    }
  };

  /// Only the first level can have a curve. The block must synchronise before it uses the copy.
  WEFT_DEVICE_INLINE void load_curve(key_curve& copy) const {
    if (curve == nullptr || own.tally->buckets() == 0 || !own.buckets[0].curved) return;
    for (unsigned k = own_thread(); k < key_curve::pieces; k += shape::threads)
      copy.piece[k] = curve->piece[k];
  }
};

template <class Code>
struct code_range {
  Code least = ~Code{0}, most = 0;

  WEFT_DEVICE_INLINE void add(Code code) { *this = *this + code_range{code, code}; }
  WEFT_DEVICE_INLINE code_range operator+(const code_range& other) const {
    return {lesser(least, other.least), greater(most, other.most)};
  }

  template <class Warp>
  WEFT_DEVICE_INLINE code_range over(Warp w) const {
    code_range all = *this;
    WEFT_UNROLL
    for (int mask = 1; mask < Warp::size; mask *= 2) all = all + weft::warp_shuffle_xor(w, all, mask);
    return all;
  }

  /// With one barrier. Another must come before the next call.
  template <int Threads>
  WEFT_DEVICE_INLINE code_range over_block(block<Threads> b) const {
    constexpr int warps = warps_in<block<Threads>>;
    auto& of_warps = b.template shared<std::array<words<code_range>, warps>>();
    const code_range own = over(b.warp());
    if (b.warp().thread_id() == 0)
      of_warps[static_cast<std::size_t>(b.warp().id())] = words<code_range>::of(own);
    b.sync();
    return of_warps[own_thread() % warps].value().over(b.template warp<warps>());
  }
};

/// Adds to a counter in shared memory, and returns what was there.
WEFT_DEVICE_INLINE std::uint32_t bump(std::uint32_t& counter, std::uint32_t more = 1) {
  return atomics::fetch(&counter, std::plus<std::uint32_t>{}, more, memory_scope::work_group);
}

}  // namespace weft::inline WEFT_ABI::detail
