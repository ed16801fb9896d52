// The standard's range accessors for WEFT_ANYWHERE code. std::ranges::begin and its kin are host variables,
// which nvcc does not let such code name, so these construct a new object of the same type.
#pragma once

#include <iterator>
#include <ranges>

#include <weft/support/meta.hpp>

namespace weft::inline WEFT_ABI::detail {

template <class R>
WEFT_ANYWHERE auto* data_of(R& range) {
  return decltype(std::ranges::data){}(range);
}

/// This is a variable so that it is evaluated outside any function. In a device function's signature, Clang
/// fails the concept because std::declval is host-only, and then caches that answer for host code too.
template <class It>
inline constexpr bool is_random_access = std::random_access_iterator<It>;

/// The iterator has random access, by the concepts or by its tags. libcu++'s output adaptors say so only in
/// their iterator_concept.
template <class It>
concept random_access =
    is_random_access<It> ||
    std::derived_from<typename It::iterator_concept, std::random_access_iterator_tag> ||
    std::derived_from<typename std::iterator_traits<It>::iterator_category, std::random_access_iterator_tag>;

/// A range that std rejects only for its non-standard difference type, such as range-v3's 64-bit iota.
template <class R>
concept wide_range = !std::ranges::range<R> && requires(R& range) {
  static_cast<std::size_t>(range.size());
  requires random_access<decltype(range.begin())>;
};

template <class R>
WEFT_ANYWHERE auto begin_of(R& range) {
  if constexpr (wide_range<R>) {
    return range.begin();
  } else {
    return decltype(std::ranges::begin){}(range);
  }
}

/// A copy of the iterator reads the same elements again, by the concepts or by its category.
template <class It>
concept multi_pass =
    std::forward_iterator<It> || random_access<It> ||
    std::derived_from<typename std::iterator_traits<It>::iterator_category, std::forward_iterator_tag>;

/// std::iter_reference_t, which Clang cannot work out in the signature of a device function.
template <class It>
using reference_of = typename std::iterator_traits<It>::reference;

/// Negative if `last` is before `first` and the iterators can tell.
template <class It, class End>
WEFT_ANYWHERE std::ptrdiff_t distance_between(It first, const End& last) {
  if constexpr (std::sized_sentinel_for<End, It> || (random_access<It> && std::same_as<It, End>)) {
    return static_cast<std::ptrdiff_t>(last - first);
  } else {
    std::ptrdiff_t count = 0;
    for (; first != last; ++first) ++count;
    return count;
  }
}

template <class R>
WEFT_ANYWHERE std::size_t size_of(R& range) {
  if constexpr (std::ranges::sized_range<R&>) {
    return static_cast<std::size_t>(decltype(std::ranges::size){}(range));
  } else {
    return static_cast<std::size_t>(
        detail::distance_between(begin_of(range), decltype(std::ranges::end){}(range)));
  }
}

WEFT_ANYWHERE std::ranges::dangling advanced(std::ranges::dangling none, std::size_t /*count*/) {
  return none;
}

template <class It>
WEFT_ANYWHERE It advanced(It it, std::size_t count) {
  if constexpr (random_access<It>) {
    return it + static_cast<std::iter_difference_t<It>>(count);
  } else {
    for (; count != 0; --count) ++it;
    return it;
  }
}

}  // namespace weft::inline WEFT_ABI::detail
