// What an iterator's type tells: its values, how it moves, its system, and whether it is a pointer in
// disguise.
#pragma once

#include <thrust/detail/weft/systems.hpp>

#include <weft/memory/device_iterator.hpp>

namespace thrust {

struct no_traversal_tag {};
struct incrementable_traversal_tag : no_traversal_tag {};
struct single_pass_traversal_tag : incrementable_traversal_tag {};
struct forward_traversal_tag : single_pass_traversal_tag {};
struct bidirectional_traversal_tag : forward_traversal_tag {};
struct random_access_traversal_tag : bidirectional_traversal_tag {};

namespace detail {

template <class Category, class System, class Traversal>
struct iterator_category_with_system_and_traversal : Category {
  using system_type = System;
};

template <class Category, class Traversal>
using on_device = iterator_category_with_system_and_traversal<Category, device_system_tag, Traversal>;

}  // namespace detail

using input_host_iterator_tag = std::input_iterator_tag;
using output_host_iterator_tag = std::output_iterator_tag;
using forward_host_iterator_tag = std::forward_iterator_tag;
using bidirectional_host_iterator_tag = std::bidirectional_iterator_tag;
using random_access_host_iterator_tag = std::random_access_iterator_tag;

using input_device_iterator_tag = detail::on_device<std::input_iterator_tag, single_pass_traversal_tag>;
using output_device_iterator_tag = detail::on_device<std::output_iterator_tag, single_pass_traversal_tag>;
using forward_device_iterator_tag = detail::on_device<std::forward_iterator_tag, forward_traversal_tag>;
using bidirectional_device_iterator_tag =
    detail::on_device<std::bidirectional_iterator_tag, bidirectional_traversal_tag>;
using random_access_device_iterator_tag =
    detail::on_device<std::random_access_iterator_tag, random_access_traversal_tag>;

template <class It>
    struct iterator_traits : std::conditional_t < requires {
  typename std::iterator_traits<It>::iterator_category;
}, std::iterator_traits<It>, detail::standard::iterator_traits < It >>{};

namespace detail {

template <class It>
concept iterator = requires { typename iterator_traits<It>::iterator_category; };

template <class It>
using it_value_t = typename iterator_traits<It>::value_type;
template <class It>
using it_reference_t = typename iterator_traits<It>::reference;
template <class It>
using it_difference_t = typename iterator_traits<It>::difference_type;
template <class It>
using it_category_t = typename iterator_traits<It>::iterator_category;

/// The traversal that a category stands for. A traversal stands for itself.
template <class Tag>
constexpr auto traversal_of() {
  if constexpr (std::derived_from<Tag, no_traversal_tag>) {
    return Tag{};
  } else if constexpr (std::derived_from<Tag, std::random_access_iterator_tag>) {
    return random_access_traversal_tag{};
  } else if constexpr (std::derived_from<Tag, std::bidirectional_iterator_tag>) {
    return bidirectional_traversal_tag{};
  } else if constexpr (std::derived_from<Tag, std::forward_iterator_tag>) {
    return forward_traversal_tag{};
  } else if constexpr (std::derived_from<Tag, std::input_iterator_tag>) {
    return single_pass_traversal_tag{};
  } else {
    return incrementable_traversal_tag{};
  }
}

template <class Traversal>
using standard_category = std::conditional_t<
    std::derived_from<Traversal, random_access_traversal_tag>, std::random_access_iterator_tag,
    std::conditional_t<
        std::derived_from<Traversal, bidirectional_traversal_tag>, std::bidirectional_iterator_tag,
        std::conditional_t<std::derived_from<Traversal, forward_traversal_tag>, std::forward_iterator_tag,
                           std::conditional_t<std::derived_from<Traversal, single_pass_traversal_tag>,
                                              std::input_iterator_tag, std::output_iterator_tag>>>>;

template <class System, class Tag, class Traversal = decltype(traversal_of<Tag>())>
using category_for = std::conditional_t<
    std::same_as<System, host_system_tag>, standard_category<Traversal>,
    iterator_category_with_system_and_traversal<standard_category<Traversal>, System, Traversal>>;

}  // namespace detail

template <class It>
struct iterator_value : std::type_identity<detail::it_value_t<It>> {};
template <class It>
struct iterator_pointer : std::type_identity<typename iterator_traits<It>::pointer> {};
template <class It>
struct iterator_reference : std::type_identity<detail::it_reference_t<It>> {};
template <class It>
struct iterator_difference : std::type_identity<detail::it_difference_t<It>> {};
template <class It>
struct iterator_traversal : std::type_identity<decltype(detail::traversal_of<detail::it_category_t<It>>())> {
};

template <class It>
struct iterator_system : std::type_identity<host_system_tag> {};
template <class It>
  requires requires { typename detail::it_category_t<It>::system_type; }
struct iterator_system<It> : std::type_identity<typename detail::it_category_t<It>::system_type> {};
template <class T>
struct iterator_system<::weft::device_iterator<T>> : std::type_identity<system::cuda::tag> {};

template <class It>
using iterator_value_t = typename iterator_value<It>::type;
template <class It>
using iterator_pointer_t = typename iterator_pointer<It>::type;
template <class It>
using iterator_reference_t = typename iterator_reference<It>::type;
template <class It>
using iterator_difference_t = typename iterator_difference<It>::type;
template <class It>
using iterator_traversal_t = typename iterator_traversal<It>::type;
template <class It>
using iterator_system_t = typename iterator_system<It>::type;

/// Specialise it, or use THRUST_PROCLAIM_CONTIGUOUS_ITERATOR, for an iterator whose elements lie side by
/// side.
template <class It>
struct proclaim_contiguous_iterator : false_type {};

template <class It>
inline constexpr bool is_contiguous_iterator_v =
    std::contiguous_iterator<std::remove_cvref_t<It>> ||
    detail::wd::instance_of<It, ::weft::device_iterator> ||
    proclaim_contiguous_iterator<std::remove_cvref_t<It>>::value || requires {
      requires std::same_as<typename std::remove_cvref_t<It>::contiguous_type, std::remove_cvref_t<It>>;
    };
template <class It>
using is_contiguous_iterator = integral_constant<bool, is_contiguous_iterator_v<It>>;

/// Specialise it, or use THRUST_PROCLAIM_TRIVIALLY_RELOCATABLE, for a type that may be copied as bytes.
template <class T>
struct proclaim_trivially_relocatable : false_type {};

template <class T>
inline constexpr bool is_trivially_relocatable_v =
    ::weft::device_element<T> || proclaim_trivially_relocatable<T>::value;
template <class T>
using is_trivially_relocatable = integral_constant<bool, is_trivially_relocatable_v<T>>;

template <class From, class To>
inline constexpr bool is_trivially_relocatable_to_v =
    std::same_as<From, To> && is_trivially_relocatable_v<To>;
template <class From, class To>
using is_trivially_relocatable_to = integral_constant<bool, is_trivially_relocatable_to_v<From, To>>;

template <class From, class To>
inline constexpr bool is_indirectly_trivially_relocatable_to_v = requires {
  requires is_contiguous_iterator_v<From> && is_contiguous_iterator_v<To>;
  requires is_trivially_relocatable_to_v<detail::it_value_t<From>, detail::it_value_t<To>>;
};
template <class From, class To>
using is_indirectly_trivially_relocatable_to =
    integral_constant<bool, is_indirectly_trivially_relocatable_to_v<From, To>>;

namespace detail {

template <class It>
concept jumps = std::derived_from<iterator_traversal_t<It>, random_access_traversal_tag>;
template <class It>
concept multipass = std::derived_from<iterator_traversal_t<It>, forward_traversal_tag>;

}  // namespace detail

template <detail::iterator It>
WEFT_ANYWHERE detail::it_difference_t<It> distance(It first, It last) {
  if constexpr (detail::jumps<It>) {
    return last - first;
  } else {
    detail::it_difference_t<It> count = 0;
    for (; first != last; ++first) ++count;
    return count;
  }
}

template <detail::iterator It, class Distance>
WEFT_ANYWHERE void advance(It& it, Distance distance) {
  auto n = static_cast<std::ptrdiff_t>(distance);
  if constexpr (detail::jumps<It> && requires { it += n; }) {
    it += static_cast<detail::it_difference_t<It>>(n);
  } else if constexpr (detail::jumps<It>) {
    it = it + static_cast<detail::it_difference_t<It>>(n);
  } else {
    for (; n > 0; --n) ++it;
    if constexpr (std::derived_from<iterator_traversal_t<It>, bidirectional_traversal_tag>) {
      for (; n < 0; ++n) --it;
    }
  }
}

template <detail::iterator It>
WEFT_ANYWHERE It next(It it, std::ptrdiff_t n = 1) {
  thrust::advance(it, n);
  return it;
}
template <detail::iterator It>
WEFT_ANYWHERE It prev(It it, std::ptrdiff_t n = 1) {
  return thrust::next(it, -n);
}

namespace detail {

/// The iterator `count` places on. It need not be assignable.
template <class It>
WEFT_ANYWHERE It after(const It& it, std::size_t count) {
  if constexpr (jumps<It>) {
    return It(it) + static_cast<it_difference_t<It>>(count);
  } else {
    return thrust::next(it, static_cast<std::ptrdiff_t>(count));
  }
}

/// As in Thrust, a range that ends before it starts is empty.
template <class It>
WEFT_ANYWHERE std::size_t size_between(const It& first, const It& last) {
  const auto count = thrust::distance(first, last);
  return count > 0 ? static_cast<std::size_t>(count) : 0;
}

}  // namespace detail
}  // namespace thrust
