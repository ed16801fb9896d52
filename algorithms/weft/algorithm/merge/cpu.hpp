// A merge or a set operation on the CPU.
#pragma once

#include <weft/algorithm/merge/path.hpp>
#include <weft/algorithm/sort/cpu_parts.hpp>

namespace weft::inline WEFT_ABI::detail {

template <set_rule Rule, class A, class B, class Order>
struct cpu_merge {
  using cut = merge_cut<std::size_t>;

  A a;
  B b;
  Order order;

  /// Writes as many elements as `out` has room for, and returns how many there are.
  template <class Value, class Engine, class Out>
  WEFT_ANYWHERE std::size_t write(const Engine& engine, const Out& out) const {
    const auto write_from = [&](cut from, cut to, std::size_t position) {
      walk(from, to, [&](auto&& x) {
        if (position < out.extent())
          engine.template assign<Value>(out, position, std::forward<decltype(x)>(x));
        ++position;
      });
      return position;
    };
    if constexpr (Engine::parallel && A::traits.concurrent && B::traits.concurrent &&
                  Out::traits.concurrent) {
      if (const std::size_t parts = cpu_parts(a.extent() + b.extent()); parts > 1)
        return in_parts(engine, parts, write_from);
    }
    return write_from({0, 0}, {a.extent(), b.extent()}, 0);
  }

 private:
  WEFT_ANYWHERE bool a_first(std::size_t i, std::size_t j) const {
    return order(on_host{}, a.at(on_host{}, i), b.at(on_host{}, j));
  }
  WEFT_ANYWHERE bool b_first(std::size_t i, std::size_t j) const {
    return order.after(on_host{}, a.at(on_host{}, i), b.at(on_host{}, j));
  }

  template <class Keep>
  WEFT_ANYWHERE void walk(cut from, cut to, const Keep& keep) const {
    auto [i, j] = from;
    while (i < to.a || (Rule.only_b && j < to.b)) {
      if (j < to.b && (i == to.a || b_first(i, j))) {
        if constexpr (Rule.only_b) keep(b.at(on_host{}, j));
        ++j;
      } else {
        const bool paired = Rule.matches && j < to.b && !a_first(i, j);
        if (paired ? Rule.pairs : Rule.only_a) keep(a.at(on_host{}, i));
        j += paired ? 1 : 0;
        ++i;
      }
    }
  }

  template <class Engine, class WriteFrom>
  std::size_t in_parts(const Engine& engine, std::size_t parts, const WriteFrom& write_from) const {
    const auto cuts = detail::cuts_between<Rule>(
        {0, 0}, {a.extent(), b.extent()}, parts, [&](std::size_t i, std::size_t j) { return a_first(i, j); },
        [&](std::size_t i, std::size_t j) { return b_first(i, j); });
    std::vector<std::size_t> starts(parts + 1);
    detail::each_part(engine, parts, [&](std::size_t p) {
      std::size_t count = Rule.matches ? 0 : cuts[p + 1].a - cuts[p].a + cuts[p + 1].b - cuts[p].b;
      if constexpr (Rule.matches) walk(cuts[p], cuts[p + 1], [&](const auto& /*x*/) { ++count; });
      starts[p + 1] = count;
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    detail::each_part(engine, parts, [&](std::size_t p) { write_from(cuts[p], cuts[p + 1], starts[p]); });
    return starts.back();
  }
};

}  // namespace weft::inline WEFT_ABI::detail
