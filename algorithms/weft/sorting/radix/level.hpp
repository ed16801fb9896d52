// The arguments of the kernels of one level of the radix sort from the top digit, and how those kernels hold
// records.
#pragma once

#include <weft/sorting/radix/buckets.hpp>
#include <weft/sorting/radix/coded.hpp>
#include <weft/sorting/radix/stable_split.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A radix level partitions every bucket by one digit, in four kernels: count, scan, split and finish. It has
/// nothing to do with the level of a carry in the engine.
template <class Data, class Coder, class Offsets>
struct radix_level : coded_records<Data, Coder> {
  using records = coded_records<Data, Coder>;
  using records::code_at, records::coder, records::decodes, records::stable;
  using typename records::code, typename records::record;
  static constexpr bool segmented = segmenting<Offsets>;
  /// Whether levels may split the data. If not, only the finish kernel runs, on what fits a tile.
  static constexpr bool splits = !segmented && Coder::bits > (stable ? 32 : 16);
  // A block holds a record as its code if the record can be rebuilt from that.
  using item = std::conditional_t<decodes, number_bits<record>, record>;
  // The finish kernel needs two bytes of shared memory per record for a bin, and two for its position if the
  // sort is stable. Eight-byte records get fewer bins, since their splits gain most from a longer tile.
  static constexpr std::size_t bin_bytes = stable || segmented || sizeof(item) != 8 ? 2 : 1;
  // The records of a thread that fit beside the kernels' tables.
  static constexpr std::size_t beside(std::size_t tables, std::size_t bytes) {
    return (sorter_bytes - tables) / tuning::sort_threads / bytes;
  }
  static constexpr std::size_t most_items =
      !stable ? beside(9'300, sizeof(item))
              : min(beside(sizeof(warp_counters) + 3'000, sizeof(item) + 2),
                    splits ? beside(sizeof(split_tables) + sizeof(sample_cdf), split_record_bytes<Data>)
                           : SIZE_MAX);
  using shape = sort_shape<item, bin_bytes + (stable ? 2 : 0) + (segmented ? 1 : 0), most_items, !stable>;
  using task = std::conditional_t<segmented, segments_task, radix_task>;
  using heads = heads_for<shape, Offsets>;
  using lists = work_lists<radix_bucket, task>;

  // The radix is the largest that keeps a row's bookkeeping under 4.9% of the bytes of its records. Each
  // digit costs a row a 4-byte count and, in an unstable sort, an eighth of a 4-byte reservation counter.
  static constexpr std::size_t listed_bytes =
      2 * sizeof(radix_bucket) + sizeof(onesweep_bucket) + sizeof(radix_row) + 5 * sizeof(task);
  static constexpr auto digits = static_cast<unsigned>(std::bit_floor(
      min((shape::size * stored_bytes<Data> * 49 / 1000 - listed_bytes) * 2 / (stable ? 8 : 9), 256)));
  static constexpr int digit_bits = static_cast<int>(std::bit_width(digits)) - 1;

  Offsets offsets;
  bounds wanted;        // the positions that must end up with their sorted records
  lists own{}, next{};  // own: this level's buckets; next: its tasks, and the next level's buckets
  bool is_last = false;
  onesweep_lists rest{};  // the buckets that no level will split
  radix_row* rows = nullptr;
  digit_counts counts{};
  sample_cdf* cdf = nullptr;  // null after the first level
  unsigned task_size = 0;     // neighbouring pieces are joined into one task up to this size

  WEFT_DEVICE_INLINE static std::uint32_t rows_of(std::size_t size) {
    return static_cast<std::uint32_t>(size / shape::size);
  }

  /// Lists a bucket for the next level, or if there is none, for the sort from the lowest digit.
  WEFT_DEVICE_INLINE void pass_on(const radix_bucket& bucket) const {
    if (bucket.copy_only && !bucket.in_spare) return;
    is_last ? rest.add({bucket.first, bucket.size, bucket.in_spare, bucket.copy_only})
            : next.add_bucket(bucket, rows_of(bucket.size));
  }

  template <class View>
  WEFT_DEVICE_INLINE item item_at(const View& view, std::size_t i) const {
    if constexpr (decodes) {
      return static_cast<item>(code_at(view, i));
    } else {
      return coder.masked(detail::record_at(view, i));
    }
  }
  WEFT_DEVICE_INLINE code code_of(item& x) const {
    if constexpr (decodes) {
      return x;
    } else {
      return coder.masked_code(coder(on_device{}, x));
    }
  }
  template <class View>
  WEFT_DEVICE_INLINE void put_item(const View& view, std::size_t i, item x) const {
    if constexpr (decodes) {
      this->put_code(view, i, x);
    } else {
      detail::put_record(view, i, coder.masked(x));
    }
  }

  /// Maps a code to its digit within one bucket. A greater code never has a smaller digit.
  struct digit_map {
    code_scale<code> scale;
    code high;
    const sample_cdf* cdf;  // in shared memory
    bool uses_cdf;
    unsigned used;

    WEFT_DEVICE_INLINE digit_map(const radix_bucket& bucket, const sample_cdf& shared_cdf)
        : scale(static_cast<code>(bucket.low), static_cast<code>(bucket.high)),
          high(static_cast<code>(bucket.high)),
          cdf(&shared_cdf),
          uses_cdf(bucket.uses_cdf),
          used(exact() ? digits : digits - bucket.idle_digits) {
      if (exact()) scale.factor = 1U << (32 - digit_bits);
    }

    /// Each code has a digit to itself.
    WEFT_DEVICE_INLINE bool exact() const { return high - scale.low < digits; }

    WEFT_DEVICE_INLINE bool centred() const { return high - scale.low == 2; }

    template <bool UsesCdf>
    WEFT_DEVICE_INLINE unsigned digit(code c) const {
      const std::uint32_t scaled = scale(min(max(c, scale.low), high));
      return UsesCdf ? (*cdf)(scaled) >> (32 - digit_bits)
                     : static_cast<unsigned>(std::uint64_t{scaled} * used >> 32U);
    }
    WEFT_DEVICE_INLINE unsigned operator()(code c) const {
      return uses_cdf ? digit<true>(c) : digit<false>(c);
    }

    /// Calls `f` with this map specialised for `uses_cdf`, so that f's loops need not test it.
    template <class F>
    WEFT_DEVICE_INLINE void unswitched(const F& f) const {
      if (uses_cdf) {
        f([&](code c) { return digit<true>(c); });
      } else {
        f([&](code c) { return digit<false>(c); });
      }
    }
  };

  /// The radix level must have a bucket. The block must synchronise before it uses the copy.
  WEFT_DEVICE_INLINE void load_cdf(sample_cdf& copy) const {
    if (cdf == nullptr || !own.buckets[0].uses_cdf) return;
    for (unsigned k = own_thread(); k < sample_cdf::lines; k += shape::threads) copy.line[k] = cdf->line[k];
  }
};

/// A thread's records, in registers. Unless the key is at a fixed place in the record, its code is computed
/// while loading, since applying a pointer to a member later would spill the record to local memory.
template <class Level>
struct coded_items {
  zeroed_items<uninitialized_slot<typename Level::item>, Level::shape::items> records;
  typename Level::code codes[Level::whole ? 1 : Level::shape::items]{};

  template <class View>
  WEFT_DEVICE_INLINE void load(const Level& level, unsigned i, const View& from, std::size_t position) {
    detail::construct_at(&records[i].value, level.item_at(from, position));
    if constexpr (!Level::whole) codes[i] = level.code_at(from, position);
  }

  WEFT_DEVICE_INLINE typename Level::code code_of(const Level& level, unsigned i) {
    if constexpr (Level::whole) {
      return level.code_of(records[i].value);
    } else {
      return codes[i];
    }
  }
};

template <class Code>
struct code_range {
  Code least = ~Code{0}, most = 0;

  WEFT_DEVICE_INLINE void add(Code code) { *this = {min(least, code), max(most, code)}; }

  template <class Warp>
  WEFT_DEVICE_INLINE code_range over(Warp w) const {
    return {weft::warp_reduce(w, least, minimum<Code>{}), weft::warp_reduce(w, most, maximum<Code>{})};
  }

  /// Reduces over the block with one barrier. The caller needs another before it calls this again.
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

}  // namespace weft::inline WEFT_ABI::detail
