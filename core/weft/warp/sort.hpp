// A stable merge sort of a warp's items, blocked before and after. With a count, only the first `valid`
// elements are compared and sorted. The block sorts share the code in `detail`.
#pragma once

#include <weft/backend/library.hpp>
#include <weft/support/bisect.hpp>
#include <weft/support/invoke.hpp>
#include <weft/warp/storage.hpp>

namespace weft::inline WEFT_ABI {

template <class Less, class T>
concept ordering_on = detail::kernel_function<Less, bool, const T&, const T&>;

namespace detail {

/// Sorts one thread's items by odd-even transposition, which is stable and keeps them in registers.
template <class T, std::size_t N, class Less>
WEFT_DEVICE_INLINE void sort_own(std::array<T, N>& items, Less& less, int valid) {
  WEFT_UNROLL
  for (std::size_t round = 0; round < N; ++round) {
    WEFT_UNROLL
    for (std::size_t i = round % 2 + 1; i < N; i += 2) {
      if (static_cast<int>(i) >= valid || !less(items[i], items[i - 1])) continue;
      const T lower = items[i];
      detail::overwrite(items[i], items[i - 1]);
      detail::overwrite(items[i - 1], lower);
    }
  }
}

/// Merges the tile's runs [first, middle) and [middle, end), and puts the N from `position` on in `items`.
template <class Tile, class T, std::size_t N, class Less>
WEFT_DEVICE_INLINE void take_merged(const Tile& tile, int first, int middle, int end, int position,
                                    std::array<T, N>& items, Less& less) {
  // The merge path: how many of the elements before `position` come from the left run.
  const int before = position - first;
  const int low = detail::bisect(
      max(before - (end - middle), 0), min(before, middle - first),
      [&](int probe) { return !less(tile.get(middle + before - 1 - probe), tile.get(first + probe)); });
  int left = first + low;
  int right = middle + before - low;
  each_item(items, [&](int i, T& x) {
    if (position + i >= end) return;
    const bool from_right = left == middle || (right != end && less(tile.get(right), tile.get(left)));
    detail::overwrite(x, tile.get(from_right ? right++ : left++));
  });
}

template <class Group, class T, std::size_t N, class Less>
WEFT_DEVICE_INLINE void portable_merge_sort(Group g, std::array<T, N>& items, Less less, int valid) {
  const int position = g.thread_id() * int{N};
  sort_own(items, less, valid - position);
  for (int run = N; run < valid; run *= 2) {
    const group_storage<padded_slots<T, Group::size* int{N}>, Group> tile(g);
    each_item(items, [&](int i, const T& x) { tile->set(position + i, x); });
    g.sync();
    const int first = position - position % (2 * run);
    if (position < valid)
      take_merged(*tile, first, min(first + run, valid), min(first + 2 * run, valid), position, items, less);
  }
}

/// Calls `sort(records)` on the keys, or on the keys paired with the values if there are any.
template <class Key, std::size_t N, class Sort, class... Value>
WEFT_DEVICE_INLINE void as_records(Sort sort, std::array<Key, N>& keys, std::array<Value, N>&... values) {
  auto records = make_items<N>([&](std::size_t i) { return tuple<Key, Value...>(keys[i], values[i]...); });
  sort(records);
  WEFT_UNROLL
  for (std::size_t i = 0; i < N; ++i) {
    detail::overwrite(keys[i], weft::get<0>(records[i]));
    (detail::overwrite(values[i], weft::get<1>(records[i])), ...);
  }
}

template <class... Value>
using value_or_none = std::tuple_element_t<0, std::tuple<Value..., no_values>>;

template <class Group, class Less, class Valid, class Key, std::size_t N, class... Value>
WEFT_DEVICE_INLINE void merge_sort(Group g, Less& less, Valid valid, std::array<Key, N>& keys,
                                   std::array<Value, N>&... values) {
  using value = value_or_none<Value...>;
  // CUB sorts a partial tile by padding it with a key that the comparator then sees.
  if constexpr (std::same_as<Valid, all_valid> &&
                requires { typename Group::library::template merge_sort<Key, N, value>; }) {
    run_tool<typename Group::library::template merge_sort<Key, N, value>>(g, less, as_c_array(keys),
                                                                          as_c_array(values)...);
  } else {
    const auto by_key = [&](const auto& a, const auto& b) -> bool {
      return less(weft::get<0>(a), weft::get<0>(b));
    };
    as_records(
        [&](auto& records) {
          portable_merge_sort(g, records, by_key, count_of(valid, Group::size * int{N}));
        },
        keys, values...);
  }
}

}  // namespace detail

template <warp_group Warp, device_element Key, std::size_t N, ordering_on<Key> Less = std::less<>,
          detail::valid_count Valid = detail::all_valid>
WEFT_DEVICE_INLINE void warp_sort(Warp w, std::array<Key, N>& keys, Less less = {}, Valid valid = {}) {
  detail::merge_sort(w, less, valid, keys);
}

template <warp_group Warp, device_element Key, device_element Value, std::size_t N,
          ordering_on<Key> Less = std::less<>, detail::valid_count Valid = detail::all_valid>
WEFT_DEVICE_INLINE void warp_sort(Warp w, std::array<Key, N>& keys, std::array<Value, N>& values,
                                  Less less = {}, Valid valid = {}) {
  detail::merge_sort(w, less, valid, keys, values);
}

}  // namespace weft::inline WEFT_ABI
