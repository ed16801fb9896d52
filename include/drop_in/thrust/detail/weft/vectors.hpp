// host_vector and device_vector.
#pragma once

#include <thrust/detail/weft/device_memory.hpp>
#include <thrust/detail/weft/vector_base.hpp>

namespace thrust {

template <class T, class Allocator = std::allocator<T>>
class host_vector : public detail::vector_base<T, Allocator> {
  using base = detail::vector_base<T, Allocator>;

 public:
  using base::base;
  using base::operator=;

  host_vector() = default;
  host_vector(const base& other) : base(other) {}
  host_vector(std::initializer_list<T> values) : base(values) {}

  // NOLINTNEXTLINE(*-swap, bugprone-exception-escape): may throw
  friend void swap(host_vector& a, host_vector& b) { a.swap(b); }
};

template <std::integral Size, class T>
host_vector(Size, T) -> host_vector<T>;

inline namespace WEFT_ABI {

template <class T, class Allocator = device_allocator<T>>
class device_vector : public detail::vector_base<T, Allocator> {
  using base = detail::vector_base<T, Allocator>;

 public:
  using base::base;
  using base::operator=;

  device_vector() = default;
  device_vector(const base& other) : base(other) {}
  device_vector(std::initializer_list<T> values) : base(values) {}

  // NOLINTNEXTLINE(*-swap, bugprone-exception-escape): may throw
  friend void swap(device_vector& a, device_vector& b) { a.swap(b); }
};

template <std::integral Size, class T>
device_vector(Size, T) -> device_vector<T>;

}  // namespace WEFT_ABI

}  // namespace thrust
