// The CPU's passes over a resolved view: in order on this thread, or in tiles on all of them.
#pragma once

#include <weft/engine/cpu/search.hpp>
#include <weft/engine/cpu/totals.hpp>

namespace weft::inline WEFT_ABI::detail {

/// F is one of weft's functions that holds a view, which several threads cannot use at once.
template <class F>
concept needs_one_thread = wrapper<F> && requires { requires !F::concurrent; };

template <bool Parallel, bool Deterministic>
class cpu_loops {
 public:
  /// `passes`, if given, counts the passes made.
  WEFT_ANYWHERE explicit cpu_loops(std::atomic<std::size_t>* passes) : passes_(passes) {}

  /// Writes as many elements as `out` has room for, and returns how many there are.
  template <class View, class Out>
  WEFT_ANYWHERE std::size_t write_resolved(const View& view, const Out& out) const {
    if (View::traits.dense && view.extent() > out.extent()) return view.extent();
    if constexpr (threaded<View, Out>) {
      return starts_pass(view) ? write_on_threads(view, out) : 0;
    } else {
      return starts_pass(view) ? write_in_order(view, out) : 0;
    }
  }

  template <class View, class A, class Op>
  WEFT_ANYWHERE A fold_resolved(const View& source, const A& init, const Op& op) const {
    const accumulator<A, Op> sum(op);
    auto total = sum.holding(init);
    if constexpr (Deterministic && accumulator<A, Op>::grouping_matters) {
      visit_resolved(detail::scan_in<A, scan_kind::total>(source, op, init),
                     [&total](A all) { total.emplace(std::move(all)); });
    } else if (starts_pass(source)) {
      if constexpr (threaded<View>) {
        detail::fold_tiles<by_tree<View>>(source, sum, total);
      } else {
        in_order<purpose::read>(
            source, [&](auto&& x) { sum.absorb(on_host{}, total, std::forward<decltype(x)>(x)); });
      }
    }
    return std::move(*total);
  }

  template <class View, class F>
  WEFT_ANYWHERE void visit_resolved(const View& source, F f) const {
    if (!starts_pass(source)) return;
    if constexpr (threaded<View> && !needs_one_thread<F>) {
      visit_tiles(source, f);
    } else {
      in_order<purpose::visit>(source,
                               [&](auto&& x) { detail::invoke(on_host{}, f, std::forward<decltype(x)>(x)); });
    }
  }

  /// Returns the first slot of a concurrent view of bools that yields true and satisfies `confirm`, or
  /// no_slot.
  template <class View, class... Confirm>
  std::size_t search_resolved(const View& hits, const Confirm&... confirm) const {
    return starts_pass(hits) ? detail::first_slot_on_threads<by_tree<View>>(hits, confirm...) : no_slot;
  }

  /// Calls `f(element)` in order, on this thread.
  template <class View, class F>
  void in_sequence(const View& source, const F& f) const {
    if (starts_pass(source)) in_order<purpose::read>(source, f);
  }

  /// Calls `make(part)(element)` in order within each part of `size` slots, of a view without carries.
  template <class View, class Make>
  void in_parts(const View& source, std::size_t size, const Make& make) const {
    if (source.extent() <= size) return in_sequence(source, make(0));
    starts_pass(source);
    cpu_team team(source.extent(), size);
    cpu_pass<purpose::read, false, View>::run(team, source, [&](const auto& each_tile) WEFT_INLINE_HOST {
      each_tile([&](const auto& tile)
                    WEFT_INLINE_HOST { tile.push_all([f = make(tile.id)](const auto& x) { f(x); }); });
    });
  }

  /// Calls `f(tile, its first slot, the one after its last)` for each of the team's tiles.
  template <class F>
  void in_tiles(cpu_team& team, const F& f) const {
    const iota_view<std::size_t> tiles(0, team.tiles());
    starts_pass(tiles);
    cpu_pass<purpose::read, false, iota_view<std::size_t>>::run(
        team, tiles, [&](const auto& each_tile) WEFT_INLINE_HOST {
          each_tile([&](const auto& tile)
                        WEFT_INLINE_HOST { f(tile.id, tile.first, tile.first + tile.size); });
        });
  }

  /// Counts a pass over the view, or returns false if there is nothing to do.
  template <class View>
  WEFT_ANYWHERE bool starts_pass(const View& view) const {
    if constexpr (Parallel) {
      if (passes_ != nullptr && view.extent() != 0) ++*passes_;
    }
    if (view.extent() != 0) call_trace::add(&call_costs::passes);
    return view.extent() != 0;
  }

 private:
  template <class... V>
  static constexpr bool threaded = Parallel && (V::traits.concurrent && ...);

  template <class V>
  static constexpr bool by_tree = Deterministic && V::traits.grouping_matters;

  template <class View, class Out>
  static std::size_t write_on_threads(const View& view, const Out& out) {
    if constexpr (copies_bytes<View, Out>) {
      return detail::write_bytes(view, out);
    } else if constexpr (scans_runs<View> && !by_tree<View>) {
      return detail::write_scanned(view, out);
    } else if constexpr (View::traits.dense) {
      return detail::write_dense<by_tree<View>>(view, out);
    } else if constexpr (lightweight<typename View::value_type>) {
      return detail::write_compacted<by_tree<View>>(view, out);
    } else {
      cpu_team team(view.extent(), tiling_of<by_tree<View>, View>(true));
      return team.alone() ? write_in_order(view, out) : detail::write_moved<by_tree<View>>(team, view, out);
    }
  }

  template <class View, class Out>
  static WEFT_ANYWHERE std::size_t write_in_order(const View& view, const Out& out) {
    std::size_t count = 0;
    in_order<purpose::read>(view, [&](auto&& x) {
      if (View::traits.dense || count < out.extent())
        detail::assign_at<typename View::value_type>(out, count, std::forward<decltype(x)>(x));
      ++count;
    });
    return count;
  }

  template <class View, class F>
  static void visit_tiles(const View& view, const F& f) {
    cpu_team team(view.extent(), tiling_of<by_tree<View>, View>());
    cpu_pass<purpose::visit, by_tree<View>, View>::run(
        team, view, [&](const auto& each_tile) WEFT_INLINE_HOST {
          F own = f;
          each_tile([&](const auto& tile) WEFT_INLINE_HOST {
            tile.push_all([&](auto&& x) { detail::invoke(on_host{}, own, std::forward<decltype(x)>(x)); });
          });
        });
  }

  template <purpose Purpose, class View, class F>
  static WEFT_ANYWHERE void in_order(const View& view, F f) {
    std::size_t extent = view.extent();
    using tile_type = direct_tile<0, by_tree<View> ? 64 : 0>;
    tile_type tile;
    cursor_t<View, tile_type> cursor(view, tile);
    detail::seed_carries<View>(cursor);
    constexpr sweep<on_host, only_level, Purpose> only;
    cursor.begin(only);
    for (std::size_t i = 0; i < extent; ++i) {
      if (detail::is_finished<View>(cursor)) extent = detail::tiles_needed<by_tree<View>>(i, extent, 1);
      cursor.push(only, i, f);
    }
    if constexpr (View::traits.flushes) cursor.push(only, past_end{}, f);
  }

  std::atomic<std::size_t>* passes_;
};

}  // namespace weft::inline WEFT_ABI::detail
