// Pointers that know their system.
#pragma once

#include <ostream>

#include <thrust/detail/weft/iterator/traits.hpp>

namespace thrust {

template <class Element, class Pointer, class Derived = use_default>
class reference;

template <class Element, class Tag, class Reference = use_default, class Derived = use_default>
class pointer;

namespace detail {

template <class Element, class Tag, class Reference, class Derived>
void is_pointer(const pointer<Element, Tag, Reference, Derived>&);

template <class P>
concept tagged_pointer = requires(const P& p) { detail::is_pointer(p); };

/// X, with U as its first template argument or as what it refers to.
template <class X, class U>
struct with_element : std::type_identity<X> {};
template <class T, class U>
struct with_element<T&, U> : std::add_lvalue_reference<U> {};
template <class U>
struct with_element<void, U> : std::add_lvalue_reference<U> {};
template <template <class...> class X, class T, class... Rest, class U>
struct with_element<X<T, Rest...>, U> : std::type_identity<X<U, Rest...>> {};

}  // namespace detail

template <class Element, class Tag, class Reference, class Derived>
class pointer {
  using self = detail::unless_default<Derived, pointer>;

  template <class Other>
  static constexpr bool same_system =
      std::same_as<iterator_system_t<Other>, Tag> || std::is_convertible_v<iterator_system_t<Other>, Tag>;

 public:
  using element_type = Element;
  using value_type = std::remove_cv_t<Element>;
  using reference = std::conditional_t<std::is_void_v<Element>, void,
                                       detail::unless_default<Reference, thrust::reference<Element, self>>>;
  using difference_type = std::ptrdiff_t;
  using iterator_category = detail::category_for<Tag, random_access_traversal_tag>;
  using raw_pointer = Element*;
  using contiguous_type = self;
  template <class U>
  using rebind = std::conditional_t<std::same_as<Derived, use_default>,
                                    pointer<U, Tag, typename detail::with_element<Reference, U>::type>,
                                    typename detail::with_element<Derived, U>::type>;

  pointer() = default;
  WEFT_ANYWHERE pointer(std::nullptr_t /*null*/) {}
  template <class Other>
  WEFT_ANYWHERE explicit pointer(Other* p) : p_(static_cast<Element*>(p)) {}

  /// Explicit where the same conversion of raw pointers is.
  template <detail::tagged_pointer Other>
    requires same_system<Other> && requires(const Other& other) { static_cast<Element*>(other.get()); }
  WEFT_ANYWHERE explicit(!std::is_convertible_v<typename Other::raw_pointer, Element*>)
      pointer(const Other& other)
      : p_(static_cast<Element*>(other.get())) {}

  template <class T = Element>
  static WEFT_ANYWHERE self pointer_to(std::type_identity_t<T>& element) {
    return self(thrust::addressof(element));
  }

  WEFT_ANYWHERE Element* get() const { return p_; }
  WEFT_ANYWHERE Element* base() const { return p_; }
  WEFT_ANYWHERE Element* operator->() const { return p_; }
  WEFT_ANYWHERE explicit operator bool() const { return p_ != nullptr; }

  WEFT_ANYWHERE reference operator*() const {
    if constexpr (std::is_reference_v<reference>) {
      return *p_;
    } else {
      return reference(self(p_));
    }
  }
  WEFT_ANYWHERE reference operator[](difference_type n) const { return *self(p_ + n); }

  WEFT_ANYWHERE self& operator+=(difference_type n) {
    p_ += n;
    return static_cast<self&>(*this);
  }
  WEFT_ANYWHERE self& operator-=(difference_type n) { return *this += -n; }
  WEFT_ANYWHERE self& operator++() { return *this += 1; }
  WEFT_ANYWHERE self& operator--() { return *this -= 1; }
  WEFT_ANYWHERE self operator++(int) { return self(p_++); }
  WEFT_ANYWHERE self operator--(int) { return self(p_--); }
  WEFT_ANYWHERE self operator+(difference_type n) const { return self(p_ + n); }
  WEFT_ANYWHERE self operator-(difference_type n) const { return self(p_ - n); }
  friend WEFT_ANYWHERE self operator+(difference_type n, const pointer& p) { return p + n; }

  WEFT_ANYWHERE bool operator==(std::nullptr_t /*null*/) const { return p_ == nullptr; }

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                                      const pointer& p) {
    return out << static_cast<const void*>(p.p_);
  }

 private:
  Element* p_ = nullptr;
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WEFT_THRUST_ON_ADDRESSES(symbol)                                                         \
  template <detail::tagged_pointer A, detail::tagged_pointer B>                                  \
  WEFT_ANYWHERE auto operator symbol(const A& a, const B& b)->decltype(a.get() symbol b.get()) { \
    return a.get() symbol b.get();                                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)
WEFT_THRUST_ON_ADDRESSES(-)
WEFT_THRUST_ON_ADDRESSES(==)
WEFT_THRUST_ON_ADDRESSES(<)
WEFT_THRUST_ON_ADDRESSES(>)
WEFT_THRUST_ON_ADDRESSES(<=)
WEFT_THRUST_ON_ADDRESSES(>=)
#undef WEFT_THRUST_ON_ADDRESSES

template <class Pointer>
  requires std::is_pointer_v<Pointer> || requires(const Pointer& p) { p.get(); }
WEFT_ANYWHERE auto* raw_pointer_cast(Pointer p) {
  if constexpr (std::is_pointer_v<Pointer>) {
    return p;
  } else {
    return p.get();
  }
}

template <class To, class From>
WEFT_FN To reinterpret_pointer_cast(From p) {
  return To(reinterpret_cast<decltype(thrust::raw_pointer_cast(To()))>(thrust::raw_pointer_cast(p)));
}
template <class To, class From>
WEFT_ANYWHERE To static_pointer_cast(From p) {
  return To(static_cast<decltype(thrust::raw_pointer_cast(To()))>(thrust::raw_pointer_cast(p)));
}

/// The address that a contiguous iterator stands for. No element is touched.
template <class It>
  requires is_contiguous_iterator_v<It>
WEFT_ANYWHERE auto* unwrap_contiguous_iterator(const It& it) {
  if constexpr (std::contiguous_iterator<It>) {
    return std::to_address(it);
  } else if constexpr (detail::tagged_pointer<It> || detail::wd::instance_of<It, ::weft::device_iterator>) {
    return it.get();
  } else if constexpr (requires { typename It::contiguous_type; }) {
    return thrust::unwrap_contiguous_iterator(it.base());
  } else {
    return thrust::raw_pointer_cast(&*it);
  }
}

template <class It>
WEFT_ANYWHERE auto try_unwrap_contiguous_iterator(const It& it) {
  if constexpr (is_contiguous_iterator_v<It>) {
    return thrust::unwrap_contiguous_iterator(it);
  } else {
    return it;
  }
}

template <class It>
using unwrap_contiguous_iterator_t = decltype(thrust::unwrap_contiguous_iterator(std::declval<It>()));
template <class It>
using try_unwrap_contiguous_iterator_t = decltype(thrust::try_unwrap_contiguous_iterator(std::declval<It>()));

}  // namespace thrust

// A class cannot have a member named as itself, so the traits name the `pointer`.
template <thrust::detail::tagged_pointer P>
struct std::iterator_traits<P> {
  using value_type = typename P::value_type;
  using reference = typename P::reference;
  using pointer = typename P::raw_pointer;
  using difference_type = std::ptrdiff_t;
  using iterator_category = typename P::iterator_category;
};
