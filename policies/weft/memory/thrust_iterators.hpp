// Recognises the iterators of Thrust and of <cuda/iterator> by their members and by the functions that ADL
// finds for them, so that their headers need not be included.
#pragma once

#include <algorithm>
#include <iterator>

#include <weft/support/meta.hpp>

namespace weft::inline WEFT_ABI {
template <class T>
class device_iterator;
}

namespace weft::inline WEFT_ABI::detail {

/// Thrust's iterator categories derive from one that names the system.
template <template <class, class, class> class Category, class Standard, class System, class Traversal>
System system_in(const Category<Standard, System, Traversal>*);

template <class It>
using thrust_system_t = decltype(detail::system_in(std::declval<typename It::iterator_category*>()));

template <class It>
concept system_has_streams = requires(thrust_system_t<It> system) { get_stream(system); };

/// Only a GPU can dereference it. An iterator of managed memory gives plain references.
template <class It>
concept of_gpu_system = system_has_streams<It> && !std::is_reference_v<typename It::reference>;

/// libcu++'s iterators have no base class or tag in common.
template <class T>
constexpr bool is_of_libcudacxx() {
  return std::string_view(__PRETTY_FUNCTION__).find("T = cuda::") != std::string_view::npos;
}

/// Which side can dereference an iterator. An adaptor gets the greatest value among the iterators it wraps.
enum class reach { anyone, host, gpu };

template <class It>
constexpr reach reach_of();

template <class T>
inline constexpr reach reach_of_parts = reach::anyone;
template <template <class...> class Adaptor, class... Part>
inline constexpr reach reach_of_parts<Adaptor<Part...>> = std::max(
    {reach::anyone, (std::input_or_output_iterator<Part> ? detail::reach_of<Part>() : reach::anyone)...});

template <class It>
constexpr reach reach_of() {
  if constexpr (of_gpu_system<It> || instance_of<It, device_iterator>) {
    return reach::gpu;
  } else if constexpr (requires { typename thrust_system_t<It>; }) {
    // The system of a counting iterator converts to any type.
    return system_has_streams<It> || std::is_convertible_v<thrust_system_t<It>, reach> ? reach::anyone
                                                                                       : reach::host;
  } else if constexpr (detail::is_of_libcudacxx<It>()) {
    return reach_of_parts<It>;
  } else {
    return reach::host;
  }
}

/// Thrust's proxy for an element, or its tuple of those, as the plain references that a kernel can use.
template <class R>
WEFT_ANYWHERE decltype(auto) unwrapped(R&& proxy) {
  if constexpr (std::is_lvalue_reference_v<R>) {
    return proxy;
  } else if constexpr (requires {
                         requires !std::same_as<
                             std::remove_cvref_t<decltype(raw_reference_cast(std::declval<R>()))>,
                             std::remove_const_t<R>>;
                       }) {
    return raw_reference_cast(std::forward<R>(proxy));
  } else {
    return std::remove_const_t<R>(std::forward<R>(proxy));
  }
}

template <class It>
concept thrust_pointer = requires(const It& it) {
  { it.get() } -> std::same_as<typename It::raw_pointer>;
};

template <class A, class B>
inline constexpr bool of_one_template = false;
template <template <class> class Template, class A, class B>
inline constexpr bool of_one_template<Template<A>, Template<B>> = true;

/// A pointer of Thrust's, or the `normal_iterator` that its vectors put around a pointer.
template <class It>
concept wraps_pointer = requires { typename thrust_system_t<It>; } && (thrust_pointer<It> || requires(It it) {
                          requires of_one_template<It, decltype(make_normal_iterator(it))>;
                        });

template <class It>
WEFT_ANYWHERE auto* pointer_in(const It& it) {
  if constexpr (std::is_pointer_v<It>) {
    return it;
  } else if constexpr (thrust_pointer<It>) {
    return it.get();
  } else {
    return detail::pointer_in(it.base());
  }
}

}  // namespace weft::inline WEFT_ABI::detail
