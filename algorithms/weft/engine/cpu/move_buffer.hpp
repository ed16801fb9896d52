// The CPU's scratch for elements of any type, which they are moved into and out of.
#pragma once

#include <weft/engine/cpu/runs.hpp>
#include <weft/views/transform.hpp>

namespace weft::inline WEFT_ABI::detail {

/// One element of a move_buffer. It needs no default constructor of T.
template <class T>
class buffer_slot {
 public:
  buffer_slot() {}  // NOLINT(modernize-use-equals-default): would zero the slot

  buffer_slot& operator=(T value) {
    if constexpr (device_element<T>) {
      detail::construct_at(&slot_.value, std::move(value));
    } else {
      slot_.emplace(std::move(value));
    }
    return *this;
  }

  T take() { return std::move(held()); }
  T& held() {
    if constexpr (device_element<T>) {
      return slot_.value;
    } else {
      return *slot_;
    }
  }

 private:
  std::conditional_t<device_element<T>, uninitialized_slot<T>, std::optional<T>> slot_;
};

/// Elements are written to in(), and read once from out().
template <class T>
class move_buffer {
 public:
  explicit move_buffer(std::size_t size) : places_(size), size_(size) {}

  auto in() { return span_view<place, space::host>(places_.data(), size_); }
  auto out() {
    if constexpr (bytewise<T>) {
      return in();
    } else {
      return views::transform(in(), take_one{});
    }
  }

 private:
  using place = std::conditional_t<bytewise<T>, T, buffer_slot<T>>;
  struct take_one {
    T operator()(buffer_slot<T>& p) const { return p.take(); }
  };

  heap_array<place> places_;
  std::size_t size_;
};

}  // namespace weft::inline WEFT_ABI::detail
