// Runs one call on the CPU. Without Parallel, and without a cut, all of it can run inside a kernel too.
#pragma once

#include <vector>

#include <weft/engine/cpu_tiles.hpp>
#include <weft/views/accumulator.hpp>
#include <weft/views/foreign.hpp>
#include <weft/views/span.hpp>

namespace weft::inline WEFT_ABI::detail {

template <bool Parallel>
class cpu_engine {
 public:
  /// `passes`, if given, counts the passes made.
  WEFT_ANYWHERE explicit cpu_engine(const char* call, std::atomic<std::size_t>* passes = nullptr)
      : call_(call), passes_(passes) {}

  /// Writes as many elements as `out` has room for, and returns how many there are.
  template <class View, class Out>
  WEFT_ANYWHERE std::size_t copy(const View& view, const Out& out) const {
    return write((*this)(view), (*this)(out));
  }

  template <class View, class A, class Op>
  WEFT_ANYWHERE A fold(const View& view, const A& init, const Op& op) const {
    const auto source = (*this)(view);
    const accumulator<A, Op> sum(op);
    auto total = sum.holding(init);
    if constexpr (threaded<decltype(source)>) {
      if (cpu_tiles(source.extent()).worth_threads()) return *fold_tiles(source, sum, std::move(total));
    }
    in_order<purpose::read>(source,
                            [&](auto&& x) { sum.absorb(on_host{}, total, std::forward<decltype(x)>(x)); });
    return std::move(*total);
  }

  template <class View, class F>
  WEFT_ANYWHERE void for_each(const View& view, F f) const {
    const auto source = (*this)(view);
    if constexpr (threaded<decltype(source)>) {
      if (cpu_tiles(source.extent()).worth_threads()) return visit_tiles(source, f);
    }
    in_order<purpose::visit>(source,
                             [&](auto&& x) { detail::invoke(on_host{}, f, std::forward<decltype(x)>(x)); });
  }

  /// Makes `out`, which the view may read, hold exactly the view's elements.
  template <class View, class T, class Allocator>
  void store(const View& view, std::vector<T, Allocator>& out) const {
    const auto source = (*this)(view);
    if constexpr (Parallel && std::is_default_constructible_v<T> && std::is_move_assignable_v<T> &&
                  !std::same_as<T, bool>) {
      if (out.size() < source.extent()) out.resize(source.extent());
      out.resize(write(source, span_view<T, space::host>(out.data(), out.size())));
    } else {
      std::vector<T, Allocator> fresh(out.get_allocator());
      fresh.reserve(source.extent());
      in_order<purpose::read>(source, [&](auto&& x) { fresh.emplace_back(std::forward<decltype(x)>(x)); });
      out.swap(fresh);
    }
  }

  /// The same pipeline with every branch of a zip dense. Refuses device memory.
  template <class V>
  WEFT_ANYWHERE auto operator()(const V& view) const {
    static_assert(
        !V::traits.on_device,
        "weft: seq and par run on the CPU, which cannot read device memory. Use weft::device, or copy the "
        "data with to_host()");
    if constexpr (is_span<V>) {
      if constexpr (V::known_space == space::unknown && config::has_gpu && !config::device_pass) {
        if (!std::is_constant_evaluated() && view.extent() != 0 &&
            runtime::locate(view.data()) == memory_kind::device) {
          refuse_argument(call_, "seq and par run on the CPU, and were given device memory. Use weft::gpu");
        }
      }
      return view;
    } else if constexpr (foreign<V>) {
      return view;
    } else {
      return view.rebuild(*this);
    }
  }

  template <class V>
  WEFT_ANYWHERE auto dense(const V& view) const {
    if constexpr (decltype((*this)(view))::traits.dense) {
      return (*this)(view);
    } else {
      if constexpr (config::device_pass)
        hardware::stop(call_, "a pipeline with a cut cannot run inside a kernel");
      return cut(view);
    }
  }

 private:
  template <class... V>
  static constexpr bool threaded = Parallel && (V::traits.concurrent && ...);

  template <class V>
  auto cut(const V& view) const {
    const auto stored = std::make_shared<std::vector<typename V::value_type>>();
    store(view, *stored);
    return foreign_view(stored->cbegin(), stored->size(), stored);
  }

  // A tuple of references is copied first, since the output may be the place it refers to.
  template <class Value, class Out, class X>
  static WEFT_ANYWHERE void assign(const Out& out, std::size_t position, X&& x) {
    using element = typename Out::value_type;
    if constexpr (instance_of<X, tuple>) {
      out.at(on_host{}, position) = Value(std::forward<X>(x));
    } else if constexpr (is_span<Out> && std::is_arithmetic_v<element> && std::is_arithmetic_v<Value>) {
      out.at(on_host{}, position) = static_cast<element>(x);
    } else if constexpr (is_span<Out> && std::same_as<element, Value> && !std::is_move_assignable_v<Value>) {
      detail::overwrite(out.at(on_host{}, position), std::forward<X>(x));
    } else {
      out.at(on_host{}, position) = std::forward<X>(x);
    }
  }

  template <class View, class Out>
  WEFT_ANYWHERE std::size_t write(const View& view, const Out& out) const {
    if (View::traits.dense && view.extent() > out.extent()) return view.extent();
    if constexpr (threaded<View, Out>) {
      if (cpu_tiles(view.extent()).worth_threads()) return write_tiles(view, out);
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

  template <class View, class Out>
  std::size_t write_tiles(const View& view, const Out& out) const {
    using value = typename View::value_type;
    cpu_tiles tiles(view.extent());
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
            const std::size_t first =
                tiles.hand_on(written, tile, [&](std::size_t n) { return n + kept.size(); });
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
    cpu_tiles tiles(view.extent());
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
    cpu_tiles tiles(view.extent());
    run<purpose::visit>(tiles, view, [own = f](std::size_t /*tile*/, auto elements) mutable {
      elements([&](std::size_t /*slot*/, auto&& x) {
        detail::invoke(on_host{}, own, std::forward<decltype(x)>(x));
      });
    });
  }

  template <purpose Purpose, class View, class Sink>
  void run(cpu_tiles& tiles, const View& view, const Sink& sink) const {
    count_pass();
    tiles.run<Purpose>(view, sink);
  }

  template <purpose Purpose, class View, class F>
  WEFT_ANYWHERE void in_order(const View& view, F f) const {
    count_pass();
    direct_tile<> tile;
    cursor_t<View, direct_tile<>> cursor(view, tile);
    each_level<View>([&](auto level) {
      const auto links = chain_at<level.value, on_host>(cursor);
      links.settle(links.seed());
    });
    constexpr sweep<on_host, only_level, Purpose> only;
    cursor.begin(only);
    const std::size_t extent = view.extent();
    for (std::size_t i = 0; i < extent; ++i) cursor.push(only, i, f);
  }

  WEFT_ANYWHERE void count_pass() const {
    if constexpr (Parallel) {
      if (passes_ != nullptr) ++*passes_;
    }
  }

  const char* call_;
  std::atomic<std::size_t>* passes_;
};

}  // namespace weft::inline WEFT_ABI::detail
