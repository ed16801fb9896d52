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
    carry total{};
    using T = typename V::value_type;
    for (std::size_t left = slabs.rows_in(slab, grid.width); left != 0; left -= min(left, INT32_MAX)) {
      detail::in_batches<batch_of<T>>(
          static_cast<unsigned>(min(left, INT32_MAX)),
          [&](unsigned /*i*/) {
            return T(source.at(on_device{}, std::exchange(position, position + stride)));
          },
          [&](unsigned /*i*/, const T& x) { ending.sum.absorb(site{}, total, x); });
    }
    if (partials != nullptr) {
      detail::construct_at(partials + column * slabs.count + slab, total);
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

  static constexpr unsigned threads = row_layout::threads;

  V source;
  row_grid grid;  // whose groups are the columns
  sink_type sink;
  unsigned columns, rows;

  unsigned tiles_across;

  static void launch(workspace& work, const V& source, const row_grid& grid, const Out& out) {
    const auto even_share = [](std::size_t length, std::size_t most) {
      return length <= 4 * most ? ceil_div(length, ceil_div(length, most)) : most;
    };
    // A tile's rows are as many as fit, unless the matrix has fewer. It then has more columns.
    const std::size_t slots = tuning::transpose_bytes / max(sizeof(element), 2);
    const std::size_t usual = max(tuning::transpose_row_bytes / max(sizeof(element), 2), 8);
    const std::size_t fitting = std::bit_floor(slots / even_share(grid.count, usual));
    // A thread's lines are long if a column is no longer than a block, or far longer.
    const std::size_t rows = even_share(grid.width, fitting < 4 * threads ? min(fitting, threads) : fitting);
    const std::size_t columns = even_share(grid.count, max(std::bit_floor(slots / (rows | 1U)), usual));
    const std::size_t across = ceil_div(grid.count, columns);
    work.stream().template launch<threads, tuning::row_min_blocks>(
        {across * ceil_div(grid.width, rows), threads, columns * (rows | 1U) * sizeof(element)},
        transpose_pass{source,
                       grid,
                       {{}, out},
                       static_cast<unsigned>(columns),
                       static_cast<unsigned>(rows),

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

    const std::size_t origin = first_column * grid.pitch + first_row * grid.step;
    each_line(valid_columns, valid_rows, [&](const line& own) {
      std::size_t position = origin + own.position(grid.pitch, grid.step);
      const std::size_t stride = own.stride(grid.pitch, grid.step);
      element* first = tile + own.position(pitch, 1U);
      detail::in_batches<batch_of<element>>(
          own.count,
          [&](unsigned /*i*/) {
            return static_cast<element>(source.at(on_device{}, std::exchange(position, position + stride)));
          },
          [&](unsigned i, const element& x) { detail::construct_at(first + i * own.stride(pitch, 1U), x); });
    });
    b.sync();
    each_line(valid_rows, valid_columns, [&](const line& own) {
      std::size_t position = first_column * grid.width + first_row + own.position(std::size_t{1}, grid.width);
      const std::size_t stride = own.stride(std::size_t{1}, grid.width);
      const element* first = tile + own.position(1U, pitch);
      detail::in_batches<min(batch_of<element>, 4)>(
          own.count, [&](unsigned i) { return first[i * own.stride(1U, pitch)]; },
          [&](unsigned /*i*/, const element& x) {
            sink.write_one(std::exchange(position, position + stride), x);
          });
    });
  }

 private:
  // Evenly spaced cells of a tile, so that a thread finds each by an addition.
  struct line {
    unsigned along, across, step_along, step_across, count;

    template <class Size>
    WEFT_DEVICE_INLINE Size position(Size unit_along, Size unit_across) const {
      return along * unit_along + across * unit_across;
    }
    template <class Size>
    WEFT_DEVICE_INLINE Size stride(Size unit_along, Size unit_across) const {
      return step_along * unit_along + step_across * unit_across;
    }
  };

  // Calls `f` with this thread's lines of a tile of `count` runs of `length` cells. Neighbouring threads take
  // neighbouring cells of a run.
  template <class F>
  WEFT_DEVICE_INLINE static void each_line(unsigned length, unsigned count, const F& f) {
    const auto thread = static_cast<unsigned>(row_block().thread_id());
    const unsigned together = threads / length;
    const unsigned run = thread / length;
    line own{thread, 0, threads, 0, (length + threads - 1 - thread) / threads};
    if (together != 0)
      own = {thread - run * length, run, 0, together,
             run < together ? (count + together - 1 - run) / together : 0};
    for (unsigned lines = together != 0 ? 1 : count; lines != 0; --lines, ++own.across) f(own);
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
    const std::size_t threads =
        static_cast<std::size_t>(device.compute_units * tuning::column_blocks) * row_layout::threads;
    return column_slabs::at_most(min(threads / grid.count, grid.width / tuning::column_least_rows),
                                 grid.width, in_any_order);
  }

  template <class Engine, class V, class Ending, class Partials, class Out>
  static void total(const Engine& engine, const V& source, const row_grid& grid, const column_slabs& slabs,
                    const Ending& ending, const Partials& partials, const Out& out) {
    Engine::template require_callable<typename Ending::function_type>();
    constexpr int threads = row_layout::threads;
    engine.work()
        .stream()
        .template launch<threads, sizeof(typename V::value_type) <= 2 ? tuning::column_blocks
                                                                      : tuning::row_min_blocks>(
            {ceil_div(slabs.count * grid.count, threads), threads},
            column_pass<V, Ending, Out, Engine::deterministic>{
                source, grid, slabs, ending, partials.data(), {{}, out}});
  }
};

}  // namespace weft::inline WEFT_ABI::detail
