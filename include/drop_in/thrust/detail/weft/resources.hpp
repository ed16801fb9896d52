// Memory resources, and the allocators that draw from them.
#pragma once

#include <cstddef>
#include <limits>
#include <new>

#include <thrust/detail/weft/reference.hpp>

#define THRUST_MR_DEFAULT_ALIGNMENT alignof(::std::max_align_t)

namespace thrust::mr {

template <class Pointer = void*>
class memory_resource {
 public:
  using pointer = Pointer;

  virtual ~memory_resource() = default;

  [[nodiscard]] pointer allocate(std::size_t bytes, std::size_t alignment = THRUST_MR_DEFAULT_ALIGNMENT) {
    return do_allocate(bytes, alignment);
  }
  void deallocate(pointer p, std::size_t bytes,
                  std::size_t alignment = THRUST_MR_DEFAULT_ALIGNMENT) noexcept {
    do_deallocate(p, bytes, alignment);
  }
  bool is_equal(const memory_resource& other) const noexcept { return do_is_equal(other); }

  virtual pointer do_allocate(std::size_t bytes, std::size_t alignment) = 0;
  virtual void do_deallocate(pointer p, std::size_t bytes, std::size_t alignment) = 0;
  virtual bool do_is_equal(const memory_resource& other) const noexcept { return this == &other; }

  friend bool operator==(const memory_resource& a, const memory_resource& b) {
    return &a == &b || a.is_equal(b);
  }
};

template <class Resource>
Resource* get_global_resource() {
  static Resource only;
  return &only;
}

template <class Resource>
struct validator {
  static_assert(std::is_base_of_v<memory_resource<typename Resource::pointer>, Resource>,
                "weft: a memory resource must derive from thrust::mr::memory_resource");
};

template <class First, class Second>
struct validator2 {
  static_assert(std::is_empty_v<validator<First>> && std::is_empty_v<validator<Second>>);
};

class new_delete_resource_base : public memory_resource<> {
 public:
  void* do_allocate(std::size_t bytes, std::size_t alignment = THRUST_MR_DEFAULT_ALIGNMENT) override {
    return ::operator new(bytes, std::align_val_t{alignment});
  }
  void do_deallocate(void* p, std::size_t /*bytes*/,
                     std::size_t alignment = THRUST_MR_DEFAULT_ALIGNMENT) override {
    ::operator delete(p, std::align_val_t{alignment});
  }
};

class new_delete_resource final : public new_delete_resource_base {};

/// Gives Upstream's memory as another type of pointer.
template <class Upstream, class Pointer>
class fancy_pointer_resource final : public memory_resource<Pointer>, validator<Upstream> {
 public:
  fancy_pointer_resource(Upstream* upstream = get_global_resource<Upstream>()) : upstream_(upstream) {}

  Pointer do_allocate(std::size_t bytes, std::size_t alignment = THRUST_MR_DEFAULT_ALIGNMENT) override {
    return static_cast<Pointer>(thrust::raw_pointer_cast(upstream_->do_allocate(bytes, alignment)));
  }
  void do_deallocate(Pointer p, std::size_t bytes,
                     std::size_t alignment = THRUST_MR_DEFAULT_ALIGNMENT) override {
    upstream_->do_deallocate(typename Upstream::pointer(thrust::raw_pointer_cast(p)), bytes, alignment);
  }

 private:
  Upstream* upstream_;
};

template <class T, class Resource>
class allocator : validator<Resource> {
 public:
  using value_type = T;
  using void_pointer = typename Resource::pointer;
  using pointer = typename std::pointer_traits<void_pointer>::template rebind<T>;
  using const_pointer = typename std::pointer_traits<void_pointer>::template rebind<const T>;
  using reference = detail::it_reference_t<pointer>;
  using const_reference = detail::it_reference_t<const_pointer>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  template <class U>
  struct rebind {
    using other = allocator<U, Resource>;
  };

  WEFT_FN allocator(Resource* resource) : resource_(resource) {}
  template <class U>
  WEFT_FN allocator(const allocator<U, Resource>& other) : resource_(other.resource()) {}

  WEFT_FN size_type max_size() const { return PTRDIFF_MAX / sizeof(T); }
  WEFT_FN Resource* resource() const { return resource_; }

  [[nodiscard]] pointer allocate(size_type count) {
    if (count > max_size()) throw std::bad_array_new_length();
    return thrust::static_pointer_cast<pointer>(resource_->do_allocate(count * sizeof(T), alignof(T)));
  }
  void deallocate(pointer p, size_type count) noexcept {
    resource_->do_deallocate(thrust::static_pointer_cast<void_pointer>(p), count * sizeof(T), alignof(T));
  }

  template <class U>
  bool operator==(const allocator<U, Resource>& other) const noexcept {
    return *resource_ == *other.resource();
  }

 private:
  Resource* resource_;
};

/// Draws from the one global Resource.
template <class T, class Resource>
class stateless_resource_allocator : public allocator<T, Resource> {
 public:
  template <class U>
  struct rebind {
    using other = stateless_resource_allocator<U, Resource>;
  };

  stateless_resource_allocator() : allocator<T, Resource>(get_global_resource<Resource>()) {}
  template <class U>
  WEFT_FN stateless_resource_allocator(const stateless_resource_allocator<U, Resource>& other)
      : allocator<T, Resource>(other) {}
};

template <class Pointer = void*>
class polymorphic_adaptor_resource;

template <class T, class Pointer>
using polymorphic_allocator = allocator<T, polymorphic_adaptor_resource<Pointer>>;

}  // namespace thrust::mr
