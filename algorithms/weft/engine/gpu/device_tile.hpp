// One thread's part in a GPU tile. Each warp loads its own run of every column into shared memory, where it
// stays through the look-backs: registers then do not limit the bytes in flight.
#pragma once

#include <weft/block/block.hpp>
#include <weft/engine/gpu/load_balancing.hpp>
#include <weft/engine/gpu/registers.hpp>
#include <weft/engine/gpu/tile_shape.hpp>
#include <weft/views/detail/span.hpp>
#include <weft/warp/transfer.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The cursor of a leaf view. It loads the warp's run of that column into shared memory, and reads it there.
template <class V, class Shape>
class shared_leaf : public direct_leaf<V> {
  using T = typename V::value_type;

 public:
  template <class Tile>
  WEFT_DEVICE_INLINE shared_leaf(const V& view, Tile& tile) : direct_leaf<V>(view, tile) {
    const bool loaded = Shape::one_column && tile.has_columns();
    T* column = tile.template next_column<T>();
    mine_ = Shape::place(column, tile.lane_place());
    if (loaded) return;
    if (tile.is_sparse()) {
      if (tile.valid() != 0)
        detail::construct_at(column + tile.lane_place(), view.at(on_device{}, tile.first()));
    } else if constexpr (is_span<V>) {
      constexpr unsigned run_bytes = Shape::warp_slots * sizeof(T);
      const auto bytes_at = [&](std::size_t i) {
        return reinterpret_cast<const std::byte*>(view.data() + i);
      };
      const std::size_t ahead = tile.warp_first() + tile.ahead().slots;
      if (Shape::prefetches && ahead + Shape::warp_slots <= min(view.extent(), tile.ahead().end))
        warp_prefetch(tile.warp(), bytes_at(ahead), tile.warp_slots() * unsigned{sizeof(T)});
      auto* to = reinterpret_cast<std::byte*>(column);
      const std::byte* from = bytes_at(tile.warp_first());
      if constexpr (Shape::template gap<T> == 0) {
        warp_fetch<run_bytes, alignof(T)>(tile.warp(), to, from, tile.warp_valid() * unsigned{sizeof(T)});
      } else if (tile.warp_valid() == Shape::warp_slots && misalignment(from) == 0) {
        warp_fetch_with_gaps<Shape::items * sizeof(T)>(tile.warp(), to, from);
      } else {
        load_each(view, tile, column);
      }
    } else if constexpr (V::traits.expansions > 0) {
      if (tile.warp_valid() != 0) load_each(load_balancer<Tile, Shape::expansions>{tile}(view), tile, column);
    } else {
      load_each(view, tile, column);
    }
  }

  template <class Sweep>
  WEFT_DEVICE_INLINE void begin(Sweep /*s*/) {
    if constexpr (Sweep::overwrites) {
      WEFT_UNROLL
      for (unsigned g = 0; g < Shape::groups; ++g) groups_[g].load(mine_ + g * Shape::group);
    }
  }

  template <class Sweep, class Next>
  WEFT_DEVICE_INLINE void push(Sweep s, unsigned slot, Next&& next) {
    if constexpr (Sweep::references && refers<V>) {
      direct_leaf<V>::push(s, slot, next);
    } else if constexpr (Sweep::overwrites) {
      next(groups_[slot / Shape::group].get(slot % Shape::group));
    } else if constexpr (std::is_scalar_v<T> && !Shape::striped) {
      if (slot % Shape::group == 0) groups_[0].load(mine_ + slot);
      next(groups_[0].get(slot % Shape::group));
    } else {
      next(mine_[slot]);  // in place, so that only the members in use are read
    }
  }

 private:
  template <class Source, class Tile>
  WEFT_DEVICE_INLINE static void load_each(const Source& view, const Tile& tile, T* column) {
    tile.stripe(tile.warp_valid(), [&](unsigned k) {
      detail::construct_at(Shape::place(column, k), view.at(on_device{}, tile.warp_first() + k));
    });
  }

  const T* mine_;
  registers<T, Shape::group> groups_[Shape::groups];
};

/// A leaf whose element is too large for shared memory. The thread keeps a copy, since an in-place call may
/// overwrite the original.
template <class V>
class held_leaf : public direct_leaf<V> {
 public:
  template <class Tile>
  WEFT_DEVICE_INLINE held_leaf(const V& view, Tile& tile) : direct_leaf<V>(view, tile) {
    if (tile.valid() != 0) detail::construct_at(&held_.value, view.at(on_device{}, tile.first()));
  }

  template <class Sweep, class Next>
  WEFT_DEVICE_INLINE void push(Sweep s, unsigned slot, Next&& next) const {
    if constexpr (Sweep::references && refers<V>) {
      direct_leaf<V>::push(s, slot, next);
    } else {
      next(held_.value);
    }
  }

 private:
  uninitialized_slot<typename V::value_type> held_;
};

/// How many slots ahead a tile prefetches. From `end` on, the columns may not be on the device yet.
struct lookahead {
  std::size_t slots = 0, end = 0;
};

template <class Shape>
class device_tile {
 public:
  using shape = Shape;
  using mask = bit_mask<Shape::items>;
  template <class V>
  using leaf =
      std::conditional_t<std::same_as<typename V::columns, type_list<>>, direct_leaf<V>,
                         std::conditional_t<Shape::in_shared_memory, shared_leaf<V, Shape>, held_leaf<V>>>;

  static constexpr int tree_levels = Shape::tree_levels;

  /// The block's tile starts at `first`, with `items` slots a thread, and nothing is taken from `end` on.

  WEFT_DEVICE_INLINE device_tile(std::size_t id, std::size_t first, std::size_t end, lookahead ahead = {},
                                 unsigned items = Shape::items)
      : id_(id), end_(end), ahead_(ahead), items_(Shape::resizes ? items : Shape::items) {
    const auto warp_id = static_cast<unsigned>(warp().id());
    warp_first_ = min(first + (Shape::striped ? 0 : warp_id * warp_slots()), end);
    warp_valid_ = static_cast<unsigned>(min(end - warp_first_, warp_slots()));
    if constexpr (Shape::warp_bytes != 0) {
      region_ = block().template shared<storage>().bytes + warp_id * Shape::warp_bytes;
    }
  }

  WEFT_DEVICE_INLINE unsigned warp_slots() const { return items_ * config::warp_size; }
  WEFT_DEVICE_INLINE unsigned slots() const { return items_ * Shape::threads; }
  /// Each thread has one slot, so a column has gaps.
  WEFT_DEVICE_INLINE bool is_sparse() const { return Shape::resizes && Shape::group > 1 && items_ == 1; }
  /// Where this thread's slots start: in its warp's run, and in a column.
  WEFT_DEVICE_INLINE unsigned lane_offset() const { return Shape::striped ? lane() : lane() * items_; }
  WEFT_DEVICE_INLINE unsigned lane_place() const {
    return is_sparse() ? lane() * Shape::group : lane_offset();
  }

  WEFT_DEVICE_INLINE static auto block() { return weft::block<Shape::threads>{}; }
  WEFT_DEVICE_INLINE static auto warp() { return block().warp(); }
  WEFT_DEVICE_INLINE static unsigned lane() { return static_cast<unsigned>(warp().thread_id()); }

  WEFT_DEVICE_INLINE std::size_t id() const { return id_; }
  WEFT_DEVICE_INLINE lookahead ahead() const { return ahead_; }
  WEFT_DEVICE_INLINE std::size_t warp_first() const { return warp_first_; }
  WEFT_DEVICE_INLINE unsigned warp_valid() const { return warp_valid_; }
  WEFT_DEVICE_INLINE std::size_t first() const { return warp_first_ + lane_offset(); }
  WEFT_DEVICE_INLINE unsigned valid() const {
    return min(warp_valid_ - min(lane() * items_, warp_valid_), items_);
  }

  WEFT_DEVICE_INLINE bool holds_last_slot() const { return valid() != 0 && first() + valid() == end_; }

  WEFT_DEVICE_INLINE bool has_columns() const { return used_ != 0; }
  template <class T>
  WEFT_DEVICE_INLINE T* next_column() {
    std::byte* column = region_ + (Shape::one_column ? 0 : used_);
    used_ += Shape::template column_bytes<T>;
    return reinterpret_cast<T*>(column);
  }
  template <class T>
  WEFT_DEVICE_INLINE T* next_own_column() {
    own_ += Shape::template column_bytes<T>;
    return reinterpret_cast<T*>(region_ + own_ - Shape::template column_bytes<T>);
  }
  WEFT_DEVICE_INLINE std::byte* output_column() const { return region_ + output_; }
  /// The same tile for a consumer whose outputs follow columns of these types.
  template <class... T>
  WEFT_DEVICE_INLINE device_tile after(type_list<T...> /*columns*/) const {
    device_tile later = *this;
    later.output_ += (Shape::template column_bytes<T> + ... + 0);
    return later;
  }

  /// The output of slot k of the whole block's tile.
  template <class T>
  WEFT_DEVICE_INLINE static T& output_at(unsigned k) {
    std::byte* region = block().template shared<storage>().bytes + k / Shape::warp_slots * Shape::warp_bytes;
    return reinterpret_cast<T*>(region + Shape::output_offset)[k % Shape::warp_slots];
  }

  WEFT_DEVICE_INLINE static void await_columns() {
    hardware::await_copies();
    warp().sync();
  }

  /// Calls `f(k)` for each k below `count`, neighbouring lanes taking neighbouring ones.
  template <class F>
  WEFT_DEVICE_INLINE static void stripe(unsigned count, F f) {
    if (count == Shape::warp_slots) {
      WEFT_UNROLL_FIXED_BY(12)
      for (unsigned i = 0; i < Shape::items; ++i) f(i * config::warp_size + lane());
    } else {
      WEFT_UNROLL_BY(4)
      for (unsigned k = lane(); k < count; k += config::warp_size) f(k);
    }
  }

  /// Calls `each(slot)` for this thread's valid slots in order, and `after(group)` at the end of each group.
  /// Rolled: `each` may be so long that a copy of it for every slot would not fit the instruction cache.
  template <bool Rolled = false, class Each, class After = ignore>
  WEFT_DEVICE_INLINE void walk(Each each, After after = {}) const {
    if constexpr (Rolled && tree_levels == 0) {
      walk_groups<1>(static_cast<int>(valid()), each, after);
    } else if (valid() == Shape::items) {
      walk_groups<Shape::unroll>(all_valid{}, each, after);
    } else {
      walk_groups<Shape::partial_unroll>(static_cast<int>(valid()), each, after);
    }
  }

 private:
  struct storage {
    alignas(Shape::alignment) std::byte bytes[max(Shape::warp_bytes, 1) * Shape::threads / config::warp_size];
  };

  template <unsigned Unroll, class Valid, class Each, class After>
  WEFT_DEVICE_INLINE static void walk_groups(Valid valid, Each& each, After& after) {
    WEFT_UNROLL_FIXED_BY(Unroll)
    for (unsigned g = 0; g < Shape::groups; ++g) {
      if (!within(static_cast<int>(g * Shape::group), valid)) {
        if constexpr (Unroll == 1) break;  // a break would prevent full unrolling
        continue;
      }
      WEFT_UNROLL
      for (unsigned i = 0; i < Shape::group; ++i) {
        // The first slot was checked above, and a second check draws a false -Wmaybe-uninitialized from GCC.
        if (i == 0 || within(static_cast<int>(g * Shape::group + i), valid)) each(g * Shape::group + i);
      }
      after(g);
    }
  }

  std::size_t id_, end_;
  lookahead ahead_;
  std::size_t warp_first_;
  unsigned items_, warp_valid_;
  std::byte* region_ = nullptr;
  std::size_t used_ = 0, own_ = Shape::own_columns_offset, output_ = Shape::output_offset;
};

}  // namespace weft::inline WEFT_ABI::detail
