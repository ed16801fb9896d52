// The policies that come with Thrust, and what can be attached to them: a stream and an allocator.
#pragma once

#include <thrust/detail/weft/pointer.hpp>

namespace thrust {
namespace detail {

/// Draws its temporary memory from an allocator. That is a reference if it was given an lvalue.
template <class Allocator, template <class> class Base>
class execute_with_allocator : public Base<execute_with_allocator<Allocator, Base>> {
  using plain = std::remove_cvref_t<Allocator>;
  using unit = typename plain::value_type;
  using unit_pointer = decltype(std::declval<plain&>().allocate(1));

 public:
  WEFT_FN explicit execute_with_allocator(Allocator allocator) : allocator_(allocator) {}

  WEFT_FN std::remove_reference_t<Allocator>& get_allocator() { return allocator_; }

  template <class T>
  friend pair<T*, std::ptrdiff_t> get_temporary_buffer(execute_with_allocator& exec, std::ptrdiff_t count) {
    return {reinterpret_cast<T*>(thrust::raw_pointer_cast(exec.allocator_.allocate(units<T>(count)))), count};
  }
  template <class Pointer>
  friend void return_temporary_buffer(execute_with_allocator& exec, Pointer p, std::ptrdiff_t count) {
    auto* raw = thrust::raw_pointer_cast(p);
    exec.allocator_.deallocate(unit_pointer(reinterpret_cast<unit*>(raw)), units<decltype(*raw)>(count));
  }

 private:
  template <class T>
  static std::size_t units(std::ptrdiff_t count) {
    return wd::ceil_div(static_cast<std::size_t>(count) * sizeof(T), sizeof(unit));
  }

  Allocator allocator_;
};

/// A memory resource as an allocator of bytes.
template <class Resource>
struct resource_bytes {
  using value_type = char;

  Resource* resource;

  char* allocate(std::size_t bytes) const {
    return static_cast<char*>(thrust::raw_pointer_cast(resource->allocate(bytes, wd::resource_alignment)));
  }
  void deallocate(char* p, std::size_t bytes) const {
    resource->deallocate(typename Resource::pointer(p), bytes, wd::resource_alignment);
  }
};

template <template <class> class Base>
struct built_in_policy : Base<built_in_policy<Base>> {
  /// The same policy with its temporary memory from an allocator, or from a pointer to a memory resource.
  template <class Source>
  WEFT_FN auto operator()(Source&& source) const {
    using plain = std::remove_cvref_t<Source>;
    if constexpr (std::is_pointer_v<plain>) {
      return (*this)(resource_bytes<std::remove_pointer_t<plain>>{source});
    } else {
      using held = std::conditional_t<std::same_as<Source, plain&>, plain&, plain>;
      execute_with_allocator<held, Base> exec(source);
      if constexpr (requires { get_stream(*this); }) {
        return exec.on(get_stream(*this));
      } else {
        return exec;
      }
    }
  }
};

/// One of Thrust's own policies or tags, with no allocator.
template <class Derived>
inline constexpr bool built_in = requires { requires std::same_as<Derived, typename Derived::tag_type>; };
template <template <class> class Base>
inline constexpr bool built_in<built_in_policy<Base>> = true;

using seq_t = built_in_policy<system::detail::sequential::execution_policy>;

}  // namespace detail

namespace system {
namespace cpp {
using par_t = thrust::detail::built_in_policy<execution_policy>;
WEFT_CONSTANT par_t par{};
}  // namespace cpp

namespace omp {
using par_t = thrust::detail::built_in_policy<execution_policy>;
WEFT_CONSTANT par_t par{};
}  // namespace omp

namespace cuda::inline WEFT_ABI {

template <class Derived>
class execute_on_stream_base : public execution_policy<Derived> {
 public:
  WEFT_ANYWHERE execute_on_stream_base(::weft::native_stream stream = {}) : stream_(stream) {}

  WEFT_FN Derived on(::weft::native_stream stream) const {
    Derived moved = thrust::detail::derived_cast(*this);
    static_cast<execute_on_stream_base&>(moved).stream_ = stream;
    return moved;
  }

  friend WEFT_ANYWHERE ::weft::native_stream get_stream(const execute_on_stream_base& exec) {
    return exec.stream_;
  }

 private:
  ::weft::native_stream stream_;
};

/// A call waits only if the host needs its result.
template <class Derived>
struct execute_on_stream_nosync_base : execute_on_stream_base<Derived> {
  using execute_on_stream_base<Derived>::execute_on_stream_base;
};

using par_t = thrust::detail::built_in_policy<execute_on_stream_base>;
using par_nosync_t = thrust::detail::built_in_policy<execute_on_stream_nosync_base>;
using execute_on_stream = par_t;
using execute_on_stream_nosync = par_nosync_t;
WEFT_CONSTANT par_t par{};
WEFT_CONSTANT par_nosync_t par_nosync{};

/// What ADL's `get_stream(policy)` gives, or else the default stream.
template <class Derived>
WEFT_FN ::weft::native_stream stream(const thrust::execution_policy<Derived>& exec) {
  if constexpr (requires(Derived& own) { get_stream(own); }) {
    return get_stream(thrust::detail::derived_cast(exec));
  } else {
    return {};
  }
}

}  // namespace cuda::inline WEFT_ABI
}  // namespace system

/// On the calling thread, which may be a kernel's.
WEFT_CONSTANT detail::seq_t seq{};
WEFT_CONSTANT detail::host_system::par_t host{};

inline namespace WEFT_ABI {
/// Inside a kernel it is `seq`.
WEFT_CONSTANT detail::device_system::par_t device{};
}  // namespace WEFT_ABI

}  // namespace thrust
