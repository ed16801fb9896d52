// Thrust's iterators as weft's views.
//
// Contiguous iterators, and zips of them, are unwrapped to pointers, so that tiles load them in vectors. Any
// other iterator is dereferenced once for each element, as in Thrust's kernels, so a function inside it sees
// the same calls.
#pragma once

#include <algorithm>

#include <thrust/detail/weft/callables.hpp>
#include <thrust/detail/weft/context.hpp>

#include <weft/views/transform.hpp>
#include <weft/views/zip.hpp>

namespace weft::inline WEFT_ABI::drop_in {

template <class It>
std::size_t size_between(const It& first, const It& last) {
  return static_cast<std::size_t>(std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(last - first), 0));
}

template <class It, std::integral N>
It after(const It& first, N count) {
  return first + static_cast<difference_t<It>>(count);
}

template <class Exec, contiguous It>
auto array_at(const It& first, std::size_t count) {
  auto* data = [&] {
    if constexpr (std::contiguous_iterator<It>) {
      return std::to_address(first);
    } else {
      return thrust::raw_pointer_cast(&*first);  // of a proxy, so nothing is read
    }
  }();
  return span_for<typename context<Exec>::policy_type, std::remove_pointer_t<decltype(data)>>(data, count);
}

template <class It>
concept lies_in_arrays = contiguous<It> || zips_arrays<It>;

/// The memory beneath an iterator, for a call that rearranges it. A zip's elements are weft's tuples.
template <class Exec, lies_in_arrays It>
auto arrays_at(const It& first, std::size_t count) {
  if constexpr (contiguous<It>) {
    return drop_in::array_at<Exec>(first, count);
  } else {
    const auto& members = first.get_iterator_tuple();
    return drop_in::with_members<value_t<It>>([&](auto... i) {
      return views::zip(drop_in::array_at<Exec>(thrust::get<i.value>(members), count)...);
    });
  }
}

/// Converts a weft::tuple to Thrust's Tuple.
template <class Tuple>
struct tuple_of {
  template <class... X>
  WEFT_ANYWHERE Tuple operator()(const weft::tuple<X...>& members) const {
    return drop_in::with_members<Tuple>([&](auto... i) { return Tuple(weft::get<i.value>(members)...); });
  }
};

/// The projection from an element of `arrays_at(It)` to a value of It.
template <lies_in_arrays It>
using to_value = std::conditional_t<contiguous<It>, std::identity, tuple_of<value_t<It>>>;

/// An iterator that gives its values, and no proxies for them.
template <class It>
struct values_at {
  It first;

  WEFT_ANYWHERE value_t<It> operator[](std::ptrdiff_t i) { return first[static_cast<difference_t<It>>(i)]; }
};

template <class Exec, class It>
auto input(const It& first, std::size_t count) {
  if constexpr (lies_in_arrays<It>) {
    return views::transform(drop_in::arrays_at<Exec>(first, count), to_value<It>{});
  } else {
    return iterator_view<values_at<It>, value_t<It>>({first}, count);
  }
}

template <class Exec, class It>
auto input(const It& first, const It& last) {
  return drop_in::input<Exec>(first, drop_in::size_between(first, last));
}

/// A view's elements, converted to the type T.
template <class T, class View>
auto as(const View& view) {
  if constexpr (std::same_as<T, typename View::value_type>) {
    return view;
  } else {
    return views::transform(view, drop_in::returning<T>(converted_to<T>{}));
  }
}

/// An output whose elements take a T by the iterator's own assignment.
template <class It, class T>
struct assignments_at {
  It first;

  struct assignment {
    It* first;
    difference_t<It> position;

    // NOLINTNEXTLINE(misc-unconventional-assign-operator): stands for a reference
    WEFT_ANYWHERE void operator=(T value) const { *(*first + position) = value; }
  };

  WEFT_ANYWHERE assignment operator[](std::ptrdiff_t i) { return {&first, static_cast<difference_t<It>>(i)}; }
};

template <class T, class It>
auto assigned_output(const It& first) {
  return iterator_view<assignments_at<It, T>, T>({first}, unbounded);
}

/// It points into an array, and writing a T there only replaces bytes.
template <class It, class T>
concept array_for = contiguous<It> && (std::same_as<value_t<It>, T> ||
                                       (std::is_arithmetic_v<value_t<It>> && std::is_arithmetic_v<T>));

/// Where a call writes its elements of the type T.
template <class Exec, class T, class It>
auto output(const It& first) {
  if constexpr (array_for<It, T>) {
    return drop_in::array_at<Exec>(first, unbounded);
  } else {
    return drop_in::assigned_output<T>(first);
  }
}

}  // namespace weft::inline WEFT_ABI::drop_in
