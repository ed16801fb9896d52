// One memory resource of a type for each device, and the allocator that draws from it.
#pragma once
#if !defined(WEFT_THRUST_SHOW_WARNINGS)
#pragma GCC system_header
#endif

#include <map>
#include <mutex>

#include <thrust/detail/weft/all.hpp>

namespace thrust {
namespace detail {

inline namespace WEFT_ABI {
template <class Resource>
Resource* resource_of_current_gpu() {
  // Asked first, so that the runtime starts before the resources and outlives them.
  const int gpu = detail::translating_errors([] { return wd::runtime::current_device(); });
  static std::mutex mutex;
  static std::map<int, Resource> resources;
  const std::scoped_lock lock(mutex);
  return &resources[gpu];
}
}  // namespace WEFT_ABI

namespace generic {

template <class Resource, class D>
Resource* get_per_device_resource(execution_policy<D>& /*exec*/) {
  if constexpr (gpu_system<D>) {
    return detail::resource_of_current_gpu<Resource>();
  } else {
    return mr::get_global_resource<Resource>();
  }
}

}  // namespace generic
}  // namespace detail

/// The current GPU's Resource, made on first use. For a policy of the CPU it is the global one.
template <class Resource, class D>
Resource* get_per_device_resource(const detail::execution_policy_base<D>& exec) {
  using detail::generic::get_per_device_resource;
  return get_per_device_resource<Resource>(detail::derived_cast(exec));
}

/// Stays with the device that was current when it was made.
template <class T, class Upstream, class Policy>
class per_device_allocator : public mr::allocator<T, Upstream> {
 public:
  template <class U>
  struct rebind {
    using other = per_device_allocator<U, Upstream, Policy>;
  };

  per_device_allocator() : mr::allocator<T, Upstream>(thrust::get_per_device_resource<Upstream>(Policy())) {}
  template <class U>
  WEFT_FN per_device_allocator(const per_device_allocator<U, Upstream, Policy>& other)
      : mr::allocator<T, Upstream>(other) {}
};

}  // namespace thrust
