// An iterator whose type says that it points into device memory.
#pragma once

#include <ranges>

#include <weft/execution/stream_state.hpp>
#include <weft/memory/thrust_iterators.hpp>
#include <weft/support/iterator_base.hpp>
#include <weft/support/range_access.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

/// Copies on the default stream, and returns when the bytes have arrived.
inline void copy_now(void* to, const void* from, std::size_t bytes) {
  const call_scope scope("device_reference");
  runtime::copy(to, from, bytes, default_stream().stream);
  default_stream().wait();
}

}  // namespace detail

/// One element in device memory. On the host, each read or write is a copy and a wait.
template <class T>
class device_reference {
 public:
  using value_type = std::remove_const_t<T>;

  WEFT_FN explicit device_reference(T* address) : address_(address) {}
  device_reference(const device_reference&) = default;
  ~device_reference() = default;

  WEFT_ANYWHERE operator value_type() const {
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

 private:
  T* address_;
};

template <class T>
class device_iterator : public detail::iterator_base<device_iterator<T>, T*> {
 public:
  using value_type = std::remove_const_t<T>;
  using reference = device_reference<T>;

  device_iterator() = default;
  WEFT_ANYWHERE explicit device_iterator(T* address) : detail::iterator_base<device_iterator, T*>(address) {}
  template <class U>
    requires(std::is_const_v<T> && std::same_as<U, value_type>)
  WEFT_ANYWHERE device_iterator(device_iterator<U> other) : device_iterator(other.get()) {}

  /// The device pointer.
  [[nodiscard]] WEFT_ANYWHERE T* get() const { return this->position_; }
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
