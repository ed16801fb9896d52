// An iterator whose type says that it points into device memory.
#pragma once

#include <weft/memory/thrust_iterators.hpp>
#include <weft/stream/stream_state.hpp>
#include <weft/support/iterator_base.hpp>
#include <weft/support/maybe.hpp>
#include <weft/support/range_access.hpp>

namespace weft::inline WEFT_ABI {

template <class T>
class device_reference;

namespace detail {

/// Copies on the default stream, and returns when the bytes have arrived. An emulated kernel runs the host's
/// code, but reaches the memory as any kernel does.
inline void copy_now(void* to, const void* from, std::size_t bytes) {
  if (runtime::emulating_kernel()) {
    std::memcpy(to, from, bytes);
    return;
  }
  const call_scope scope("device_reference");
  runtime::copy(to, from, bytes, default_stream().stream);
  default_stream().wait();
}

template <class X>
WEFT_ANYWHERE const X& compared(const X& x) {
  return x;  // NOLINT(bugprone-return-const-ref-from-parameter): used within its caller's expression
}
template <class T>
WEFT_ANYWHERE std::remove_const_t<T> compared(const device_reference<T>& x) {
  return x;
}

/// Whether any X is a device_reference to a class. Built-in types compare through the implicit conversion.
template <class... X>
// NOLINTNEXTLINE(misc-redundant-expression): two operands may be alike
inline constexpr bool refers_to_class = (refers_to_class<X> || ...);
template <class X>
inline constexpr bool refers_to_class<X> = false;
template <class T>
inline constexpr bool refers_to_class<device_reference<T>> = std::is_class_v<T>;

/// Forwards comparisons to the elements, since a conversion does not find member or template operators.
struct compares_elements {
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WEFT_COMPARE_ELEMENTS(symbol)                                                             \
  template <class A, class B>                                                                     \
    requires refers_to_class<A, B> &&                                                             \
             requires(const A& a, const B& b) { detail::compared(a) symbol detail::compared(b); } \
  friend WEFT_ANYWHERE auto operator symbol(const A& a, const B& b) {                             \
    return detail::compared(a) symbol detail::compared(b);                                        \
  }
  // NOLINTEND(bugprone-macro-parentheses)
  WEFT_COMPARE_ELEMENTS(==)
  WEFT_COMPARE_ELEMENTS(!=)
  WEFT_COMPARE_ELEMENTS(<)
  WEFT_COMPARE_ELEMENTS(<=)
  WEFT_COMPARE_ELEMENTS(>)
  WEFT_COMPARE_ELEMENTS(>=)
#undef WEFT_COMPARE_ELEMENTS
};

}  // namespace detail

/// One element in device memory. On the host, each read or write is a copy and a wait.
template <class T>
class device_reference : detail::compares_elements {
 public:
  using value_type = std::remove_const_t<T>;
  /// Thrust's kernels use these two aliases and operator& to turn the proxy into a plain reference.
  using wrapped_reference_hint = void;
  using pointer = T*;

  WEFT_FN explicit device_reference(T* address) : address_(address) {}
  device_reference(const device_reference&) = default;
  device_reference(device_reference&&) = default;
  /// `auto held = std::move(*it)` keeps the value that the element has now, as libstdc++'s ranges::rotate
  /// expects. That is why an iterator gives a const reference.
  // NOLINTNEXTLINE(performance-noexcept-move-constructor): a copy may fail
  WEFT_ANYWHERE device_reference(const device_reference&& other) : address_(other.address_) {
    held_.emplace(static_cast<value_type>(other));
  }

  /// The device pointer.
  WEFT_ANYWHERE T* operator&() const { return address_; }

  WEFT_ANYWHERE operator value_type() const {
    if (held_) return *held_;
    if constexpr (config::device_pass) {
      return *address_;
    } else {
      detail::uninitialized_slot<value_type> slot;
      detail::copy_now(static_cast<void*>(&slot), address_, sizeof(T));
      return slot.value;
    }
  }

  // NOLINTBEGIN(misc-unconventional-assign-operator,bugprone-unhandled-self-assignment): a reference
  WEFT_ANYWHERE const device_reference& operator=(const value_type& value) const
    requires(!std::is_const_v<T>)
  {
    if (held_) held_.emplace(value);
    if constexpr (config::device_pass) {
      detail::overwrite(*address_, value);
    } else {
      detail::copy_now(static_cast<void*>(address_), &value, sizeof(T));
    }
    return *this;
  }
  WEFT_ANYWHERE const device_reference& operator=(const device_reference& other) const {
    return *this = static_cast<value_type>(other);
  }
  // NOLINTEND(misc-unconventional-assign-operator,bugprone-unhandled-self-assignment)

  /// Swaps the elements. Taking the proxies by value makes this a better match than std::swap for lvalues.
  // NOLINTBEGIN(performance-noexcept-swap,bugprone-exception-escape): a copy may fail
  friend WEFT_FN void swap(device_reference a, device_reference b)
    requires(!std::is_const_v<T>)
  {
    value_type held = a;
    swap(held, b);
    a = held;
  }
  friend WEFT_FN void swap(value_type& a, const device_reference& b)
    requires(!std::is_const_v<T>)
  {
    const value_type held = b;
    b = a;
    detail::overwrite(a, held);
  }
  friend WEFT_FN void swap(const device_reference& a, value_type& b)
    requires(!std::is_const_v<T>)
  {
    swap(b, a);
  }
  // NOLINTEND(performance-noexcept-swap,bugprone-exception-escape)

 private:
  T* address_;
  mutable detail::flagged<value_type> held_;
};

template <class T>
class device_iterator : public detail::iterator_base<device_iterator<T>, T*> {
 public:
  using value_type = std::remove_const_t<T>;
  using reference = const device_reference<T>;

  device_iterator() = default;
  WEFT_ANYWHERE explicit device_iterator(T* address) : detail::iterator_base<device_iterator, T*>(address) {}
  template <class U>
    requires(std::is_const_v<T> && std::same_as<U, value_type>)
  WEFT_ANYWHERE device_iterator(device_iterator<U> other) : device_iterator(other.get()) {}

  /// The device pointer.
  [[nodiscard]] WEFT_ANYWHERE T* get() const { return this->position_; }
  // NOLINTNEXTLINE(readability-const-return-type): see device_reference's constructors
  WEFT_ANYWHERE reference operator*() const { return reference(get()); }
};

namespace detail {

template <class R>
concept device_range =
    instance_of<std::ranges::iterator_t<R>, device_iterator> ||
    (wraps_pointer<std::ranges::iterator_t<R>> && of_gpu_system<std::ranges::iterator_t<R>>);

/// A range whose elements lie side by side, on the host or on the device.
template <class R>
concept flat_range = std::ranges::sized_range<R> && (std::ranges::contiguous_range<R> || device_range<R> ||
                                                     wraps_pointer<std::ranges::iterator_t<R>>);

template <flat_range R>
auto* address_of(R& range) {
  if constexpr (wraps_pointer<std::ranges::iterator_t<R>>) {
    return detail::pointer_in(std::ranges::begin(range));
  } else if constexpr (device_range<R>) {
    return std::ranges::begin(range).get();
  } else {
    return std::ranges::data(range);
  }
}

}  // namespace detail
}  // namespace weft::inline WEFT_ABI
