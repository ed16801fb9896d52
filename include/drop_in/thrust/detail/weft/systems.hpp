// Which of Thrust's policies weft serves, and on which processor.
#pragma once

#include <concepts>

#include <thrust/detail/config.h>

#include <weft/config/compiler.hpp>

#if defined(WEFT_BACKEND_HIP)
#define WEFT_THRUST_GPU_SYSTEM hip_rocprim
#else
#define WEFT_THRUST_GPU_SYSTEM cuda_cub
#endif

// These are only declared, since their headers would bring in all of a system's algorithms, or TBB.
THRUST_NAMESPACE_BEGIN
namespace detail {
template <class Allocator, template <class> class Base>
struct execute_with_allocator;
}
namespace WEFT_THRUST_GPU_SYSTEM {
struct tag;
struct par_t;
struct par_nosync_t;
struct execute_on_stream;
struct execute_on_stream_nosync;
template <class Derived>
struct execute_on_stream_base;
template <class Derived>
struct execute_on_stream_nosync_base;
}  // namespace WEFT_THRUST_GPU_SYSTEM
namespace system::omp::detail {
struct tag;
struct par_t;
template <class Derived>
struct execution_policy;
}  // namespace system::omp::detail
namespace system::tbb::detail {
struct tag;
struct par_t;
}  // namespace system::tbb::detail
THRUST_NAMESPACE_END

namespace weft::inline WEFT_ABI::drop_in {

namespace thrust = THRUST_NS_QUALIFIER;  // a program may have wrapped it
namespace gpu_system = thrust::WEFT_THRUST_GPU_SYSTEM;
namespace omp_system = thrust::system::omp::detail;
namespace tbb_system = thrust::system::tbb::detail;

template <class T, class... Candidate>
concept one_of = (std::same_as<T, Candidate> || ...);

/// Exec is what `par(allocator)` gives, for a system whose policies derive from Base.
template <class Exec, template <class> class Base>
inline constexpr bool with_allocator_of = false;
template <class Allocator, template <class> class Base>
inline constexpr bool with_allocator_of<thrust::detail::execute_with_allocator<Allocator, Base>, Base> = true;

template <class Exec>
concept with_allocator = with_allocator_of<Exec, gpu_system::execute_on_stream_base> ||
                         with_allocator_of<Exec, gpu_system::execute_on_stream_nosync_base> ||
                         with_allocator_of<Exec, omp_system::execution_policy>;

template <class Exec>
concept nosync = one_of<Exec, gpu_system::par_nosync_t, gpu_system::execute_on_stream_nosync> ||
                 with_allocator_of<Exec, gpu_system::execute_on_stream_nosync_base>;

inline constexpr bool emulated = config::backend == backend::emulator;

/// Exec is one of Thrust's own policies for CUDA or HIP. A policy that a program derives from these is left
/// to Thrust, so that the program's overloads for it are still found.
template <class Exec>
concept stock_gpu_policy = config::has_gpu && !emulated &&
                           (one_of<Exec, gpu_system::tag, gpu_system::par_t, gpu_system::execute_on_stream> ||
                            nosync<Exec> || with_allocator_of<Exec, gpu_system::execute_on_stream_base>);

/// The same for OpenMP and TBB. weft::par takes no allocator, and without OpenMP it has only one thread.
template <class Exec>
concept stock_cpu_policy =
    ((config::openmp || emulated) &&
     one_of<Exec, omp_system::tag, omp_system::par_t, tbb_system::tag, tbb_system::par_t>) ||
    (emulated && with_allocator_of<Exec, omp_system::execution_policy>);

template <class Exec>
concept stock_policy = stock_gpu_policy<Exec> || stock_cpu_policy<Exec>;

/// Under the emulator, CPU policies take the GPU's code path, so that a machine without a GPU can test it.
template <class Exec>
concept runs_on_gpu = stock_gpu_policy<Exec> || emulated;

}  // namespace weft::inline WEFT_ABI::drop_in
