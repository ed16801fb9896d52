// Single-threaded sorting steps that allocate nothing, so that they also run inside a kernel. Their loops are
// bounded by positions alone, so a contradictory comparator cannot lead them out of range.
#pragma once

#include <weft/engine/moving.hpp>
#include <weft/sorting/merge/path.hpp>
#include <weft/views/detail/offsets.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class Reference, class Value>
WEFT_ANYWHERE void move_into(Reference&& r, Value& value) {
  if constexpr (instance_of<Reference, tuple> && !std::is_lvalue_reference_v<Reference>) {
    with_indices<std::tuple_size_v<Value>>([&](auto... i) {
      (detail::move_into(static_cast<std::tuple_element_t<i.value, Reference>>(weft::get<i.value>(r)),
                         weft::get<i.value>(value)),
       ...);
    });
  } else {
    detail::assign_to(std::forward<Reference>(r), std::move(value));
  }
}

/// A view whose elements can be taken out and put back.
template <class View>
struct movable_records {
  using value = typename View::value_type;

  View view;

  WEFT_ANYWHERE decltype(auto) operator[](std::size_t i) const { return view.at(on_host{}, i); }
  WEFT_ANYWHERE value take(std::size_t i) const { return move_out<value>{}((*this)[i]); }
  WEFT_ANYWHERE void put(std::size_t i, value&& x) const { detail::move_into((*this)[i], x); }
};

template <class Records, class Order>
struct in_place_steps {
  Records records;
  Order order;

  WEFT_ANYWHERE bool less(std::size_t i, std::size_t j) const {
    return order(on_host{}, records[i], records[j]);
  }

  WEFT_ANYWHERE void swap(std::size_t i, std::size_t j) const {
    if (i == j) return;
    auto held = records.take(i);
    records.put(i, records.take(j));
    records.put(j, std::move(held));
  }

  /// Inserts record i among the sorted records from `first` up to i.
  WEFT_ANYWHERE void insert(std::size_t first, std::size_t i) const {
    std::size_t place = i;
    while (place != first && less(i, place - 1)) --place;
    if (place == i) return;
    auto held = records.take(i);
    for (; i != place; --i) records.put(i, records.take(i - 1));
    records.put(place, std::move(held));
  }

  /// Merges in place: swapping the first run's end with the second's start leaves two smaller merges.
  WEFT_ANYWHERE void merge(bounds part, std::size_t middle) const {
    struct job {
      std::size_t first, middle, last;
    } waiting[64];  // enough, since the smaller of two merges is done first
    waiting[0] = {part.first, middle, part.last};
    for (int count = 1; count != 0;) {
      const job j = waiting[--count];
      const std::size_t left = j.middle - j.first;
      const std::size_t moved =
          detail::merge_path<std::size_t>({left, j.last - j.middle}, left, [&](std::size_t a, std::size_t b) {
            return less(j.middle + b, j.first + a);
          }).b;
      if (moved == 0) continue;
      for (std::size_t k = 0; k < moved; ++k) swap(j.middle - moved + k, j.middle + k);
      const int lower = left < j.last - j.middle ? 1 : 0;
      waiting[count + lower] = {j.first, j.middle - moved, j.middle};
      waiting[count + 1 - lower] = {j.middle, j.middle + moved, j.last};
      count += 2;
    }
  }

  /// Stable, in n log^2 n steps.
  WEFT_ANYWHERE void sort(bounds part) const {
    for (std::size_t i = part.first; i < part.last; ++i) insert(i - (i - part.first) % short_run, i);
    for (std::size_t run = short_run; run < part.size(); run *= 2) {
      for (std::size_t i = part.first; i + run < part.last; i += 2 * run)
        merge({i, min(i + 2 * run, part.last)}, i + run);
    }
  }

  static constexpr std::size_t short_run = 16;
};

}  // namespace weft::inline WEFT_ABI::detail
