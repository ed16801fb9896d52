// How the CPU's threads total bins. Each adds a part of the elements to a private table. If those tables
// would dwarf the input, each thread owns a part of the bins instead.
#pragma once

#include <weft/engine/cpu/move_buffer.hpp>
#include <weft/sinks/bins.hpp>
#include <weft/views/zip.hpp>

namespace weft::inline WEFT_ABI::detail {

/// The threads can total the bins of a view with carries. A thread then adds whichever tiles it takes to its
/// one table, so the operator must be commutative.
template <class Sink>
concept totals_in_any_order =
    commutes<typename Sink::function_type, typename Sink::total_type> && exact<typename Sink::total_type>;

template <class Out, class A, class Op, class Place, class View, bool Tree>
class cpu_loop<bins_sink<Out, A, Op, Place>, View, Tree> : public cpu_loop_base {
  using sink_type = bins_sink<Out, A, Op, Place>;
  using cell = typename sink_type::cell;
  // Without carries the tiles may be of any size, so there is one for each table, and the order is kept.
  static constexpr bool by_parts = View::traits.depth == 0 && !View::traits.tapped;

 public:
  static constexpr bool has_trials = false;

  template <class Engine>
  static std::optional<written> shortcut(const Engine& engine, const View& view, const sink_type& sink) {
    if constexpr (by_parts) {
      if (tables_for(view, sink) * tuning::cpu_threads_per_table <= busy_threads(view))
        return by_owners(engine, view, sink);
    } else if constexpr (!totals_in_any_order<sink_type>) {
      if (busy_threads(view) >= tuning::cpu_threads_for_cut) return engine.run(engine.stored(view), sink);
      return detail::run_in_order<Tree>(view, sink);
    }
    return std::nullopt;
  }

  static cpu_team team(const View& view, const sink_type& sink) {
    if (by_parts) return {view.extent(), ceil_div(view.extent(), tables_for(view, sink))};
    return {view.extent(), tiling_of<Tree, View>()};
  }

  cpu_loop(cpu_team& team, const View& view, const sink_type& sink)
      : cpu_loop(sink, by_parts ? team.tiles() : tables_for(view, sink)) {
    if (!by_parts) team.limit_threads(tables_for(view, sink));
  }

  WEFT_INLINE_HOST auto worker() {
    return [this, sink = sink_, own = by_parts ? table{} : open(opened_++, 0, bins_)](const auto& tile)
               WEFT_INLINE_HOST {
                 if (by_parts) ++opened_;
                 const table to = by_parts ? open(tile.id, 0, bins_) : own;
                 tile.push_all([&](const auto& x) { sink.absorb(on_host{}, to, x); });
               };
  }

  template <class Engine>
  written result(const Engine& engine) const {
    const auto total_of = [this, tables = opened_.load(), sum = sink_.sum](std::size_t bin) {
      cell total = sum.holding(sink_.init);
      for (std::size_t k = 0; k < tables; ++k)
        detail::overwrite(total, sum.join(on_host{}, std::move(total), cells_[k * stride_ + bin].held()));
      return tuple<std::size_t, A>(bin, std::move(*total));
    };
    engine.visit(views::transform(iota_view<std::size_t>(0, bins_), total_of),
                 put_total<sink_type>{{}, sink_});
    return sink_.outcome;
  }

 private:
  struct table {
    buffer_slot<cell>* cells = nullptr;
    cell& operator[](std::size_t bin) const { return cells[bin].held(); }
  };

  cpu_loop(const sink_type& sink, std::size_t tables)
      : sink_(sink),
        bins_(sink.out.extent()),
        stride_(bins_ + (tables > 1 ? simd::line_bytes / sizeof(cell) + 1 : 0)),  // avoids false sharing
        cells_(tables * stride_) {}

  static std::size_t busy_threads(const View& view) {
    return std::clamp<std::size_t>(view.extent() / tuning::cpu_tile_most, 1,
                                   static_cast<std::size_t>(cpu_threads()));
  }
  static std::size_t tables_for(const View& view, const sink_type& sink) {
    return std::clamp<std::size_t>(view.extent() / max(sink.out.extent(), 1), 1, busy_threads(view));
  }

  // Empties the bins from `first` up to `last` of table k.
  table open(std::size_t k, std::size_t first, std::size_t last) const {
    for (std::size_t bin = first; bin < last; ++bin) cells_[k * stride_ + bin] = cell{};
    return {cells_.data() + k * stride_};
  }

  // Each thread owns a range of bins and reads all the elements, which is cheap beside a large table's
  // misses.
  template <class Engine>
  static written by_owners(const Engine& engine, const View& view, const sink_type& shared) {
    const auto elements = engine.indexable(view);
    cpu_loop loop(shared, 1);
    cpu_team team(loop.bins_, ceil_div(loop.bins_, static_cast<std::size_t>(cpu_threads())));
    engine.in_tiles(team, [&](std::size_t /*tile*/, std::size_t first, std::size_t last) {
      // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): no store can alias a local copy
      const sink_type sink = shared;
      const table to = loop.open(0, first, last);
      std::size_t own[tuning::cpu_run_bytes / 4];
      for (std::size_t i = 0; i < elements.extent();) {
        std::size_t count = 0;
        for (const std::size_t end = min(i + std::size(own), elements.extent()); i < end; ++i) {
          own[count] = i;
          sink.place(on_host{}, elements[i], [&](auto bin, const auto& /*value*/) {
            count += static_cast<std::size_t>(bin) - first < last - first ? 1 : 0;
          });
        }
        for (std::size_t k = 0; k < count; ++k) sink.absorb(on_host{}, to, elements[own[k]]);
      }
    });
    loop.opened_ = 1;
    return loop.result(engine);
  }

  const sink_type& sink_;
  std::size_t bins_, stride_;
  heap_array<buffer_slot<cell>> cells_;
  std::atomic<std::size_t> opened_{0};
};

}  // namespace weft::inline WEFT_ABI::detail
