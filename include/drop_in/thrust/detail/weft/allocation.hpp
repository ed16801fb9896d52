// malloc, free and the temporary buffers of a policy, which ADL may replace as it may an algorithm.
#pragma once

#include <cstdlib>

#include <thrust/detail/weft/errors.hpp>
#include <thrust/detail/weft/policies.hpp>

#include <weft/memory/scratch.hpp>

namespace thrust {
namespace detail {

inline namespace WEFT_ABI {
/// If there is no room, weft first gives back the scratch that it keeps.
inline void* allocate_for_gpu(std::size_t bytes, wd::memory_kind kind) {
  if (bytes == 0) return nullptr;
  return wd::per_device<wd::scratch_pool>(wd::runtime::current_device()).with_room([&] {
    return wd::runtime::allocate(bytes, kind);
  });
}
}  // namespace WEFT_ABI

// NOLINTBEGIN(*-no-malloc)
namespace generic {

template <class D>
WEFT_FN void* malloc(execution_policy<D>& /*exec*/, std::size_t bytes) {
  if constexpr (gpu_system<D>) {
    return detail::by_site([&] { return detail::allocate_for_gpu(bytes, wd::memory_kind::device); },
                           [&](auto) { return ::malloc(bytes); });
  } else {
    return ::malloc(bytes);
  }
}

template <class D, class Pointer>
WEFT_FN void free(execution_policy<D>& /*exec*/, Pointer p) {
  auto* raw = const_cast<void*>(static_cast<const void*>(thrust::raw_pointer_cast(p)));
  if constexpr (gpu_system<D>) {
    detail::by_site([&] { wd::runtime::deallocate(raw, wd::memory_kind::device); },
                    [&](auto) { ::free(raw); });
  } else {
    ::free(raw);
  }
}

}  // namespace generic
// NOLINTEND(*-no-malloc)
}  // namespace detail

/// Room for `count` T, or that many bytes. On the CPU it is null if there is none.
template <class T = void, class D>
WEFT_FN pointer<T, D> malloc(const detail::execution_policy_base<D>& exec, std::size_t count) {
  using detail::generic::malloc;
  constexpr std::size_t size = sizeof(std::conditional_t<std::is_void_v<T>, char, T>);
  const std::size_t bytes = count > PTRDIFF_MAX / size ? PTRDIFF_MAX : count * size;
  return pointer<T, D>(static_cast<T*>(thrust::raw_pointer_cast(malloc(detail::derived_cast(exec), bytes))));
}

template <class D, class Pointer>
WEFT_FN void free(const detail::execution_policy_base<D>& exec, Pointer p) {
  using detail::generic::free;
  free(detail::derived_cast(exec), p);
}

namespace detail::generic {

template <class T, class D>
WEFT_FN pair<pointer<T, D>, std::ptrdiff_t> get_temporary_buffer(execution_policy<D>& exec,
                                                                 std::ptrdiff_t count) {
  const auto p = thrust::malloc<T>(exec, static_cast<std::size_t>(count));
  return {p, p ? count : 0};
}

template <class D, class Pointer>
WEFT_FN void return_temporary_buffer(execution_policy<D>& exec, Pointer p) {
  thrust::free(exec, p);
}

/// An older policy overloads only the form without a count.
template <class D, class Pointer>
WEFT_FN void return_temporary_buffer(execution_policy<D>& exec, Pointer p, std::ptrdiff_t /*count*/) {
  return_temporary_buffer(detail::derived_cast(exec), p);
}

}  // namespace detail::generic

/// The buffer and its size, which is less than `count` if there was no room.
template <class T, class D>
WEFT_FN pair<pointer<T, D>, std::ptrdiff_t> get_temporary_buffer(const detail::execution_policy_base<D>& exec,
                                                                 std::ptrdiff_t count) {
  using detail::generic::get_temporary_buffer;
  const auto got = get_temporary_buffer<T>(detail::derived_cast(exec), count);
  return {pointer<T, D>(thrust::raw_pointer_cast(got.first)), got.second};
}

template <class D, class Pointer>
WEFT_FN void return_temporary_buffer(const detail::execution_policy_base<D>& exec, Pointer p,
                                     std::ptrdiff_t count) {
  using detail::generic::return_temporary_buffer;
  return_temporary_buffer(detail::derived_cast(exec), p, count);
}

}  // namespace thrust
