// Steps for views::each, each beside the plain loop that does the same to one group.
#pragma once

#include "runs.hpp"

namespace test {

struct tenths {
  WEFT_FN u32 operator()(u32 x) const { return x / 10; }
};

struct as_affine {
  WEFT_FN affine operator()(u32 x) const { return affine(u64{x}); }
};

/// Makes one number of two, so that a step's tuples can be compared and totalled.
struct mix_two {
  template <class A>
  WEFT_FN u32 operator()(A a, u32 b) const {
    return static_cast<u32>(a) * 1009 + b;
  }
  WEFT_FN u32 operator()(u32 a, const affine& b) const { return a * 1009 + b.b; }
};

/// Two carries, the second of which has a seed.
struct numbered_scan {
  static auto steps() {
    return views::enumerate | views::transform(mix_two{}) | views::exclusive_scan(7U) |
           views::adjacent_difference(std::bit_xor<>{});
  }
  static std::vector<u32> loop(const std::vector<u32>& group) {
    std::vector<u32> result;
    for (u32 i = 0, total = 7, previous = 0; i < group.size(); ++i) {
      result.push_back(total ^ previous);
      previous = total;
      total += mix_two{}(i, group[i]);
    }
    return result;
  }
};

/// Every selecting view, which may empty a group or take its first element.
struct selections {
  static auto steps() {
    return views::filter(is_odd{}) | views::unique | views::drop(1) | views::take_while(less_than{990}) |
           views::pairwise | views::transform(mix_two{}) | views::take(40);
  }
  static std::vector<u32> loop(const std::vector<u32>& group) {
    auto x = kept(group, is_odd{});
    x.erase(std::unique(x.begin(), x.end()), x.end());
    std::vector<u32> result;
    for (std::size_t i = 2; i < x.size() && x[i - 1] < 990 && x[i] < 990 && result.size() < 40; ++i)
      result.push_back(mix_two{}(x[i - 1], x[i]));
    return result;
  }
};

/// The shape of a softmax. The first total is not commutative.
struct two_totals {
  static auto steps() {
    return views::with_total(std::plus<>{}, as_affine{}) | views::transform(mix_two{}) |
           views::with_total(weft::maximum{}) | views::transform(mix_two{});
  }
  static std::vector<u32> loop(std::vector<u32> group) {
    if (group.empty()) return group;
    const affine total = scanned(mapped(group, as_affine{})).back();
    for (u32& x : group) x = mix_two{}(x, total);
    const u32 most = *std::max_element(group.begin(), group.end());
    for (u32& x : group) x = mix_two{}(x, most);
    return group;
  }
};

struct tenths_of_second {
  WEFT_FN u32 operator()(std::ptrdiff_t /*position*/, u32 x) const { return x / 10; }
};

/// The positions show whether equal keys kept their order.
struct best_with_positions {
  std::size_t k;

  [[nodiscard]] auto steps() const {
    return views::enumerate | views::top_k(k, {}, tenths_of_second{}) | views::transform(mix_two{});
  }
  [[nodiscard]] std::vector<u32> loop(const std::vector<u32>& group) const {
    auto order = positions(group.size());
    std::stable_sort(order.begin(), order.end(), [&](u32 a, u32 b) { return group[a] / 10 > group[b] / 10; });
    order.resize(std::min(k, order.size()));
    return mapped(order, [&](u32 i) { return mix_two{}(i, group[i]); });
  }
};

template <class Steps>
groups<u32> after(const Steps& steps, const groups<u32>& all) {
  return mapped(all, [&](const std::vector<u32>& group) { return steps.loop(group); });
}

template <class Policy, class Groups, class Steps>
testing::AssertionResult joins_alike(const Policy& policy, const Groups& found, const groups<u32>& expected,
                                     const Steps& steps) {
  return same(evaluate(policy, found | views::each(steps.steps()) | views::join),
              joined(after(steps, expected)));
}

template <class Policy, class Groups, class Steps>
testing::AssertionResult totals_alike(const Policy& policy, const Groups& found, const groups<u32>& expected,
                                      const Steps& steps) {
  return same(evaluate(policy, found | views::each(steps.steps()) | views::reduce_each(5U, std::plus<>{})),
              totals(after(steps, expected), 5U));
}

template <class T>
groups<T> rows_of(const std::vector<T>& values, std::size_t width) {
  return cut_where(values, [&](std::size_t i) { return i % width == 0; });
}

/// The elements of a view, by a call that does not wait.
template <class View>
std::vector<u32> without_waiting(const View& view, std::size_t room) {
  weft::device_vector<u32> out(room);
  return fetch(weft::copy(weft::device.async(), view, out).get());
}

}  // namespace test
