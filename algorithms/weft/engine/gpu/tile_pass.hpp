// The engine's kernel: a block loads a tile, scans its carries level by level, and hands it to a sink.
#pragma once

#include <numeric>

#include <weft/block/scan.hpp>
#include <weft/engine/early_end.hpp>
#include <weft/engine/gpu/device_tile.hpp>
#include <weft/engine/gpu/look_back.hpp>
#include <weft/engine/gpu/nearest.hpp>
#include <weft/engine/gpu/tree_scan.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Where a level's carry lies in a tile's state; the sink's follows the last. One level is polled while
/// another is published, so they are kept apart.
template <class View>
constexpr unsigned level_offset(int wanted) {
  unsigned words = 0;
  each_level<View>([&](auto level) {
    if (level.value < wanted) words += state_words<carry_t<View, level.value>>;
    if (level.value + 1 < View::traits.depth) words = round_up(words, tuning::look_back_state_words);
  });
  return words;
}

template <class View, class Sink, bool OneColumn, bool Tree>
struct tile_pass {
  using shape = tile_shape<View, Sink, OneColumn, Tree>;
  using tile_type = device_tile<shape>;
  static constexpr bool loops = View::traits.unbounded || View::traits.ends || Sink::loops;

  template <int Level>
  static constexpr unsigned offset = level_offset<View>(Level);
  static constexpr unsigned tile_words = offset<View::traits.depth> + Sink::carry_words;

  View view;
  Sink sink;
  basic_tile_states<loops> states;

  static void launch(workspace& work, const View& view, const Sink& sink, pass_part& part) {
    const std::size_t tiles = max(ceil_div(min(view.extent(), part.needed), shape::tile_slots), 1);
    // A state that many tiles poll is kept apart from its neighbours. One that is read once is packed, since
    // every line written back interrupts the stream of reads.
    const std::size_t words = round_up(tile_words * (Tree ? tree_heights(tiles) : std::size_t{1}),
                                       View::traits.depth > 0 ? tuning::look_back_state_words : 2);
    auto& states = std::get<loops ? 1 : 0>(part.states);
    if (!states) states.emplace(work, tiles, words);
    const std::size_t first = part.first / shape::tile_slots;
    std::size_t blocks = min(ceil_div(part.last, shape::tile_slots), tiles) - first;
    states->continue_with(work, first, first + blocks);
    if constexpr (loops) {
      blocks =
          min(blocks, static_cast<std::size_t>(work.properties().compute_units) * tuning::looping_blocks);
    }
    const tile_pass pass{view, sink, *states};
    work.stream().template launch<shape::threads, shape::min_blocks>({blocks, shape::threads}, pass);
    if constexpr (View::traits.ends) {
      if (part.last >= min(view.extent(), part.needed)) return;
      states->learn_end(work);
      part.needed = states->tiles() * shape::tile_slots;
    }
  }

  WEFT_DEVICE_INLINE void operator()() const {
    const auto b = tile_type::block();
    if constexpr (!View::traits.device_sized && !Sink::reports && !loops) {
      run(states, states.take_tile(b), view.extent());
    } else {
      const std::size_t extent = sink.start(live_extent(view), b.id() == 0 && b.thread_id() == 0);
      sink.open();
      if constexpr (View::traits.ends) {
        run_until_end(min(extent, states.tiles() * shape::tile_slots));
      } else {
        const auto known = states.with_tiles(ceil_div(extent, shape::tile_slots));
        for (std::size_t id = known.take_tile(b); id < known.end();) {
          run(known, id, extent);
          if constexpr (loops) id = known.take_tile_after(b, id);
          if constexpr (!loops) break;
        }
      }
      sink.close();
    }
  }

 private:
  // Runs a pass that may end early. The tile that turns out to be the last sees the source end with it.
  WEFT_DEVICE_INLINE void run_until_end(std::size_t extent) const {
    const auto b = tile_type::block();
    const auto whole = states.with_tiles(ceil_div(extent, shape::tile_slots));
    for (std::size_t id = whole.take_tile(b);; id = whole.take_tile_after(b, id)) {
      const auto known = whole.up_to_end(b);
      if (id >= known.end()) return;
      const bool finished = run(known, id, min(extent, known.tiles() * shape::tile_slots));
      if (weft::warp_ballot(b.warp(), finished) != 0 && tile_type::lane() == 0)
        whole.end_early(
            [&](std::size_t next) { return tiles_needed<Tree>(next, extent, shape::tile_slots); });
    }
  }

  // Returns whether this thread's cursor is finished.
  WEFT_DEVICE_INLINE bool run(const basic_tile_states<loops>& known, std::size_t id,
                              std::size_t extent) const {
    tile_type tile(id, id * shape::tile_slots + tile_type::warp_offset(), extent,
                   known.end() * shape::tile_slots);
    if (tile.block().thread_id() == 0) known.prefetch(id);
    cursor_t<View, tile_type> cursor(view, tile);
    tile.await_columns();
    settle<0>(known, tile, cursor);
    constexpr sweep<on_device, View::traits.depth, Sink::purpose_of_sweep> last;
    cursor.begin(last);
    sink.consume(last, tile, cursor, known, offset<View::traits.depth>);
    return detail::is_finished<View>(cursor);
  }

  // The scan's barrier comes between the whole tile's loads and the first state that it publishes, so a later
  // tile, which writes only after it has read that state, never overwrites input that is still to be loaded.
  template <int Level, class Cursor>
  WEFT_DEVICE_INLINE void settle(const basic_tile_states<loops>& known, const tile_type& tile,
                                 Cursor& cursor) const {
    if constexpr (Level < View::traits.depth) {
      constexpr sweep<on_device, Level, purpose::carry> summing;
      cursor.begin(summing);
      tile.walk([&](unsigned slot) { cursor.probe(summing, slot); });
      const auto carries = chain_at<Level, on_device>(cursor);
      using carry = typename decltype(carries)::carry;
      if constexpr (Tree) {
        const bool wanted =
            !Sink::last_tile_only || Level + 1 < View::traits.depth || tile.id() + 1 == known.tiles();
        const auto found = tree_scan(tile.block(), known, offset<Level>, tile_words, tile.id(),
                                     carries.seed(), carries.total(), carries, wanted);
        carries.settle(found.before, found.after);
      } else {
        const auto earlier_tiles = [&](const carry& own) {
          const auto window = tile.block().template warp<tuning::look_back_window>();
          if (window.id() != 0) return own;
          return detail::look_back(window, known, offset<Level>, tile.id(), carries.seed(), own, carries,
                                   carries.ignores_prefix(own));
        };
        if constexpr (decltype(carries)::keeps_latest) {
          carries.settle(nearest_before(tile.block(), carries.total(), carries, earlier_tiles));
        } else {
          std::array<carry, 1> mine{carries.total()};
          weft::block_exclusive_scan(tile.block(), mine, carries, earlier_tiles);
          carries.settle(mine[0]);
        }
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

template <class View>
concept may_share_columns = View::traits.forks && first_column<typename View::columns>::all_alike;

/// A pass may be divided into chunks at multiples of this, whichever tile shape launch_tiles chooses.
template <bool Tree, class View, class Sink>
inline constexpr std::size_t tile_unit = [] {
  constexpr std::size_t apart = tile_shape<View, Sink, false, Tree>::tile_slots;
  constexpr std::size_t shared = tile_shape<View, Sink, may_share_columns<View>, Tree>::tile_slots;
  return apart / std::gcd(apart, shared) * shared;  // nvcc cannot evaluate std::lcm
}();

/// Takes a resolved view through a sink, loading its columns once if they are all the same memory.
template <bool Tree, class View, class Sink>
void launch_tiles(workspace& work, const View& view, const Sink& sink, pass_part& part) {
  if constexpr (may_share_columns<View>) {
    column_comparison columns;
    columns(view);
    if (columns.same) return tile_pass<View, Sink, true, Tree>::launch(work, view, sink, part);
  }
  tile_pass<View, Sink, false, Tree>::launch(work, view, sink, part);
}

}  // namespace weft::inline WEFT_ABI::detail
