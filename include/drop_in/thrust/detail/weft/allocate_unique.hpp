// unique_ptrs to memory from an allocator, and their deleters.
#pragma once
#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include <thrust/detail/weft/all.hpp>

namespace thrust {
namespace detail {

template <class Allocator, class T>
using allocator_for =
    typename std::allocator_traits<std::remove_cvref_t<Allocator>>::template rebind_alloc<T>;

/// The host builds and destroys such objects itself. Behind a proxy, the pointer's system does.
template <class Pointer>
concept plainly_reached = std::is_reference_v<decltype(*std::declval<Pointer&>())>;

template <class Allocator, class Pointer>
void unmake_objects(Allocator& allocator, Pointer p, std::size_t n) {
  if constexpr (plainly_reached<Pointer>) {
    for (std::size_t i = 0; i < n; ++i)
      std::allocator_traits<Allocator>::destroy(allocator, thrust::raw_pointer_cast(p) + i);
  } else {
    iterator_system_t<Pointer> exec;
    detail::destroy_n(exec, thrust::raw_pointer_cast(p), n);
  }
}

/// Makes all `n` objects or none. The arguments may be rvalues only if `n` is one.
template <class Allocator, class Pointer, class... Args>
void make_objects(Allocator& allocator, Pointer p, std::size_t n, Args&&... args) {
  if constexpr (plainly_reached<Pointer>) {
    std::size_t made = 0;
    try {
      for (; made < n; ++made) {
        auto* place = thrust::raw_pointer_cast(p) + made;
        // NOLINTNEXTLINE(bugprone-use-after-move)
        std::allocator_traits<Allocator>::construct(allocator, place, std::forward<Args>(args)...);
      }
    } catch (...) {
      detail::unmake_objects(allocator, p, made);
      throw;
    }
  } else {
    thrust::uninitialized_fill_n(p, n, typename Allocator::value_type(std::forward<Args>(args)...));
  }
}

template <class T, class Allocator, bool Uninitialized>
class allocation_deleter {
 public:
  using allocator_type = allocator_for<Allocator, T>;
  using pointer = typename std::allocator_traits<allocator_type>::pointer;

  allocator_type& get_allocator() noexcept { return allocator_; }
  const allocator_type& get_allocator() const noexcept { return allocator_; }

 protected:
  explicit allocation_deleter(const allocator_type& allocator) : allocator_(allocator) {}

  void dispose(pointer p, std::size_t n) {
    if (thrust::raw_pointer_cast(p) == nullptr) return;
    if constexpr (!Uninitialized) detail::unmake_objects(allocator_, p, n);
    allocator_.deallocate(p, n);
  }

 private:
  allocator_type allocator_;
};

}  // namespace detail

/// Destroys one object, unless `Uninitialized`, and gives its memory back.
template <class T, class Allocator, bool Uninitialized = false>
struct allocator_delete final : detail::allocation_deleter<T, Allocator, Uninitialized> {
  template <class Other>
    requires std::is_constructible_v<detail::allocator_for<Allocator, T>, const Other&>
  allocator_delete(const Other& allocator)
      : allocator_delete::allocation_deleter(detail::allocator_for<Allocator, T>(allocator)) {}
  template <class U, class Other>
  allocator_delete(const allocator_delete<U, Other, Uninitialized>& other)
      : allocator_delete(other.get_allocator()) {}

  void operator()(typename allocator_delete::allocation_deleter::pointer p) { this->dispose(p, 1); }
  void swap(allocator_delete& other) noexcept { std::swap(*this, other); }
};

/// The same for `n` objects.
template <class T, class Allocator, bool Uninitialized = false>
struct array_allocator_delete final : detail::allocation_deleter<T, Allocator, Uninitialized> {
  template <class Other>
  array_allocator_delete(const Other& allocator, std::size_t n)
      : array_allocator_delete::allocation_deleter(detail::allocator_for<Allocator, T>(allocator)), n_(n) {}
  template <class U, class Other>
  array_allocator_delete(const array_allocator_delete<U, Other, Uninitialized>& other)
      : array_allocator_delete(other.get_allocator(), other.n_) {}

  void operator()(typename array_allocator_delete::allocation_deleter::pointer p) { this->dispose(p, n_); }
  void swap(array_allocator_delete& other) noexcept { std::swap(*this, other); }

 private:
  template <class, class, bool>
  friend struct array_allocator_delete;

  std::size_t n_;
};

template <class T, class Allocator>
using uninitialized_allocator_delete = allocator_delete<T, Allocator, true>;
template <class T, class Allocator>
using uninitialized_array_allocator_delete = array_allocator_delete<T, Allocator, true>;

/// Memory for one T, which is neither constructed nor destroyed.
template <class T, class Allocator>
auto uninitialized_allocate_unique(const Allocator& allocator) {
  uninitialized_allocator_delete<T, detail::allocator_for<Allocator, T>> deleter(allocator);
  const auto p = deleter.get_allocator().allocate(1);
  return std::unique_ptr<T, decltype(deleter)>(p, std::move(deleter));
}

template <class T, class Allocator, class Size>
auto uninitialized_allocate_unique_n(const Allocator& allocator, Size n) {
  uninitialized_array_allocator_delete<T, detail::allocator_for<Allocator, T>> deleter(
      allocator, static_cast<std::size_t>(n));
  const auto p = deleter.get_allocator().allocate(static_cast<std::size_t>(n));
  return std::unique_ptr<T[], decltype(deleter)>(p, std::move(deleter));
}

/// One T(args...). If that throws, the memory is given back.
template <class T, class Allocator, class... Args>
auto allocate_unique(const Allocator& allocator, Args&&... args) {
  auto memory = thrust::uninitialized_allocate_unique<T>(allocator);
  allocator_delete<T, detail::allocator_for<Allocator, T>> deleter(memory.get_deleter().get_allocator());
  detail::make_objects(deleter.get_allocator(), memory.get(), 1, std::forward<Args>(args)...);
  return std::unique_ptr<T, decltype(deleter)>(memory.release(), std::move(deleter));
}

template <class T, class Allocator, class Size, class... Args>
auto allocate_unique_n(const Allocator& allocator, Size n, const Args&... args) {
  const auto count = static_cast<std::size_t>(n);
  auto memory = thrust::uninitialized_allocate_unique_n<T>(allocator, count);
  array_allocator_delete<T, detail::allocator_for<Allocator, T>> deleter(memory.get_deleter().get_allocator(),
                                                                         count);
  detail::make_objects(deleter.get_allocator(), memory.get(), count, args...);
  return std::unique_ptr<T[], decltype(deleter)>(memory.release(), std::move(deleter));
}

/// A copy of T(args...) in device memory. As in Thrust, its destructor never runs.
template <class T, class... Args>
auto device_make_unique(Args&&... args) {
  auto memory = thrust::uninitialized_allocate_unique<T>(device_allocator<T>());
  detail::make_objects(memory.get_deleter().get_allocator(), memory.get(), 1, std::forward<Args>(args)...);
  return memory;
}

}  // namespace thrust
