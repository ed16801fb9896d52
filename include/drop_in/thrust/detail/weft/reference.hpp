// References to elements that the host may be unable to reach, and device_ptr and device_reference.
#pragma once

#include <thrust/detail/weft/errors.hpp>
#include <thrust/detail/weft/pointer.hpp>

namespace thrust {
namespace detail {

/// The bytes of a T, whose constructors and destructor they neither need nor run. That is how a type that is
/// not trivial crosses to the GPU and moves within a kernel.
template <class T>
struct WEFT_RAW_BYTES(alignof(T)) bytes_of {
  using type = T;

  wd::word_for<alignof(T)> words[sizeof(T) / sizeof(wd::word_for<alignof(T)>)];

  static WEFT_FN bytes_of from(const T& value) {
    bytes_of result;
    WEFT_COPY_BYTES(result.words, static_cast<const void*>(thrust::addressof(value)), sizeof(T));
    return result;
  }
  WEFT_FN T& get() const { return *std::launder(reinterpret_cast<T*>(const_cast<bytes_of*>(this))); }
};

/// A kernel for one thread.
template <class T>
struct assign_one {
  T* target;
  bytes_of<T> value;

  WEFT_DEVICE_INLINE void operator()() const { *target = std::as_const(value.get()); }
};

template <class T>
T fetch(const T* from) {
  bytes_of<T> bytes;
  wd::copy_now(&bytes, from, sizeof(T));
  if constexpr (!::weft::device_element<T> && std::is_default_constructible_v<T> &&
                std::is_copy_assignable_v<T>) {
    T value;  // as in Thrust, it is assigned, not copy-constructed
    value = std::as_const(bytes.get());
    return value;
  } else {
    return std::as_const(bytes.get());
  }
}

template <class T>
void deposit(T* to, const T& value) {
  if constexpr (is_trivially_relocatable_v<T>) {
    wd::copy_now(to, thrust::addressof(value), sizeof(T));
  } else {
    wd::default_stream().launch<1>({1, 1}, assign_one<T>{to, bytes_of<T>::from(value)});
    wd::default_stream().wait();
  }
}

}  // namespace detail

/// Stands for an Element&. On the host, each read and each write of a GPU's element is a copy that waits.
template <class Element, class Pointer, class Derived>
class reference {
  using self = detail::unless_default<Derived, reference>;

 public:
  using pointer = Pointer;
  using value_type = std::remove_cv_t<Element>;

  WEFT_ANYWHERE explicit reference(const pointer& p) : p_(p) {}
  reference(const reference&) = default;
  ~reference() = default;
  template <class OtherElement, std::convertible_to<Pointer> OtherPointer, class OtherDerived>
  WEFT_ANYWHERE reference(const reference<OtherElement, OtherPointer, OtherDerived>& other) : p_(&other) {}

  WEFT_ANYWHERE pointer operator&() const { return p_; }  // NOLINT(google-runtime-operator)

  WEFT_FN operator value_type() const {
    if constexpr (detail::gpu_system<iterator_system_t<Pointer>>) {
      return detail::by_site([&] { return detail::fetch<value_type>(p_.get()); },
                             [&](auto) -> value_type { return *p_.get(); });
    } else {
      return *p_.get();
    }
  }

  // NOLINTBEGIN(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment): they assign through
  WEFT_FN const self& operator=(const value_type& value) const {
    if constexpr (detail::gpu_system<iterator_system_t<Pointer>>) {
      detail::by_site([&] { detail::deposit(p_.get(), value); }, [&](auto) { *p_.get() = value; });
    } else {
      *p_.get() = value;
    }
    return static_cast<const self&>(*this);
  }
  WEFT_FN const self& operator=(const reference& other) const { return *this = other.value(); }
  template <class OtherElement, class OtherPointer, class OtherDerived>
  WEFT_FN const self& operator=(const reference<OtherElement, OtherPointer, OtherDerived>& other) const {
    return *this = static_cast<value_type>(other.operator std::remove_cv_t<OtherElement>());
  }
  // NOLINTEND(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WEFT_THRUST_UPDATE(symbol)                                        \
  WEFT_FN const self& operator symbol(const value_type & operand) const { \
    value_type changed = value();                                         \
    changed symbol operand;                                               \
    return *this = changed;                                               \
  }
  // NOLINTEND(bugprone-macro-parentheses)
  WEFT_THRUST_UPDATE(+=)
  WEFT_THRUST_UPDATE(-=)
  WEFT_THRUST_UPDATE(*=)
  WEFT_THRUST_UPDATE(/=)
  WEFT_THRUST_UPDATE(%=)
  WEFT_THRUST_UPDATE(<<=)
  WEFT_THRUST_UPDATE(>>=)
  WEFT_THRUST_UPDATE(&=)
  WEFT_THRUST_UPDATE(|=)
  WEFT_THRUST_UPDATE(^=)
#undef WEFT_THRUST_UPDATE

  WEFT_FN const self& operator++() const {
    value_type changed = value();
    return *this = ++changed;
  }
  WEFT_FN const self& operator--() const {
    value_type changed = value();
    return *this = --changed;
  }
  WEFT_FN value_type operator++(int) const {
    value_type before = value();
    ++*this;
    return before;
  }
  WEFT_FN value_type operator--(int) const {
    value_type before = value();
    --*this;
    return before;
  }

  // NOLINTNEXTLINE(*-swap, bugprone-exception-escape): may throw
  WEFT_FN void swap(const self& other) const {
    const value_type held = value();
    *this = other;
    other = held;
  }
  // NOLINTNEXTLINE(*-swap, bugprone-exception-escape): may throw
  friend WEFT_FN void swap(self a, self b) { a.swap(b); }

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                                      const reference& r) {
    return out << r.value();
  }

 private:
  WEFT_FN value_type value() const { return operator value_type(); }

  Pointer p_;
};

template <class T, class Tag>
using tagged_reference = reference<T, pointer<T, Tag>>;

inline namespace WEFT_ABI {

template <class T>
class device_reference;

template <class T>
class device_ptr : public pointer<T, device_system_tag, device_reference<T>, device_ptr<T>> {
 public:
  using thrust::pointer<T, device_system_tag, device_reference<T>, device_ptr<T>>::pointer;
};

template <class T>
WEFT_GUIDE device_ptr(T*) -> device_ptr<T>;

template <class T>
class device_reference : public reference<T, device_ptr<T>, device_reference<T>> {
  using base = thrust::reference<T, device_ptr<T>, device_reference<T>>;

 public:
  using base::base;
  using base::operator=;
  device_reference(const device_reference&) = default;
  ~device_reference() = default;
  // NOLINTNEXTLINE(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment): assigns through
  WEFT_FN const device_reference& operator=(const device_reference& other) const {
    return base::operator=(other);
  }
};

template <class T>
WEFT_ANYWHERE device_ptr<T> device_pointer_cast(T* p) {
  return device_ptr<T>(p);
}
template <class T>
WEFT_ANYWHERE device_ptr<T> device_pointer_cast(const device_ptr<T>& p) {
  return p;
}

template <class T>
// NOLINTNEXTLINE(*-swap, bugprone-exception-escape): may throw
WEFT_FN void swap(device_reference<T> a, device_reference<T> b) {
  a.swap(b);
}

}  // namespace WEFT_ABI

/// To memory that the host and the device both reach.
template <class T>
using universal_ptr = pointer<T, device_system_tag, std::add_lvalue_reference_t<T>>;

namespace detail {

template <class Element, class Pointer, class Derived>
void is_reference(const reference<Element, Pointer, Derived>&);

template <class R>
concept tagged_proxy = requires(const R& r) { detail::is_reference(r); };

}  // namespace detail
}  // namespace thrust

// So that iterators with such references model the standard's concepts.
template <thrust::detail::tagged_proxy R, class T, template <class> class RQual, template <class> class TQual>
  requires std::same_as<T, typename R::value_type>
struct std::basic_common_reference<R, T, RQual, TQual> : std::type_identity<T> {};
template <class T, thrust::detail::tagged_proxy R, template <class> class TQual, template <class> class RQual>
  requires std::same_as<T, typename R::value_type>
struct std::basic_common_reference<T, R, TQual, RQual> : std::type_identity<T> {};
