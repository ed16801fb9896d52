// A block's table of totals in shared memory. It is set-associative, so that a search has no loop. It keeps
// the first keys that find room in their sets, and refuses the rest.
//
// Keys are ranked from 1 in the order of their arrival, and the key of rank r has about `copies / r` copies
// of its total, which the threads share out. Where keys are few all have low ranks, and a frequent key
// arrives early. So few threads meet at one copy, however many keys there are and however they are skewed.
#pragma once

#include <weft/hashing/aggregation.hpp>
#include <weft/hashing/thread_records.hpp>
#include <weft/sinks/bins.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Rule>
class block_table {
  using stored = typename Rule::stored;
  using A = typename Rule::total_type;
  using Op = typename Rule::function_type;
  using record = typename Rule::record;
  /// A total that no atomic operation can update has a word of state, which is its lock too.
  static constexpr bool locks = Rule::has_totals && !atomic_operator<A, Op>;

 public:
  /// The largest table that fits `room` bytes, up to the shape `most`.
  block_table(std::size_t room, tuning::block_table_shape most)
      : ranks_(most.keys),
        slot_count_(most.keys * most.slots_each),
        copy_bits_(static_cast<unsigned>(highest_bit(most.copies))) {
    while (bytes() > room) {
      if (copy_bits_ << copy_bits_ > ranks_ / 2) {
        --copy_bits_;
      } else {
        ranks_ /= 2;
        slot_count_ /= 2;
      }
    }
  }

  [[nodiscard]] unsigned most_keys() const { return ranks_; }
  [[nodiscard]] std::size_t bytes() const {
    return totals_start() + (Rule::has_totals ? cells() * sizeof(A) : 0);
  }

  /// All threads call this, and then wait for each other.
  WEFT_DEVICE_INLINE void clear() const {
    each_of_block(words() / 4, [&](unsigned k) { reinterpret_cast<quad*>(slots())[k] = {}; });
    if constexpr (Rule::has_totals && !locks)
      each_of_block(cells(), [&](unsigned k) { totals()[k] = identity_of<Op, A>(); });
  }

  /// The rank of a key, or 0 if the table does not have it yet.
  WEFT_DEVICE_INLINE unsigned find(const Rule& rule, const stored& key) const {
    const unsigned rank = look_up(rule, key);
    return rank == unsettled ? 0 : rank;
  }

  /// All lanes call this. It gives the records whose bits are set in `live` the ranks of their keys, or 0 if
  /// they are refused.
  template <class Warp, unsigned N>
  WEFT_DEVICE_INLINE void find_or_enter(Warp w, const Rule& rule, const uninitialized_slot<record> (&own)[N],
                                        unsigned live, unsigned (&rank)[N]) const {
    unsigned entering = 0;
    each_of<N>(live, [&](unsigned i) {
      rank[i] = look_up(rule, Rule::key_of(own[i].value));
      entering |= rank[i] == unsettled ? 1U << i : 0;
    });
    if (weft::warp_ballot(w, entering != 0) == 0) return;
    WEFT_UNROLL
    for (unsigned i = 0; i < N; ++i) {
      if (rank[i] == unsettled) rank[i] = enter(rule, Rule::key_of(own[i].value));
      w.sync();
    }
  }

  /// Whether the lanes of a warp have different copies of this rank's total.
  [[nodiscard]] WEFT_DEVICE_INLINE bool has_copy_for_each_lane(unsigned rank) const {
    return rank != 0 && (!Rule::has_totals || rank * config::warp_size < 2U << copy_bits_);
  }

  /// All lanes call this. Each whose rank is not 0 adds its record's total.
  template <class Warp>
  WEFT_DEVICE_INLINE void add([[maybe_unused]] Warp w, [[maybe_unused]] const Rule& rule,
                              [[maybe_unused]] unsigned rank, [[maybe_unused]] const record& r) const {
    if constexpr (Rule::has_totals) {
      const unsigned cell = cell_of(max(rank, 1), static_cast<unsigned>(hardware::thread_index()));
      if constexpr (locks) {
        // The lanes leave the loop together, since on AMD one that has the lock cannot run ahead of the
        // others.
        for (bool waiting = rank != 0; weft::warp_ballot(w, waiting) != 0;)
          waiting = waiting && !add_if_unlocked(rule, cell, weft::get<1>(r));
      } else {
        if (rank != 0) add_atomically(totals() + cell, weft::get<1>(r));
        w.sync();  // the compiler does not bring lanes together again after a loop with an atomic in it
      }
    }
  }

  /// All threads call this, once all have added their last. It leaves each key's total in its first copy, and
  /// returns the number of keys.
  WEFT_DEVICE_INLINE unsigned join_copies([[maybe_unused]] const Rule& rule) const {
    if constexpr (Rule::has_totals) {
      for (unsigned step = 1; step < 1U << copy_bits_; step *= 2) {
        each_of_block(copy_bits_ << copy_bits_, [&](unsigned cell) {
          if (cell % (2 * step) != 0 || step >= (1U << copy_bits_) >> (cell >> copy_bits_)) return;
          if constexpr (locks) {
            if (states()[cell + step] == filled)
              states()[cell] = add_to(rule, cell, states()[cell], totals()[cell + step]);
          } else {
            rule.add(on_device{}, totals()[cell], totals()[cell + step]);
          }
        });
        hardware::sync_block();
      }
    }
    return min(*arrivals(), ranks_);
  }

  WEFT_DEVICE_INLINE record of_rank(unsigned rank) const {
    if constexpr (Rule::has_totals) {
      return {keys()[rank - 1], totals()[cell_of(rank, 0)]};
    } else {
      return keys()[rank - 1];
    }
  }

 private:
  // A slot is 0, or has a mark from a key's hash above the key's rank, which is 0 until the key has been
  // written. The slots of a set are taken in order.
  static constexpr std::uint32_t rank_mask = 0xFFFF, ways = 4, unsettled = ~0U;
  static constexpr std::uint32_t filled = 1, locked = 2;

  // The ranks from 2^k up to 2^(k + 1) have 2^copy_bits cells together, until each has only one.
  [[nodiscard]] WEFT_ANYWHERE unsigned cell_of(unsigned rank, unsigned thread) const {
    const unsigned octave = min(static_cast<unsigned>(highest_bit(rank)), copy_bits_);
    const unsigned own_bits = copy_bits_ - octave;
    return ((octave - 1) << copy_bits_) + (rank << own_bits) + (thread & ((1U << own_bits) - 1));
  }
  [[nodiscard]] WEFT_ANYWHERE unsigned cells() const {
    return ((copy_bits_ - 1) << copy_bits_) + max(ranks_, 1U << copy_bits_) + 1;
  }

  // The slots, the count of arrivals and any states come first, then the keys, and then the totals.
  [[nodiscard]] WEFT_ANYWHERE unsigned words() const {
    return round_up(slot_count_ + 1 + (locks ? cells() : 0), 4);
  }
  [[nodiscard]] WEFT_ANYWHERE unsigned keys_start() const {
    return round_up(4 * words(), unsigned{alignof(stored)});
  }
  [[nodiscard]] WEFT_ANYWHERE unsigned totals_start() const {
    return round_up(keys_start() + ranks_ * unsigned{sizeof(stored)}, unsigned{alignof(A)});
  }
  WEFT_DEVICE_INLINE static std::uint32_t* slots() {
    return reinterpret_cast<std::uint32_t*>(hardware::dynamic_shared());
  }
  WEFT_DEVICE_INLINE std::uint32_t* arrivals() const { return slots() + slot_count_; }
  WEFT_DEVICE_INLINE std::uint32_t* states() const { return arrivals() + 1; }
  WEFT_DEVICE_INLINE stored* keys() const {
    return reinterpret_cast<stored*>(hardware::dynamic_shared() + keys_start());
  }
  WEFT_DEVICE_INLINE A* totals() const {
    return reinterpret_cast<A*>(hardware::dynamic_shared() + totals_start());
  }

  template <class F>
  WEFT_DEVICE_INLINE static void each_of_block(unsigned count, const F& f) {
    const auto step = static_cast<unsigned>(hardware::block_threads());
    for (auto k = static_cast<unsigned>(hardware::thread_index()); k < count; k += step) f(k);
  }

  WEFT_DEVICE_INLINE std::uint32_t* set_of(std::uint64_t hash) const {
    return slots() + (static_cast<unsigned>(hash >> 32U) & (slot_count_ - ways));
  }
  WEFT_DEVICE_INLINE static std::uint32_t mark_of(std::uint64_t hash) {
    return (static_cast<std::uint32_t>(hash) & ~rank_mask) | (rank_mask + 1);
  }

  // The key's rank; or else `unsettled` if there is room for it, or it may be on its way in; or else 0. A key
  // is refused if another of its set has the same mark.
  WEFT_DEVICE_INLINE unsigned rank_in(const quad& set, const Rule& rule, const stored& key,
                                      std::uint32_t mark) const {
    const unsigned rank =
        min(min(set.word[0] ^ mark, set.word[1] ^ mark), min(set.word[2] ^ mark, set.word[3] ^ mark));
    if (rank - 1 < ranks_) return rule.keys.equal(on_device{}, keys()[rank - 1], key) ? rank : 0;
    const bool has_room = rank > rank_mask && set.word[ways - 1] == 0 && atomics::load(arrivals()) < ranks_;
    return rank == 0 || has_room ? unsettled : 0;
  }
  WEFT_DEVICE_INLINE unsigned look_up(const Rule& rule, const stored& key) const {
    const std::uint64_t hash = rule.keys.hash(on_device{}, key);
    const quad set = *reinterpret_cast<const quad*>(set_of(hash));
    return rank_in(set, rule, key, mark_of(hash));
  }

  // Takes the first slot of the key's set that is vacant or has its mark. A lane waits only so long for
  // another that is entering the same key, since on AMD that one may not run meanwhile.
  WEFT_DEVICE_INLINE unsigned enter(const Rule& rule, const stored& key) const {
    const std::uint64_t hash = rule.keys.hash(on_device{}, key);
    const std::uint32_t mark = mark_of(hash);
    unsigned rank = 0;
    WEFT_UNROLL_BY(1)
    for (unsigned way = 0, tries = 0; rank == 0 && way < ways && tries < tuning::block_table_tries; ++tries) {
      std::uint32_t held = atomics::compare_and_swap(set_of(hash) + way, 0U, mark, memory_scope::work_group);
      if (held == 0) {
        // Threads that found room at the same time may take ranks beyond the last, which stand for no key.
        held = mark | (atomics::fetch(arrivals(), std::plus<>{}, 1U, memory_scope::work_group) + 1);
        if ((held ^ mark) <= ranks_) detail::construct_at(keys() + (held ^ mark) - 1, key);
        atomics::fence(memory_scope::work_group);
        atomics::store(set_of(hash) + way, held);
      }
      if ((held ^ mark) > rank_mask) {
        ++way;
      } else {
        rank = held ^ mark;
      }
    }
    return rank - 1 < ranks_ && rule.keys.equal(on_device{}, keys()[rank - 1], key) ? rank : 0;
  }

  // NVIDIA's shared memory adds only 32 bits at once, and would otherwise loop over a compare-and-swap.
  WEFT_DEVICE_INLINE static void add_atomically(A* total, A more) {
    if constexpr (std::integral<A> && sizeof(A) == 8 && operator_of<Op, std::plus, A>) {
      auto* halves = reinterpret_cast<std::uint32_t*>(total);
      const auto low = static_cast<std::uint32_t>(more);
      const std::uint32_t before = atomics::fetch(halves, std::plus<>{}, low, memory_scope::work_group);
      const auto high = static_cast<std::uint32_t>(static_cast<std::uint64_t>(more) >> 32U) +
                        (before + low < low ? 1U : 0U);
      if (high != 0) atomics::fetch(halves + 1, std::plus<>{}, high, memory_scope::work_group);
    } else {
      atomics::fetch(total, Op{}, more, memory_scope::work_group);
    }
  }

  WEFT_DEVICE_INLINE bool add_if_unlocked(const Rule& rule, unsigned cell, const A& more) const {
    const std::uint32_t state =
        atomics::fetch(states() + cell, std::bit_or<>{}, +locked, memory_scope::work_group);
    if ((state & locked) != 0) return false;
    atomics::fence(memory_scope::work_group);
    const std::uint32_t after = add_to(rule, cell, state, more);
    atomics::fence(memory_scope::work_group);
    atomics::store(states() + cell, after);
    return true;
  }

  // Returns the cell's new state.
  WEFT_DEVICE_INLINE std::uint32_t add_to(const Rule& rule, unsigned cell, std::uint32_t state,
                                          const A& more) const {
    if (state == filled) {
      rule.add(on_device{}, totals()[cell], more);
    } else {
      detail::construct_at(totals() + cell, more);
    }
    return filled;
  }

  unsigned ranks_, slot_count_, copy_bits_;
};

}  // namespace weft::inline WEFT_ABI::detail
