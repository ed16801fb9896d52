// The engine's kernel: a block loads a tile, scans its carries level by level, and hands it to a consumer.
#pragma once

#include <numeric>

#include <weft/engine/early_end.hpp>
#include <weft/engine/gpu/level_scan.hpp>
#include <weft/engine/gpu/memo.hpp>
#include <weft/engine/gpu/tree_scan.hpp>
#include <weft/engine/gpu/windows.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The last sweep of one thread, as a consumer is given it.
template <class Tile, class Cursor, class Sweep>
struct last_sweep {
  const Tile& tile;
  Cursor& cursor;

  /// `after(group)` is called at the end of each group of slots.
  template <class Add, class After = ignore>
  WEFT_DEVICE_INLINE void operator()(const Add& add, const After& after = {}) const {
    tile.template walk<Tile::shape::ends_in_function>([&](unsigned slot) { push(slot, add); }, after);
    if constexpr (Tile::shape::flushes) {
      if (tile.holds_last_slot()) push(past_end{}, add);
    }
  }

 private:
  template <class Slot, class Add>
  WEFT_DEVICE_INLINE void push(Slot slot, const Add& add) const {
    cursor.push(Sweep{}, slot, [&](auto&& x) { add(slot, std::forward<decltype(x)>(x)); });
  }
};

template <class View, class Consumer, bool OneColumn, bool Tree>
struct tile_pass {
  using shape = tile_shape<View, Consumer, OneColumn, Tree>;
  using tile_type = device_tile<shape>;
  static constexpr bool loops = View::traits.unbounded || View::traits.ends || Consumer::loops;
  using states_type = basic_tile_states<loops>;

  template <int Level>
  static constexpr unsigned offset = level_offset<View>(Level);
  static constexpr unsigned tile_words = offset<View::traits.depth> + Consumer::carry_words;

  View view;
  Consumer consumer;
  states_type states;
  unsigned items;  // the slots of a thread
  std::size_t prefetch_slots;

  static void launch(workspace& work, const View& view, const Consumer& consumer, pass_part& part) {
    const device_properties& device = work.properties();
    const unsigned items =
        part.last == unknown_extent ? shape::items_for(view.extent(), device) : shape::items;
    const std::size_t slots = std::size_t{items} * shape::threads;
    const std::size_t tiles = max(ceil_div(min(view.extent(), part.needed), slots), 1);
    // A state that many tiles poll is kept apart from its neighbours. One that is read once is packed, since
    // every line written back interrupts the stream of reads.
    const std::size_t words = round_up(tile_words * (Tree ? tree_heights(tiles) : std::size_t{1}),
                                       View::traits.depth > 0 ? tuning::look_back_state_words : 2);
    auto& states = std::get<loops ? 1 : 0>(part.states);
    if (!states) states.emplace(work, tiles, words);
    const std::size_t first = part.first / slots;
    launch_shape grid{min(ceil_div(part.last, slots), tiles) - first, shape::threads,
                      consumer.dynamic_bytes()};
    states->continue_with(work, first, first + grid.blocks);
    if constexpr (loops)
      grid.blocks = min(grid.blocks, looping_blocks(device, grid.shared_bytes, grid.blocks));
    if (grid.shared_bytes != 0 && shape::block_bytes + grid.shared_bytes > hardware::tile_shared_bytes)
      runtime::shared_room<shape::threads, shape::min_blocks, tile_pass>(device.shared_bytes);
    work.stream().template launch<shape::threads, shape::min_blocks>(
        grid, tile_pass{view, consumer, *states, items, shape::prefetch_slots(slots, device)});
    if constexpr (View::traits.ends) {
      if (part.last >= min(view.extent(), part.needed)) return;
      states->learn_end(work);
      part.needed = states->tiles() * slots;
    }
  }

  WEFT_DEVICE_INLINE void operator()() const {
    const auto b = tile_type::block();
    const std::size_t extent = consumer.start(live_extent(view), b.id() == 0 && b.thread_id() == 0);
    consumer.open();
    if constexpr (View::traits.ends) {
      run_until_end(min(extent, states.tiles() * tile_slots()));
    } else {
      const auto known =
          View::traits.device_sized ? states.with_tiles(ceil_div(extent, tile_slots())) : states;
      for (std::size_t id = known.take_tile(b); id < known.end() && id * tile_slots() < extent;) {
        if (run(known, id, extent) || !loops) break;
        id = known.take_tile_after(b, id);
      }
    }
    consumer.close();
  }

 private:
  // Blocks that stride over the tiles must all run at once, or a search would find an early hit late. With
  // tickets, more of them do no harm; nor with a table that is quick to clear and flush.
  static std::size_t looping_blocks(const device_properties& device, std::size_t dynamic_bytes,
                                    std::size_t tiles) {
    const std::size_t by_memory = device.shared_bytes_per_unit / (shape::block_bytes + dynamic_bytes + 1024);
    const std::size_t many = static_cast<std::size_t>(device.compute_units) * tuning::looping_blocks;
    if (Consumer::workload == tuning::workload::binning && dynamic_bytes < 2 * tuning::bin_copies_bytes &&
        tiles >= 4 * many)
      return many;
    const auto by_threads =
        static_cast<std::size_t>(min(device.threads_per_unit / shape::threads, shape::min_blocks));
    return static_cast<std::size_t>(device.compute_units) *
           (tile_words != 0 || shape::min_blocks == 1 ? 8 : max(min(by_memory, by_threads), 1));
  }

  WEFT_DEVICE_INLINE std::size_t tile_slots() const {
    return std::size_t{shape::resizes ? items : shape::items} * shape::threads;
  }

  // Runs a pass that may end early. The tile that turns out to be the last sees the source end with it.
  WEFT_DEVICE_INLINE void run_until_end(std::size_t extent) const {
    const auto b = tile_type::block();
    const auto whole = states.with_tiles(ceil_div(extent, tile_slots()));
    for (std::size_t id = whole.take_tile(b);; id = whole.take_tile_after(b, id)) {
      const auto known = whole.up_to_end(b);
      if (id >= known.end()) return;
      const bool finished = run(known, id, min(extent, known.tiles() * tile_slots()));
      if (weft::warp_ballot(b.warp(), finished) != 0 && tile_type::lane() == 0)
        whole.end_early([&](std::size_t next) { return tiles_needed<Tree>(next, extent, tile_slots()); });
    }
  }

  // Returns whether no later tile matters: to this thread's cursor, or without carries to its warp's
  // consumer.
  WEFT_DEVICE_INLINE bool run(const states_type& known, std::size_t id, std::size_t extent) const {
    tile_type tile(id, id * tile_slots(), extent, {prefetch_slots, known.end() * tile_slots()}, items);
    if (tile.block().thread_id() == 0) known.prefetch(id);
    cursor_t<View, tile_type> cursor(view, tile);
    tile.await_columns();
    settle<0>(known, tile, cursor);
    using last = sweep<on_device, View::traits.depth, Consumer::needs>;
    cursor.begin(last{});
    const last_sweep<tile_type, decltype(cursor), last> each{tile, cursor};
    if constexpr (Consumer::workload == tuning::workload::searching && View::traits.depth == 0) {
      return consumer.consume(tile, cursor, known, 0, each);
    } else {
      if (!Consumer::last_tile_only || tile.holds_last_slot())
        consumer.consume(tile, cursor, known, unsigned{offset<View::traits.depth>}, each);
      return detail::is_finished<View>(cursor);
    }
  }

  template <int Level, class Cursor>
  WEFT_DEVICE_INLINE void settle(const states_type& known, const tile_type& tile, Cursor& cursor) const {
    if constexpr (Level < View::traits.depth) {
      constexpr sweep<on_device, Level, purpose::carry> summing;
      cursor.begin(summing);
      tile.walk([&](unsigned slot) { cursor.probe(summing, slot); });
      if constexpr (Tree) {
        const auto carries = chain_at<Level, on_device>(cursor);
        const bool wanted =
            !Consumer::last_tile_only || Level + 1 < View::traits.depth || tile.id() + 1 == known.tiles();
        const auto found = tree_scan(tile.block(), known, offset<Level>, tile_words, tile.id(),
                                     carries.seed(), carries.total(), carries, wanted);
        carries.settle(found.before, found.after);
      } else {
        scan_level<Level>(tile.block(), known, offset<Level>, tile.id(), cursor.template carriers<Level>());
      }
      settle<Level + 1>(known, tile, cursor);
    }
  }
};

/// Finds out whether all of a view's columns start at one address, as in zip(x | scan(), x).
struct column_comparison {
  const void* start = nullptr;
  bool same = true;

  template <class V>
  V operator()(const V& view) {
    if constexpr (is_span<V>) {
      same = same && (start == nullptr || start == view.data());
      start = view.data();
    } else if constexpr (V::traits.leaf) {
      same = same && std::same_as<typename V::columns, type_list<>>;
    } else {
      view.rebuild(*this);
    }
    return view;
  }
  template <class V>
  V dense(const V& view) {
    return (*this)(view);
  }
};

/// A memo overwrites its source's columns, so those cannot be shared.
template <class View, class Consumer>
concept may_share_columns = View::traits.forks && first_column<typename View::columns>::all_alike &&
                            tile_shape<View, Consumer>::memos::size == 0;

/// A pass may be divided into chunks at multiples of this, whether or not its columns are shared.
template <bool Tree, class View, class Consumer>
inline constexpr std::size_t tile_unit = [] {
  constexpr std::size_t apart = tile_shape<View, Consumer, false, Tree>::tile_slots;
  constexpr std::size_t shared =
      tile_shape<View, Consumer, may_share_columns<View, Consumer>, Tree>::tile_slots;
  return apart / std::gcd(apart, shared) * shared;  // nvcc cannot evaluate std::lcm
}();

/// Takes a resolved view through a consumer, loading its columns once if they are all the same memory.
template <bool Tree, class View, class Consumer>
void launch_tiles(workspace& work, const View& view, const Consumer& consumer, pass_part& part) {
  if (view.extent() == 0 && !consumer.reports()) return;
  if constexpr (may_share_columns<View, Consumer>) {
    column_comparison columns;
    columns(view);
    if (columns.same) return tile_pass<View, Consumer, true, Tree>::launch(work, view, consumer, part);
  }
  tile_pass<View, Consumer, false, Tree>::launch(work, view, consumer, part);
}

}  // namespace weft::inline WEFT_ABI::detail
