// The elements and iterators for which weft gives exactly Thrust's results.
//
// No concept in the drop-in tests whether a callable is invocable or how it is copied. For a lambda, nvcc's
// host and device passes differ on that, and would then disagree on whose kernels a call runs.
#pragma once

#include <iterator>

#include <thrust/detail/weft/systems.hpp>
#include <thrust/iterator/iterator_traits.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/pair.h>
#include <thrust/tuple.h>
#include <thrust/type_traits/is_contiguous_iterator.h>

#include <weft/memory/device_iterator.hpp>

namespace weft::inline WEFT_ABI::drop_in {

template <class T>
inline constexpr bool thrust_tuple = false;
template <class... T>
inline constexpr bool thrust_tuple<thrust::tuple<T...>> = true;

/// `f(index...)` for the members of a tuple, each index a std::integral_constant.
template <class Tuple, class F>
WEFT_ANYWHERE decltype(auto) with_members(F f) {
  return [&]<std::size_t... I>(std::index_sequence<I...> /*all*/) -> decltype(auto) {
    return f(std::integral_constant<std::size_t, I>{}...);
  }(std::make_index_sequence<thrust::tuple_size<Tuple>::value>{});
}

/// Copying or assigning a T only copies its bytes. That includes tuples and pairs of such types, although
/// their assignments are not trivial.
template <class T>
inline constexpr bool plain_data = std::is_trivially_copyable_v<T>;
template <class... T>
// NOLINTNEXTLINE(misc-redundant-expression): two members may be alike
inline constexpr bool plain_data<thrust::tuple<T...>> = (plain_data<T> && ...);
template <class A, class B>
inline constexpr bool plain_data<thrust::pair<A, B>> = plain_data<A> && plain_data<B>;
template <class A, class B>
inline constexpr bool plain_data<std::pair<A, B>> = plain_data<A> && plain_data<B>;

/// weft's tiles hold a larger element one to a thread, which is slower than Thrust's way.
inline constexpr std::size_t largest_element = 128;

template <class T>
concept element = std::is_object_v<T> && std::same_as<T, std::decay_t<T>> && plain_data<T> &&
                  device_element<T> && sizeof(T) <= largest_element;

template <class It>
concept random_access =
    requires { typename std::iterator_traits<It>::iterator_category; } &&
    std::is_convertible_v<typename thrust::iterator_traversal<It>::type, thrust::random_access_traversal_tag>;

template <class It>
using value_t = std::iter_value_t<It>;
template <class It>
using difference_t = std::iter_difference_t<It>;

template <class It>
concept readable = random_access<It> && element<value_t<It>>;

template <class It, class T>
concept writable = random_access<It> && requires(It it, T value) { *it = value; };

template <class It>
concept permutable = readable<It> && writable<It, value_t<It>>;

/// Thrust's merges and set operations convert one input to the other's type, in ways that differ between
/// its versions.
template <class It, class Other>
concept readable_as = readable<It> && std::same_as<value_t<It>, value_t<Other>>;

template <class It>
concept contiguous =
    std::same_as<It, device_iterator<value_t<It>>> || std::same_as<It, device_iterator<const value_t<It>>> ||
    (thrust::is_contiguous_iterator<It>::value &&
     !std::is_volatile_v<std::remove_reference_t<std::iter_reference_t<It>>>);

template <class It>
inline constexpr bool zips_arrays = false;
template <class Members>
inline constexpr bool zips_arrays<thrust::zip_iterator<Members>> =
    []<std::size_t... I>(std::index_sequence<I...> /*all*/) {
      return (contiguous<typename thrust::tuple_element<I, Members>::type> && ...);
    }(std::make_index_sequence<thrust::tuple_size<Members>::value>{});

}  // namespace weft::inline WEFT_ABI::drop_in
