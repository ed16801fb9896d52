// The CPU's passes over a resolved view: in order on this thread, or in tiles on all of them.
#pragma once

#include <vector>

#include <weft/engine/cpu_tiles.hpp>
#include <weft/views/scan.hpp>

namespace weft::inline WEFT_ABI::detail {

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
      if (tiles_of(view).worth_threads()) return write_tiles(view, out);
    }
    std::size_t count = 0;
    in_order<purpose::read>(view, [&](auto&& x) {
      if (View::traits.dense || count < out.extent()) {
        assign<typename View::value_type>(out, count, std::forward<decltype(x)>(x));
      }
      ++count;
    });
    return count;
  }

  template <class View, class A, class Op>
  WEFT_ANYWHERE A fold_resolved(const View& source, const A& init, const Op& op) const {
    const accumulator<A, Op> sum(op);
    auto total = sum.holding(init);
    if constexpr (Deterministic && accumulator<A, Op>::rounds) {
      visit_resolved(detail::scan_in<A, scan_kind::total>(source, op, init),
                     [&total](A all) { total.emplace(std::move(all)); });
    } else {
      if constexpr (threaded<View>) {
        if (tiles_of(source).worth_threads()) return *fold_tiles(source, sum, std::move(total));
      }
      in_order<purpose::read>(source,
                              [&](auto&& x) { sum.absorb(on_host{}, total, std::forward<decltype(x)>(x)); });
    }
    return std::move(*total);
  }

  template <class View, class F>
  WEFT_ANYWHERE void visit_resolved(const View& source, F f) const {
    if constexpr (threaded<View>) {
      if (tiles_of(source).worth_threads()) return visit_tiles(source, f);
    }
    in_order<purpose::visit>(source,
                             [&](auto&& x) { detail::invoke(on_host{}, f, std::forward<decltype(x)>(x)); });
  }

  /// Calls `f(element)` in order, on this thread.
  template <class View, class F>
  void in_sequence(const View& source, const F& f) const {
    in_order<purpose::read>(source, f);
  }

  /// Calls `make(part)(element)` in order within each part of `size` slots, of a view without carries.
  template <class View, class Make>
  void in_parts(const View& source, std::size_t size, const Make& make) const {
    if (source.extent() <= size) return in_sequence(source, make(0));
    cpu_tiles tiles(source.extent(), size);
    run<purpose::read>(tiles, source, [&](std::size_t part, auto elements) {
      elements([f = make(part)](std::size_t /*slot*/, const auto& x) { f(x); });
    });
  }

  /// Writes one element. A tuple of references is copied first, since the output may be the place it refers
  /// to.
  template <class Value, class Out, class X>
  static WEFT_ANYWHERE void assign(const Out& out, std::size_t position, X&& x) {
    using element = typename Out::value_type;
    if constexpr (instance_of<X, tuple>) {
      detail::assign_to(out.at(on_host{}, position), Value(std::forward<X>(x)));
    } else if constexpr (is_span<Out> && std::is_arithmetic_v<element> && std::is_arithmetic_v<Value>) {
      out.at(on_host{}, position) = static_cast<element>(x);
    } else if constexpr (is_span<Out> && std::same_as<element, Value> && !std::is_move_assignable_v<Value>) {
      detail::overwrite(out.at(on_host{}, position), std::forward<X>(x));
    } else {
      detail::assign_to(out.at(on_host{}, position), std::forward<X>(x));
    }
  }

 private:
  template <class... V>
  static constexpr bool threaded = Parallel && (V::traits.concurrent && ...);

  template <class V>
  static constexpr bool by_tree = Deterministic && V::traits.rounds;

  template <class V>
  static cpu_tiles tiles_of(const V& view) {
    return {view.extent(), cpu_tiles::slots_for(view.extent(), by_tree<V>)};
  }

  template <class View, class Out>
  std::size_t write_tiles(const View& view, const Out& out) const {
    using value = typename View::value_type;
    cpu_tiles tiles = tiles_of(view);
    if constexpr (View::traits.dense) {
      run<purpose::read>(tiles, view, [out](std::size_t /*tile*/, auto elements) {
        elements([&](std::size_t slot, auto&& x) { assign<value>(out, slot, std::forward<decltype(x)>(x)); });
      });
      return view.extent();
    } else {
      // A tile learns its position only when all earlier ones have read their input, which it may overwrite.
      baton<std::size_t> written;
      run<purpose::read>(
          tiles, view, [&, out, kept = tile_buffer<value>()](std::size_t tile, auto elements) mutable {
            kept.clear();
            elements(
                [&](std::size_t /*slot*/, auto&& x) { kept.emplace_back(std::forward<decltype(x)>(x)); });
            const std::size_t first = tiles.in_turn(
                written, tile, [&](std::size_t& n) { return std::exchange(n, n + kept.size()); });
            const std::size_t fitting = lesser(kept.size(), out.extent() - lesser(first, out.extent()));
            for (std::size_t i = 0; i < fitting; ++i)
              assign<value>(out, first + i, value(std::move(kept[i])));
          });
      return written.value;
    }
  }

  // Copies start empty, so the elements need not be copyable.
  template <class T>
  struct tile_buffer : std::vector<T> {
    tile_buffer() = default;
    tile_buffer(const tile_buffer& /*other*/) : std::vector<T>() {}
  };

  template <class View, class Sum>
  auto fold_tiles(const View& view, const Sum& sum, typename Sum::carry total) const {
    cpu_tiles tiles = tiles_of(view);
    std::vector<typename Sum::carry> of_tiles(tiles.count());
    run<purpose::read>(tiles, view, [&of_tiles, sum](std::size_t tile, auto elements) {
      typename Sum::carry own{};
      elements(
          [&](std::size_t /*slot*/, auto&& x) { sum.absorb(on_host{}, own, std::forward<decltype(x)>(x)); });
      detail::overwrite(of_tiles[tile], std::move(own));
    });
    for (const auto& own : of_tiles) detail::overwrite(total, sum.join(on_host{}, std::move(total), own));
    return total;
  }

  template <class View, class F>
  void visit_tiles(const View& view, const F& f) const {
    cpu_tiles tiles = tiles_of(view);
    run<purpose::visit>(tiles, view, [own = f](std::size_t /*tile*/, auto elements) mutable {
      elements([&](std::size_t /*slot*/, auto&& x) {
        detail::invoke(on_host{}, own, std::forward<decltype(x)>(x));
      });
    });
  }

  template <purpose Purpose, class View, class Sink>
  void run(cpu_tiles& tiles, const View& view, const Sink& sink) const {
    count_pass();
    tiles.run<Purpose, by_tree<View>>(view, sink);
  }

  template <purpose Purpose, class View, class F>
  WEFT_ANYWHERE void in_order(const View& view, F f) const {
    const std::size_t extent = view.extent();
    if (extent == 0) return;
    count_pass();
    using tile_type = direct_tile<0, by_tree<View> ? 64 : 0>;
    tile_type tile;
    cursor_t<View, tile_type> cursor(view, tile);
    each_level<View>([&](auto level) {
      const auto links = chain_at<level.value, on_host>(cursor);
      links.settle(links.seed());
    });
    constexpr sweep<on_host, only_level, Purpose> only;
    cursor.begin(only);
    for (std::size_t i = 0; i < extent; ++i) cursor.push(only, i, f);
    if constexpr (View::traits.flushes) cursor.push(only, past_end{}, f);
  }

  WEFT_ANYWHERE void count_pass() const {
    if constexpr (Parallel) {
      if (passes_ != nullptr) ++*passes_;
    }
  }

  std::atomic<std::size_t>* passes_;
};

}  // namespace weft::inline WEFT_ABI::detail
