// Translates a Thrust policy into weft's for one call: its stream, whether it waits, and its allocator.
#pragma once

#include <exception>
#include <memory>
#include <vector>

#include <thrust/detail/weft/systems.hpp>
#include <thrust/memory.h>
#include <thrust/system/detail/bad_alloc.h>

#include <weft/execution/policy.hpp>

namespace weft::inline WEFT_ABI::drop_in {

/// A call's scratch from the allocator of its policy. Such an allocator knows nothing of streams, so it gets
/// its blocks back only when the call ends, as it does from Thrust.
template <class Exec>
class allocator_scratch {
 public:
  explicit allocator_scratch(Exec& exec) : exec_(exec) {}
  allocator_scratch(const allocator_scratch&) = delete;
  allocator_scratch& operator=(const allocator_scratch&) = delete;
  ~allocator_scratch() {
    for (const auto& [start, bytes] : blocks_) thrust::return_temporary_buffer(exec_, start, bytes);
  }

  /// A queue's memory resource. After an asynchronous call it may outlive `owner`, but allocates no more.
  struct resource {
    allocator_scratch* owner;

    void* allocate(std::size_t bytes, native_stream /*stream*/) const { return owner->take(bytes); }
    void deallocate(void* /*block*/, std::size_t /*bytes*/, native_stream /*stream*/) const {}
  };

  void* take(std::size_t bytes) try {
    std::size_t room = bytes + alignment - 1;
    blocks_.reserve(blocks_.size() + 1);
    const auto block = thrust::get_temporary_buffer<char>(exec_, static_cast<std::ptrdiff_t>(room));
    void* start = block.first.get();
    if (start == nullptr) throw thrust::system::detail::bad_alloc("weft: no temporary buffer");
    blocks_.emplace_back(block.first, block.second);
    return std::align(alignment, bytes, start, room);
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }

  /// Rethrows the allocator's own exception, which the program may expect, and which weft would replace.
  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static constexpr std::size_t alignment = 256;  // an allocator of chars promises none

  Exec& exec_;
  std::vector<std::pair<thrust::pointer<char, Exec>, std::ptrdiff_t>> blocks_;
  std::exception_ptr failure_;
};

template <class Exec>
class context {
 public:
  using policy_type = std::conditional_t<runs_on_gpu<Exec>, gpu_policy, par_policy>;

  explicit context(Exec& exec) : exec_(exec), scratch_(exec) {}

  /// The policy for a step whose result the host needs.
  [[nodiscard]] policy_type waiting() {
    if constexpr (runs_on_gpu<Exec>) {
      return weft::gpu.on(stream_queue());
    } else {
      return weft::par;
    }
  }

  /// The policy for a last step that returns nothing to the host. Under par_nosync it does not wait.
  [[nodiscard]] auto enqueuing() {
    if constexpr (nosync<Exec>) {
      return waiting().async();
    } else {
      return waiting();
    }
  }

  [[nodiscard]] queue stream_queue() {
    native_stream on{};
    if constexpr (stock_gpu_policy<Exec>) on = stream(exec_);
    if constexpr (with_allocator<Exec>) {
      return queue(on, typename allocator_scratch<Exec>::resource{&scratch_});
    } else {
      return queue(on);
    }
  }

  [[nodiscard]] Exec& thrusts_policy() const { return exec_; }
  void rethrow_allocators_failure() const { scratch_.rethrow_failure(); }

 private:
  Exec& exec_;
  allocator_scratch<Exec> scratch_;
};

}  // namespace weft::inline WEFT_ABI::drop_in
