// A GPU sink that adds (bin, value) pairs to their bins by atomic operations, in any order. Each block first
// accumulates in shared memory: all the bins if they fit, and otherwise a cache of the bins that it meets
// first, which are likely to include the frequent ones.
#pragma once

#include <weft/engine/gpu/device_tile.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Op on A is one atomic operation, or a short loop of them, and has an identity to start from.
template <class A, class Op>
concept atomic_operator = atomic_value<A> && has_identity<Op, A>;

/// A value that is always 1, so that the compiler sees a count.
struct one {
  template <std::integral Count>
  WEFT_ANYWHERE explicit operator Count() const {
    return 1;
  }
};

/// A block's totals are of the type Local, which for counts is narrower than A.
template <class A, class Op, class Local = A>
struct atomic_sink : sink_base {
  template <class View>
  static constexpr tuning::tile_config tile_tuning = tuning::binning;
  static constexpr bool loops = true;
  static constexpr std::size_t own_bytes = hardware::tile_shared_bytes / 3;

  A* totals;
  std::size_t bins;

  WEFT_DEVICE_INLINE void open() const {
    each_entry([&](unsigned k) {
      local()[k] = identity_of<Op, Local>();
      if (!fits()) tags()[k] = 0;
    });
    hardware::sync_block();
  }

  template <class Sweep, class Tile, class Cursor, class TileStates>
  WEFT_DEVICE_INLINE void consume(Sweep last, const Tile& tile, Cursor& cursor, const TileStates& /*states*/,
                                  unsigned /*offset*/) const {
    if (fits()) {
      return tile.push_all(cursor, last, [&](const auto& x) {
        add(local() + static_cast<unsigned>(weft::get<0>(x)), detail::convert<Local>(weft::get<1>(x)));
      });
    }
    // Consecutive pairs of one bin, which sorted input has, are combined first and added once.
    std::size_t open_bin = bins;
    Local open_total{};
    tile.push_all(cursor, last, [&](const auto& x) {
      const auto bin = static_cast<std::size_t>(weft::get<0>(x));
      const auto value = detail::convert<Local>(weft::get<1>(x));
      if (bin != open_bin && open_bin != bins) add_through_cache(open_bin, open_total);
      open_total = bin == open_bin ? static_cast<Local>(Op{}(open_total, value)) : value;
      open_bin = bin;
    });
    if (open_bin != bins) add_through_cache(open_bin, open_total);
  }

  WEFT_DEVICE_INLINE void close() const {
    hardware::sync_block();
    each_entry([&](unsigned k) {
      if (fits() ? bits_of(local()[k]) == bits_of(identity_of<Op, Local>()) : tags()[k] == 0) return;
      add(totals + (fits() ? k : std::size_t{tags()[k] - 1} * entries + k), static_cast<A>(local()[k]));
    });
  }

 private:
  // If the bins do not fit, shared memory is a direct-mapped cache that never evicts. Bin b may take the
  // entry b % entries, whose tag is then 1 + b / entries. A free entry has the tag 0.
  static constexpr unsigned entries = std::bit_floor(static_cast<unsigned>(own_bytes / (sizeof(Local) + 4)));

  WEFT_DEVICE_INLINE bool fits() const { return bins <= own_bytes / sizeof(Local); }
  WEFT_DEVICE_INLINE static Local* local() {
    return reinterpret_cast<Local*>(&hardware::shared<chunk<own_bytes>, atomic_sink>());
  }
  WEFT_DEVICE_INLINE static std::uint32_t* tags() {
    return reinterpret_cast<std::uint32_t*>(local() + entries);
  }
  WEFT_DEVICE_INLINE static auto bits_of(Local x) {
    return std::bit_cast<std::conditional_t<sizeof(Local) == 4, std::uint32_t, std::uint64_t>>(x);
  }

  template <class F>
  WEFT_DEVICE_INLINE void each_entry(const F& f) const {
    const unsigned count = fits() ? static_cast<unsigned>(bins) : entries;
    const auto step = static_cast<unsigned>(hardware::block_threads());
    for (auto k = static_cast<unsigned>(hardware::thread_index()); k < count; k += step) f(k);
  }

  template <class T>
  WEFT_DEVICE_INLINE static void add(T* total, T value) {
    atomics::fetch(total, Op{}, value, memory_scope::device);
  }

  WEFT_DEVICE_INLINE void add_through_cache(std::size_t bin, Local value) const {
    const auto entry = static_cast<unsigned>(bin % entries);
    const auto tag = static_cast<std::uint32_t>(bin / entries + 1);
    std::uint32_t held = atomics::load(tags() + entry);
    if (held == 0) held = atomics::compare_and_swap(tags() + entry, 0U, tag, memory_scope::device);
    if (held == 0 || held == tag) return add(local() + entry, value);
    add(totals + bin, static_cast<A>(value));
  }
};

}  // namespace weft::inline WEFT_ABI::detail
