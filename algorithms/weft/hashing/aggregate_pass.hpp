// The kernel of an aggregate. A record goes to the first of these that takes it: its block's table, the
// device's table or its buckets, and the overflow list. The host merges what they hold, so any of them but
// the list may refuse any record.
//
// A warp that finds the list nearly full stops, and a later launch resumes it. So no element is read twice.
#pragma once

#include <weft/hashing/device_buckets.hpp>
#include <weft/hashing/device_table.hpp>

namespace weft::inline WEFT_ABI::detail {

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
  static constexpr unsigned items = records_at_once<record>;
  static constexpr std::size_t tile_slots = std::size_t{items} * threads;

  View view;
  Rule rule;
  block_table<Rule> near;
  device_table<Rule> far;
  device_buckets<Rule> buckets;
  std::size_t first, last;
  record* list;
  std::size_t limit;  // past this, the list has room for a tile and two tables of each block
  aggregate_counts* counts;
  std::size_t* progress;  // the tile at which each 32 threads resume
  bool resumes;

  WEFT_DEVICE_INLINE void operator()() const {
    const block<threads> b;
    const auto thread = static_cast<unsigned>(b.thread_id());
    // No warp waits for another within a round, so that some load while others compute.
    auto& votes = b.template shared<block_votes>();
    if (thread == 0) votes = {};
    near.clear();
    b.sync();

    std::size_t& saved = progress[(b.id() * threads + thread) / 32];
    const std::size_t stride = hardware::block_count() * tile_slots;
    std::size_t start = resumes ? saved : first + b.id() * tile_slots;
    bool has_room = true;
    for (std::uint32_t round = 1;; ++round) {
      unsigned refused = 0;
      for (unsigned k = 0; k < tuning::block_table_tiles && has_room && start < last; ++k, start += stride)
        has_room = take_tile(b.warp(), start, refused);
      if (refused != 0) atomics::store(&votes.refusing_round, round);
      if (thread % 32 == 0 && (start < last || !has_room))
        atomics::store(has_room ? &votes.busy_round : &votes.stopped, round);
      b.sync();
      const bool goes_on = votes.busy_round == round && votes.stopped == 0;
      // A table that refuses keys starts afresh, since those that are frequent now may not have come first.
      const bool empties = !goes_on || votes.refusing_round == round;
      b.sync();
      if (empties) has_room = empty_table(b) && has_room;
      if (!goes_on) break;
    }
    if (thread % 32 != 0) return;
    saved = start;
    if (start < last)
      atomics::fetch(&counts->left, std::plus<>{}, std::uint64_t{ceil_div(last - start, stride) * 32 * items},
                     memory_scope::device);
  }

 private:
  struct block_votes {
    std::uint32_t busy_round, refusing_round, stopped;
  };

  // Returns whether the list has room for another tile.
  WEFT_DEVICE_INLINE bool empty_table(block<threads> b) const {
    const auto thread = static_cast<unsigned>(b.thread_id());
    const unsigned keys = near.join_copies(rule);
    bool has_room = true;
    for (unsigned done = 0; done < keys; done += threads) {
      uninitialized_slot<record> own[1];
      detail::construct_at(&own[0].value, near.of_rank(min(done + thread + 1, keys)));
      has_room = pass_on(b.warp(), own, done + thread < keys ? 1 : 0) && has_room;
    }
    b.sync();
    near.clear();
    b.sync();
    return has_room;
  }

  // Returns whether the list has room for another tile. Sets bits of `refused` if the block's table leaves a
  // record.
  template <class Warp>
  WEFT_DEVICE_INLINE bool take_tile(Warp w, std::size_t start, unsigned& refused) const {
    uninitialized_slot<record> own[items];
    unsigned live = 0;
    direct_tile<> tile{start + static_cast<unsigned>(hardware::thread_index())};
    cursor_t<View, direct_tile<>> cursor(view, tile);
    const auto load = [&](unsigned i) {
      cursor.push(sweep<on_device, only_level, purpose::read>{}, std::size_t{i} * threads,
                  [&](const record& r) {
                    detail::construct_at(&own[i].value, r);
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
    live = add_near(w, own, live);
    refused |= live;
    return pass_on(w, own, live);
  }

  // Offers the records whose bits are set in `live` to the block's table, and returns the bits of those left.
  template <class Warp>
  WEFT_DEVICE_INLINE unsigned add_near(Warp w, uninitialized_slot<record> (&own)[items],
                                       unsigned live) const {
    if (has_runs(w, (live & 1U) != 0, own[0].value)) {
      const bool collides =
          (live & 1U) != 0 && !near.has_copy_for_each_lane(near.find(rule, Rule::key_of(own[0].value)));
      if (weft::warp_ballot(w, collides) != 0) live = merge_runs(w, own, live);
    }
    unsigned rank[items]{};
    near.find_or_enter(w, rule, own, live, rank);
    WEFT_UNROLL
    for (unsigned i = 0; i < items; ++i) {
      near.add(w, rule, rank[i], own[i].value);
      if (rank[i] != 0) live &= ~(1U << i);
    }
    return live;
  }

  // The nearest of the `lanes` below this one, or -1 if there is none or this one is not among them.
  template <class Warp>
  WEFT_DEVICE_INLINE static int previous_of(Warp w, lane_mask lanes, bool live) {
    const lane_mask earlier = live ? lanes & lanes_below(w) : 0;
    return earlier != 0 ? highest_bit(earlier) : -1;
  }

  // Whether most `live` lanes have the hash of the one before, as in sorted input.
  template <class Warp>
  WEFT_DEVICE_INLINE bool has_runs(Warp w, bool live, const record& r) const {
    const auto hash = static_cast<std::uint32_t>(live ? rule.keys.hash(on_device{}, Rule::key_of(r)) : 0);
    const lane_mask lanes = weft::warp_ballot(w, live);
    const int previous = previous_of(w, lanes, live);
    const bool repeats = weft::warp_shuffle(w, hash, previous) == hash && previous >= 0;
    return 2 * count_lanes(weft::warp_ballot(w, repeats)) > count_lanes(lanes);
  }

  // Merges the records of one key that a thread or neighbouring lanes have, and returns the bits of those
  // left.
  template <class Warp>
  WEFT_DEVICE_INLINE unsigned merge_runs(Warp w, uninitialized_slot<record> (&own)[items],
                                         unsigned live) const {
    each_of<items>((live & 1U) != 0 ? live - 1 : 0, [&](unsigned i) {
      if (!rule.keys.equal(on_device{}, Rule::key_of(own[0].value), Rule::key_of(own[i].value))) return;
      rule.merge(on_device{}, own[0].value, own[i].value);
      live &= ~(1U << i);
    });
    WEFT_UNROLL
    for (unsigned i = 0; i < items; ++i) {
      if (merge_lanes(w, (live >> i & 1U) != 0, own[i].value)) live &= ~(1U << i);
    }
    return live;
  }

  // Merges each run of one key into its first lane, by pointer jumping. Returns true in the run's other
  // lanes.
  template <class Warp>
  WEFT_DEVICE_INLINE bool merge_lanes(Warp w, bool live, record& r) const {
    const lane_mask lanes = weft::warp_ballot(w, live);
    if (lanes == 0) return false;
    const int previous = previous_of(w, lanes, live);
    const auto before = weft::warp_shuffle(w, Rule::key_of(r), previous);
    const bool repeats = previous >= 0 && rule.keys.equal(on_device{}, before, Rule::key_of(r));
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
    return repeats;
  }

  // Passes on the records that the block's table has not taken. Returns false if the list is then past its
  // limit.
  template <class Warp, unsigned N>
  WEFT_DEVICE_INLINE bool pass_on(Warp w, const uninitialized_slot<record> (&own)[N], unsigned live) const {
    if (weft::warp_ballot(w, live != 0) == 0) return true;
    live = buckets.add(rule, own, far.add(w, own, live));
    return record_list<record>{list, &counts->listed}.append(w, own, live) <= limit;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
