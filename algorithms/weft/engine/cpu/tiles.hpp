// Runs a pipeline on the CPU's threads. Each takes the next cache-sized tile, and for each level sweeps it
// and looks back for the prefix. An input of one tile stays on the calling thread, and is swept once.
#pragma once

#include <weft/engine/cpu/filters.hpp>
#include <weft/engine/cpu/look_back.hpp>
#include <weft/engine/cpu/memo.hpp>
#include <weft/pipeline/prefix_tree.hpp>
#include <weft/pipeline/sink.hpp>
#include <weft/views/detail/span.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A tile in its last sweep, as a sink gets it. The sink pushes each place below `size` once, in order, and
/// then flushes. The places are the tile's slots, or only those that a filter has listed, so `size` may be 0.
template <class View, class Tile, class Sweep>
struct swept_tile {
  using view_type = View;

  cursor_t<View, Tile>& cursor;
  std::size_t id, first, size;
  bool last;
  const listed_slot* listed;

  [[nodiscard]] std::size_t slot(std::size_t place) const {
    return lists_slots<cursor_t<View, Tile>> ? listed[place] : place;
  }

  /// Calls `f(element)` if the place holds one.
  template <class F>
  WEFT_INLINE_HOST void push(std::size_t place, F&& f) const {
    cursor.push(Sweep{}, slot(place), f);
  }
  /// Calls `f(element, whether it is kept)` for an element that reaches the view's last filter.
  template <class F>
    requires last_filter<View>::exists
  WEFT_INLINE_HOST void push_unfiltered(std::size_t place, F&& f) const {
    using ending = last_filter<View>;
    cursor_t<typename ending::view, Tile>& filter = cursor;
    static_cast<cursor_t<typename ending::base, Tile>&>(filter).push(Sweep{}, slot(place), [&](auto&& x) {
      bool kept = false;
      auto note = [&kept](const auto& /*x*/) { kept = true; };
      filter.receive(Sweep{}, slot(place), x, note);
      f(ending::element(x), kept);
    });
  }
  /// Calls `f(element)` for the elements that follow the source's last slot, if this is the last tile.
  template <class F>
  WEFT_INLINE_HOST void flush([[maybe_unused]] F&& f) const {
    if constexpr (View::traits.flushes) {
      if (last) cursor.push(Sweep{}, past_end{}, f);
    }
  }
  template <class F>
  WEFT_INLINE_HOST void push_all(F&& f) const {
    for (std::size_t i = 0; i < size; ++i) push(i, f);
    flush(f);
  }
};

/// The sink has a quicker way for elements that lie in an array, as the view's do.
template <class Sink, class View>
concept absorbs_arrays =
    is_span<View> && requires(const Sink& sink, typename Sink::carry& carry, const View& view) {
      sink.absorb_array(carry, view.data(), view.extent());
    };

/// Takes a view through a sink on this thread, an element at a time. It can run inside a kernel.
template <bool Tree, class View, class Sink>
WEFT_ANYWHERE auto run_in_order(const View& view, const Sink& sink) {
  typename Sink::carry carry = sink.seed();
  std::size_t extent = view.extent();
  if constexpr (absorbs_arrays<Sink, View>) {
    sink.absorb_array(carry, view.data(), extent);
  } else if (extent != 0) {
    using tile_type = direct_tile<0, Tree ? 64 : 0>;
    tile_type tile;
    cursor_t<View, tile_type> cursor(view, tile);
    detail::seed_carries<View>(cursor);
    constexpr sweep<on_host, only_level, Sink::needs> only;
    const auto absorb = [&](auto&& x) { sink.absorb(on_host{}, carry, std::forward<decltype(x)>(x)); };
    cursor.begin(only);
    for (std::size_t i = 0; i < extent; ++i) {
      if (detail::is_finished<View>(cursor)) extent = detail::tiles_needed<Tree>(i, extent, 1);
      cursor.push(only, i, absorb);
      if constexpr (Sink::ends) {
        if (sink.is_over(carry)) return sink.result(on_host{}, std::move(carry));
      }
    }
    if constexpr (View::traits.flushes) cursor.push(only, past_end{}, absorb);
  }
  return sink.result(on_host{}, std::move(carry));
}

/// How the CPU's threads take a View through a Sink. A specialisation has:
///
///   team(view, sink)    divides the slots into tiles; static
///   (team, view, sink)  a constructor, for what the threads share
///   worker()            gives one thread a function, which it calls with each swept_tile that it takes
///   result(engine)      what the sink gives, once they are done
///
/// It may have `shortcut(engine, view, sink)`, which returns the result if it finds a quicker way. Tree: the
/// pass is deterministic and its carries depend on grouping.
template <class Sink, class View, bool Tree>
class cpu_loop;

struct cpu_loop_base {
  static constexpr bool needs_threads = false;  // on one thread, run_in_order is as quick
  static constexpr bool has_trials = true;      // see cpu_team::start_trial

  /// The view that the threads sweep.
  template <class View>
  static const View& swept(const View& view) {
    return view;  // NOLINT(bugprone-return-const-ref-from-parameter): never given a temporary
  }
};

template <purpose Purpose, bool Tree, class View>
class cpu_pass {
 public:
  /// Has each of the team's threads give its tiles to a `loop.worker()`. The earliest tile's exception is
  /// thrown here.
  template <class Loop>
  static void run(cpu_team& team, const View& view, Loop& loop) {
    if (Loop::needs_threads || !team.alone() || (View::traits.ends && team.may_end())) {
      with_indices<depth>([&](auto... level) {
        [&](auto&&... states) {
          if (team.is_on_trial()) take_tiles(team, view, loop, states...);
          if (!team.is_on_trial())
            on_cpu_threads(team.threads(), [&] { take_tiles(team, view, loop, states...); });
        }(cpu_tile_states<carry_t<View, level.value>>(team)...);
      });
    } else if constexpr (depth == 0) {
      take_tiles(team, view, loop);
    } else if constexpr (!Loop::needs_threads) {
      take_all(view, loop);
    }
    team.throw_if_failed();
  }

 private:
  static constexpr int depth = View::traits.depth;
  using tree_tile =
      direct_tile<tuning::cpu_tile_most, static_cast<int>(std::bit_width(tuning::cpu_tile_least))>;
  using shared_tile = memo_tile<
      std::conditional_t<depth == 0, direct_tile<>, std::conditional_t<Tree, tree_tile, listing_tile>>,
      steps_in<View, wants_cpu_memo<depth>>>;
  using last_sweep = sweep<on_host, depth, Purpose>;
  static constexpr bool lists = lists_slots<cursor_t<View, shared_tile>>;

  template <class Loop>
  WEFT_VECTORISED static void take_all(const View& shared, Loop& loop) {
    View view = shared;  // NOLINT(performance-unnecessary-copy-initialization)
    using tile_type = direct_tile<0, Tree ? 64 : 0>;
    tile_type tile;
    cursor_t<View, tile_type> cursor(view, tile);
    detail::seed_carries<View>(cursor);
    using only = sweep<on_host, only_level, Purpose>;
    cursor.begin(only{});
    loop.worker()(swept_tile<View, tile_type, only>{cursor, 0, 0, view.extent(), true, nullptr});
  }

  template <class Loop, class... Carry>
  WEFT_VECTORISED static void take_tiles(cpu_team& team, const View& shared, Loop& loop,
                                         cpu_tile_states<Carry>&... states) noexcept {
    std::size_t id = 0;
    try {
      // No store can alias a local copy, so it stays in registers. GCC would leave a const one in memory.
      View view = shared;  // NOLINT(performance-unnecessary-copy-initialization)
      [[maybe_unused]] tuple<cpu_look_back<Carry, std::conditional_t<Tree, prefix_tree<Carry, 63>, Carry>>...>
          look_backs{states...};
      listed_slot listed[lists ? tuning::cpu_tile_most : 1];
      alignas(simd::line_bytes) std::byte memos[max(shared_tile::room_bytes, 1)];
      auto take = loop.worker();
      for (bool last = false, finished = false; take_next(team, id, last, finished);) {
        shared_tile tile;
        tile.start = team.first_slot(id);
        tile.room = memos;
        cursor_t<View, shared_tile> cursor(view, tile);
        swept_tile<View, shared_tile, last_sweep> swept{cursor, id,    tile.first(), team.slots_of(id),
                                                        last,   listed};
        if constexpr (lists) swept.size = cursor.list(swept.size, listed);
        settle_from<0>(swept, look_backs);
        cursor.begin(last_sweep{});
        take(swept);
        finished = detail::is_finished<View>(cursor);
      }
    } catch (...) {
      team.stop_after(id, std::current_exception());
    }
  }

  WEFT_INLINE_HOST static bool take_next(cpu_team& team, std::size_t& id, bool& last,
                                         [[maybe_unused]] bool finished) {
    if constexpr (View::traits.ends) {
      return team.take_until_end<Tree>(id, last, finished);
    } else {
      const bool taken = team.take(id);
      last = id + 1 == team.tiles();
      return taken;
    }
  }

  template <int Level, class Swept, class LookBacks>
  WEFT_INLINE_HOST static void settle_from([[maybe_unused]] const Swept& tile,
                                           [[maybe_unused]] LookBacks& look_backs) {
    if constexpr (Level < depth) {
      constexpr sweep<on_host, Level, purpose::carry> summing;
      tile.cursor.begin(summing);
      for (std::size_t i = 0; i < tile.size; ++i) tile.cursor.probe(summing, tile.slot(i));
      auto carries = chain_at<Level, on_host>(tile.cursor);
      auto around = weft::get<Level>(look_backs)
                        .publish_and_join(tile.id, carries.total(),
                                          [&](auto& prefix, std::size_t id, const auto& own)
                                              WEFT_INLINE_HOST { return extend(prefix, id, carries, own); });
      carries.settle(around.first, around.second);
      settle_from<Level + 1>(tile, look_backs);
    }
  }

  // Joins a tile's carry to those of the earlier tiles, and returns the prefixes before and through it.
  template <class Chain, class Carry>
  WEFT_INLINE_HOST static std::pair<Carry, Carry> extend(Carry& prefix, std::size_t id, const Chain& carries,
                                                         const Carry& own) {
    std::pair<Carry, Carry> found{id == 0 ? carries.seed() : prefix, Carry{}};
    detail::overwrite(prefix, carries(found.first, own));
    return found;
  }
  template <class Chain, class Carry>
  static std::pair<Carry, Carry> extend(prefix_tree<Carry, 63>& tree, std::size_t id, const Chain& carries,
                                        const Carry& own) {
    if (id == 0) tree.begin(carries.seed());
    const Carry before = tree.prefix();
    tree.add(id, own, carries);
    tree.advance(id, carries);
    return {before, tree.prefix()};
  }
};

}  // namespace weft::inline WEFT_ABI::detail
