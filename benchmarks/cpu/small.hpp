// 1,000 elements: each algorithm under weft::par beside the sequential one of std.
#pragma once

#include <numeric>

#include <weft/weft.hpp>

#include "harness.hpp"

namespace bench {

/// What one call works on. `middle` is half way along x, `few` are the first four of y, and `out` has room
/// for x and y.
struct operands {
  u32 *x, *middle, *x_end, *y, *few, *y_end, *out, *rest;
  std::ptrdiff_t n;
  u32 absent;  // no element has this value
};

/// How x and y are made from random numbers. No search ends before it has read all that it may.
enum class shape { random, equal, few_values, sorted, subset, haystack, sorted_halves, heap, partitioned };

/// What the standard leaves open, and the check therefore passes over.
enum class unspecified {
  nothing,
  past_result,
  before_result,
  order_of_sides,
  order_of_halves,
  order_past_tenth,
  order
};

using small_call = u64 (*)(const operands&);

void compare(const std::string& name, shape input, unspecified open, small_call with_weft,
             small_call with_std);

void small_reads();
void small_writes();
void small_sorts();

/// A call's result as a number; an iterator is its distance from x.
template <class Call>
u64 number_from(const operands& o, const Call& call) {
  using result = decltype(call());
  if constexpr (std::is_void_v<result>) {
    return call(), 0;
  } else if constexpr (std::is_pointer_v<result>) {
    return static_cast<u64>(call() - o.x);
  } else if constexpr (std::integral<result>) {
    return static_cast<u64>(call());
  } else {
    const auto [first, second] = call();
    return static_cast<u64>((first - o.x) << 32U | (second - o.x));
  }
}

#define SMALL_CALL(...) [](const operands& o) { return number_from(o, [&] { return __VA_ARGS__; }); }

/// The row of an algorithm that both libraries call with the same arguments, which name the operands `o`.
#define ROW_LEAVING(open, input, algorithm, ...)                                                            \
  compare(#algorithm, shape::input, unspecified::open, SMALL_CALL(weft::algorithm(weft::par, __VA_ARGS__)), \
          SMALL_CALL(std::algorithm(__VA_ARGS__)))
#define ROW(...) ROW_LEAVING(nothing, __VA_ARGS__)

}  // namespace bench
