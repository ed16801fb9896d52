// The device's allocators, and its malloc, free, new and delete.
#pragma once

#include <thrust/detail/weft/algorithm/copy.hpp>
#include <thrust/detail/weft/system_memory.hpp>

namespace thrust::inline WEFT_ABI {

/// Room for `count` T, or that many bytes. Throws std::bad_alloc if there is none.
template <class T = void>
device_ptr<T> device_malloc(std::size_t count) {
  T* p = thrust::malloc<T>(device_system_tag{}, count).get();
  if (p == nullptr && count != 0) throw std::bad_alloc();
  return device_ptr<T>(p);
}

template <class T>
void device_free(device_ptr<T> p) {
  thrust::free(device_system_tag{}, p);
}

/// Constructs `count` T at `where`.
template <class T>
device_ptr<T> device_new(device_ptr<void> where, const T& value, std::size_t count = 1) {
  const device_ptr<T> first(static_cast<T*>(where.get()));
  thrust::uninitialized_fill_n(first, count, value);
  return first;
}
template <class T>
device_ptr<T> device_new(device_ptr<void> where, std::size_t count = 1) {
  device_system_tag exec;
  detail::value_initialize_n(exec, static_cast<T*>(where.get()), count);
  return device_ptr<T>(static_cast<T*>(where.get()));
}
template <class T>
device_ptr<T> device_new(std::size_t count = 1) {
  return thrust::device_new<T>(thrust::device_malloc<T>(count), count);
}

template <class T>
void device_delete(device_ptr<T> first, std::size_t count = 1) {
  device_system_tag exec;
  detail::destroy_n(exec, first.get(), count);
  thrust::device_free(first);
}

template <class T>
class device_allocator
    : public mr::stateless_resource_allocator<T, device_ptr_memory_resource<device_memory_resource>> {
 public:
  template <class U>
  struct rebind {
    using other = device_allocator<U>;
  };

  device_allocator() = default;
  template <class U>
  WEFT_FN device_allocator(const device_allocator<U>& other)
      : device_allocator::stateless_resource_allocator(other) {}
};

/// Has no state, so that a derived allocator can be made inside a kernel.
template <class T>
class device_malloc_allocator {
 public:
  using value_type = T;
  using pointer = device_ptr<T>;
  using const_pointer = device_ptr<const T>;
  using reference = device_reference<T>;
  using const_reference = device_reference<const T>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;

  template <class U>
  struct rebind {
    using other = device_malloc_allocator<U>;
  };

  device_malloc_allocator() = default;
  template <class U>
  WEFT_FN device_malloc_allocator(const device_malloc_allocator<U>& /*other*/) {}

  WEFT_FN pointer address(reference r) const { return &r; }
  WEFT_FN const_pointer address(const_reference r) const { return &r; }
  WEFT_FN size_type max_size() const { return PTRDIFF_MAX / sizeof(T); }

  pointer allocate(size_type count, const_pointer /*hint*/ = nullptr) {
    return thrust::device_malloc<T>(count);
  }
  void deallocate(pointer p, size_type /*count*/) noexcept { thrust::device_free(p); }

  bool operator==(const device_malloc_allocator&) const = default;
};

template <class T>
using device_new_allocator = device_malloc_allocator<T>;

}  // namespace thrust::inline WEFT_ABI
