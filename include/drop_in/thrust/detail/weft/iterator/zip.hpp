// zip_iterator: several iterators that move together.
#pragma once

#include <thrust/detail/weft/iterator/facade.hpp>
#include <thrust/detail/weft/iterator/zipped.hpp>

namespace thrust {
namespace detail {

template <class First, class... Rest>
struct weakest : std::type_identity<First> {};
template <class A, class B, class... Rest>
struct weakest<A, B, Rest...> : weakest<std::conditional_t<std::derived_from<A, B>, B, A>, Rest...> {};

template <class It>
using value_or_any = std::conditional_t<std::is_void_v<it_value_t<It>>, std::byte, it_value_t<It>>;

}  // namespace detail

template <class IteratorTuple>
class zip_iterator;

/// Two are compared by their first members.
template <class... It>
class zip_iterator<tuple<It...>>
    : public iterator_facade<zip_iterator<tuple<It...>>, tuple<detail::value_or_any<It>...>,
                             detail::minimum_system_t<iterator_system_t<It>...>,
                             typename detail::weakest<iterator_traversal_t<It>...>::type,
                             detail::tuple_of_iterator_references<decltype(*std::declval<It&>())...>,
                             detail::it_difference_t<std::tuple_element_t<0, std::tuple<It...>>>> {
  using references = detail::tuple_of_iterator_references<decltype(*std::declval<It&>())...>;

 public:
  using iterator_tuple = tuple<It...>;

  zip_iterator() = default;
  WEFT_ANYWHERE zip_iterator(iterator_tuple members) : members_(std::move(members)) {}
  WEFT_ANYWHERE zip_iterator(It... members) : members_(members...) {}
  template <std::convertible_to<iterator_tuple> Other>
  WEFT_ANYWHERE zip_iterator(const zip_iterator<Other>& other) : members_(other.get_iterator_tuple()) {}

  WEFT_ANYWHERE const iterator_tuple& get_iterator_tuple() const { return members_; }

 private:
  friend iterator_core_access;

  template <class F>
  WEFT_ANYWHERE decltype(auto) across(const F& f) const {
    return detail::wd::with_indices<sizeof...(It)>(
        [&](auto... i) { return f(thrust::get<i.value>(members_)...); });
  }

  WEFT_ANYWHERE references dereference() const {
    return across([](It&... it) { return references(*it...); });
  }
  WEFT_ANYWHERE void increment() {
    across([](It&... it) { (static_cast<void>(++it), ...); });
  }
  WEFT_ANYWHERE void decrement() {
    across([](It&... it) { (static_cast<void>(--it), ...); });
  }
  WEFT_ANYWHERE void advance(std::ptrdiff_t n) {
    across([n](It&... it) { (thrust::advance(it, n), ...); });
  }
  template <class Other>
  WEFT_ANYWHERE bool equal(const Other& other) const {
    return thrust::get<0>(get_iterator_tuple()) == thrust::get<0>(other.get_iterator_tuple());
  }
  template <class Other>
  WEFT_ANYWHERE auto distance_to(const Other& other) const {
    return thrust::get<0>(other.get_iterator_tuple()) - thrust::get<0>(get_iterator_tuple());
  }

  mutable iterator_tuple members_;  // an output iterator's operator* need not be const
};

template <detail::iterator... It>
WEFT_GUIDE zip_iterator(It...) -> zip_iterator<tuple<It...>>;
template <class... It>
WEFT_GUIDE zip_iterator(tuple<It...>) -> zip_iterator<tuple<It...>>;
template <class Tuple>
WEFT_GUIDE zip_iterator(zip_iterator<Tuple>) -> zip_iterator<Tuple>;

template <class... It>
WEFT_ANYWHERE zip_iterator<tuple<It...>> make_zip_iterator(tuple<It...> members) {
  return {members};
}
template <detail::iterator... It>
WEFT_ANYWHERE zip_iterator<tuple<It...>> make_zip_iterator(It... members) {
  return {tuple<It...>(members...)};
}

}  // namespace thrust
