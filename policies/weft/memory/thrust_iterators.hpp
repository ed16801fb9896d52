// Knows the iterators of NVIDIA's Thrust by their members and by what ADL finds for them, without its
// headers.
#pragma once

#include <iterator>

#include <weft/support/meta.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Thrust's iterator categories derive from one that names the system.
template <template <class, class, class> class Category, class Standard, class System, class Traversal>
System system_in(const Category<Standard, System, Traversal>*);

template <class It>
using thrust_system_t = decltype(detail::system_in(std::declval<typename It::iterator_category*>()));

/// Only a GPU can dereference it: its system has streams, and it gives no plain reference, as an iterator of
/// managed memory does.
template <class It>
concept of_gpu_system = requires(thrust_system_t<It> system) { get_stream(system); } &&
                        !std::is_reference_v<typename It::reference>;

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
