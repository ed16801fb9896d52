// How the CPU runs a window_job (see views/slide.hpp). A thread keeps one block's backward totals in its
// cache.
#pragma once

#include <weft/engine/cpu/rows.hpp>

namespace weft::inline WEFT_ABI::detail {

struct cpu_windows {
  template <class T, class A>
  static constexpr bool fits = true;

  static constexpr bool always = false;

  /// Writes the totals of the first `count` windows of `length` elements, unless the blocks are empty, or too
  /// long to share out.
  template <class Engine, class V, class Ending, class Out>
  static bool write(const Engine& engine, const V& view, std::size_t length, std::size_t count,
                    const Ending& ending, const Out& out) {
    using A = typename Ending::value_type;
    const std::size_t block = length - 1;
    if (block == 0) return false;
    const row_grid grid = row_grid::filled_by(count, block);
    if (Engine::parallel && block > tuning::cpu_row_run &&
        grid.count < static_cast<std::size_t>(cpu_threads()))
      return false;
    const auto source = engine.indexable(view);
    const auto total_blocks = [&, grid, block](std::size_t first, std::size_t last) WEFT_INLINE_HOST {
      auto [from, end, to] = std::tuple(source, ending, out);
      const auto operand = [&input = from](std::size_t i) {
        return detail::convert<A>(input.at(on_host{}, i));
      };
      const auto joined = [&sum = end.sum](const A& a, const A& b) {
        return sum.after(on_host{}, a, sum.holding(b));
      };
      std::vector<box<A>> backward(block, box(operand(0)));
      for (std::size_t b = first, origin = first * block; b < last; ++b, origin += block) {
        A total = operand(origin + block - 1);
        detail::overwrite(*backward[block - 1], total);
        for (std::size_t i = block - 1; i-- != 0;) {
          detail::overwrite(total, joined(operand(origin + i), total));
          detail::overwrite(*backward[i], total);
        }
        detail::overwrite(total, operand(origin + block));
        for (std::size_t i = 0, windows = grid.width_of(b);;) {
          detail::assign_at<A>(to, origin + i,
                               end.result(on_host{}, end.sum.holding(joined(*backward[i], total))));
          if (++i == windows) break;
          detail::overwrite(total, joined(total, operand(origin + block + i)));
        }
      }
    };
    detail::in_runs<decltype(source), Out>(engine, grid.count, block, total_blocks);
    return true;
  }
};

}  // namespace weft::inline WEFT_ABI::detail
