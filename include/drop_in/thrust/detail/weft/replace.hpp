// Puts one of the drop-in's algorithms in the place of Thrust's.
//
// Thrust finds an algorithm by ADL on the policy, and its own overloads take a base class. The one that
// WEFT_THRUST_REPLACE declares takes a stock policy exactly, and so outranks them. Where the drop-in's
// algorithm does not accept the arguments, that overload drops out, and Thrust's own runs.
#pragma once

#include <cerrno>

#include <thrust/detail/seq.h>
#include <thrust/detail/weft/operands.hpp>
#include <thrust/system_error.h>

#if defined(WEFT_BACKEND_CUDA)
#include <thrust/system/cuda/error.h>
#elif defined(WEFT_BACKEND_HIP)
#include <thrust/system/hip/error.h>
#endif

namespace weft::inline WEFT_ABI::drop_in {

inline thrust::system_error as_thrusts(const device_error& error) {
#if defined(WEFT_BACKEND_CUDA)
  return {error.status() != 0 ? error.status() : cudaErrorUnknown, thrust::cuda_category(), error.what()};
#elif defined(WEFT_BACKEND_HIP)
  return {error.status() != 0 ? error.status() : hipErrorUnknown, thrust::hip_category(), error.what()};
#else
  return {EIO, thrust::generic_category(), error.what()};
#endif
}

template <class Algorithm, class Exec, class... A>
auto run_from_host(Exec& exec, const A&... arguments) {
  const traced_call trace(Algorithm::traced_as, runs_on_gpu<Exec> ? "the GPU" : "the CPU");
  context<Exec> on(exec);
  try {
    return Algorithm::ours(on, arguments...);
  } catch (const out_of_memory& error) {
    on.rethrow_allocators_failure();
    throw thrust::system::detail::bad_alloc(error.what());
  } catch (const device_error& error) {
    throw drop_in::as_thrusts(error);
  }
}

/// Inside a kernel a call is Thrust's sequential one, as it is without the drop-in.
template <class Algorithm, class Exec, class... A>
WEFT_FN auto run(Exec& exec, const A&... arguments) {
  // A device pass never calls this, but must see it to compile the kernels.
  [[maybe_unused]] const auto from_host = [&] {
    return drop_in::run_from_host<Algorithm>(exec, arguments...);
  };
  if constexpr (config::device_pass) {
    return Algorithm::sequential(arguments...);
  } else {
    if constexpr (emulated) {
      if (in_emulated_kernel()) return Algorithm::sequential(arguments...);
    }
    return from_host();
  }
}

template <class Pred>
struct called_on_copies {
  mutable Pred pred;

  template <class... X>
  WEFT_FN bool operator()(X... x) const {
    return static_cast<bool>(pred(x...));
  }
};

/// An iterator as it is, or a predicate that takes const elements, even if the program's takes a `T&`.
template <class A>
WEFT_FN auto lenient(const A& argument) {
  return std::conditional_t<random_access<A>, A, called_on_copies<A>>{argument};
}

}  // namespace weft::inline WEFT_ABI::drop_in

/// Use this after all overloads of `drop_in::name(context&, Thrust's arguments...)`. Those must spell out
/// their result types, so that overload resolution compiles no kernel.
#define WEFT_THRUST_REPLACE(name) WEFT_THRUST_REPLACE_WITH(name, )

/// The same for a search or a count, whose thrust::seq form rejects some predicates that its GPU form takes.
#define WEFT_THRUST_REPLACE_SEARCH(name) WEFT_THRUST_REPLACE_WITH(name, drop_in::lenient)

#define WEFT_THRUST_REPLACE_WITH(name, for_kernels)                              \
  namespace weft::inline WEFT_ABI::drop_in::replacements {                       \
  struct name##_call {                                                           \
    static constexpr const char* traced_as = "thrust::" #name;                   \
    template <class Exec, class... A>                                            \
    static auto ours(context<Exec>& on, const A&... arguments) {                 \
      return drop_in::name(on, arguments...);                                    \
    }                                                                            \
    template <class... A>                                                        \
    static WEFT_FN auto sequential(const A&... arguments) {                      \
      return thrust::name(thrust::seq, for_kernels(arguments)...);               \
    }                                                                            \
  };                                                                             \
  template <stock_policy Exec, class... A>                                       \
  WEFT_FN auto name(Exec& exec, const A&... arguments)                           \
      -> decltype(drop_in::name(std::declval<context<Exec>&>(), arguments...)) { \
    return drop_in::run<name##_call>(exec, arguments...);                        \
  }                                                                              \
  }                                                                              \
  THRUST_NAMESPACE_BEGIN                                                         \
  namespace WEFT_THRUST_GPU_SYSTEM {                                             \
  using ::weft::drop_in::replacements::name;                                     \
  }                                                                              \
  namespace system::omp::detail {                                                \
  using ::weft::drop_in::replacements::name;                                     \
  }                                                                              \
  namespace system::tbb::detail {                                                \
  using ::weft::drop_in::replacements::name;                                     \
  }                                                                              \
  THRUST_NAMESPACE_END
