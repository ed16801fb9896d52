// Runs one call under the policy of weft's that stands for Thrust's.
#pragma once

#include <thrust/detail/weft/allocation.hpp>
#include <thrust/detail/weft/dispatch.hpp>

#include <weft/engine/run.hpp>

namespace thrust::detail {

/// A policy's temporary buffers as weft's memory resource.
template <class D>
struct temporary_buffers {
  D* exec;

  void* allocate(std::size_t bytes, ::weft::native_stream /*stream*/) const {
    return thrust::get_temporary_buffer<char>(*exec, static_cast<std::ptrdiff_t>(bytes)).first.get();
  }
  void deallocate(void* p, std::size_t bytes, ::weft::native_stream /*stream*/) const {
    thrust::return_temporary_buffer(*exec, pointer<char, D>(static_cast<char*>(p)),
                                    static_cast<std::ptrdiff_t>(bytes));
  }
};

template <class D>
::weft::gpu_policy gpu_policy_for(D& exec) {
  const ::weft::native_stream stream = system::cuda::stream(exec);
  if constexpr (built_in<D>) {
    return stream == nullptr ? ::weft::gpu : ::weft::gpu.on(stream);
  } else {
    return ::weft::gpu.on(::weft::queue(stream, temporary_buffers<D>{&exec}));
  }
}

template <class D>
concept nosync = std::derived_from<D, system::cuda::execute_on_stream_nosync_base<D>>;

/// `job(weft's policy)`. A job that returns nothing need not wait under par_nosync.
template <bool MayReturnEarly = false, class D, class Job>
WEFT_FN auto run(execution_policy<D>& exec, const Job& job) {
  static_assert(!wd::instance_of<D, cross_system>,
                "weft: this call was given both host and device iterators, which only copy can take. If they "
                "are raw pointers to device memory, pass thrust::device first");
  if constexpr (gpu_system<D>) {
    const auto from_host = [&] {
      if constexpr (MayReturnEarly && nosync<D>) {
        return job(detail::gpu_policy_for(detail::derived_cast(exec)).async());
      } else {
        return job(detail::gpu_policy_for(detail::derived_cast(exec)));
      }
    };
    return detail::by_site(from_host, job, ::weft::seq_policy{});
  } else if constexpr (threaded_system<D>) {
    return job(::weft::par_policy{});
  } else {
    return job(::weft::seq_policy{});
  }
}

template <class D, class Job>
WEFT_FN void enqueue(execution_policy<D>& exec, const Job& job) {
  detail::run<true>(exec, job);
}

template <class Policy>
concept on_gpu = Policy::where == wd::processor::gpu;
template <class Policy>
concept in_order = Policy::where == wd::processor::this_thread;

}  // namespace thrust::detail
