// The small rows of the algorithms that write.
#include <memory>
#include <random>

#include "small.hpp"

namespace bench {
namespace {

void maps() {
  ROW(random, copy, o.x, o.x_end, o.out);
  ROW(random, copy_n, o.x, o.n, o.out);
  ROW(random, move, o.x, o.x_end, o.out);
  ROW(random, fill, o.x, o.x_end, o.absent);
  ROW(random, fill_n, o.x, o.n, o.absent);
  ROW(random, generate, o.x, o.x_end, [v = o.absent] { return v; });
  ROW(random, generate_n, o.x, o.n, [v = o.absent] { return v; });
  compare("sequence", shape::random, unspecified::nothing,
          SMALL_CALL(weft::sequence(weft::par, o.x, o.x_end, o.absent)),
          SMALL_CALL(std::iota(o.x, o.x_end, o.absent)));
  compare("for_each", shape::random, unspecified::nothing,
          SMALL_CALL(weft::for_each(weft::par, o.x, o.x_end, [](u32& x) { x += 3; })),
          SMALL_CALL(void(std::for_each(o.x, o.x_end, [](u32& x) { x += 3; }))));
  ROW(random, for_each_n, o.x, o.n, [](u32& x) { x += 3; });
  ROW(random, transform, o.x, o.x_end, o.out, affine{});
  compare("transform of two", shape::random, unspecified::nothing,
          SMALL_CALL(weft::transform(weft::par, o.x, o.x_end, o.y, o.out, std::plus<>{})),
          SMALL_CALL(std::transform(o.x, o.x_end, o.y, o.out, std::plus<>{})));
  ROW(few_values, replace, o.x, o.x_end, *o.y, 7U);
  ROW(random, replace_if, o.x, o.x_end, half, 7U);
  ROW(few_values, replace_copy, o.x, o.x_end, o.out, *o.y, 7U);
  ROW(random, replace_copy_if, o.x, o.x_end, o.out, half, 7U);
}

void scans() {
  ROW(random, inclusive_scan, o.x, o.x_end, o.out);
  ROW(random, exclusive_scan, o.x, o.x_end, o.out, 0U);
  ROW(random, transform_inclusive_scan, o.x, o.x_end, o.out, std::plus<>{}, affine{});
  ROW(random, transform_exclusive_scan, o.x, o.x_end, o.out, 0U, std::plus<>{}, affine{});
  ROW(random, adjacent_difference, o.x, o.x_end, o.out);
}

void selections() {
  ROW(random, copy_if, o.x, o.x_end, o.out, half);
  ROW_LEAVING(past_result, few_values, remove, o.x, o.x_end, *o.y);
  ROW_LEAVING(past_result, random, remove_if, o.x, o.x_end, half);
  ROW(few_values, remove_copy, o.x, o.x_end, o.out, *o.y);
  ROW(random, remove_copy_if, o.x, o.x_end, o.out, half);
  ROW_LEAVING(past_result, few_values, unique, o.x, o.x_end);
  ROW(few_values, unique_copy, o.x, o.x_end, o.out);
  ROW_LEAVING(order_of_sides, random, partition, o.x, o.x_end, half);
  ROW(random, stable_partition, o.x, o.x_end, half);
  ROW(random, partition_copy, o.x, o.x_end, o.out, o.rest, half);
}

void rearrangements() {
  ROW(random, swap_ranges, o.x, o.x_end, o.y);
  ROW(random, reverse, o.x, o.x_end);
  ROW(random, reverse_copy, o.x, o.x_end, o.out);
  ROW(random, rotate, o.x, o.x + o.n / 3, o.x_end);
  ROW(random, rotate_copy, o.x, o.x + o.n / 3, o.x_end, o.out);
  ROW_LEAVING(past_result, random, shift_left, o.x, o.x_end, o.n / 10);
  ROW_LEAVING(before_result, random, shift_right, o.x, o.x_end, o.n / 10);
  static std::mt19937_64 generator;
  ROW_LEAVING(order, random, shuffle, o.x, o.x_end, generator);
}

void raw_storage() {
  ROW(random, uninitialized_copy, o.x, o.x_end, o.out);
  ROW(random, uninitialized_copy_n, o.x, o.n, o.out);
  ROW(random, uninitialized_move, o.x, o.x_end, o.out);
  ROW(random, uninitialized_move_n, o.x, o.n, o.out);
  ROW(random, uninitialized_fill, o.x, o.x_end, o.absent);
  ROW(random, uninitialized_fill_n, o.x, o.n, o.absent);
  ROW(random, uninitialized_value_construct, o.x, o.x_end);
  ROW(random, uninitialized_value_construct_n, o.x, o.n);

  // On numbers these have nothing to do, so they take strings, which each row makes and then destroys.
  static std::string* const texts = std::allocator<std::string>().allocate(1000);
  compare(
      "uninitialized_default_construct, destroy", shape::random, unspecified::nothing,
      SMALL_CALL(weft::uninitialized_default_construct(weft::par, texts, texts + o.n),
                 weft::destroy(weft::par, texts, texts + o.n)),
      SMALL_CALL(std::uninitialized_default_construct(texts, texts + o.n), std::destroy(texts, texts + o.n)));
  compare("uninitialized_default_construct_n, destroy_n", shape::random, unspecified::nothing,
          SMALL_CALL(weft::uninitialized_default_construct_n(weft::par, texts, o.n),
                     weft::destroy_n(weft::par, texts, o.n) - texts),
          SMALL_CALL(std::uninitialized_default_construct_n(texts, o.n), std::destroy_n(texts, o.n) - texts));
}

}  // namespace

void small_writes() {
  maps();
  scans();
  selections();
  rearrangements();
  raw_storage();
}

}  // namespace bench
