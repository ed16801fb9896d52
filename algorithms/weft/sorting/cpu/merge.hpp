// A merge or a set operation on the CPU.
#pragma once

#include <weft/sorting/cpu/parts.hpp>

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
    if constexpr (on_threads<Engine, A, B, Out>) {
      if (const std::size_t parts = cpu_parts(a.extent() + b.extent()); parts > 1)
        return in_parts<Value>(cpu_executor(&engine), parts, out);
    }
    return write_part<Value>(*this, {0, 0}, {a.extent(), b.extent()}, out, 0);
  }

  /// Whether every element of a has a match in b. It stops at one that has none.
  template <class Engine>
  WEFT_ANYWHERE bool all_matched(const Engine& engine) const {
    if constexpr (on_threads<Engine, A, B>) {
      if (const std::size_t parts = cpu_parts(a.extent() + b.extent()); parts > 1)
        return matched_in_parts(cpu_executor(&engine), parts);
      return matched_in_halves({a.extent(), b.extent()});
    } else {
      return matched({0, 0}, {a.extent(), b.extent()});
    }
  }

 private:
  static constexpr std::size_t run = tuning::cpu_merge_run;

  WEFT_ANYWHERE bool a_first(std::size_t i, std::size_t j) const {
    return order(on_host{}, a.at(on_host{}, i), b.at(on_host{}, j));
  }
  WEFT_ANYWHERE bool b_first(std::size_t i, std::size_t j) const {
    return order.after(on_host{}, a.at(on_host{}, i), b.at(on_host{}, j));
  }

  // Takes `run` steps of the merge; both inputs must have that many elements left. Unless one input supplies
  // them all, which one comes next is unpredictable, so the steps are branch-free.
  template <class Value, class Keep>
  WEFT_ANYWHERE void take_run(std::size_t& i, std::size_t& j, const Keep& keep) const {
    if (a_first(i + run - 1, j)) {
      for (std::size_t k = 0; Rule.only_a && k < run; ++k) keep(a.at(on_host{}, i + k));
      i += run;
    } else if (b_first(i, j + run - 1)) {
      for (std::size_t k = 0; Rule.only_b && k < run; ++k) keep(b.at(on_host{}, j + k));
      j += run;
    } else {
      Value kept[run];
      std::size_t count = 0;
      for (std::size_t k = 0; k < run; ++k) {
        const auto from_b = static_cast<std::size_t>(b_first(i, j));
        const std::size_t from_a = (1 - from_b) & static_cast<std::size_t>(!Rule.matches || a_first(i, j));
        const std::size_t paired = 1 - from_a - from_b;
        const Value both[2]{a.at(on_host{}, i), b.at(on_host{}, j)};
        kept[count] = both[Rule.only_b ? from_b : 0];
        count += (Rule.only_a ? from_a : 0) + (Rule.only_b ? from_b : 0) + (Rule.pairs ? paired : 0);
        i += 1 - from_b;
        j += 1 - from_a;
      }
      for (std::size_t k = 0; k < count; ++k) keep(kept[k]);
    }
  }

  // Advances past one element of b, and one of a if they match. Returns false if a's next cannot be matched.
  WEFT_ANYWHERE bool step_to_match(cut& at) const {
    const cut next{at.a + 1 - static_cast<std::size_t>(b_first(at.a, at.b)), at.b + 1};
    if (a_first(at.a, at.b)) return false;
    at = next;
    return true;
  }

  // Whether all of a's part has a match in b's.
  WEFT_ANYWHERE bool matched(cut at, cut to) const {
    while (at.a < to.a && at.b < to.b) {
      if (!step_to_match(at)) return false;
    }
    return at.a == to.a;
  }

  // Each step depends on the one before, so two halves are interleaved to overlap their latencies.
  bool matched_in_halves(cut to) const {
    const cut half = detail::cut_for<Rule>(
        to, (to.a + to.b) / 2, [&](std::size_t i, std::size_t j) { return a_first(i, j); },
        [&](std::size_t i, std::size_t j) { return b_first(i, j); });
    cut front{0, 0};
    cut back = half;
    while (front.a < half.a && front.b < half.b && back.a < to.a && back.b < to.b) {
      if (!step_to_match(front) || !step_to_match(back)) return false;
    }
    return matched(front, half) && matched(back, to);
  }

  bool matched_in_parts(const cpu_executor& executor, std::size_t parts) const {
    const auto cuts = cuts_for(parts);
    std::atomic<bool> all{true};
    executor.each(parts, [&](std::size_t p) {
      if (all && !cpu_merge(*this).matched(cuts[p], cuts[p + 1])) all = false;
    });
    return all;
  }

  std::vector<cut> cuts_for(std::size_t parts) const {
    return detail::cuts_between<Rule>(
        {0, 0}, {a.extent(), b.extent()}, parts, [&](std::size_t i, std::size_t j) { return a_first(i, j); },
        [&](std::size_t i, std::size_t j) { return b_first(i, j); });
  }

  // Returns the output position after the part. The arguments are taken by value, so that the compiler knows
  // no store aliases them.
  template <class Value, class Out>
  static WEFT_ANYWHERE std::size_t write_part(cpu_merge m, cut from, cut to, Out out, std::size_t position) {
    auto keep = [&]<class X>(X&& x) {
      if (position < out.extent()) detail::assign_at<owned_t<X>>(out, position, std::forward<X>(x));
      ++position;
    };
    auto [i, j] = from;
    if constexpr (std::is_arithmetic_v<Value> && std::same_as<typename A::value_type, Value> &&
                  std::same_as<typename B::value_type, Value> && A::traits.concurrent &&
                  B::traits.concurrent) {
      while (min(to.a - i, to.b - j) >= run) m.template take_run<Value>(i, j, keep);
    }
    while (i < to.a && j < to.b) {
      if (m.b_first(i, j)) {
        if constexpr (Rule.only_b) keep(m.b.at(on_host{}, j));
        ++j;
      } else if (!Rule.matches || m.a_first(i, j)) {
        if constexpr (Rule.only_a) keep(m.a.at(on_host{}, i));
        ++i;
      } else {
        if constexpr (Rule.pairs) keep(m.a.at(on_host{}, i));
        ++i;
        ++j;
      }
    }
    if constexpr (Rule.only_a) {
      for (; i < to.a; ++i) keep(m.a.at(on_host{}, i));
    }
    if constexpr (Rule.only_b) {
      for (; j < to.b; ++j) keep(m.b.at(on_host{}, j));
    }
    return position;
  }

  template <class Value, class Out>
  std::size_t in_parts(const cpu_executor& executor, std::size_t parts, const Out& out) const {
    const auto cuts = cuts_for(parts);
    std::vector<std::size_t> starts(parts + 1);
    if constexpr (Rule.matches) {
      const Out no_room = out.slice(0, 0);
      executor.each(parts, [&](std::size_t p) {
        starts[p + 1] = write_part<Value>(*this, cuts[p], cuts[p + 1], no_room, 0);
      });
      std::partial_sum(starts.begin(), starts.end(), starts.begin());
    } else {
      for (std::size_t p = 0; p <= parts; ++p) starts[p] = cuts[p].a + cuts[p].b;
    }
    executor.each(parts,
                  [&](std::size_t p) { write_part<Value>(*this, cuts[p], cuts[p + 1], out, starts[p]); });
    return starts.back();
  }
};

}  // namespace weft::inline WEFT_ABI::detail
