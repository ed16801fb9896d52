// A vector's memory, and the construction and destruction of its elements, by the allocator if it wants to.
#pragma once

#include <memory>

#include <thrust/detail/weft/algorithm/copy.hpp>

namespace thrust::detail {

template <class Allocator>
struct allocator_system : iterator_system<typename std::allocator_traits<Allocator>::pointer> {};
template <class Allocator>
  requires requires { typename Allocator::system_type; }
struct allocator_system<Allocator> : std::type_identity<typename Allocator::system_type> {};

template <class Allocator>
struct allocator_constructs {
  Allocator allocator;

  template <class Site, class T, class... X>
  WEFT_FN void operator()(Site /*site*/, T& target, const X&... x) {
    allocator.construct(thrust::addressof(target), x...);
  }
};

template <class Allocator>
struct allocator_destroys {
  Allocator allocator;

  template <class Site, class T>
  WEFT_FN void operator()(Site /*site*/, T& target) {
    allocator.destroy(thrust::addressof(target));
  }
};

/// Owns room for `capacity` elements, of which the first `size` are alive.
template <class T, class Allocator>
class storage {
  using traits = std::allocator_traits<Allocator>;
  using system = typename allocator_system<Allocator>::type;

  template <class... X>
  static constexpr bool constructs = requires(Allocator& a, T* p, const X&... x) { a.construct(p, x...); };

 public:
  using pointer = typename traits::pointer;

  explicit storage(const Allocator& from, std::size_t room = 0) : allocator(from) {
    if (room != 0) data = allocator.allocate(room);
    capacity = room;
  }
  storage(storage&& other) noexcept : allocator(std::move(other.allocator)) { swap_memory(other); }
  ~storage() {
    try {
      shrink(0);
    } catch (const system_error&) {  // NOLINT(bugprone-empty-catch): a lost device fails the next call too
    }
    if (capacity != 0) allocator.deallocate(data, capacity);
  }

  void swap_memory(storage& other) noexcept {
    std::swap(data, other.data);
    std::swap(size, other.size);
    std::swap(capacity, other.capacity);
  }

  // These three need the room to be there.

  void append_default(std::size_t count) {
    system exec;
    T* first = raw_end();
    if constexpr (constructs<>) {
      detail::visit(exec, allocator_constructs<Allocator>{allocator}, first, first + count);
    } else {
      detail::value_initialize_n(exec, first, count);
    }
    size += count;
  }

  void append_copies(std::size_t count, const T& value) {
    if constexpr (constructs<T>) {
      append(constant_iterator<T>(value), count);
    } else {
      system exec;
      detail::fill_with<constructing>(exec, raw_end(), count, value);
      size += count;
    }
  }

  template <class It>
  void append(It first, std::size_t count) {
    using both = minimum_system_t<iterator_system_t<It>, system>;
    if constexpr (!constructs<it_value_t<It>>) {
      both exec;
      detail::transfer<constructing>(exec, first, detail::after(first, count),
                                     thrust::pointer<T, system>(raw_end()));
      size += count;
    } else if constexpr (wd::instance_of<both, cross_system>) {
      system here;
      both across;
      const temporary<it_value_t<It>, system> room(here, count);
      const thrust::pointer<it_value_t<It>, system> arrived(room.begin());
      detail::transfer<constructing>(across, first, detail::after(first, count), arrived);
      append(arrived, count);
      detail::destroy_n(here, room.begin(), count);
    } else {
      system exec;
      T* target = raw_end();
      detail::visit(exec, allocator_constructs<Allocator>{allocator}, target, target + count, first);
      size += count;
    }
  }

  /// Destroys the elements from `kept` on.
  void shrink(std::size_t kept) {
    const std::size_t count = std::exchange(size, kept) - kept;
    if (count == 0) return;
    system exec;
    T* first = raw_end();
    if constexpr (requires { allocator.destroy(first); }) {
      detail::visit(exec, allocator_destroys<Allocator>{allocator}, first, first + count);
    } else {
      detail::destroy_n(exec, first, count);
    }
  }

  Allocator allocator;
  pointer data{};
  std::size_t size = 0, capacity = 0;

 private:
  T* raw_end() const { return thrust::raw_pointer_cast(data) + size; }
};

}  // namespace thrust::detail
