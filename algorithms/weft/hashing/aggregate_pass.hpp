// The kernel of an aggregate. A record is added to its block's table, or else to the device's, or else is
// appended to the overflow list. The tables only shorten that list, which the host merges by sorting, so either
// may refuse any record.
//
// A warp that finds the list nearly full stops, and a later launch resumes it. So no element is read twice.
#pragma once

#include <weft/hashing/block_table.hpp>
#include <weft/warp/peers.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The table that all blocks share, for keys of one word and totals that an atomic operation updates.
template <class Rule>
struct device_table {
  using record = typename Rule::record;
  using stored = typename Rule::stored;
  using A = typename Rule::total_type;
  using Op = typename Rule::function_type;
  static constexpr bool exists =
      Rule::keys_type::packed && std::integral<stored> && (!Rule::has_totals || atomic_operator<A, Op>);
  /// Marks a vacant slot. The key that has these bits is refused.
  static constexpr std::uint64_t vacancy = 0xA5C3'96E1'7B4D'2F87;

  record* slots = nullptr;
  std::size_t size = 0;

  static record vacant_slot() {
    if constexpr (Rule::has_totals) {
      return {static_cast<stored>(vacancy), identity_of<Op, A>()};
    } else {
      return static_cast<stored>(vacancy);
    }
  }
  struct is_taken {
    WEFT_ANYWHERE bool operator()(const record& r) const { return Rule::key_of(r) != static_cast<stored>(vacancy); }
  };

  /// Returns whether it took the record.
  WEFT_DEVICE_INLINE bool add([[maybe_unused]] const record& r, [[maybe_unused]] std::uint64_t hash) const {
    if constexpr (exists) {
      constexpr auto vacant = static_cast<stored>(vacancy);
      const stored key = Rule::key_of(r);
      if (size == 0 || key == vacant) return false;
      // The last probes run past the homes, so that none has to wrap around.
      record* slot = slots + home_slot(hash, size - tuning::device_table_probes);
      bool found = false;
      WEFT_UNROLL_BY(1)
      for (unsigned probe = 0; probe < tuning::device_table_probes; ++probe, ++slot) {
        stored held = atomics::load(&Rule::key_of(*slot));
        if (held == vacant) held = atomics::compare_and_swap(&Rule::key_of(*slot), vacant, key, memory_scope::device);
        found = held == vacant || held == key;
        if (found) break;
      }
      if constexpr (Rule::has_totals) {
        if (found) atomics::fetch(&weft::get<1>(*slot), Op{}, weft::get<1>(r), memory_scope::device);
      }
      return found;
    } else {
      return false;
    }
  }
};

/// What a launch tells the host.
struct aggregate_counts {
  std::uint64_t listed;  // the records that it appended
  std::uint64_t left;    // the slots of the warps that stopped, rounded up to whole tiles
};

/// View is resolved, has no carries, and yields Rule's records.
template <class View, class Rule>
struct aggregate_pass {
  using record = typename Rule::record;
  static constexpr unsigned threads = tuning::aggregate_threads;
  static constexpr unsigned items = std::clamp(unsigned{tuning::aggregate_thread_bytes / sizeof(record)}, 1U, 4U);
  static constexpr std::size_t tile_slots = std::size_t{items} * threads;

  View view;
  Rule rule;
  block_table<Rule> near;
  device_table<Rule> far;
  std::size_t first, last;
  record* list;
  std::size_t limit;  // past this, the list has room for a tile and a table of each block
  aggregate_counts* counts;
  std::size_t* progress;  // the tiles that each 32 threads have done
  bool resumes;

  WEFT_DEVICE_INLINE void operator()() const {
    const block<threads> b;
    const auto thread = static_cast<unsigned>(b.thread_id());
    near.clear();
    b.sync();

    std::size_t& saved = progress[(b.id() * threads + thread) / 32];
    const std::size_t stride = hardware::block_count() * tile_slots;
    std::size_t start = resumes ? saved : first + b.id() * tile_slots;
    for (bool has_room = true; has_room && start < last; start += stride) has_room = take_tile(b.warp(), start);
    b.sync();
    if (thread % 32 == 0) {
      saved = start;
      if (start < last)
        atomics::fetch(&counts->left, std::plus<>{}, std::uint64_t{ceil_div(last - start, stride) * 32 * items},
                       memory_scope::device);
    }

    const unsigned keys = near.join_copies(rule);
    for (unsigned done = 0; done < keys; done += threads) {
      uninitialized_slot<record> own[1];
      const record& r = *std::construct_at(&own[0].value, near.of_rank(min(done + thread + 1, keys)));
      const bool live = done + thread < keys && !far.add(r, rule.keys.hash(on_device{}, Rule::key_of(r)));
      append(b.warp(), own, live ? 1 : 0);
    }
  }

 private:
  // Returns whether the list has room for another tile.
  template <class Warp>
  WEFT_DEVICE_INLINE bool take_tile(Warp w, std::size_t start) const {
    uninitialized_slot<record> own[items];
    unsigned live = 0;
    direct_tile<> tile{start + static_cast<unsigned>(hardware::thread_index())};
    cursor_t<View, direct_tile<>> cursor(view, tile);
    const auto load = [&](unsigned i) {
      cursor.push(sweep<on_device, only_level, purpose::read>{}, std::size_t{i} * threads, [&](const record& r) {
        std::construct_at(&own[i].value, r);
        live |= 1U << i;
      });
    };
    if (start + tile_slots <= last) {  // without guards, the loads overlap
      WEFT_UNROLL
      for (unsigned i = 0; i < items; ++i) load(i);
    } else {
      WEFT_UNROLL
      for (unsigned i = 0; i < items; ++i) {
        if (tile.first() + std::size_t{i} * threads < last) load(i);
      }
    }
    WEFT_UNROLL
    for (unsigned i = 0; i < items; ++i) {
      if (!is_left_over(w, (live >> i & 1U) != 0, own[i].value)) live &= ~(1U << i);
    }
    return append(w, own, live);
  }

  // Offers a record from each lane that is `live` to the tables.
  template <class Warp>
  WEFT_DEVICE_INLINE bool is_left_over(Warp w, bool live, record& r) const {
    const lane_mask lanes = weft::warp_ballot(w, live);
    if (lanes == 0) return false;
    const std::uint64_t hash = live ? rule.keys.hash(on_device{}, Rule::key_of(r)) : 0;
    live = merge_runs(w, lanes, r, static_cast<std::uint32_t>(hash));
    return !near.add(w, rule, live, r, hash) && live && !far.add(r, hash);
  }

  // Where most of the `lanes` have the key of the one before, as in sorted input, each run is merged into its
  // first lane by pointer jumping. Returns whether this lane still has a record.
  template <class Warp>
  WEFT_DEVICE_INLINE bool merge_runs(Warp w, lane_mask lanes, record& r, std::uint32_t hash) const {
    const bool live = (lanes >> w.thread_id() & 1U) != 0;
    const lane_mask earlier = live ? lanes & lanes_below(w) : 0;
    const int previous = earlier != 0 ? highest_bit(earlier) : 0;
    bool repeats = weft::warp_shuffle(w, hash, previous) == hash && earlier != 0;
    if (2 * count_lanes(weft::warp_ballot(w, repeats)) < count_lanes(lanes)) return live;

    const auto before = weft::warp_shuffle(w, Rule::key_of(r), previous);
    repeats = repeats && rule.keys.equal(on_device{}, before, Rule::key_of(r));
    if constexpr (Rule::has_totals) {
      const lane_mask later = live ? lanes & ~lanes_below(w) << 1U : 0;
      const lane_mask follower = later & (0 - later) & weft::warp_ballot(w, repeats);
      for (int next = follower != 0 ? highest_bit(follower) : -1; weft::warp_ballot(w, next >= 0) != 0;) {
        const auto rest = weft::warp_shuffle(w, weft::get<1>(r), next);
        const int after_next = weft::warp_shuffle(w, next, next);
        if (next < 0) continue;
        rule.add(on_device{}, weft::get<1>(r), rest);
        next = after_next;
      }
    }
    return live && !repeats;
  }

  // Appends the records whose bits are set in `live`. Returns false if the list is then past its limit.
  template <class Warp, unsigned N>
  WEFT_DEVICE_INLINE bool append(Warp w, const uninitialized_slot<record> (&own)[N], unsigned live) const {
    if (weft::warp_ballot(w, live != 0) == 0) return true;
    unsigned place[N];
    unsigned count = 0;
    WEFT_UNROLL
    for (unsigned i = 0; i < N; ++i) {
      const lane_mask lanes = weft::warp_ballot(w, (live >> i & 1U) != 0);
      place[i] = count + count_lanes(lanes & lanes_below(w));
      count += count_lanes(lanes);
    }
    std::uint64_t start = 0;
    if (w.thread_id() == 0) start = atomics::fetch(&counts->listed, std::plus<>{}, std::uint64_t{count}, memory_scope::device);
    start = weft::warp_broadcast(w, start);
    WEFT_UNROLL
    for (unsigned i = 0; i < N; ++i) {
      if ((live >> i & 1U) != 0) std::construct_at(list + start + place[i], own[i].value);
    }
    return start + count <= limit;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
