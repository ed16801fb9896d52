// From a public call to the overload that serves it.
#pragma once

#include <thrust/detail/weft/policies.hpp>

namespace thrust::detail {

template <class A, bool Counts>
struct system_of : std::type_identity<any_system_tag> {};
template <iterator A>
struct system_of<A, true> : iterator_system<A> {};

/// The system of those of the first Leading arguments that are iterators: a later one may be a value that is
/// a pointer. With any_system alone it is the device's.
template <std::size_t Leading, class... A, std::size_t... I>
WEFT_ANYWHERE auto select_system(std::index_sequence<I...> /*all*/) {
  using found = minimum_system_t<typename system_of<A, (I < Leading)>::type...>;
  return std::conditional_t<std::same_as<found, any_system_tag>, device_system_tag, found>();
}

}  // namespace thrust::detail

/// Declares the public forms of an algorithm, whose own overloads are in `detail::generic`. With a policy,
/// one that ADL finds for the policy's type is a better match than those. Without, the iterators give the
/// policy.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WEFT_THRUST_ALGORITHM(name, leading)                                                        \
  template <class Derived, detail::iterator It, class... A>                                         \
  WEFT_FN auto name(const detail::execution_policy_base<Derived>& exec, It first, A... arguments) { \
    using detail::generic::name;                                                                    \
    return name(detail::derived_cast(exec), first, std::move(arguments)...);                        \
  }                                                                                                 \
  template <detail::iterator It, class... A>                                                        \
  WEFT_FN auto name(It first, A... arguments) {                                                     \
    auto exec = detail::select_system<(leading), It, A...>(std::index_sequence_for<It, A...>{});    \
    return thrust::name(exec, first, std::move(arguments)...);                                      \
  }
// NOLINTEND(bugprone-macro-parentheses)
