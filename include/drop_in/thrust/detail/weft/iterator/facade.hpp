// iterator_facade and iterator_adaptor, which make a whole iterator of a few member functions.
#pragma once

#include <thrust/detail/weft/iterator/traits.hpp>

namespace thrust {

/// An iterator befriends it, and may then keep its core functions private.
class iterator_core_access {
 public:
  template <class It>
  static WEFT_ANYWHERE typename It::reference dereference(const It& it) {
    return it.dereference();
  }
  template <class It>
  static WEFT_ANYWHERE void increment(It& it) {
    it.increment();
  }
  template <class It>
  static WEFT_ANYWHERE void decrement(It& it) {
    it.decrement();
  }
  template <class It>
  static WEFT_ANYWHERE void advance(It& it, typename It::difference_type n) {
    it.advance(n);
  }
  template <class A, class B>
  static WEFT_ANYWHERE bool equal(const A& a, const B& b) {
    if constexpr (std::is_convertible_v<B, A>) {
      return a.equal(b);
    } else {
      return b.equal(a);
    }
  }
  /// `a - b`
  template <class A, class B>
  static WEFT_ANYWHERE typename A::difference_type difference(const A& a, const B& b) {
    if constexpr (std::is_convertible_v<A, B>) {
      return b.distance_to(a);
    } else {
      return -a.distance_to(b);
    }
  }
};

namespace detail {

/// What the comparisons of facades are declared on.
template <class Derived>
struct facade_base {
  WEFT_ANYWHERE const Derived& derived() const { return static_cast<const Derived&>(*this); }
  WEFT_ANYWHERE Derived& derived() { return static_cast<Derived&>(*this); }
};

template <class A, class B>
WEFT_ANYWHERE typename A::difference_type operator-(const facade_base<A>& a, const facade_base<B>& b) {
  return iterator_core_access::difference(a.derived(), b.derived());
}
template <class A, class B>
WEFT_ANYWHERE bool operator==(const facade_base<A>& a, const facade_base<B>& b) {
  return iterator_core_access::equal(a.derived(), b.derived());
}
template <class A, class B>
WEFT_ANYWHERE bool operator<(const facade_base<A>& a, const facade_base<B>& b) {
  return a - b < 0;
}
template <class A, class B>
WEFT_ANYWHERE bool operator>(const facade_base<A>& a, const facade_base<B>& b) {
  return a - b > 0;
}
template <class A, class B>
WEFT_ANYWHERE bool operator<=(const facade_base<A>& a, const facade_base<B>& b) {
  return a - b <= 0;
}
template <class A, class B>
WEFT_ANYWHERE bool operator>=(const facade_base<A>& a, const facade_base<B>& b) {
  return a - b >= 0;
}

}  // namespace detail

/// Derived has dereference(), equal(other) and increment(); to move back decrement(); and to jump
/// advance(n) and distance_to(other).
template <class Derived, class Value, class System, class Traversal, class Reference,
          class Difference = std::ptrdiff_t>
class iterator_facade : public detail::facade_base<Derived> {
 public:
  using value_type = std::remove_const_t<Value>;
  using reference = Reference;
  using pointer = void;
  using difference_type = Difference;
  using iterator_category = detail::category_for<System, Traversal>;

  WEFT_ANYWHERE reference operator*() const { return iterator_core_access::dereference(this->derived()); }
  WEFT_ANYWHERE reference operator[](difference_type n) const { return *(*this + n); }
  WEFT_ANYWHERE auto* operator->() const
    requires std::is_lvalue_reference_v<Reference>
  {
    return thrust::addressof(**this);
  }

  WEFT_ANYWHERE Derived& operator++() {
    iterator_core_access::increment(this->derived());
    return this->derived();
  }
  WEFT_ANYWHERE Derived& operator--() {
    iterator_core_access::decrement(this->derived());
    return this->derived();
  }
  WEFT_ANYWHERE Derived operator++(int) {
    Derived before(this->derived());
    ++*this;
    return before;
  }
  WEFT_ANYWHERE Derived operator--(int) {
    Derived before(this->derived());
    --*this;
    return before;
  }
  WEFT_ANYWHERE Derived& operator+=(difference_type n) {
    iterator_core_access::advance(this->derived(), n);
    return this->derived();
  }
  WEFT_ANYWHERE Derived& operator-=(difference_type n) { return *this += -n; }

  WEFT_ANYWHERE Derived operator+(difference_type n) const {
    Derived moved(this->derived());
    iterator_core_access::advance(moved, n);
    return moved;
  }
  WEFT_ANYWHERE Derived operator-(difference_type n) const { return *this + -n; }
  friend WEFT_ANYWHERE Derived operator+(difference_type n, const iterator_facade& it) { return it + n; }

 protected:
  using iterator_facade_ = iterator_facade;  // NOLINT(readability-identifier-naming): Thrust's name
};

namespace detail {

/// Given, or if that is use_default, what Trait says of Base.
template <class Given, template <class> class Trait, class Base>
using given_or = typename std::conditional_t<std::same_as<Given, use_default>, Trait<Base>,
                                             std::type_identity<Given>>::type;

template <class Value, class Reference, class Base>
using adapted_reference =
    given_or<std::conditional_t<std::same_as<Reference, use_default> && !std::same_as<Value, use_default>,
                                std::add_lvalue_reference_t<Value>, Reference>,
             iterator_reference, Base>;

}  // namespace detail

/// A facade whose core functions pass on to a Base, but for those that Derived has itself.
template <class Derived, class Base, class Value = use_default, class System = use_default,
          class Traversal = use_default, class Reference = use_default, class Difference = use_default>
class iterator_adaptor : public iterator_facade<Derived, detail::given_or<Value, iterator_value, Base>,
                                                detail::given_or<System, iterator_system, Base>,
                                                detail::given_or<Traversal, iterator_traversal, Base>,
                                                detail::adapted_reference<Value, Reference, Base>,
                                                detail::given_or<Difference, iterator_difference, Base>> {
 public:
  using base_type = Base;
  using reference = detail::adapted_reference<Value, Reference, Base>;
  using difference_type = detail::given_or<Difference, iterator_difference, Base>;

  WEFT_ANYWHERE iterator_adaptor()
    requires std::is_default_constructible_v<Base>
      : base_() {}
  WEFT_ANYWHERE explicit iterator_adaptor(Base base) : base_(std::move(base)) {}

  WEFT_ANYWHERE const Base& base() const { return base_; }

 protected:
  WEFT_ANYWHERE const Base& base_reference() const { return base_; }
  WEFT_ANYWHERE Base& base_reference() { return base_; }

 private:
  friend iterator_core_access;

  WEFT_ANYWHERE reference dereference() const { return *base_; }
  WEFT_ANYWHERE void increment() { ++base_; }
  WEFT_ANYWHERE void decrement() { --base_; }
  WEFT_ANYWHERE void advance(difference_type n) {
    if constexpr (detail::iterator<Base>) {
      thrust::advance(base_, n);
    } else if constexpr (std::is_unsigned_v<Base>) {
      base_ = static_cast<Base>(base_ + static_cast<Base>(n));
    } else {
      base_ = static_cast<Base>(base_ + n);
    }
  }
  template <class Other>
  WEFT_ANYWHERE bool equal(const Other& other) const {
    return base_ == other.base();
  }
  template <class Other>
  WEFT_ANYWHERE difference_type distance_to(const Other& other) const {
    if constexpr (std::is_arithmetic_v<Base>) {
      return static_cast<difference_type>(other.base()) - static_cast<difference_type>(base_);
    } else {
      return other.base() - base_;
    }
  }

  Base base_;
};

}  // namespace thrust
