// A block's table of totals in shared memory. It keeps the first keys that it meets, and refuses the rest.
//
// Keys are ranked from 1 in the order of their arrival, and the key of rank r has about `copies / r` copies of
// its total, which the threads share out. Where keys are few all have low ranks, and a frequent key arrives
// early. So few threads meet at one copy, however many keys there are and however they are skewed.
#pragma once

#include <weft/hashing/aggregation.hpp>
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
  /// The largest table that fits `room` bytes, and is worth clearing for so many elements.
  block_table(std::size_t room, std::size_t elements)
      : ranks_(static_cast<unsigned>(std::bit_ceil(std::clamp<std::size_t>(elements, 2, tuning::block_table_keys)))),
        copy_bits_(static_cast<unsigned>(highest_bit(min(tuning::block_table_copies, ranks_ / 2)))) {
    while (bytes() > room) (copy_bits_ > 0 && (copy_bits_ << copy_bits_) > ranks_ / 2) ? --copy_bits_ : ranks_ /= 2;
  }

  [[nodiscard]] unsigned most_keys() const { return ranks_; }
  [[nodiscard]] std::size_t bytes() const { return totals_start() + (Rule::has_totals ? cells() * sizeof(A) : 0); }

  /// All threads call this, and then wait for each other.
  WEFT_DEVICE_INLINE void clear() const {
    each_of_block(words(), [&](unsigned k) { slots()[k] = 0; });
    if constexpr (Rule::has_totals && !locks)
      each_of_block(cells(), [&](unsigned k) { totals()[k] = identity_of<Op, A>(); });
  }

  /// All lanes call this. It adds the record of each that is `live`, and returns whether it did.
  template <class Warp>
  WEFT_DEVICE_INLINE bool add([[maybe_unused]] Warp w, const Rule& rule, bool live, const record& r,
                              std::uint64_t hash) const {
    const unsigned rank = live ? rank_of(rule, Rule::key_of(r), hash) : 0;
    if constexpr (Rule::has_totals) {
      const unsigned cell = cell_of(max(rank, 1), static_cast<unsigned>(hardware::thread_index()));
      if constexpr (locks) {
        // The lanes leave the loop together, since on AMD one that has the lock cannot run ahead of the others.
        for (bool waiting = rank != 0; weft::warp_ballot(w, waiting) != 0;)
          waiting = waiting && !add_if_unlocked(rule, cell, weft::get<1>(r));
      } else if (rank != 0) {
        add_atomically(totals() + cell, weft::get<1>(r));
      }
    }
    return rank != 0;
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
  // A slot is 0, `claimed` while a thread writes its key, or else has that key's rank below bits of its hash.
  static constexpr std::uint32_t rank_mask = 0xFFFF, claimed = ~rank_mask;
  static constexpr std::uint32_t filled = 1, locked = 2;

  // The ranks from 2^k up to 2^(k + 1) have 2^copy_bits cells together, until each has only one.
  [[nodiscard]] WEFT_ANYWHERE unsigned cell_of(unsigned rank, unsigned thread) const {
    const unsigned octave = min(static_cast<unsigned>(highest_bit(rank)), copy_bits_);
    const unsigned own_bits = copy_bits_ - octave;
    return ((octave - 1) << copy_bits_) + (rank << own_bits) + (thread & ((1U << own_bits) - 1));
  }
  [[nodiscard]] WEFT_ANYWHERE unsigned cells() const { return ((copy_bits_ - 1) << copy_bits_) + max(ranks_, 1U << copy_bits_) + 1; }

  // The slots, the count of arrivals and any states come first, then the keys, and then the totals.
  [[nodiscard]] WEFT_ANYWHERE unsigned words() const { return 2 * ranks_ + 1 + (locks ? cells() : 0); }
  [[nodiscard]] WEFT_ANYWHERE unsigned keys_start() const { return round_up(4 * words(), unsigned{alignof(stored)}); }
  [[nodiscard]] WEFT_ANYWHERE unsigned totals_start() const {
    return round_up(keys_start() + ranks_ * unsigned{sizeof(stored)}, unsigned{alignof(A)});
  }
  WEFT_DEVICE_INLINE static std::uint32_t* slots() { return reinterpret_cast<std::uint32_t*>(hardware::dynamic_shared()); }
  WEFT_DEVICE_INLINE std::uint32_t* arrivals() const { return slots() + 2 * ranks_; }
  WEFT_DEVICE_INLINE std::uint32_t* states() const { return arrivals() + 1; }
  WEFT_DEVICE_INLINE stored* keys() const { return reinterpret_cast<stored*>(hardware::dynamic_shared() + keys_start()); }
  WEFT_DEVICE_INLINE A* totals() const { return reinterpret_cast<A*>(hardware::dynamic_shared() + totals_start()); }

  template <class F>
  WEFT_DEVICE_INLINE static void each_of_block(unsigned count, const F& f) {
    for (auto k = static_cast<unsigned>(hardware::thread_index()); k < count; k += tuning::aggregate_threads) f(k);
  }

  // The key's rank, or 0 if it finds no room. A claimed slot is read again only so often, so no lane can wait
  // for ever for another of its warp.
  WEFT_DEVICE_INLINE unsigned rank_of(const Rule& rule, const stored& key, std::uint64_t hash) const {
    constexpr int rereads = 8;
    const auto mark = static_cast<std::uint32_t>(hash) & ~rank_mask;
    auto at = static_cast<unsigned>(hash >> 32U);
    unsigned rank = 0;
    for (int left = rereads * tuning::block_table_probes; left > 0;) {
      std::uint32_t* slot = slots() + (at & (2 * ranks_ - 1));
      std::uint32_t held = atomics::load(slot);
      if (held == 0) {
        if (atomics::load(arrivals()) >= ranks_) break;
        held = claim(slot, key, mark);
      }
      const unsigned found = held & rank_mask;
      if (found == 0) {
        --left;
      } else if ((held & ~rank_mask) == mark && rule.keys.equal(on_device{}, keys()[found - 1], key)) {
        rank = found;
        break;
      } else {
        left -= rereads;
        ++at;
      }
    }
    return rank;
  }

  // Returns what the slot holds afterwards.
  WEFT_DEVICE_INLINE std::uint32_t claim(std::uint32_t* slot, const stored& key, std::uint32_t mark) const {
    std::uint32_t held = atomics::compare_and_swap(slot, 0U, +claimed, memory_scope::work_group);
    if (held != 0) return held;
    const std::uint32_t rank = atomics::fetch(arrivals(), std::plus<>{}, 1U, memory_scope::work_group) + 1;
    if (rank <= ranks_) {
      std::construct_at(keys() + rank - 1, key);
      held = mark | rank;
    }
    atomics::fence(memory_scope::work_group);
    atomics::store(slot, held);
    return held;
  }

  // NVIDIA's shared memory adds only 32 bits at once, and would otherwise loop over a compare-and-swap.
  WEFT_DEVICE_INLINE static void add_atomically(A* total, A more) {
    if constexpr (std::integral<A> && sizeof(A) == 8 && operator_of<Op, std::plus, A>) {
      auto* halves = reinterpret_cast<std::uint32_t*>(total);
      const auto low = static_cast<std::uint32_t>(more);
      const std::uint32_t before = atomics::fetch(halves, std::plus<>{}, low, memory_scope::work_group);
      const auto high = static_cast<std::uint32_t>(static_cast<std::uint64_t>(more) >> 32U) + (before + low < low ? 1U : 0U);
      if (high != 0) atomics::fetch(halves + 1, std::plus<>{}, high, memory_scope::work_group);
    } else {
      atomics::fetch(total, Op{}, more, memory_scope::work_group);
    }
  }

  WEFT_DEVICE_INLINE bool add_if_unlocked(const Rule& rule, unsigned cell, const A& more) const {
    const std::uint32_t state = atomics::fetch(states() + cell, std::bit_or<>{}, +locked, memory_scope::work_group);
    if ((state & locked) != 0) return false;
    atomics::fence(memory_scope::work_group);
    const std::uint32_t after = add_to(rule, cell, state, more);
    atomics::fence(memory_scope::work_group);
    atomics::store(states() + cell, after);
    return true;
  }

  // Returns the cell's new state.
  WEFT_DEVICE_INLINE std::uint32_t add_to(const Rule& rule, unsigned cell, std::uint32_t state, const A& more) const {
    if (state == filled) {
      rule.add(on_device{}, totals()[cell], more);
    } else {
      std::construct_at(totals() + cell, more);
    }
    return filled;
  }

  unsigned ranks_, copy_bits_;
};

}  // namespace weft::inline WEFT_ABI::detail
