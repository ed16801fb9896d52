// The scratch of one call or command: from the queue's memory resource if it has one, and else from the pool.
#pragma once

#include <weft/scratch/pool.hpp>

namespace weft::inline WEFT_ABI::detail {

/// Allocations from a queue's memory resource, and their sizes.
using resource_blocks = std::vector<std::pair<void*, std::size_t>>;

class call_scratch : immovable {
 public:
  /// A call that `waits` has waited for all its work by the time that this is destroyed.
  call_scratch(const stream_scope& on, bool waits)
      : kind(runtime::capturing(on.state.stream) ? call_kind::captured
             : waits                             ? call_kind::waits
                                                 : call_kind::returns_early),
        on_(on),
        leased_(per_device<scratch_pool>(on.state.device)) {}

  ~call_scratch() {
    try {
      if (kind == call_kind::waits) pool().take_back(leased_, true);
      if (!leased_.empty()) leave();
    } catch (...) {  // NOLINT(bugprone-empty-catch): a lost device fails the next call too
    }
    for (const auto& [p, bytes] : from_resource_) on_.state.resource->deallocate(p, bytes, on_.state.stream);
  }

  [[nodiscard]] scratch_pool& pool() const { return leased_.pool; }

  /// Scratch for work that is enqueued on the call's stream from now on.
  template <class T>
  T* take(std::size_t count, scratch_use use = scratch_use::data) {
    return on_.state.resource ? take_from_resource<T>(count, from_resource_)
                              : first_aligned<T>(lease(use, bytes_for<T>(count)).data);
  }

  /// A block from the pool. It is held until the call ends or, if `owner` is given, as long as that list is.
  scratch_block& lease(scratch_use use, std::size_t bytes, block_list* owner = nullptr) {
    block_list& to = owner != nullptr ? *owner : leased_;
    const bool fresh = pool().lease(use, bytes, on_, kind, to);
    if (use == scratch_use::data || use == scratch_use::tile_states || use == scratch_use::exported)
      call_trace::add(&call_costs::scratch, bytes);
    enqueued = enqueued || fresh || !to.back().busy_until.empty();
    for (const auto& f : to.back().busy_until) f->make_stream_wait(on_.state);
    to.back().busy_until.clear();
    return to.back();
  }

  /// Allocates from the queue's memory resource, and adds the allocation to `owner`, whose holder frees it.
  template <class T>
  T* take_from_resource(std::size_t count, resource_blocks& owner) {
    const std::size_t bytes = bytes_for<T>(count);
    call_trace::add(&call_costs::scratch, bytes);
    owner.reserve(owner.size() + 1);
    owner.emplace_back(on_.state.resource->allocate(bytes, on_.state.stream), bytes);
    ++on_.state.allocations;
    enqueued = true;
    return first_aligned<T>(owner.back().first);
  }

  /// Makes the next call clear the leased tile states, which an exception may have left half written.
  void invalidate_tile_states() {
    for (scratch_block& block : leased_) block.epoch = 0;
  }

  /// Ends an async call, and returns its end event. A captured call has none, and gives its graph the blocks.
  std::shared_ptr<const end_event> leave() {
    if (kind != call_kind::captured) return pool().end_async_call(leased_, on_);
    if (leased_.empty()) return nullptr;
    const auto held = std::make_shared<lease_list>(pool());
    held->splice(held->end(), leased_);
    pool().keep_with_graph(on_.state.stream, held);
    return nullptr;
  }

  const call_kind kind;
  /// Whether the stream has work that the host must wait for, before it or another stream uses the scratch.
  bool enqueued = false;

 private:
  const stream_scope& on_;
  lease_list leased_;
  resource_blocks from_resource_;
};

}  // namespace weft::inline WEFT_ABI::detail
