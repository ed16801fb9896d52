// The systems: each has a base for execution policies, and a tag that its iterators carry.
#pragma once

#include <thrust/detail/weft/vocabulary.hpp>

#include <weft/execution/stream_state.hpp>

namespace thrust {
namespace detail {

template <class Derived>
struct execution_policy_base {};

/// The policy as its own type, which may be changed: a policy may count, or cache memory.
template <class Derived>
WEFT_ANYWHERE Derived& derived_cast(const execution_policy_base<Derived>& exec) {
  return const_cast<Derived&>(static_cast<const Derived&>(exec));
}

}  // namespace detail

/// Base of every policy. An overload of an algorithm that ADL finds for Derived replaces weft's.
template <class Derived>
struct execution_policy : detail::execution_policy_base<Derived> {};

/// The system of an iterator that reads no memory.
struct any_system_tag : execution_policy<any_system_tag> {};

namespace system {
namespace detail::sequential {
struct tag;
template <class Derived>
struct execution_policy : thrust::execution_policy<Derived> {
  using tag_type = tag;
};
}  // namespace detail::sequential

namespace cpp {
struct tag;
template <class Derived>
struct execution_policy : system::detail::sequential::execution_policy<Derived> {
  using tag_type = tag;
};
}  // namespace cpp

namespace omp {
struct tag;
template <class Derived>
struct execution_policy : cpp::execution_policy<Derived> {
  using tag_type = tag;
};
}  // namespace omp

/// The GPU, whoever made it.
namespace cuda::inline WEFT_ABI {
struct tag;
template <class Derived>
struct execution_policy : thrust::execution_policy<Derived> {
  using tag_type = tag;
};
}  // namespace cuda::inline WEFT_ABI

namespace hip = cuda;
namespace tbb = omp;
}  // namespace system

namespace cpp = system::cpp;
namespace omp = system::omp;
namespace tbb = system::omp;
namespace cuda = system::cuda;
namespace cuda_cub = system::cuda;
namespace hip = system::cuda;
namespace hip_rocprim = system::cuda;

namespace detail {

/// A tag can be made from any policy of its system.
template <class Tag, template <class> class Policy>
struct tag_base : Policy<Tag> {
  tag_base() = default;
  template <class Derived>
  WEFT_ANYWHERE tag_base(const Policy<Derived>& /*exec*/) {}
};

}  // namespace detail

struct system::detail::sequential::tag : thrust::detail::tag_base<tag, sequential::execution_policy> {
  using tag_base::tag_base;
};
struct system::cpp::tag : thrust::detail::tag_base<tag, cpp::execution_policy> {
  using tag_base::tag_base;
};
struct system::omp::tag : thrust::detail::tag_base<tag, omp::execution_policy> {
  using tag_base::tag_base;
};
struct system::cuda::WEFT_ABI::tag : thrust::detail::tag_base<tag, cuda::execution_policy> {
  using tag_base::tag_base;
};

namespace detail {

#if THRUST_HOST_SYSTEM == THRUST_HOST_SYSTEM_CPP
namespace host_system = system::cpp;
#else
namespace host_system = system::omp;
#endif

#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CPP
namespace device_system = system::cpp;
#elif THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_OMP || THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_TBB
namespace device_system = system::omp;
#else
namespace device_system = system::cuda;
#endif

/// What iterators of the host and of the GPU have in common. Only the copying algorithms take it.
template <class From, class To>
struct cross_system : execution_policy<cross_system<From, To>> {};

template <class System>
concept gpu_system = std::derived_from<System, system::cuda::execution_policy<System>>;
template <class System>
concept threaded_system = std::derived_from<System, system::omp::execution_policy<System>>;
template <class System>
concept serial_system = !gpu_system<System> && !threaded_system<System>;

template <class A, class B>
constexpr auto common_system() {
  if constexpr (std::same_as<A, B> || std::same_as<B, any_system_tag> || wd::instance_of<A, cross_system>) {
    return std::type_identity<A>{};
  } else if constexpr (std::same_as<A, any_system_tag> || wd::instance_of<B, cross_system>) {
    return std::type_identity<B>{};
  } else if constexpr (gpu_system<A> != gpu_system<B>) {
    return std::type_identity<cross_system<A, B>>{};
  } else if constexpr (gpu_system<A>) {
    return std::type_identity<system::cuda::tag>{};
  } else {
    return std::type_identity<
        std::conditional_t<threaded_system<A> && threaded_system<B>, system::omp::tag, system::cpp::tag>>{};
  }
}

template <class... System>
struct minimum_system : std::type_identity<any_system_tag> {};
template <class First, class... Rest>
struct minimum_system<First, Rest...>
    : decltype(common_system<First, typename minimum_system<Rest...>::type>()) {};

template <class... System>
using minimum_system_t = typename minimum_system<System...>::type;

}  // namespace detail

using host_system_tag = detail::host_system::tag;
using device_system_tag = detail::device_system::tag;

template <class Derived>
struct host_execution_policy : detail::host_system::execution_policy<Derived> {};

inline namespace WEFT_ABI {
template <class Derived>
struct device_execution_policy : detail::device_system::execution_policy<Derived> {};
}  // namespace WEFT_ABI

}  // namespace thrust
