// A block ranks a tile's records by digit, so that equal digits keep their order.
//
// Each warp ranks a run of the tile, a row of lanes at a time. One shared-memory atomic a record is enough if
// the hardware serves a warp's lanes in order. NVIDIA's GPUs do, but no vendor promises it. So the caller
// checks the order that it gets, and a block that meets a wrong one ranks by ballots from then on.
#pragma once

#include <weft/sorting/segment_heads.hpp>
#include <weft/warp/peers.hpp>

namespace weft::inline WEFT_ABI::detail {

inline constexpr int radix_width = 8;
inline constexpr unsigned radix = 1U << radix_width;

/// A 16-bit counter for each warp and digit. Two warps share each word, since atomics need 32 bits.
struct warp_counters {
  std::uint32_t of_pair[tuning::sort_threads / 64][radix];
};

/// Whether this block's atomics have given a wrong order. A kernel clears it before its first barrier.
WEFT_DEVICE_INLINE bool& has_misordered() { return hardware::shared<bool, warp_counters>(); }

/// One thread's share of the ranks of a tile, of which it takes at most Items records. The whole block calls
/// count(), scan() and each_slot() in turn, and synchronises before it starts again.
template <unsigned Items>
class stable_ranks {
  static constexpr unsigned lanes = config::warp_size, warps = tuning::sort_threads / lanes;

 public:
  WEFT_DEVICE_INLINE stable_ranks(warp_counters& counters, unsigned size)
      : counters_(counters), rows_((size + tuning::sort_threads - 1) / tuning::sort_threads) {
    const unsigned each = rows_ * lanes;
    run_.first = min(own_thread() / lanes * each, size);
    run_.last = min(run_.first + each, size);
    live_rows_ = (run_.last - run_.first + lanes - 1 - own_thread() % lanes) / lanes;
  }

  /// The positions that this thread's warp ranks.
  WEFT_DEVICE_INLINE tile_part run() const { return run_; }

  /// `digit_at(item, position)` gives a digit of so many `bits`, and is first called after a barrier. Returns
  /// to thread d the tile's count of digit d.
  template <class DigitAt>
  WEFT_DEVICE_INLINE unsigned count(bool may_use_atomics, int bits, const DigitAt& digit_at) {
    const auto w = block<tuning::sort_threads>{}.warp();
    const unsigned t = own_thread();
    WEFT_UNROLL
    for (unsigned pair = 0; pair < warps / 2; pair += 2) counters_.of_pair[pair + t / radix][t % radix] = 0;
    hardware::await_copies();
    hardware::sync_block();
    each_row([&](unsigned i, unsigned k) { ranks_[i] = i < live_rows_ ? digit_at(i, k) : 0; });

    // Atomics on one counter take turns, so where many lanes have the same digit, one adds for them all.
    const lane_mask alike = weft::warp_ballot(w, weft::warp_shuffle_xor(w, ranks_[0], 1) == ranks_[0]);
    if (!may_use_atomics) {
      rank_in_groups([&](bool live, unsigned digit) { return peers_of(w, live, digit, bits); });
    } else if (count_lanes(alike) > lanes / 8) {
      unsigned frequent = radix;
      rank_in_groups([&](bool live, unsigned digit) {
        const unsigned first = weft::warp_broadcast(w, digit);
        if (frequent == radix) frequent = first;
        const bool is_frequent = live && digit == frequent;
        const lane_mask peers = weft::warp_ballot(w, is_frequent);
        if (count_lanes(peers) < lanes / 4 || count_lanes(peers) == lanes) frequent = radix;
        return is_frequent ? peers : lane_mask{1} << w.thread_id();
      });
    } else {
      each_row([&](unsigned i, unsigned /*k*/) { ranks_[i] |= add(ranks_[i], i < live_rows_ ? 1 : 0); });
    }
    hardware::sync_block();
    if (t >= radix) return 0;
    std::uint32_t both = 0;
    WEFT_UNROLL
    for (unsigned pair = 0; pair < warps / 2; ++pair) both += counters_.of_pair[pair][t];
    return (both + (both >> 16U)) & 0xFFFFU;
  }

  /// Given what count() returned, returns to thread d the first slot of digit d.
  WEFT_DEVICE_INLINE unsigned scan(unsigned own_count) {
    const unsigned t = own_thread();
    const unsigned start = sum_of_threads<radix>(own_count).before;
    if (t < radix) {
      std::uint32_t next = start;
      WEFT_UNROLL
      for (unsigned pair = 0; pair < warps / 2; ++pair) {
        const std::uint32_t counts = counters_.of_pair[pair][t];
        counters_.of_pair[pair][t] = next * 0x10001U + (counts << 16U);
        next += counts * 0x10001U >> 16U;
      }
    }
    hardware::sync_block();
    return start;
  }

  /// Calls `f(item, position, digit, slot in the order of the digits)` for each of this thread's records.
  template <class F>
  WEFT_DEVICE_INLINE void each_slot(const F& f) {
    each_row([&](unsigned i, unsigned /*k*/) { ranks_[i] += own_half(own_counters()[ranks_[i] & 0xFFFFU]); });
    each_row([&](unsigned i, unsigned k) {
      if (i < live_rows_) f(i, k, ranks_[i] & 0xFFFFU, ranks_[i] >> 16U);
    });
  }

 private:
  // `peers_for(live, digit)` gives lanes with the same digit, the last of which adds for them. The others add
  // nothing to counters of their own, since a branch around the atomic would make each row wait for the last.
  template <class PeersFor>
  WEFT_DEVICE_INLINE void rank_in_groups(const PeersFor& peers_for) {
    const auto w = block<tuning::sort_threads>{}.warp();
    each_row([&](unsigned i, unsigned /*k*/) {
      const lane_mask peers = peers_for(i < live_rows_, ranks_[i]);
      const unsigned earlier = count_lanes(peers & lanes_below(w));
      const int leader = highest_bit(peers | 1U);
      const bool leads = i < live_rows_ && w.thread_id() == leader;
      const unsigned before = add(leads ? ranks_[i] : own_thread() % lanes, leads ? earlier + 1 : 0);
      ranks_[i] |= weft::warp_shuffle(w, before, leader) + (earlier << 16U);
    });
  }

  // All the warp's lanes call `f(item, position)` together, for positions past the run too. There is no
  // branch within a batch of rows, so their accesses overlap.
  template <class F>
  WEFT_DEVICE_INLINE void each_row(const F& f) const {
    constexpr unsigned batch = 4;
    WEFT_UNROLL
    for (unsigned start = 0; start < Items; start += batch) {
      if (start >= rows_) continue;
      WEFT_UNROLL
      for (unsigned i = start; i < min(start + batch, Items); ++i)
        f(i, run_.first + own_thread() % lanes + i * lanes);
    }
  }

  WEFT_DEVICE_INLINE std::uint32_t* own_counters() const {
    return counters_.of_pair[own_thread() / lanes / 2];
  }

  // These return the warp's counter in the upper half of a word.
  WEFT_DEVICE_INLINE unsigned own_half(std::uint32_t both) const { return both * raise_ & 0xFFFF'0000U; }
  WEFT_DEVICE_INLINE unsigned add(unsigned digit, unsigned more) const {
    return own_half(shared_fetch_add(own_counters()[digit], more * (0x10001U - raise_)));
  }

  warp_counters& counters_;
  unsigned rows_;
  unsigned raise_ = own_thread() / lanes % 2 != 0 ? 1 : 0x10000U;
  tile_part run_{};
  unsigned live_rows_;            // in which this lane has a record
  std::uint32_t ranks_[Items]{};  // a digit in the lower half, and in the upper its rank in the warp
};

}  // namespace weft::inline WEFT_ABI::detail
