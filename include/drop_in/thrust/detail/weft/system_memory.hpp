// Each system's pointers, resources and allocators, under its own name and as the host's and the device's.
#pragma once

#include <thrust/detail/weft/allocation.hpp>
#include <thrust/detail/weft/resources.hpp>

namespace thrust {
namespace detail {

template <class Pointer, wd::memory_kind Kind>
class system_resource final : public mr::memory_resource<Pointer> {
 public:
  Pointer do_allocate(std::size_t bytes, std::size_t alignment = THRUST_MR_DEFAULT_ALIGNMENT) override {
    if constexpr (gpu_system<iterator_system_t<Pointer>>) {
      return Pointer(detail::translating_errors([&] { return detail::allocate_for_gpu(bytes, Kind); }));
    } else {
      return Pointer(::operator new(bytes, std::align_val_t{alignment}));
    }
  }
  void do_deallocate(Pointer p, std::size_t /*bytes*/,
                     std::size_t alignment = THRUST_MR_DEFAULT_ALIGNMENT) override {
    if constexpr (gpu_system<iterator_system_t<Pointer>>) {
      if (p) wd::runtime::deallocate(p.get(), Kind);
    } else {
      ::operator delete(p.get(), std::align_val_t{alignment});
    }
  }
};

template <class T, class Allocator>
class vector_base;

}  // namespace detail

#define WEFT_THRUST_SYSTEM_MEMORY                                                                     \
  template <class T>                                                                                  \
  using pointer = thrust::pointer<T, tag>;                                                            \
  template <class T>                                                                                  \
  using universal_pointer = thrust::pointer<T, tag, std::add_lvalue_reference_t<T>>;                  \
  template <class T>                                                                                  \
  using reference = thrust::tagged_reference<T, tag>;                                                 \
  using memory_resource =                                                                             \
      thrust::detail::system_resource<pointer<void>, ::weft::detail::memory_kind::device>;            \
  using universal_memory_resource =                                                                   \
      thrust::detail::system_resource<universal_pointer<void>, ::weft::detail::memory_kind::managed>; \
  using universal_host_pinned_memory_resource =                                                       \
      thrust::detail::system_resource<universal_pointer<void>, ::weft::detail::memory_kind::pinned>;  \
  template <class T>                                                                                  \
  using allocator = mr::stateless_resource_allocator<T, memory_resource>;                             \
  template <class T>                                                                                  \
  using universal_allocator = mr::stateless_resource_allocator<T, universal_memory_resource>;         \
  template <class T>                                                                                  \
  using universal_host_pinned_allocator =                                                             \
      mr::stateless_resource_allocator<T, universal_host_pinned_memory_resource>;                     \
  template <class T, class Allocator = allocator<T>>                                                  \
  using vector = thrust::detail::vector_base<T, Allocator>;                                           \
  template <class T, class Allocator = universal_allocator<T>>                                        \
  using universal_vector = vector<T, Allocator>;                                                      \
  template <class T>                                                                                  \
  using universal_host_pinned_vector = vector<T, universal_host_pinned_allocator<T>>;                 \
  template <class T = void>                                                                           \
  WEFT_FN pointer<T> malloc(std::size_t count) {                                                      \
    return thrust::malloc<T>(tag{}, count);                                                           \
  }                                                                                                   \
  template <class T>                                                                                  \
  WEFT_FN void free(pointer<T> p) {                                                                   \
    thrust::free(tag{}, p);                                                                           \
  }

namespace system::cpp {
WEFT_THRUST_SYSTEM_MEMORY
}
namespace system::omp {
WEFT_THRUST_SYSTEM_MEMORY
}
namespace system::cuda::inline WEFT_ABI {
WEFT_THRUST_SYSTEM_MEMORY
}
#undef WEFT_THRUST_SYSTEM_MEMORY

#if WEFT_THRUST_BESIDE_CUB
namespace system::cuda::detail {

/// A resource made of two functions like cudaMalloc and cudaFree. Thrust's examples teach it to programs.
template <cudaError_t (*Allocate)(void**, std::size_t), cudaError_t (*Free)(void*), class Pointer>
class cuda_memory_resource final : public mr::memory_resource<Pointer> {
 public:
  Pointer do_allocate(std::size_t bytes, std::size_t /*alignment*/ = THRUST_MR_DEFAULT_ALIGNMENT) override {
    void* p = nullptr;
    if (::weft::detail::runtime::failed(Allocate(&p, bytes)))
      ::weft::detail::throw_out_of_memory(bytes, "a memory resource");
    return Pointer(p);
  }
  void do_deallocate(Pointer p, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    ::weft::detail::runtime::failed(Free(thrust::raw_pointer_cast(p)));
  }
};

}  // namespace system::cuda::detail
#endif

using host_memory_resource = detail::host_system::memory_resource;
using device_memory_resource = detail::device_system::memory_resource;
using detail::device_system::universal_allocator;
using detail::device_system::universal_host_pinned_allocator;
using detail::device_system::universal_host_pinned_memory_resource;
using detail::device_system::universal_host_pinned_vector;
using detail::device_system::universal_memory_resource;
using detail::device_system::universal_vector;

template <class T>
using universal_host_pinned_ptr = universal_ptr<T>;

template <class Upstream>
using device_ptr_memory_resource = mr::fancy_pointer_resource<Upstream, device_ptr<void>>;

}  // namespace thrust
