// The memory of a hash_index, which outlives the call that fills it.
#pragma once

#include <weft/engine/call.hpp>
#include <weft/memory/device_buffer.hpp>

namespace weft::inline WEFT_ABI::detail {

class index_memory {
 public:
  /// Uninitialised room where the policy runs. A GPU's comes from the queue's memory resource, or else from
  /// the pool of scratch, since allocating it afresh would take longer than filling it.
  template <class T, class Policy>
  auto take([[maybe_unused]] const Policy& policy, std::size_t count) {
    if constexpr (!engine_for<Policy>::on_gpu) {
      return span_view<T, space::host>(keep(std::make_shared<heap_array<T>>(count)).data(), count);
    } else {
      const stream_scope on(state_of(policy));
      made_in_ = on.now;
      if (on.state.resource)
        return device_span<T>(keep(std::make_shared<device_buffer<T>>(count, queue_of(policy))).data(),
                              count);
      call_scratch scratch(on, true);
      lease_list& owner = keep(std::make_shared<lease_list>(scratch.pool()));
      return device_span<T>(
          first_aligned<T>(scratch.lease(scratch_use::data, bytes_for<T>(count), &owner).data), count);
    }
  }

  template <class T>
  T& keep(const std::shared_ptr<T>& held) {
    held_.push_back(held);
    return *held;
  }

  /// The GPU that has the memory, if the host does not.
  [[nodiscard]] const std::optional<context>& made_in() const { return made_in_; }

 private:
  std::vector<std::shared_ptr<const void>> held_;
  std::optional<context> made_in_;
};

/// Refuses an index that the engine cannot read. `slots` is an address in its memory.
template <class Engine>
void require_index_within_reach(const Engine& engine, const std::optional<context>& made_in,
                                [[maybe_unused]] const void* slots) {
  if constexpr (!Engine::on_gpu) {
    if (made_in)
      throw_invalid(
          engine.name(),
          "this hash_index is in device memory, which seq and par cannot read. Build one under seq or par");
  } else {
    if (!made_in)
      throw_invalid(engine.name(),
                    "this hash_index is in host memory, which a GPU cannot read. Build one under weft::gpu");
    if (made_in->was_reset())
      call_scope::fail<device_error>("the device has been reset, and the hash_index is lost");
    require_reachable(slots);
  }
}

}  // namespace weft::inline WEFT_ABI::detail
