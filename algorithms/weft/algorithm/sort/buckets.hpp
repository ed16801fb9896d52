// The radix sort's books. A bucket is a part of the data that has its final extent but not yet its order. A
// level splits each bucket by a digit; the pieces that fit a tile become tasks, and the rest are the next
// level's buckets. The device keeps all of this, so the host need not know what the data is like.
#pragma once

#include <weft/algorithm/sort/codes.hpp>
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

/// A position in the k-th stretch of `stride`, which no pattern in the data is likely to follow.
WEFT_ANYWHERE std::size_t sampled_position(std::size_t k, std::size_t stride) {
  std::uint64_t x = (k + 1) * 0x9E37'79B9'7F4A'7C15U;
  x = (x ^ x >> 29U) * 0xBF58'476D'1CE4'E5B9U;
  return k * stride +
         static_cast<std::size_t>((x >> 32U) * lesser<std::uint64_t>(stride, 1ULL << 32U) >> 32U);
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
      const std::uint32_t own = at(greater(wanted[i], 1) - 1, digit);
      const std::uint32_t earlier = at(greater(starts[i], 1) - 1, digit);
      return std::size_t{wanted[i] != starts[i] ? own : 0} + (starts[i] != 0 ? earlier : 0);
    });
    if (high == nullptr) return sums;
    return make_items<N>([&](std::size_t i) {
      return sums[i] +
             (starts[i] != 0 ? std::size_t{high[(starts[i] - 1) / size * digits + digit]} << 32U : 0);
    });
  }
};

/// All that the kernels of one level are given.
template <class Data, class Spare, class Coder, class Offsets>
struct radix_level {
  using record = typename Data::value_type;
  using coder_type = Coder;
  using offsets_type = Offsets;
  using code = typename Coder::code;
  // Within a block, a record that is nothing but its code is held as that.
  using item = std::conditional_t<Coder::decodes, number_bits<record>, record>;
  // A record in a task takes two bytes for a bin, and two for its position if ties need that. Eight-byte ones
  // make do with fewer bins, since their splits gain most from a longer tile.
  static constexpr std::size_t bin_bytes = Coder::stable || segmenting<Offsets> || sizeof(item) != 8 ? 2 : 1;
  static constexpr std::size_t split_tables = Coder::stable ? 16'400 : 9'300;
  using shape =
      sort_shape<item, bin_bytes + (Coder::stable ? 2 : 0) + (segmenting<Offsets> ? 1 : 0), split_tables>;
  using task = std::conditional_t<segmenting<Offsets>, segments_task, radix_task>;
  using lists = radix_lists<shape::size, task>;

  // As many as keep a row's share of the books under 4.9% of its records. A digit has a count, and a share of
  // a claim.
  static constexpr std::size_t listed_bytes = 2 * sizeof(radix_bucket) + sizeof(radix_row) + 5 * sizeof(task);
  static constexpr auto digits = static_cast<unsigned>(std::bit_floor(lesser(
      (shape::size * stored_bytes<Data> * 49 / 1000 - listed_bytes) * 2 / (Coder::stable ? 8 : 9), 256)));
  static constexpr int digit_bits = static_cast<int>(std::bit_width(digits)) - 1;

  sort_buffers<Data, Spare> buffers;
  Coder coder;
  Offsets offsets;
  lists own, next;  // this level's buckets; and its tasks, and the next level's buckets
  radix_row* rows;
  digit_counts counts;
  key_curve* curve;    // null after the first level
  bounds wanted;       // the positions whose records must be right
  unsigned task_size;  // neighbouring pieces are joined up to this

  template <class View>
  WEFT_DEVICE_INLINE code code_at(const View& view, std::size_t i) const {
    return coder(on_device{}, view.at(on_device{}, i));
  }

  template <class View>
  WEFT_DEVICE_INLINE item item_at(const View& view, std::size_t i) const {
    if constexpr (Coder::decodes) {
      return static_cast<item>(code_at(view, i));
    } else {
      return detail::record_at(view, i);
    }
  }
  WEFT_DEVICE_INLINE code code_of(item& x) const {
    if constexpr (Coder::decodes) {
      return x;
    } else {
      return coder(on_device{}, x);
    }
  }
  template <class View>
  WEFT_DEVICE_INLINE static void put_item(const View& view, std::size_t i, item x) {
    if constexpr (Coder::decodes) {
      detail::put_record(view, i, Coder::record(x));
    } else {
      detail::put_record(view, i, x);
    }
  }

  /// A bucket's digit for each code. It never falls as the code rises.
  struct digit_map {
    code_scale<code> scale;
    code high;
    const key_curve* curve;  // in shared memory
    bool curved;
    unsigned used;

    WEFT_DEVICE_INLINE digit_map(const radix_bucket& bucket, const key_curve& shared_curve)
        : scale(static_cast<code>(bucket.low), static_cast<code>(bucket.high)),
          high(static_cast<code>(bucket.high)),
          curve(&shared_curve),
          curved(bucket.curved),
          used(digits - bucket.idle_digits) {
      if (exact()) scale.factor = 1U << (32 - digit_bits);
    }

    /// Each code has a digit to itself.
    WEFT_DEVICE_INLINE bool exact() const { return high - scale.low < digits; }

    WEFT_DEVICE_INLINE bool centred() const { return high - scale.low == 2; }

    template <bool Curved>
    WEFT_DEVICE_INLINE unsigned digit(code c) const {
      const std::uint32_t scaled = scale(lesser(greater(c, scale.low), high));
      return Curved ? (*curve)(scaled) >> (32 - digit_bits)
                    : static_cast<unsigned>(std::uint64_t{scaled} * used >> 32U);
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

  /// For a level that has buckets. The block must synchronise before it uses the copy.
  WEFT_DEVICE_INLINE void load_curve(key_curve& copy) const {
    if (curve == nullptr || !own.buckets[0].curved) return;
    for (unsigned k = own_thread(); k < key_curve::pieces; k += shape::threads)
      copy.piece[k] = curve->piece[k];
  }
};

/// A thread's records in registers. A key is extracted while loading, since a pointer to a member would push
/// the record out of them.
template <class Level>
struct coded_items {
  static constexpr bool whole = Level::coder_type::whole;

  blank_items<uninitialized_slot<typename Level::item>, Level::shape::items> records;
  typename Level::code codes[whole ? 1 : Level::shape::items]{};

  template <class View>
  WEFT_DEVICE_INLINE void load(const Level& level, unsigned i, const View& from, std::size_t position) {
    std::construct_at(&records[i].value, level.item_at(from, position));
    if constexpr (!whole) codes[i] = level.code_at(from, position);
  }

  WEFT_DEVICE_INLINE typename Level::code code_of(const Level& level, unsigned i) {
    if constexpr (whole) {
      return level.code_of(records[i].value);
    } else {
      return codes[i];
    }
  }
};

template <class Code>
struct code_range {
  Code least = ~Code{0}, most = 0;

  WEFT_DEVICE_INLINE void add(Code code) { *this = {lesser(least, code), greater(most, code)}; }

  template <class Warp>
  WEFT_DEVICE_INLINE code_range over(Warp w) const {
    return {weft::warp_reduce(w, least, minimum<Code>{}), weft::warp_reduce(w, most, maximum<Code>{})};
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
    return of_warps[own_thread() % warps].value().over(b.warp());
  }
};

/// Adds to a counter in shared memory, and returns what was there.
WEFT_DEVICE_INLINE std::uint32_t bump(std::uint32_t& counter, std::uint32_t more = 1) {
  return atomics::fetch(&counter, std::plus<std::uint32_t>{}, more, memory_scope::work_group);
}

}  // namespace weft::inline WEFT_ABI::detail
