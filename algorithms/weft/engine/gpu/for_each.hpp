// How the GPU calls a function on each element.
#pragma once

#include <weft/engine/gpu/consumer.hpp>
#include <weft/engine/gpu/warp_queue.hpp>
#include <weft/pipeline/direct_tile.hpp>
#include <weft/sinks/for_each.hpp>
#include <weft/views/filter.hpp>
#include <weft/views/zip.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class F>
struct visit_consumer : consumer_base {
  static constexpr auto workload = tuning::workload::visiting;
  static constexpr purpose needs = purpose::visit;

  for_each_sink<F> sink;

  template <class Tile, class Cursor, class States, class Sweep>
  WEFT_DEVICE_INLINE void consume(const Tile& /*tile*/, Cursor& /*cursor*/, const States& /*states*/,
                                  unsigned /*offset*/, const Sweep& sweep) const {
    sweep([&](auto /*slot*/, auto&& x) { sink.absorb(on_device{}, {}, std::forward<decltype(x)>(x)); });
  }
};

/// The view is a filter of arrays, so an element that it keeps can be found again by its position.
template <class View>
inline constexpr bool filters_arrays = false;
template <class V, class Pred>
inline constexpr bool filters_arrays<filter_view<V, Pred>> = is_span<V>;
template <class... V, class Pred>
inline constexpr bool filters_arrays<filter_view<zip_view<V...>, Pred>> = (is_span<V> && ...);

/// The kernel for a view that needs no tiles. Adjacent threads take adjacent elements.
template <class View, class F>
struct visit_pass {
  /// After a filter, a warp takes many rows and shares out their elements, so that all its lanes are busy.
  static constexpr bool shares_out = filters_arrays<View>;

  View view;
  for_each_sink<F> sink;
  std::size_t first, last, stride;

  WEFT_DEVICE_INLINE void operator()() const {
    const block<tuning::visit_threads> b;
    const std::size_t row = first + b.id() * tuning::visit_threads;
    direct_tile<> tile{row + static_cast<std::size_t>(b.thread_id())};
    cursor_t<View, direct_tile<>> cursor(view, tile);
    const std::size_t extent = View::traits.device_sized ? min(live_extent(view), last) : last;
    constexpr sweep<on_device, only_level, purpose::visit> only;
    const auto visit = [&](auto&& x) { sink.absorb(on_device{}, {}, std::forward<decltype(x)>(x)); };
    if constexpr (shares_out) {
      warp_queue<std::size_t, block<tuning::visit_threads>> positions;
      const auto visit_at = [&](std::size_t position) { visit(view.inner().at(on_device{}, position)); };
      constexpr std::size_t rows = 2 * tuning::visit_items;
      for (std::size_t slot = 0; row + slot < extent; slot += rows * stride) {
        unsigned kept = 0;
        const auto test = [&](std::size_t i) {
          cursor.push(only, slot + i * stride, [&](const auto& /*x*/) { kept |= 1U << i; });
        };
        if (tile.first() + slot + (rows - 1) * stride < extent) {  // without guards, the loads overlap
          WEFT_UNROLL
          for (std::size_t i = 0; i < rows; ++i) test(i);
        } else {
          WEFT_UNROLL_BY(1)
          for (std::size_t i = 0; tile.first() + slot + i * stride < extent; ++i) test(i);
        }
        for (; weft::warp_ballot(b.warp(), kept != 0) != 0; kept &= kept - 1) {
          const auto i = static_cast<std::size_t>(highest_bit(kept ^ (kept - 1)));
          positions.give(kept != 0, tile.first() + slot + i * stride);
          if (positions.is_full()) positions.take(visit_at);
        }
      }
      positions.take(visit_at);
    } else {
      WEFT_UNROLL
      for (std::size_t i = 0; i < tuning::visit_items; ++i) {
        if (tile.first() + i * stride >= extent) return;
        cursor.push(only, i * stride, visit);
      }
    }
  }
};

template <class F, class View, class Into>
class gpu_loop<for_each_sink<F>, View, Into> : public gpu_loop_base {
 public:
  static constexpr bool own_kernel = View::traits.depth == 0 && View::traits.expansions == 0 &&
                                     !View::traits.unbounded && !View::traits.tapped;

  template <class Engine>
  gpu_loop(const Engine& /*engine*/, const for_each_sink<F>& sink, Into* /*into*/) : sink_(sink) {}

  template <class Engine, class Part>
  [[nodiscard]] visit_consumer<F> consumer(const Engine& /*engine*/, std::size_t /*most*/,
                                           Part& /*part*/) const {
    return {{}, sink_};
  }

  template <class Engine>
  void launch(const Engine& engine, const View& view, const pass_part& part) const {
    constexpr int threads = tuning::visit_threads;
    const std::size_t last = min(part.last, view.extent());
    const std::size_t rows = ceil_div(last - part.first, threads);
    const std::size_t filling =
        static_cast<std::size_t>(engine.work().properties().compute_units) * tuning::visit_blocks;
    const std::size_t blocks =
        min(rows, visit_pass<View, F>::shares_out ? filling
                                                  : max(ceil_div(rows, tuning::visit_items), 2 * filling));
    if (blocks == 0) return;
    engine.work().stream().template launch<threads>(
        {blocks, threads}, visit_pass<View, F>{view, sink_, part.first, last, blocks * threads});
  }

  template <class Engine>
  static no_result result(const Engine& /*engine*/) {
    return {};
  }

 private:
  const for_each_sink<F>& sink_;
};

}  // namespace weft::inline WEFT_ABI::detail
