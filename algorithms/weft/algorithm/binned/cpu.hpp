// Totals of (bin, value) pairs on the CPU, in order. Each thread takes a part of the pairs into a table of
// its own, as far as those tables are smaller than the input.
#pragma once

#include <weft/engine/cpu.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Engine, class View, class Out, class A, class Op>
void total_on_cpu(const Engine& engine, const View& view, const Out& out, const A& init, const Op& op) {
  using carry = typename accumulator<A, Op>::carry;
  const std::size_t bins = out.extent();
  const auto adder = [sum = accumulator<A, Op>(op)](carry* table) {
    return [sum, table](const auto& x) {
      sum.absorb(on_host{}, table[static_cast<std::size_t>(weft::get<0>(x))], weft::get<1>(x));
    };
  };

  std::size_t parts = 1;
  constexpr bool in_parts = Engine::parallel && View::traits.concurrent && View::traits.depth == 0;
  if constexpr (in_parts) {
    parts = std::clamp<std::size_t>(view.extent() / greater(bins, tuning::cpu_tile_most), 1,
                                    static_cast<std::size_t>(cpu_threads()));
  }
  const std::size_t stride = bins + (parts > 1 ? 64 / sizeof(carry) + 1 : 0);  // no line is in two tables
  std::vector<carry> tables(parts * stride);
  if constexpr (in_parts) {
    const std::size_t size = ceil_div(view.extent(), parts);
    engine.in_parts(view, size, [&](std::size_t part) { return adder(tables.data() + part * stride); });
  } else {
    engine.in_sequence(view, adder(tables.data()));
  }

  const auto total_of = [&, sum = accumulator<A, Op>(op)](std::size_t bin) {
    carry total = sum.holding(init);
    for (std::size_t part = 0; part < parts; ++part)
      detail::overwrite(total, sum.join(on_host{}, std::move(total), tables[part * stride + bin]));
    return A(std::move(*total));
  };
  engine.write(views::transform(iota_view<std::size_t>(0, bins), total_of), out);
}

}  // namespace weft::inline WEFT_ABI::detail
