// Single-threaded selection of the few positions that nth_element, partial_sort and top_k ask for.
#pragma once

#include <weft/sorting/cpu/records.hpp>
#include <weft/support/bisect.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Moves the records that pass the test to the front of `part`, and returns their end. Light records are
/// moved without a branch, and those that pass keep their order; others are moved by the fewest swaps.
template <class Records, class Order, class Test>
std::size_t pull_forward(const in_place_steps<Records, Order>& steps, bounds part, Test passes) {
  held_t<Records> data = steps.records;
  std::size_t end = part.first;
  if constexpr (light_record<typename Records::value>) {
    for (std::size_t i = part.first; i < part.last; ++i) {
      auto x = data.take(i);
      const bool passed = passes(x);
      data.put(i, data.take(end));
      data.put(end, std::move(x));
      end += static_cast<std::size_t>(passed);
    }
  } else {
    for (std::size_t back = part.last; end != back; ++end) {
      if (passes(data[end])) continue;
      --back;
      while (back != end && !passes(data[back])) --back;
      if (back == end) break;
      steps.swap(end, back);
    }
  }
  return end;
}

/// Partitions about the record of the given rank among a few samples. Returns the positions of that pivot,
/// and of its equals if they were gathered too.
template <class Records, class Order>
bounds split_at_sample(const in_place_steps<Records, Order>& steps, bounds part, std::size_t samples,
                       std::size_t rank) {
  std::uint64_t random = part.first + part.size();
  for (std::size_t k = 0; k < samples; ++k) {
    random = random * 0x5851'F42D'4C95'7F2DU + 1;
    steps.swap(part.first + k, part.first + ((random >> 48U) * part.size() >> 16U));
  }
  detail::insertion_sort(steps, {part.first, part.first + samples});
  steps.swap(part.first, part.first + rank);
  const auto pull = [&](std::size_t pivot, auto test) {
    auto&& held = detail::peek(steps.records, pivot);
    return detail::pull_forward(steps, {pivot + 1, part.last}, [&](auto&& x) { return test(x, held); });
  };
  const std::size_t pivot =
      pull(part.first, [&](auto& x, auto& p) { return steps.order(on_host{}, x, p); }) - 1;
  steps.swap(part.first, pivot);
  if (pivot - part.first > part.size() / 32) return {pivot, pivot + 1};
  // With so few records below the pivot, many probably equal it, so gather those too.
  return {pivot, pull(pivot, [&](auto& x, auto& p) { return !steps.order(on_host{}, p, x); })};
}

/// A quicksort of only the parts that overlap `wanted`. A part whose pivots keep being poor is given to
/// `sort(bounds)`. `Quicker` says that `sort` beats quicksort, so it also gets a part that is mostly wanted.
template <bool Quicker, class Records, class Order, class Sort>
void quicksort(const in_place_steps<Records, Order>& steps, bounds part, bounds wanted, const Sort& sort,
               int poor_pivots = 0) {
  for (bounds asked = overlap(part, wanted); asked.size() != 0; asked = overlap(part, wanted)) {
    const std::size_t size = part.size();
    if (size <= steps.short_run) return detail::insertion_sort(steps, part);
    if (poor_pivots > 12 || (Quicker && asked.size() > size / 3 * 2)) return sort(part);
    // The pivot is the sample that should discard the most records but no wanted one, or else the median.
    const std::size_t samples = size < 128 ? 3 : 9;
    const std::size_t before = asked.first - part.first;
    const std::size_t after = part.last - asked.last;
    const std::size_t rank = min((size - max(before, after)) * samples / size + 1, samples / 2);
    const bounds placed =
        detail::split_at_sample(steps, part, samples, before < after ? rank : samples - 1 - rank);
    bounds small{part.first, placed.first};
    part.first = placed.last;
    if (small.size() > part.size()) std::swap(small, part);
    detail::quicksort<Quicker>(steps, small, wanted, sort, poor_pivots);
    poor_pivots += part.size() > size - size / 16 ? 1 : 0;
  }
}

/// Moves the least `count` records, and any equal to the greatest of them, to the front of `part` in their
/// order, and returns where they lie. That greatest is selected in a copy, since selection is not stable.
template <class Records, class Order>
bounds pull_least(const in_place_steps<Records, Order>& steps, bounds part, std::size_t count,
                  spare_records<typename Records::value> spare) {
  const in_place_steps<decltype(spare), Order> copy{spare, steps.order};
  detail::move_records(steps.records, part, spare, part.first);
  bool found = true;
  detail::quicksort<false>(copy, part, {part.first + count - 1, part.first + count},
                           [&](bounds) { found = false; });
  if (!found) return part;
  auto last = spare.take(part.first + count - 1);
  return {part.first,
          detail::pull_forward(steps, part, [&](auto& x) { return !steps.order(on_host{}, last, x); })};
}

/// Sorts the least `count` records into the start of `part`, as stably as `sort(bounds)` does. Most others
/// are only compared with the greatest of those kept so far, so it is quick where `count` is small.
template <class Records, class Order, class Sort>
void gather_least(const in_place_steps<Records, Order>& steps, bounds part, std::size_t count,
                  const Sort& sort) {
  const std::size_t best_end = min(part.first + count, part.last);
  sort(bounds{part.first, best_end});
  std::size_t end = best_end;
  for (std::size_t i = best_end; i < part.last; ++i) {
    auto&& last = detail::peek(steps.records, best_end - 1);
    i = detail::first_passing(i, part.last, [&](std::size_t k) {
      return steps.order(on_host{}, detail::peek(steps.records, k), last);
    });
    if (i == part.last) break;
    if (count <= steps.short_run) {
      steps.swap(i, best_end - 1);
      detail::insert_record(steps, part.first, best_end - 1);
    } else {
      steps.swap(i, end++);
      if (end - best_end == count) sort(bounds{part.first, std::exchange(end, best_end)});
    }
  }
  if (end != best_end) sort(bounds{part.first, end});
}

}  // namespace weft::inline WEFT_ABI::detail
