// How the CPU runs a row_job: a thread applies the steps to a row, and runs that as `seq` would a whole
// range.
#pragma once

#include <weft/engine/cpu/fold.hpp>
#include <weft/sinks/copy.hpp>
#include <weft/views/detail/rows.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Calls `f(first, last)` for runs of the `count` things, each of about `weight` elements. Threads take them
/// if the engine has threads and may share the Views.
template <class... View, class Engine, class F>
void in_runs(const Engine& engine, std::size_t count, std::size_t weight, const F& f) {
  std::size_t run = count;
  if constexpr (Engine::parallel && (View::traits.concurrent && ...)) {
    const std::size_t share = count * weight / (4 * static_cast<std::size_t>(cpu_threads()));
    run = ceil_div(std::clamp(share, tuning::cpu_tile_least, tuning::cpu_row_run), max(weight, 1));
  }
  cpu_team team(count, run);
  engine.in_tiles(team, [&](std::size_t /*tile*/, std::size_t first, std::size_t last)
                            WEFT_INLINE_HOST { f(first, last); });
}

/// Alone is the engine of one thread.
template <class Engine, class Alone, class Job>
class cpu_rows {
 public:
  static constexpr bool always = false, fits = true;

  template <class Out>
  static bool write(const Engine& engine, const Job& job, const Out& out) {
    const row_grid grid = job.grid;
    if (grid.step != 1) return false;
    if constexpr (Engine::parallel) {
      const bool too_few = grid.count < 2 * static_cast<std::size_t>(cpu_threads()) && cpu_threads() > 1;
      if (too_few && grid.width > tuning::cpu_row_run) return by_all_threads(engine, job, out);
    }
    const auto shared = engine.indexable(job.source);
    const std::size_t kept = job.output_grid().width;
    detail::in_runs<decltype(shared), typename Job::pipeline_type, Out>(
        engine, grid.count, grid.width, [&](std::size_t first, std::size_t last) WEFT_INLINE_HOST {
          // No store can alias these copies, so they stay in registers.
          auto [source, steps, ending, to] = std::tuple(shared, *job.steps, *job.ending, out);
          const Alone alone(engine.name());
          for (std::size_t r = first; r < last; ++r) {
            const auto row = alone.resolve(steps(source.slice(r * grid.pitch, grid.width_of(r))));
            write_row(row, ending, to, Job::joins ? r * kept : r);
          }
        });
    return true;
  }

 private:
  // A few long rows are taken one after another, unless a single pass can take them all.
  template <class Out>
  static bool by_all_threads([[maybe_unused]] const Engine& engine, [[maybe_unused]] const Job& job,
                             [[maybe_unused]] const Out& out) {
    constexpr bool by_rows = Job::joins && kinds_in<typename Job::pipeline_type>.stores;
    if constexpr (by_rows) {
      const auto source = engine.indexable(job.source);
      const row_grid to = job.output_grid();
      for (std::size_t r = 0; r < to.count; ++r) {
        engine.write((*job.steps)(source.slice(r * job.grid.pitch, job.grid.width_of(r))),
                     out.slice(r * to.pitch, to.width_of(r)));
      }
    }
    return by_rows;
  }

  template <class Row, class Ending, class Out>
  WEFT_INLINE_HOST static void write_row(const Row& row, [[maybe_unused]] const Ending& ending,
                                         const Out& out, std::size_t position) {
    direct_tile<> tile;
    cursor_t<Row, direct_tile<>> cursor(row, tile);
    detail::seed_carries<Row>(cursor);
    constexpr sweep<on_host, only_level, purpose::read> only;
    cursor.begin(only);
    const auto push = [&](std::size_t i, const auto& f) WEFT_INLINE_HOST { cursor.push(only, i, f); };
    if constexpr (Job::joins) {
      for (std::size_t i = 0; i < row.extent(); ++i) {
        push(i, [&](auto&& x) {
          detail::assign_at<typename Row::value_type>(out, position + i, std::forward<decltype(x)>(x));
        });
      }
    } else {
      typename Ending::carry total{};
      if constexpr (Engine::parallel) {
        detail::absorb_all<Row::traits.dense>(ending.sum, total, row.extent(), push);
      } else {
        for (std::size_t i = 0; i < row.extent(); ++i)
          push(i, [&](auto&& x) { ending.sum.absorb(on_host{}, total, std::forward<decltype(x)>(x)); });
      }
      detail::assign_at<typename Ending::value_type>(out, position, ending.result(on_host{}, total));
    }
  }
};

}  // namespace weft::inline WEFT_ABI::detail
