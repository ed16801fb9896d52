// How the CPU runs the jobs of views/columns.hpp. Both go through the matrix in blocks that stay in the
// cache.
#pragma once

#include <weft/engine/cpu/rows.hpp>
#include <weft/views/detail/column_slabs.hpp>

namespace weft::inline WEFT_ABI::detail {

struct cpu_columns {
  template <class T>
  static constexpr bool transposes = true;

  template <class Engine, class V, class Out>
  static void transpose(const Engine& engine, const V& source, const row_grid& grid, const Out& out) {
    constexpr std::size_t side = tuning::cpu_transpose_side;
    const std::size_t columns = min(grid.count, max(side, side * side / grid.width));
    const std::size_t rows = side * side / columns;
    const std::size_t down = ceil_div(grid.width, rows);
    const auto copy_blocks = [&, grid](std::size_t first, std::size_t last) WEFT_INLINE_HOST {
      auto [from, to] = std::tuple(source, out);
      for (std::size_t block = first; block < last; ++block) {
        const std::size_t top = block % down * rows;
        const std::size_t left = block / down * columns;
        for (std::size_t c = left; c < min(left + columns, grid.count); ++c) {
          for (std::size_t r = top; r < min(top + rows, grid.width); ++r)
            detail::assign_at<typename V::value_type>(to, c * grid.width + r,
                                                      from.at(on_host{}, c * grid.pitch + r * grid.step));
        }
      }
    };
    detail::in_runs<V, Out>(engine, down * ceil_div(grid.count, columns), columns * rows, copy_blocks);
  }

  /// Threads divide the columns before the rows, since the totals of slabs take a second pass.
  template <class Engine>
  static column_slabs slabs_for(const Engine& /*engine*/, const row_grid& grid, bool /*in_any_order*/) {
    const std::size_t blocks = ceil_div(grid.count, tuning::cpu_column_block_least);
    return column_slabs::at_most(min(shares<Engine>() / blocks, grid.size() / tuning::cpu_tile_least),
                                 grid.width);
  }

  /// A thread adds row after row of a slab to the totals of a block of neighbouring columns.
  template <class Engine, class V, class Ending, class Partials, class Out>
  static void total(const Engine& engine, const V& source, const row_grid& grid, const column_slabs& slabs,
                    const Ending& ending, const Partials& partials, const Out& out) {
    using site = std::conditional_t<Engine::deterministic, unfused<on_host>, on_host>;
    const std::size_t share = ceil_div(grid.count, ceil_div(shares<Engine>(), slabs.count));
    const std::size_t block =
        min(grid.count, std::clamp(share, tuning::cpu_column_block_least, tuning::cpu_column_block_most));
    const std::size_t across = ceil_div(grid.count, block);
    // Where the operands may come in any order, several narrow rows count as one, which the compiler
    // vectorises.
    constexpr bool any_order =
        Engine::parallel && !Engine::deterministic && instance_of<typename Ending::carry, from_identity>;
    const std::size_t together = any_order && grid.pitch == 1 && grid.step == grid.count
                                     ? ceil_div(tuning::cpu_column_least, grid.count)
                                     : 1;
    const auto total_blocks = [&, grid](std::size_t first, std::size_t last) WEFT_INLINE_HOST {
      auto from = source;
      auto sum = ending.sum;
      for (std::size_t task = first; task < last; ++task) {
        const std::size_t slab = task / across;
        const std::size_t left = task % across * block;
        const std::size_t columns = min(block, grid.count - left);
        std::vector<typename Ending::carry> totals(columns * together);
        const auto add_rows = [&, own = totals.data()](auto pitch) WEFT_INLINE_HOST {
          std::size_t origin = left * pitch + slabs.first_row(slab) * grid.step;
          for (std::size_t r = slabs.rows_in(slab, grid.width); r != 0;
               r -= min(r, together), origin += together * grid.step) {
            const std::size_t count = min(r, together) * columns;
            for (std::size_t c = 0; c < count; ++c)
              sum.absorb(site{}, own[c], from.at(on_host{}, origin + c * pitch));
          }
        };
        grid.pitch == 1 ? add_rows(constant<std::size_t{1}>{}) : add_rows(grid.pitch);
        for (std::size_t c = totals.size(); c-- > columns;)
          detail::overwrite(totals[c - columns], sum.join(site{}, totals[c - columns], totals[c]));
        for (std::size_t c = 0; c < columns; ++c) {
          if (slabs.count == 1) {
            detail::assign_at<typename Ending::value_type>(out, left + c, ending.result(site{}, totals[c]));
          } else {
            detail::overwrite(partials.at(on_host{}, (left + c) * slabs.count + slab), std::move(totals[c]));
          }
        }
      }
    };
    detail::in_runs<V, Out>(engine, slabs.count * across, slabs.length * block, total_blocks);
  }

 private:
  /// The number of tasks that keeps the threads evenly busy.
  template <class Engine>
  static std::size_t shares() {
    return Engine::parallel ? 4 * static_cast<std::size_t>(cpu_threads()) : 1;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
