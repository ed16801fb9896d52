// The table of totals that all of a GPU's blocks share. It exists for keys of one word, and for totals that
// an atomic operation updates, so that a record costs about one load and one atomic. Keys lie apart from the
// totals, so that a probe reads several, from lines that no atomic keeps changing.
#pragma once

#include <weft/hashing/aggregation.hpp>
#include <weft/hashing/thread_records.hpp>
#include <weft/sinks/bins.hpp>

namespace weft::inline WEFT_ABI::detail {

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

  stored* keys = nullptr;
  A* totals = nullptr;
  std::size_t size = 0;

  /// An empty table of about so many slots, in scratch.
  template <class Engine>
  static device_table make([[maybe_unused]] const Engine& engine, [[maybe_unused]] std::size_t slots) {
    device_table table;
    if constexpr (exists) {
      // The last probes run past the homes, so that none has to wrap around.
      table.size = (slots / ways + tuning::device_table_probes) * ways;
      const auto filled = [&]<class T>(T value) {
        const auto room = engine.room_for(table.size, value);
        return engine.write(repeat_view<T>(value, table.size), room), room.data();
      };
      table.keys = filled(static_cast<stored>(vacancy));
      if constexpr (Rule::has_totals) table.totals = filled(identity_of<Op, A>());
    }
    return table;
  }

  [[nodiscard]] auto records() const {
    if constexpr (Rule::has_totals) {
      return views::filter(views::zip(device_span<stored>(keys, size), device_span<A>(totals, size)),
                           is_taken{});
    } else {
      return views::filter(device_span<stored>(keys, size), is_taken{});
    }
  }

  /// All lanes call this. It adds the records whose bits are set in `live`, and returns the bits of those
  /// that it refuses. A thread probes for all its records at once, so that their loads overlap.
  template <class Warp, unsigned N>
  WEFT_DEVICE_INLINE unsigned add([[maybe_unused]] Warp w,
                                  [[maybe_unused]] const uninitialized_slot<record> (&own)[N],
                                  unsigned live) const {
    if constexpr (exists) {
      if (size == 0) return live;
      const auto homes = static_cast<std::uint32_t>(size / ways - tuning::device_table_probes);
      std::uint32_t at[N]{};
      unsigned seeking = 0;
      each_of<N>(live, [&](unsigned i) {
        at[i] =
            static_cast<std::uint32_t>((mix_bits(Rule::key_of(own[i].value)) >> 32U) * homes >> 32U) * ways;
        if (is_taken{}(own[i].value)) seeking |= 1U << i;
      });
      unsigned found = 0;
      WEFT_UNROLL_BY(1)
      for (unsigned probe = 0; probe < tuning::device_table_probes && weft::warp_ballot(w, seeking != 0) != 0;
           ++probe) {
        std::uint64_t held[N][2]{};
        each_of<N>(seeking, [&](unsigned i) {
          hardware::load_two_relaxed(reinterpret_cast<const std::uint64_t*>(keys + at[i]), held[i][0],
                                     held[i][1]);
        });
        each_of<N>(seeking, [&](unsigned i) {
          const unsigned way = way_of(Rule::key_of(own[i].value), held[i], keys + at[i]);
          found |= way < ways ? 1U << i : 0;
          at[i] += way;
        });
        seeking &= ~found;
      }
      if constexpr (Rule::has_totals) {
        each_of<N>(found, [&](unsigned i) {
          atomics::fetch(totals + at[i], Op{}, weft::get<1>(own[i].value), memory_scope::device);
        });
      }
      return live & ~found;
    } else {
      return live;
    }
  }

  struct is_taken {
    template <class Record>
    WEFT_ANYWHERE bool operator()(const Record& r) const {
      return Rule::key_of(r) != static_cast<stored>(vacancy);
    }
  };

 private:
  static constexpr unsigned ways = max(16 / sizeof(stored), 1);  // the slots of one probe

  // Which of the slots, which were `seen` to hold these bytes, has the key or has now been given it; or
  // `ways`.
  WEFT_DEVICE_INLINE static unsigned way_of(stored key, const std::uint64_t (&seen)[2], stored* slots) {
    constexpr auto vacant = static_cast<stored>(vacancy);
    stored held[ways];
    WEFT_COPY_BYTES(held, seen, sizeof held);
    unsigned way = ways;
    unsigned first_vacant = ways;
    WEFT_UNROLL
    for (unsigned k = 1; k <= ways; ++k) {
      way = held[ways - k] == key ? ways - k : way;
      first_vacant = held[ways - k] == vacant ? ways - k : first_vacant;
    }
    WEFT_UNROLL
    for (unsigned k = 0; k < ways; ++k) {
      if (way != ways || k < first_vacant) continue;
      const stored before = atomics::compare_and_swap(slots + k, vacant, key, memory_scope::device);
      way = before == vacant || before == key ? k : way;
    }
    return way;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
