// The iterators that read no memory: counting_iterator and constant_iterator.
#pragma once

#include <thrust/detail/weft/iterator/facade.hpp>

namespace thrust {
namespace detail {

template <class T>
struct counting_traits {
  using traversal = random_access_traversal_tag;
  using difference =
      std::conditional_t<std::is_integral_v<T> && sizeof(T) < sizeof(int), int, std::ptrdiff_t>;
};
template <iterator It>
struct counting_traits<It> {
  using traversal = iterator_traversal_t<It>;
  using difference = it_difference_t<It>;
};

}  // namespace detail

template <class Incrementable, class System = use_default, class Traversal = use_default,
          class Difference = use_default>
class counting_iterator
    : public iterator_adaptor<
          counting_iterator<Incrementable, System, Traversal, Difference>, Incrementable, Incrementable,
          detail::unless_default<System, any_system_tag>,
          detail::unless_default<Traversal, typename detail::counting_traits<Incrementable>::traversal>,
          Incrementable,
          detail::unless_default<Difference, typename detail::counting_traits<Incrementable>::difference>> {
 public:
  counting_iterator() = default;
  WEFT_ANYWHERE explicit counting_iterator(Incrementable first)
      : counting_iterator::iterator_adaptor(first) {}
  template <class OtherSystem>
  WEFT_ANYWHERE counting_iterator(
      const counting_iterator<Incrementable, OtherSystem, Traversal, Difference>& other)
      : counting_iterator(other.base()) {}

 private:
  friend iterator_core_access;

  WEFT_ANYWHERE Incrementable dereference() const { return this->base(); }

  template <class Other>
  WEFT_ANYWHERE bool equal(const Other& other) const {
    if constexpr (std::is_floating_point_v<Incrementable>) {
      return *this - other == 0;
    } else {
      return this->base() == other.base();
    }
  }
};

template <class Incrementable>
WEFT_ANYWHERE counting_iterator<Incrementable> make_counting_iterator(Incrementable first) {
  return counting_iterator<Incrementable>(first);
}

template <class Value, class Incrementable = use_default, class System = use_default>
class constant_iterator
    : public iterator_adaptor<constant_iterator<Value, Incrementable, System>,
                              counting_iterator<detail::unless_default<Incrementable, std::ptrdiff_t>>, Value,
                              detail::unless_default<System, any_system_tag>, use_default, Value> {
  using index = detail::unless_default<Incrementable, std::ptrdiff_t>;

 public:
  WEFT_ANYWHERE constant_iterator()
    requires std::is_default_constructible_v<Value>
      : value_() {}
  WEFT_ANYWHERE constant_iterator(const Value& value, const index& position = index())
      : constant_iterator::iterator_adaptor(counting_iterator<index>(position)), value_(value) {}
  template <class OtherSystem>
  WEFT_ANYWHERE constant_iterator(const constant_iterator<Value, Incrementable, OtherSystem>& other)
      : constant_iterator(other.value(), *other.base()) {}

  WEFT_ANYWHERE const Value& value() const { return value_; }

 private:
  friend iterator_core_access;

  WEFT_ANYWHERE Value dereference() const { return value_; }

  Value value_;
};

template <class Value>
WEFT_ANYWHERE constant_iterator<Value> make_constant_iterator(Value value) {
  return {value};
}
template <class Value, class Index>
WEFT_ANYWHERE constant_iterator<Value, Index> make_constant_iterator(Value value, Index position) {
  return {value, position};
}

}  // namespace thrust
