// Each device's pool of scratch memory. A call leases blocks, and gives them back once its stream has
// finished with them, so any stream may take them next.
#pragma once

#include <algorithm>
#include <list>

#include <weft/execution/stream_state.hpp>

namespace weft::inline WEFT_ABI {
namespace detail {

enum class scratch_use {
  data,         // device memory holding anything
  tile_states,  // device memory that holds nothing but the engine's tagged words, so it is seldom cleared
  result,       // pinned memory that a kernel writes a scalar to
};

struct scratch_block {
  void* data;
  std::size_t bytes;
  scratch_use use;
  std::uint32_t epoch = 0;  // of tile states: the last one written here, or 0 if the block needs clearing
};

class scratch_pool {
 public:
  explicit scratch_pool(int device) : device_(device) {}

  /// Moves the smallest idle block that is large enough, or a new one, to the back of `leased`.
  scratch_block& lease(scratch_use use, std::size_t bytes, stream_state& asker,
                       std::list<scratch_block>& leased) {
    const std::scoped_lock lock(mutex_);
    auto best = std::find_if(idle_.begin(), idle_.end(),
                             [&](const scratch_block& b) { return b.use == use && b.bytes >= bytes; });
    if (best == idle_.end()) {
      // All of this use are too small: drop them, or a growing job would keep one of every size.
      free_if([&](const scratch_block& b) { return b.use == use; });
      std::list<scratch_block> fresh{{nullptr, greater(bytes, allocation_alignment), use}};
      fresh.front().data = allocate(fresh.front().bytes, kind_of(use));
      ++asker.allocations;
      held_ += fresh.front().bytes;
      leased.splice(leased.end(), fresh);
    } else {
      leased.splice(leased.end(), idle_, best);
    }
    return leased.back();
  }

  void take_back(std::list<scratch_block>& leased) noexcept {
    const auto smaller = [](const scratch_block& a, const scratch_block& b) { return a.bytes < b.bytes; };
    leased.sort(smaller);
    const std::scoped_lock lock(mutex_);
    idle_.merge(leased, smaller);
  }

  /// Calls `attempt`, and if memory runs out frees the idle blocks and calls it once more.
  template <class Attempt>
  void* with_room(Attempt attempt) {
    try {
      return attempt();
    } catch (const out_of_memory&) {
      release();
      return attempt();
    }
  }

  void release() {
    const std::scoped_lock lock(mutex_);
    free_if([](const scratch_block&) { return true; });
  }

  std::size_t held() const {
    const std::scoped_lock lock(mutex_);
    return held_;
  }

 private:
  static memory_kind kind_of(scratch_use use) {
    return use == scratch_use::result ? memory_kind::pinned : memory_kind::device;
  }

  void* allocate(std::size_t bytes, memory_kind kind) {
    return with_room([&] { return runtime::allocate(bytes, kind); });
  }

  template <class Unwanted>
  void free_if(Unwanted unwanted) {
    const device_scope scope(device_);
    idle_.remove_if([&](const scratch_block& b) {
      if (!unwanted(b)) return false;
      runtime::deallocate(b.data, kind_of(b.use));
      held_ -= b.bytes;
      return true;
    });
  }

  int device_;
  mutable std::recursive_mutex mutex_;
  std::list<scratch_block> idle_;  // smallest first
  std::size_t held_ = 0;
};

}  // namespace detail

/// The bytes of scratch that weft holds on the current device, in use or kept for later calls.
inline std::size_t scratch_bytes() {
  const detail::call_scope scope("scratch_bytes");
  return detail::per_device<detail::scratch_pool>(detail::runtime::current_device()).held();
}

/// Returns the current device's idle scratch to the runtime. weft does so itself before it reports no memory.
inline void release_scratch() {
  const detail::call_scope scope("release_scratch");
  detail::per_device<detail::scratch_pool>(detail::runtime::current_device()).release();
}

}  // namespace weft::inline WEFT_ABI
