// The GPU's kernels for the columns of a matrix. Both read along its rows, so their loads coalesce.
#pragma once

#include <weft/engine/gpu/row_transfer.hpp>
#include <weft/views/detail/column_slabs.hpp>

namespace weft::inline WEFT_ABI::detail {

/// A thread totals one slab of one column. Neighbouring threads take neighbouring columns.
template <class V, class Ending, class Out, bool Deterministic>
struct column_pass {
  using carry = typename Ending::carry;
  using site = std::conditional_t<Deterministic, unfused<on_device>, on_device>;

  V source;
  row_grid grid;
  column_slabs slabs;
  Ending ending;
  carry* partials;  // a column's are neighbours; null if there is one slab, whose total is the column's
  writer<Out, typename Ending::value_type> sink;

  WEFT_DEVICE_INLINE void operator()() const {
    const row_block b;
    const std::size_t thread = b.id() * row_layout::threads + static_cast<std::size_t>(b.thread_id());
    const std::size_t slab = thread / grid.count;
    const std::size_t column = thread - slab * grid.count;
    if (slab >= slabs.count) return;
    const std::size_t stride = slabs.row_step * grid.step;
    std::size_t position = column * grid.pitch + slabs.first_row(slab) * grid.step;
    std::size_t left = slabs.rows_in(slab, grid.width);
    carry total{};
    constexpr unsigned batch = max(min(tuning::column_batch_bytes / sizeof(typename V::value_type), 16), 1);
    for (; left >= batch; left -= batch) {
      uninitialized_slot<typename V::value_type> loaded[batch];
      WEFT_UNROLL
      for (unsigned i = 0; i < batch; ++i, position += stride)
        std::construct_at(&loaded[i].value, source.at(on_device{}, position));
      WEFT_UNROLL
      for (unsigned i = 0; i < batch; ++i) ending.sum.absorb(site{}, total, loaded[i].value);
    }
    for (; left != 0; --left, position += stride)
      ending.sum.absorb(site{}, total, source.at(on_device{}, position));
    if (partials != nullptr) {
      std::construct_at(partials + column * slabs.count + slab, total);
    } else {
      sink.write_one(column, static_cast<typename decltype(sink)::element>(ending.result(site{}, total)));
    }
  }
};

/// Copies a tile of `columns` by `rows` through shared memory, where an odd pitch keeps the banks apart.
template <class V, class Out>
struct transpose_pass {
  using sink_type = writer<Out, typename V::value_type>;
  using element = typename sink_type::element;
  static constexpr unsigned slots = std::bit_floor(min(tuning::transpose_bytes / sizeof(element), 8192));
  static constexpr unsigned threads = row_layout::threads;

  V source;
  row_grid grid;  // whose groups are the columns
  sink_type sink;
  unsigned columns, rows;
  small_divider by_columns, by_rows;
  unsigned tiles_across;

  static void launch(workspace& work, const V& source, const row_grid& grid, const Out& out) {
    // A tile is about square, unless the matrix is thinner than that.
    const std::size_t side = std::size_t{1} << highest_bit(slots) / 2;
    const auto even_share = [](std::size_t length, std::size_t most) {
      return length <= 4 * most ? ceil_div(length, ceil_div(length, most)) : most;
    };
    const std::size_t thin = min(grid.count, grid.width);
    const std::size_t across_thin = thin <= 2 * side ? thin : even_share(thin, side);
    const std::size_t across_other = even_share(max(grid.count, grid.width), slots / across_thin / 8 * 8);
    const std::size_t columns = grid.count == thin ? across_thin : across_other;
    const std::size_t rows = grid.count == thin ? across_other : across_thin;
    const std::size_t across = ceil_div(grid.count, columns);
    work.stream().template launch<threads, tuning::row_min_blocks>(
        {across * ceil_div(grid.width, rows), threads, columns * (rows | 1U) * sizeof(element)},
        transpose_pass{source,
                       grid,
                       {{}, out},
                       static_cast<unsigned>(columns),
                       static_cast<unsigned>(rows),
                       small_divider(columns),
                       small_divider(rows),
                       static_cast<unsigned>(across)});
  }

  WEFT_DEVICE_INLINE void operator()() const {
    const row_block b;
    const auto id = static_cast<unsigned>(b.id());
    const std::size_t first_column = std::size_t{id % tiles_across} * columns;
    const std::size_t first_row = std::size_t{id / tiles_across} * rows;
    const auto valid_columns = static_cast<unsigned>(min(grid.count - first_column, columns));
    const auto valid_rows = static_cast<unsigned>(min(grid.width - first_row, rows));
    auto* tile = reinterpret_cast<element*>(hardware::dynamic_shared());
    const unsigned pitch = rows | 1U;
    const auto thread = static_cast<unsigned>(b.thread_id());

    const std::size_t origin = first_column * grid.pitch + first_row * grid.step;
    constexpr unsigned batch = max(min(tuning::column_batch_bytes / sizeof(element), 16), 1);
    for (unsigned first = thread; first < valid_rows * columns; first += batch * threads) {
      uninitialized_slot<element> loaded[batch];
      const auto each_valid = [&](const auto& f) {
        WEFT_UNROLL
        for (unsigned i = 0; i < batch; ++i) {
          const unsigned row = by_columns(first + i * threads);
          const unsigned column = first + i * threads - row * columns;
          if (row < valid_rows && column < valid_columns) f(loaded[i].value, row, column);
        }
      };
      each_valid([&](element& x, unsigned row, unsigned column) {
        std::construct_at(
            &x, static_cast<element>(source.at(on_device{}, origin + column * grid.pitch + row * grid.step)));
      });
      each_valid([&](const element& x, unsigned row, unsigned column) {
        std::construct_at(tile + column * pitch + row, x);
      });
    }
    b.sync();

    const std::size_t target = first_column * grid.width + first_row;
    WEFT_UNROLL_BY(8)
    for (unsigned k = thread; k < valid_columns * rows; k += threads) {
      const unsigned column = by_rows(k);
      const unsigned row = k - column * rows;
      if (row < valid_rows) sink.write_one(target + column * grid.width + row, tile[column * pitch + row]);
    }
  }
};

/// How the GPU runs the jobs of views/columns.hpp.
struct gpu_columns {
  template <class T>
  static constexpr bool transposes = sizeof(T) <= tuning::row_slot_bytes;

  template <class Engine, class V, class Out>
  static void transpose(const Engine& engine, const V& source, const row_grid& grid, const Out& out) {
    transpose_pass<V, Out>::launch(engine.work(), source, grid, out);
  }

  template <class Engine>
  static column_slabs slabs_for(const Engine& engine, const row_grid& grid, bool in_any_order) {
    const device_properties& device = engine.work().properties();
    const auto threads =
        static_cast<std::size_t>(device.compute_units * device.threads_per_unit) * tuning::column_waves;
    return column_slabs::at_most(min(threads / grid.count, grid.width / tuning::column_least_rows),
                                 grid.width, in_any_order);
  }

  template <class Engine, class V, class Ending, class Partials, class Out>
  static void total(const Engine& engine, const V& source, const row_grid& grid, const column_slabs& slabs,
                    const Ending& ending, const Partials& partials, const Out& out) {
    Engine::template require_callable<typename Ending::function_type>();
    constexpr int threads = row_layout::threads;
    engine.work().stream().template launch<threads, tuning::row_min_blocks>(
        {ceil_div(slabs.count * grid.count, threads), threads},
        column_pass<V, Ending, Out, Engine::deterministic>{
            source, grid, slabs, ending, partials.data(), {{}, out}});
  }
};

}  // namespace weft::inline WEFT_ABI::detail
