// Totals of (bin, value) pairs on the CPU, combined in order. Each thread adds a part of the pairs to a
// private table. If those tables would dwarf the input, each thread owns a part of the bins instead.
#pragma once

#include <weft/engine/moving.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class A, class Op>
class bin_tables {
  using carry = typename accumulator<A, Op>::carry;

 public:
  bin_tables(const Op& op, std::size_t bins, std::size_t tables)
      : sum_(op),
        bins_(bins),
        stride_(bins + (tables > 1 ? simd::line_bytes / sizeof(carry) + 1 : 0)),  // avoids false sharing
        cells_(tables * stride_) {}

  /// Empties the bins from `first` up to `last` of a table, and returns a function that adds a pair to one.
  auto open(std::size_t table, std::size_t first, std::size_t last) const {
    cell* const cells = cells_.data() + table * stride_;
    for (std::size_t bin = first; bin < last; ++bin) cells[bin] = carry{};
    return [sum = sum_, cells](const auto& x) {
      sum.absorb(on_host{}, cells[static_cast<std::size_t>(weft::get<0>(x))].held(), weft::get<1>(x));
    };
  }

  /// Writes the total of each bin: `init`, combined with that bin of each of the first `opened` tables.
  template <class Engine, class Out>
  void write(const Engine& engine, std::size_t opened, const A& init, const Out& out) const {
    const auto total_of = [&, sum = sum_](std::size_t bin) {
      carry total = sum.holding(init);
      for (std::size_t table = 0; table < opened; ++table)
        detail::overwrite(total, sum.join(on_host{}, std::move(total), cells_[table * stride_ + bin].held()));
      return A(std::move(*total));
    };
    engine.write(views::transform(iota_view<std::size_t>(0, bins_), total_of), out);
  }

 private:
  using cell = buffer_slot<carry>;

  accumulator<A, Op> sum_;
  std::size_t bins_, stride_;
  heap_array<cell> cells_;
};

/// Each thread owns a range of bins and reads all the pairs, which is cheap beside a large table's misses.
template <class Engine, class Pairs, class Tables>
void total_by_bins(const Engine& engine, const Pairs& pairs, const Tables& totals, std::size_t bins) {
  cpu_team team(bins, ceil_div(bins, static_cast<std::size_t>(cpu_threads())));
  engine.in_tiles(team, [&](std::size_t /*tile*/, std::size_t first, std::size_t last) {
    const auto add = totals.open(0, first, last);
    std::size_t own[tuning::cpu_run_bytes / 4];
    for (std::size_t i = 0; i < pairs.extent();) {
      std::size_t count = 0;
      for (const std::size_t end = min(i + std::size(own), pairs.extent()); i < end; ++i) {
        own[count] = i;
        count += static_cast<std::size_t>(weft::get<0>(pairs[i])) - first < last - first ? 1 : 0;
      }
      for (std::size_t k = 0; k < count; ++k) add(pairs[own[k]]);
    }
  });
}

/// Totals a view with carries, and returns the number of tables used. A thread adds whichever tiles it takes
/// to its one table, so the operator must be commutative.
template <bool Tree, class View, class Tables>
std::size_t total_by_tiles(const View& view, const Tables& totals, std::size_t bins, std::size_t tables) {
  cpu_team team(view.extent(), tiling_of<Tree, View>());
  team.limit_threads(tables);
  std::atomic<std::size_t> opened{0};
  cpu_pass<purpose::read, Tree, View>::run(team, view, [&](const auto& each_tile) WEFT_INLINE_HOST {
    auto add = totals.open(opened++, 0, bins);
    each_tile([&](const auto& tile) WEFT_INLINE_HOST { tile.push_all(add); });
  });
  return opened;
}

template <class Engine, class View, class Out, class A, class Op>
void total_on_cpu(const Engine& engine, const View& view, const Out& out, const A& init, const Op& op) {
  const std::size_t bins = out.extent();
  constexpr bool threaded = on_threads<Engine, View>;
  const std::size_t busy = std::clamp<std::size_t>(view.extent() / tuning::cpu_tile_most, 1,
                                                   threaded ? static_cast<std::size_t>(cpu_threads()) : 1);
  const std::size_t parts = std::clamp<std::size_t>(view.extent() / max(bins, 1), 1, busy);

  if constexpr (threaded && View::traits.depth == 0) {
    if (parts * tuning::cpu_threads_per_table <= busy) {
      const bin_tables<A, Op> totals(op, bins, 1);
      detail::total_by_bins(engine, engine.indexable(view), totals, bins);
      return totals.write(engine, 1, init, out);
    }
    const bin_tables<A, Op> totals(op, bins, parts);
    const std::size_t size = ceil_div(view.extent(), parts);
    engine.in_parts(view, size, [&](std::size_t part) { return totals.open(part, 0, bins); });
    totals.write(engine, parts, init, out);
  } else if constexpr (threaded && commutes<Op, A> && exact<A>) {
    const bin_tables<A, Op> totals(op, bins, parts);
    constexpr bool tree = Engine::deterministic && View::traits.grouping_matters;
    totals.write(engine,
                 engine.starts_pass(view) ? detail::total_by_tiles<tree>(view, totals, bins, parts) : 0, init,
                 out);
  } else {
    if constexpr (threaded) {
      if (busy >= tuning::cpu_threads_for_cut)
        return detail::total_on_cpu(engine, engine.stored(view), out, init, op);
    }
    const bin_tables<A, Op> totals(op, bins, 1);
    engine.in_sequence(view, totals.open(0, 0, bins));
    totals.write(engine, 1, init, out);
  }
}

}  // namespace weft::inline WEFT_ABI::detail
