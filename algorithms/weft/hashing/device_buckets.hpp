// Records partitioned by hash, for keys that are too many for a table in the L2 cache. The buckets have one
// capacity and are filled in one step, with no count beforehand: the cache gathers each one's writes into
// whole lines. A block then totals each bucket in shared memory.
#pragma once

#include <weft/hashing/block_table.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Rule>
struct device_buckets {
  using record = typename Rule::record;

  record* data = nullptr;
  std::uint32_t* counters = nullptr;
  std::uint32_t count = 0, capacity = 0;
  std::uint32_t spacing = 1;  // of the counters, since atomics on one cache line take turns

  /// The records that a bucket has been offered, or any number above its capacity if it has refused some.
  [[nodiscard]] WEFT_ANYWHERE std::uint32_t* offered(std::uint32_t bucket) const {
    return counters + bucket * spacing;
  }

  /// The buckets take turns in memory, a few records each, so that the places being written lie together.
  [[nodiscard]] WEFT_DEVICE_INLINE record* place(std::uint32_t bucket, std::uint32_t k) const {
    constexpr std::uint32_t turn = tuning::bucket_turn;
    return data + (std::size_t{k / turn} * count + bucket) * turn + k % turn;
  }

  /// Adds the records whose bits are set in `live`, and returns the bits of those that it refuses.
  template <unsigned N>
  WEFT_DEVICE_INLINE unsigned add(const Rule& rule, const uninitialized_slot<record> (&own)[N],
                                  unsigned live) const {
    if (count == 0) return live;
    std::uint32_t bucket[N]{};
    std::uint32_t k[N]{};
    each_of<N>(live, [&](unsigned i) {
      const std::uint64_t hash = rule.keys.hash(on_device{}, Rule::key_of(own[i].value));
      bucket[i] = static_cast<std::uint32_t>((hash >> 32U) * count >> 32U);
      k[i] = atomics::fetch(offered(bucket[i]), std::plus<>{}, 1U, memory_scope::device);
    });
    each_of<N>(live, [&](unsigned i) {
      if (k[i] < capacity) {
        detail::store_record(place(bucket[i], k[i]), own[i].value);
        live &= ~(1U << i);
      } else if (k[i] > capacity) {  // so that the count cannot wrap around
        atomics::fetch(offered(bucket[i]), minimum<>{}, capacity + 1, memory_scope::device);
      }
    });
    return live;
  }
};

/// Offers a record to the buckets, and tells whether they refused it.
template <class Rule>
struct refused_by_buckets : composite {
  Rule rule;
  device_buckets<Rule> buckets;

  template <class Site>
  WEFT_ANYWHERE bool operator()(Site /*site*/, [[maybe_unused]] const typename Rule::record& r) const {
    if constexpr (std::same_as<Site, on_device>) {
      return offer(r);
    } else {
      return true;
    }
  }

 private:
  WEFT_DEVICE_INLINE bool offer(const typename Rule::record& r) const {
    uninitialized_slot<typename Rule::record> own[1];
    detail::construct_at(&own[0].value, r);
    return buckets.add(rule, own, 1) != 0;
  }
};

/// The kernel in which each block totals a bucket. A key's record is final, unless its bucket has refused a
/// record or the block's table refuses the key. Final records are put downwards from `end`, and the others on
/// the list.
template <class Rule>
struct bucket_pass {
  using record = typename Rule::record;
  static constexpr unsigned threads = tuning::bucket_threads;
  static constexpr unsigned items = records_at_once<record>;

  Rule rule;
  block_table<Rule> table;
  device_buckets<Rule> buckets;
  record_list<record> list;
  record* end;
  std::uint64_t* final_count;

  WEFT_DEVICE_INLINE void operator()() const {
    const block<threads> b;
    const auto bucket = static_cast<std::uint32_t>(b.id());
    const std::uint32_t offered = *buckets.offered(bucket);
    const std::uint32_t size = min(offered, buckets.capacity);
    table.clear();
    for (std::uint32_t start = 0; start < size; start += items * threads) take_tile(b, start, size);
    b.sync();

    const unsigned keys = table.join_copies(rule);
    record*& first = b.template shared<destination>().first;
    if (b.thread_id() == 0) {
      const bool is_final = offered <= buckets.capacity;
      const std::uint64_t before = atomics::fetch(is_final ? final_count : list.size, std::plus<>{},
                                                  std::uint64_t{keys}, memory_scope::device);
      first = is_final ? end - before - keys : list.data + before;
    }
    b.sync();
    for (auto k = static_cast<unsigned>(b.thread_id()); k < keys; k += threads)
      detail::store_record(first + k, table.of_rank(k + 1));
  }

 private:
  struct destination {
    record* first;
  };

  WEFT_DEVICE_INLINE void take_tile(block<threads> b, std::uint32_t start, std::uint32_t size) const {
    uninitialized_slot<record> own[items];
    unsigned live = 0;
    each_of<items>(~0U, [&](unsigned i) {
      const std::uint32_t k = start + i * threads + static_cast<unsigned>(b.thread_id());
      load_record(own[i], buckets.place(static_cast<std::uint32_t>(b.id()), min(k, size - 1)));
      live |= k < size ? 1U << i : 0;
    });
    if (start == 0) b.sync();  // the table has been cleared
    unsigned rank[items]{};
    table.find_or_enter(b.warp(), rule, own, live, rank);
    // A key may have been refused to one thread while another was entering it. From here on, it is always
    // refused or never.
    b.sync();
    WEFT_UNROLL
    for (unsigned i = 0; i < items; ++i) {
      if ((live >> i & 1U) != 0 && rank[i] == 0) rank[i] = table.find(rule, Rule::key_of(own[i].value));
      table.add(b.warp(), rule, rank[i], own[i].value);
      if (rank[i] != 0) live &= ~(1U << i);
    }
    list.append(b.warp(), own, live);
  }
};

}  // namespace weft::inline WEFT_ABI::detail
